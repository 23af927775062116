// RUN: laminir-opt %s --convert-elementwise-to-linalg --linalg-fuse-elementwise-ops --check-rewrites --mlir-print-local-scope | FileCheck %s

#each = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
!square = tensor<3x3xi32>

// CHECK-LABEL: func @chain
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<3x3xi32>) outs(
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.muli %in, %c5_i32
// CHECK-NEXT: arith.subi
// CHECK-NEXT: arith.xori
// CHECK-NOT: linalg.generic
func.func @chain(%a: !square) -> !square {
  %five = arith.constant dense<5> : !square
  %0 = arith.muli %a, %five : !square
  %1 = arith.subi %0, %a : !square
  %2 = arith.xori %1, %a : !square
  return %2 : !square
}

// The second result has its own map, and the producer's first loop is the consumer's second.
// CHECK-LABEL: func @second_result_into_reduction
// CHECK-NEXT: linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]}
// CHECK: linalg.index 1
// CHECK-NOT: linalg.generic
func.func @second_result_into_reduction(%a: !square, %start: tensor<3xi32>) -> tensor<3xi32> {
  %0:2 = linalg.generic {indexing_maps = [#each, #each, #flip], iterator_types = ["parallel", "parallel"]} ins(%a : !square) outs(%a, %a : !square, !square) {
  ^bb0(%x: i32, %y: i32, %z: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %p = arith.muli %x, %n : i32
    linalg.yield %x, %p : i32, i32
  } -> (!square, !square)
  %1 = linalg.generic {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]} ins(%0#1 : !square) outs(%start : tensor<3xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %s = arith.addi %x, %sum : i32
    linalg.yield %s : i32
  } -> tensor<3xi32>
  return %1 : tensor<3xi32>
}

// CHECK-LABEL: func @used_elsewhere
// CHECK-COUNT-2: linalg.generic
func.func @used_elsewhere(%a: !square) -> (!square, !square) {
  %0 = arith.muli %a, %a : !square
  %1 = arith.subi %0, %a : !square
  return %0, %1 : !square, !square
}

// CHECK-LABEL: func @producer_prints
// CHECK-COUNT-2: linalg.generic
func.func @producer_prints(%a: !square) -> !square {
  %0 = linalg.generic {indexing_maps = [#flip], iterator_types = ["parallel", "parallel"]} outs(%a : !square) {
  ^bb0(%x: i32):
    vector.print %x : i32
    %y = arith.muli %x, %x : i32
    linalg.yield %y : i32
  } -> !square
  %1 = arith.subi %a, %0 : !square
  return %1 : !square
}

// Each exponential would be computed three times.
// CHECK-LABEL: func @costly_and_broadcast
// CHECK-COUNT-2: linalg.generic
func.func @costly_and_broadcast(%v: tensor<3xf32>, %m: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = math.exp %v : tensor<3xf32>
  %1 = linalg.generic {indexing_maps = [#row, #each], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<3xf32>) outs(%m : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    %p = arith.mulf %x, %y : f32
    linalg.yield %p : f32
  } -> tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}

// CHECK-LABEL: func @across_reshapes
// CHECK: linalg.generic {{.*}} iterator_types = ["parallel", "parallel"]}
// CHECK-NOT: linalg.generic
// CHECK: tensor.collapse_shape
func.func @across_reshapes(%a: tensor<6xi32>, %b: tensor<2x3xi32>) -> tensor<6xi32> {
  %0 = arith.muli %a, %a : tensor<6xi32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xi32> into tensor<2x3xi32>
  %2 = arith.subi %b, %1 : tensor<2x3xi32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %4 = arith.xori %a, %3 : tensor<6xi32>
  return %4 : tensor<6xi32>
}
