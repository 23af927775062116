// RUN: laminir-opt %s --linalg-specialize-generic-ops | FileCheck %s --check-prefix=NAMED
// RUN: laminir-opt %s --linalg-morph-ops=named-to-category --linalg-fold-into-elementwise --check-rewrites --mlir-print-local-scope | FileCheck %s --check-prefix=CATEGORY
// RUN: laminir-opt %s --linalg-fold-unit-extent-dims --check-rewrites | FileCheck %s --check-prefix=UNIT
// RUN: laminir-opt %s --linalg-inline-scalar-operands --check-rewrites | FileCheck %s --check-prefix=INLINE

#each = affine_map<(i, j) -> (i, j)>
#binary = {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
!square = tensor<3x3xf32>

// NAMED-LABEL: func @loops_in_another_order
// NAMED-NEXT: linalg.matmul ins(
func.func @loops_in_another_order(%a: !square) -> !square {
  %0 = linalg.generic {indexing_maps = [affine_map<(k, n, m) -> (m, k)>, affine_map<(k, n, m) -> (k, n)>, affine_map<(k, n, m) -> (m, n)>],
                       iterator_types = ["reduction", "parallel", "parallel"]} ins(%a, %a : !square, !square) outs(%a : !square) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %p = arith.mulf %y, %x : f32
    %s = arith.addf %p, %sum : f32
    linalg.yield %s : f32
  } -> !square
  return %0 : !square
}

// A `linalg.conv_2d` would add in another order, and a `linalg.sub` would subtract the other way.
// NAMED-LABEL: func @not_quite
// NAMED-COUNT-3: linalg.generic
func.func @not_quite(%image: tensor<5x5xf32>, %a: !square) -> (!square, !square, !square) {
  %0 = linalg.generic {indexing_maps = [affine_map<(h, w, x, y) -> (h + y, w + x)>, affine_map<(h, w, x, y) -> (y, x)>, affine_map<(h, w, x, y) -> (h, w)>],
                       iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%image, %a : tensor<5x5xf32>, !square) outs(%a : !square) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> !square
  %1 = linalg.generic #binary ins(%a, %0 : !square, !square) outs(%a : !square) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %d = arith.subf %y, %x : f32
    linalg.yield %d : f32
  } -> !square
  %2 = linalg.generic #binary ins(%a, %0 : !square, !square) outs(%a : !square) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %d = arith.addf %x, %y fastmath<fast> : f32
    linalg.yield %d : f32
  } -> !square
  return %0, %1, %2 : !square, !square, !square
}

// NAMED-LABEL: func @rotation
// NAMED-NEXT: linalg.transpose {{.*}} permutation = [1, 2, 0]
func.func @rotation(%a: tensor<2x3x4xf32>, %b: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (j, k, i)>],
                       iterator_types = ["parallel", "parallel", "parallel"]} ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3x4x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3x4x2xf32>
  return %0 : tensor<3x4x2xf32>
}

// CATEGORY-LABEL: func @rearranged_inputs
// CATEGORY-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0)>, {{.*}}] ins(%arg0, %arg1
// CATEGORY-NEXT: return
func.func @rearranged_inputs(%a: !square, %v: tensor<3xf32>) -> !square {
  %0 = linalg.transpose ins(%a : !square) outs(%a : !square) permutation = [1, 0]
  %1 = linalg.broadcast ins(%v : tensor<3xf32>) outs(%a : !square) dimensions = [1]
  %2 = linalg.sub ins(%0, %1 : !square, !square) outs(%a : !square) -> !square
  return %2 : !square
}

// The sum keeps its start, although its only reduction goes.
// UNIT-LABEL: func @unit_reduction
// UNIT: %[[START:.*]] = tensor.collapse_shape %arg2 {{.*}} into tensor<3xf32>
// UNIT: linalg.generic {{.*}} iterator_types = ["parallel"]} ins(%{{.*}} : tensor<3xf32>, tensor<f32>) outs(%[[START]]
// UNIT: tensor.expand_shape {{.*}} into tensor<1x3xf32>
// INLINE-LABEL: func @unit_reduction
// INLINE: linalg.generic {{.*}} ins(%arg0 : tensor<3x1x1xf32>) outs(
// INLINE: tensor.extract %arg1[]
func.func @unit_reduction(%a: tensor<3x1x1xf32>, %scale: tensor<f32>, %start: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, k, i)>, affine_map<(i, j, k) -> ()>, affine_map<(i, j, k) -> (i, j)>],
                       iterator_types = ["parallel", "parallel", "reduction"]} ins(%a, %scale : tensor<3x1x1xf32>, tensor<f32>) outs(%start : tensor<1x3xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<1x3xf32>
  return %0 : tensor<1x3xf32>
}

// Without its loop of size 1, the window would claim that the image is as long as the result.
// UNIT-LABEL: func @window_of_one
// UNIT: iterator_types = ["parallel", "reduction"]
func.func @window_of_one(%image: tensor<?xf32>, %filter: tensor<1xf32>, %start: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]} ins(%image, %filter : tensor<?xf32>, tensor<1xf32>) outs(%start : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %p = arith.mulf %x, %y : f32
    linalg.yield %p : f32
  } -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
