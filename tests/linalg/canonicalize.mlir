// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

#each = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
!square = tensor<3x3xi32>
!open = tensor<?x?xi32>

// CHECK-LABEL: func @operand_casts
// CHECK-NEXT: %[[R:.*]] = linalg.matmul ins(%arg0, %arg0 : tensor<3x3xi32>, tensor<3x3xi32>) outs(%arg0 : tensor<3x3xi32>)
// CHECK-NEXT: return %[[R]]
func.func @operand_casts(%a: !square) -> !square {
  %0 = tensor.cast %a : !square to !open
  %1 = linalg.matmul ins(%0, %0 : !open, !open) outs(%0 : !open) -> !open
  %2 = tensor.cast %1 : !open to !square
  return %2 : !square
}

// A transposition needs the sizes of both operands spelt alike.
// CHECK-LABEL: func @cast_that_must_stay
// CHECK-NEXT: tensor.cast
func.func @cast_that_must_stay(%a: !square, %b: !open) -> !open {
  %0 = tensor.cast %a : !square to !open
  %1 = linalg.transpose ins(%0 : !open) outs(%b : !open) permutation = [1, 0]
  return %1 : !open
}

// CHECK-LABEL: func @identities
// CHECK-NEXT: %[[T:.*]] = linalg.generic
// CHECK: return %arg0, %[[T]]
func.func @identities(%a: !square, %b: !square) -> (!square, !square) {
  %0 = linalg.generic {indexing_maps = [#flip, #flip], iterator_types = ["parallel", "parallel"]} ins(%a : !square) outs(%b : !square) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  } -> !square
  %1 = linalg.generic {indexing_maps = [#flip, #each], iterator_types = ["parallel", "parallel"]} ins(%a : !square) outs(%b : !square) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  } -> !square
  return %0, %1 : !square, !square
}

// CHECK-LABEL: func @idle_on_buffers
// CHECK-NEXT: linalg.copy ins(%arg0 : memref<3xi32>) outs(%arg1
// CHECK-NEXT: return
func.func @idle_on_buffers(%a: memref<3xi32>, %b: memref<3xi32>, %none: memref<0xi32>, %x: i32) {
  linalg.copy ins(%a : memref<3xi32>) outs(%a : memref<3xi32>)
  linalg.copy ins(%a : memref<3xi32>) outs(%b : memref<3xi32>)
  linalg.fill ins(%x : i32) outs(%none : memref<0xi32>)
  return
}

// CHECK-LABEL: func @twice
// CHECK-NEXT: linalg.transpose ins(%arg0 : {{.*}} permutation = [1, 0, 2]
// CHECK-NEXT: linalg.broadcast ins(%arg3 : {{.*}} dimensions = [0, 2]
// CHECK-NEXT: return
func.func @twice(%a: tensor<2x3x4xi32>, %b: tensor<3x4x2xi32>, %c: tensor<3x2x4xi32>, %v: tensor<3xi32>, %m: tensor<3x4xi32>)
    -> (tensor<3x2x4xi32>, tensor<2x3x4xi32>) {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xi32>) outs(%b : tensor<3x4x2xi32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x4x2xi32>) outs(%c : tensor<3x2x4xi32>) permutation = [0, 2, 1]
  %2 = linalg.broadcast ins(%v : tensor<3xi32>) outs(%m : tensor<3x4xi32>) dimensions = [1]
  %3 = linalg.broadcast ins(%2 : tensor<3x4xi32>) outs(%a : tensor<2x3x4xi32>) dimensions = [0]
  return %1, %3 : tensor<3x2x4xi32>, tensor<2x3x4xi32>
}

// CHECK-LABEL: func @fills
// CHECK-NOT: linalg.transpose
// CHECK-NOT: tensor.pad
// CHECK: %[[F:.*]] = linalg.fill ins(%arg1 : i32) outs(%{{.*}} : tensor<11xi32>)
// CHECK-NEXT: return %arg1, %[[F]]
func.func @fills(%a: !square, %x: i32, %i: index) -> (i32, tensor<11xi32>) {
  %0 = linalg.fill ins(%x : i32) outs(%a : !square) -> !square
  %1 = tensor.extract %0[%i, %i] : !square
  %2 = linalg.transpose ins(%0 : !square) outs(%a : !square) permutation = [1, 0]
  %3 = tensor.collapse_shape %2 [[0, 1]] : !square into tensor<9xi32>
  %4 = tensor.pad %3 low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : i32
  } : tensor<9xi32> to tensor<11xi32>
  return %1, %4 : i32, tensor<11xi32>
}

// CHECK-LABEL: func @fill_and_another_scalar
// CHECK: tensor.pad
// CHECK: linalg.pack
// CHECK: linalg.copy
func.func @fill_and_another_scalar(%a: tensor<3xi32>, %t: tensor<2x2xi32>, %wide: tensor<3xi64>, %x: i32, %y: i32)
    -> (tensor<4xi32>, tensor<2x2xi32>, tensor<3xi64>) {
  %0 = linalg.fill ins(%x : i32) outs(%a : tensor<3xi32>) -> tensor<3xi32>
  %1 = tensor.pad %0 low[1] high[0] {
  ^bb0(%j: index):
    tensor.yield %y : i32
  } : tensor<3xi32> to tensor<4xi32>
  %2 = linalg.pack %0 padding_value(%y : i32) inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<3xi32> -> tensor<2x2xi32>
  %3 = linalg.copy ins(%0 : tensor<3xi32>) outs(%wide : tensor<3xi64>) -> tensor<3xi64>
  return %1, %2, %3 : tensor<4xi32>, tensor<2x2xi32>, tensor<3xi64>
}

// CHECK-LABEL: func @padding_into_fill
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[3] [2] [1]
func.func @padding_into_fill(%a: tensor<2xi32>, %b: tensor<8xi32>, %x: i32) -> tensor<8xi32> {
  %0 = linalg.fill ins(%x : i32) outs(%b : tensor<8xi32>) -> tensor<8xi32>
  %1 = tensor.pad %a low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<4xi32>
  %2 = tensor.insert_slice %1 into %0[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %2 : tensor<8xi32>
}

// CHECK-LABEL: func @pack_and_back
// CHECK-NEXT: return %arg0, %arg2
func.func @pack_and_back(%a: tensor<4xi32>, %b: tensor<4xi32>, %t: tensor<2x2xi32>, %x: i32) -> (tensor<4xi32>, tensor<2x2xi32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xi32> -> tensor<2x2xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<2x2xi32> -> tensor<4xi32>
  %2 = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<2x2xi32> -> tensor<4xi32>
  %3 = linalg.pack %2 padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xi32> -> tensor<2x2xi32>
  return %1, %3 : tensor<4xi32>, tensor<2x2xi32>
}

// The init may be shorter than what was packed.
// CHECK-LABEL: func @unpack_to_unknown_size
// CHECK: linalg.unpack
func.func @unpack_to_unknown_size(%a: tensor<?xi32>, %b: tensor<?xi32>, %t: tensor<?x2xi32>) -> tensor<?xi32> {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<?xi32> -> tensor<?x2xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<?x2xi32> -> tensor<?xi32>
  return %1 : tensor<?xi32>
}

// CHECK-LABEL: func @slices_of_unpack
// CHECK: linalg.unpack {{.*}} -> tensor<7xi32>
// CHECK: linalg.unpack {{.*}} -> tensor<8xi32>
func.func @slices_of_unpack(%t: tensor<2x4xi32>, %u: tensor<2x4xi32>, %b: tensor<8xi32>) -> (tensor<7xi32>, tensor<4xi32>) {
  %0 = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<2x4xi32> -> tensor<8xi32>
  %1 = tensor.extract_slice %0[0] [7] [1] : tensor<8xi32> to tensor<7xi32>
  %2 = linalg.unpack %u inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<2x4xi32> -> tensor<8xi32>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
  return %1, %3 : tensor<7xi32>, tensor<4xi32>
}
