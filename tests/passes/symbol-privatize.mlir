// RUN: laminir-opt %s --symbol-privatize=exclude=main,kept | FileCheck %s --check-prefix=IR
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --symbol-privatize=exclude=main --inline --symbol-dce | laminir run | FileCheck %s
// RUN: not laminir-opt %s -p 'builtin.module(func.func(symbol-privatize))' 2>&1 | FileCheck %s --check-prefix=TABLE

// TABLE: is not a symbol table

// IR: memref.global "private" @global
memref.global @global : memref<i32> = dense<5>
// IR: memref.global @kept
memref.global @kept : memref<i32> = dense<6>

// IR: module @inner attributes {sym_visibility = "private"}
// IR-NEXT: func.func @nested
module @inner {
  func.func @nested() {
    return
  }
}

// IR: func.func private @helper
func.func @helper() -> i32 {
  %m = memref.get_global @global : memref<i32>
  %x = memref.load %m[] : memref<i32>
  return %x : i32
}

// IR: func.func @main
func.func @main() {
  %x = call @helper() : () -> i32
  // CHECK: 5
  vector.print %x : i32
  return
}
