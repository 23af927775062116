// RUN: laminir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @acosh_below_one
// CHECK-DAG:     arith.constant 0x7FC00000 : f32
// CHECK-DAG:     arith.constant 0x7FF8000000000000 : f64
func.func @acosh_below_one() -> (f32, f64) {
  %single = arith.constant -63.90625 : f32
  %double = arith.constant -1.0e10 : f64
  %0 = math.acosh %single : f32
  %1 = math.acosh %double : f64
  return %0, %1 : f32, f64
}
