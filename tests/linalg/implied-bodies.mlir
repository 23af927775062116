// The custom form of a named op leaves out its body, so it is used only for the usual one.
// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK: linalg.add ins
// CHECK: "linalg.add"
// CHECK: arith.subf
func.func @bodies(%a: tensor<2xf32>) {
  %usual = linalg.add ins(%a, %a : tensor<2xf32>, tensor<2xf32>) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %other = "linalg.add"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %old: f32):
    %difference = arith.subf %x, %y : f32
    linalg.yield %difference : f32
  }) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
