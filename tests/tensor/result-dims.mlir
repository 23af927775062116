// RUN: laminir-opt %s --resolve-shaped-type-result-dims --check-rewrites --mlir-print-local-scope | FileCheck %s
// RUN: laminir-opt %s --resolve-ranked-shaped-type-result-dims --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @grown
// CHECK-NOT: tensor.concat
// CHECK: %[[N:.*]] = tensor.dim %arg0
// CHECK: %[[JOINED:.*]] = affine.apply affine_map<(d0) -> (d0 + 4)>(%[[N]])
// CHECK: %[[PADDED:.*]] = affine.apply affine_map<(d0) -> (d0 + 3)>(%[[JOINED]])
// CHECK-NEXT: return %[[PADDED]]
func.func @grown(%a: tensor<?xi32>, %b: tensor<4xi32>, %x: i32) -> index {
  %c0 = arith.constant 0 : index
  %0 = tensor.concat dim(0) %a, %b : (tensor<?xi32>, tensor<4xi32>) -> tensor<?xi32>
  %1 = tensor.pad %0 low[1] high[2] { ^bb0(%i: index): tensor.yield %x : i32 } : tensor<?xi32> to tensor<?xi32>
  %n = tensor.dim %1, %c0 : tensor<?xi32>
  return %n : index
}

// CHECK-LABEL: func @collapsed
// CHECK-NOT: tensor.collapse_shape
// CHECK: arith.muli
func.func @collapsed(%a: tensor<?x2x?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %0 = tensor.collapse_shape %a [[0, 1, 2]] : tensor<?x2x?xi32> into tensor<?xi32>
  %n = tensor.dim %0, %c0 : tensor<?xi32>
  return %n : index
}

// CHECK-LABEL: func @unknown_dimension
// CHECK: tensor.dim %concat, %arg1
func.func @unknown_dimension(%a: tensor<?x?xi32>, %i: index) -> index {
  %0 = tensor.concat dim(0) %a, %a : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %n = tensor.dim %0, %i : tensor<?x?xi32>
  return %n : index
}
