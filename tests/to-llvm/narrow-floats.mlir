// The conversions that call the runtime. The interpreter runs that too, and they pass poison on.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm | laminir run | FileCheck %s

func.func @convert(%integer: i64, %single: f32, %tiny: f8E4M3FN) -> (bf16, f32, f32) {
  %half = arith.sitofp %integer : i64 to bf16
  %rounded = arith.truncf %single : f32 to f8E4M3FN
  %again = arith.extf %rounded : f8E4M3FN to f32
  %wide = arith.extf %tiny : f8E4M3FN to f32
  return %half, %again, %wide : bf16, f32, f32
}

func.func @main() {
  %no_integer = ub.poison : i64
  %no_single = ub.poison : f32
  %no_tiny = ub.poison : f8E4M3FN
  call @convert(%no_integer, %no_single, %no_tiny) : (i64, f32, f8E4M3FN) -> (bf16, f32, f32)

  %integer = arith.constant 1001 : i64
  %single = arith.constant 3.1 : f32
  %tiny = arith.constant 0.5 : f8E4M3FN
  %results:3 = call @convert(%integer, %single, %tiny) : (i64, f32, f8E4M3FN) -> (bf16, f32, f32)
  // CHECK: 1000
  vector.print %results#0 : bf16
  // CHECK-NEXT: 3
  vector.print %results#1 : f32
  // CHECK-NEXT: 0.5
  vector.print %results#2 : f32
  return
}
