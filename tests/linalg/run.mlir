// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --linalg-decompose --linalg-generalize-named-ops --convert-elementwise-to-linalg | laminir run | FileCheck %s
// RUN: laminir-opt %s --linalg-decompose --linalg-generalize-named-ops --convert-elementwise-to-linalg --linalg-fold-unit-extent-dims --linalg-fuse-elementwise-ops --linalg-specialize-generic-ops | laminir run | FileCheck %s

!square = tensor<2x2xi32>

func.func private @show(%t: !square) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0, %c0], %zero : !square, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !square
  %bytes = arith.constant dense<[[-1, 0], [0, 1]]> : tensor<2x2xi8>
  %empty = tensor.empty() : !square
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32

  // CHECK: ( ( 0, 0 ), ( 6, 8 ) )
  %signed = linalg.matmul ins(%bytes, %a : tensor<2x2xi8>, !square) outs(%a : !square) -> !square
  call @show(%signed) : (!square) -> ()
  // CHECK-NEXT: ( ( 256, 512 ), ( 6, 8 ) )
  %unsigned = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %a : tensor<2x2xi8>, !square) outs(%a : !square) -> !square
  call @show(%unsigned) : (!square) -> ()
  // CHECK-NEXT: ( ( 4, 6 ), ( 14, 20 ) )
  %quantized = linalg.quantized_matmul ins(%a, %a, %one, %zero : !square, !square, i32, i32) outs(%a : !square) -> !square
  call @show(%quantized) : (!square) -> ()

  // CHECK-NEXT: ( ( 0, 3 ), ( -2, 0 ) )
  %flipped = linalg.transpose ins(%a : !square) outs(%empty : !square) permutation = [1, 0]
  %difference = arith.subi %flipped, %a : !square
  %product = arith.muli %difference, %flipped : !square
  call @show(%product) : (!square) -> ()

  // A window of 2 elements that are 2 apart, in steps of 3.
  // CHECK-NEXT: ( ( 5, 9 ), ( 6, 3 ) )
  %image = arith.constant dense<[[[3], [8], [5], [9], [10], [2]], [[6], [7], [1], [3], [9], [2]]]> : tensor<2x6x1xi32>
  %window = tensor.empty() : tensor<2xi32>
  %start = arith.constant dense<0> : tensor<2x2x1xi32>
  %pooled = linalg.pooling_nwc_max {strides = dense<3> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %window : tensor<2x6x1xi32>, tensor<2xi32>) outs(%start : tensor<2x2x1xi32>) -> tensor<2x2x1xi32>
  %flat = tensor.collapse_shape %pooled [[0], [1, 2]] : tensor<2x2x1xi32> into !square
  call @show(%flat) : (!square) -> ()

  // CHECK-NEXT: ( ( 7, 8 ), ( 9, 1 ) )
  %three = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
  %packed = linalg.pack %three padding_value(%one : i32) inner_dims_pos = [0] inner_tiles = [2] into %empty : tensor<3xi32> -> !square
  call @show(%packed) : (!square) -> ()

  // In thousandths: 1 / (1 + e) and e / (1 + e).
  // CHECK-NEXT: ( ( 268, 731 ), ( 500, 500 ) )
  %scores = arith.constant dense<[[1000.0, 1001.0], [-3.0, -3.0]]> : tensor<2x2xf32>
  %soft = linalg.softmax dimension(1) ins(%scores : tensor<2x2xf32>) outs(%scores : tensor<2x2xf32>) -> tensor<2x2xf32>
  %thousand = arith.constant dense<1000.0> : tensor<2x2xf32>
  %scaled = arith.mulf %soft, %thousand : tensor<2x2xf32>
  %rounded = arith.fptosi %scaled : tensor<2x2xf32> to !square
  call @show(%rounded) : (!square) -> ()

  // CHECK-NEXT: -5
  %z = arith.constant dense<(1.0, 2.0)> : tensor<1xcomplex<f32>>
  %w = arith.constant dense<(-2.0, 0.0)> : tensor<complex<f32>>
  %dot = linalg.dot ins(%z, %z : tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) outs(%w : tensor<complex<f32>>) -> tensor<complex<f32>>
  %sum = tensor.extract %dot[] : tensor<complex<f32>>
  %real = complex.re %sum : complex<f32>
  vector.print %real : f32
  return
}
