// RUN: laminir-opt %s --verify-roundtrip --mlir-print-local-scope | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s --check-prefix=GENERIC

#each = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
#traits = {indexing_maps = [#flip, #each, #each], iterator_types = ["parallel", "parallel"], doc = "two"}
!square = tensor<4x4xf32>
!row = tensor<4xf32>

// CHECK-LABEL: func @generic
func.func @generic(%a: !square) {
  // CHECK: %0:2 = linalg.generic {doc = "two", indexing_maps = [{{.*}}], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x4xf32>) outs({{.*}}) attrs = {tag} {
  // CHECK-NEXT: ^bb0(%in: f32, %out: f32, %out_0: f32):
  // CHECK-NEXT: linalg.index 1 : index
  // CHECK-NEXT: linalg.yield %in, %out : f32, f32
  // CHECK-NEXT: } -> (tensor<4x4xf32>, tensor<4x4xf32>)
  // GENERIC: iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 2>
  %0:2 = linalg.generic #traits ins(%a : !square) outs(%a, %a : !square, !square) attrs = {tag} {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %j = linalg.index 1 : index
    linalg.yield %x, %y : f32, f32
  } -> (!square, !square)
  return
}

// CHECK-LABEL: func @short_bodies
func.func @short_bodies(%a: !square, %v: !row) {
  // CHECK-NEXT: %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 :
  %0 = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%a, %a : !square, !square) outs(%a : !square)
  // CHECK-NEXT: linalg.map { math.absf } ins(
  %abs = linalg.map { math.absf } ins(%a : !square) outs(%a : !square)

  // The op of a short reduction takes the init first.
  // CHECK-NEXT: %reduced = linalg.reduce { arith.subf } ins({{.*}}) dimensions = [1]
  // GENERIC: "linalg.reduce"
  // GENERIC-NEXT: ^bb0(%[[IN:.*]]: f32, %[[INIT:.*]]: f32):
  // GENERIC-NEXT: "arith.subf"(%[[INIT]], %[[IN]])
  %1 = linalg.reduce { arith.subf } ins(%a : !square) outs(%v : !row) dimensions = [1]

  // CHECK-NEXT: linalg.reduce ins({{.*}}) dimensions = [0]
  // CHECK-NEXT: (%in: f32, %init: f32) {
  // CHECK-NEXT: arith.subf %in, %init
  %2 = linalg.reduce ins(%a : !square) outs(%v : !row) dimensions = [0] (%x: f32, %sum: f32) {
    %3 = arith.subf %x, %sum : f32
    linalg.yield %3 : f32
  }
  return
}

// CHECK-LABEL: func @implied_bodies
func.func @implied_bodies(%a: !square, %v: !row, %bytes: tensor<4x4xi8>, %bits: tensor<4xi1>) {
  // CHECK-NEXT: %transposed = linalg.transpose ins({{.*}}) permutation = [1, 0]
  %0 = linalg.transpose ins(%a : !square) outs(%a : !square) permutation = [1, 0]
  // CHECK-NEXT: %broadcasted = linalg.broadcast ins({{.*}}) dimensions = [0]
  %1 = linalg.broadcast ins(%v : !row) outs(%a : !square) dimensions = [0]
  // CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#each, #each] ins(%a : !square) outs(%a : !square) -> !square
  // CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>,
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#flip, #each, #each] ins(%a, %a : !square, !square) outs(%a : !square) -> !square

  // CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, {{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
  // GENERIC: "linalg.matmul"
  // GENERIC: "arith.uitofp"
  // GENERIC-NEXT: "arith.mulf"
  // GENERIC-NEXT: "arith.addf"
  %4 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %v : tensor<4x4xi8>, !row) outs(%a : !square) -> !square

  // GENERIC: "linalg.add"
  // GENERIC: "arith.ori"
  %5 = linalg.add ins(%bits, %bits : tensor<4xi1>, tensor<4xi1>) outs(%bits : tensor<4xi1>) -> tensor<4xi1>
  return
}

// CHECK-LABEL: func @others
func.func @others(%a: !square, %tiles: tensor<2x4x3xf32>, %zero: f32, %filter: tensor<1x3x3x1xf32>,
                  %image: tensor<1x4x4x1xf32>, %small: tensor<1x2x2x1xf32>, %f: tensor<4x4x1x1xf32>, %t: tensor<4x4x1x1x1x1xf32>) {
  // CHECK-NEXT: linalg.softmax dimension(1) ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %0 = linalg.softmax dimension(1) ins(%a : !square) outs(%a : !square) -> !square
  // CHECK-NEXT: %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %arg1
  %1 = linalg.pack %a padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %tiles : !square -> tensor<2x4x3xf32>
  // CHECK-NEXT: %unpack = linalg.unpack %pack inner_dims_pos = [0] inner_tiles = [3] into %arg0
  %2 = linalg.unpack %1 inner_dims_pos = [0] inner_tiles = [3] into %a : tensor<2x4x3xf32> -> !square
  // CHECK-NEXT: linalg.winograd_filter_transform fmr(F_2_3)
  %3 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<1x3x3x1xf32>) outs(%f : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  %4 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x4x4x1xf32>) outs(%t : tensor<4x4x1x1x1x1xf32>) -> tensor<4x4x1x1x1x1xf32>
  %5 = linalg.winograd_output_transform fmr(F_2_3) ins(%t : tensor<4x4x1x1x1x1xf32>) outs(%small : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return
}

// CHECK-LABEL: func @buffers
func.func @buffers(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %zero: f32) {
  // CHECK-NEXT: linalg.fill ins(%arg2 : f32) outs(%arg1 : memref<4x4xf32>){{$}}
  linalg.fill ins(%zero : f32) outs(%b : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%b : memref<4x4xf32>)
  linalg.softmax dimension(0) ins(%a : memref<4x4xf32>) outs(%b : memref<4x4xf32>)
  return
}
