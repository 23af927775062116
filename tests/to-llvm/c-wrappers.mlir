// The C library has no `_mlir_ciface_putchar`, so its functions are called as they are.
// RUN: laminir opt %s --llvm-request-c-wrappers | FileCheck %s
// RUN: laminir opt %s --llvm-request-c-wrappers | laminir run - | FileCheck %s --check-prefix=OUTPUT

// CHECK: func.func private @putchar(i32) -> i32{{$}}
func.func private @putchar(i32) -> i32
// CHECK: func.func private @cosf(f32) -> f32{{$}}
func.func private @cosf(f32) -> f32
// CHECK: func.func private @mine(i32) attributes {llvm.emit_c_interface}
func.func private @mine(i32)

// CHECK: func.func @main() attributes {llvm.emit_c_interface}
func.func @main() {
  %letter = arith.constant 65 : i32
  %zero = arith.constant 0.0 : f32
  %written = func.call @putchar(%letter) : (i32) -> i32
  %one = func.call @cosf(%zero) : (f32) -> f32
  // OUTPUT: A1
  vector.print %one : f32
  return
}
