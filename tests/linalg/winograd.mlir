// A convolution by Winograd's transforms gives what a direct one does, to within rounding.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --linalg-decompose | laminir run | FileCheck %s

func.func private @random(%rows: index, %columns: index, %seed: i32) -> tensor<?x?xf32> {
  %min = arith.constant -1.0 : f64
  %max = arith.constant 1.0 : f64
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %0 = linalg.fill_rng_2d ins(%min, %max, %seed : f64, f64, i32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func private @compare(%a: tensor<1x?x?x1xf32>, %b: tensor<1x?x?x1xf32>) {
  %difference = arith.subf %a, %b : tensor<1x?x?x1xf32>
  %distance = math.absf %difference : tensor<1x?x?x1xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %worst = linalg.reduce { arith.maximumf } ins(%distance : tensor<1x?x?x1xf32>) outs(%zero : tensor<f32>) dimensions = [0, 1, 2, 3]
  %error = tensor.extract %worst[] : tensor<f32>
  %limit = arith.constant 1.0e-4 : f32
  %is_close = arith.cmpf olt, %error, %limit : f32
  vector.print %is_close : i1
  return
}

func.func private @f_2_3(%seed: i32) {
  %image_rows = arith.constant 6 : index
  %image_columns = arith.constant 6 : index
  %image_open = call @random(%image_rows, %image_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %image_flat = tensor.cast %image_open : tensor<?x?xf32> to tensor<6x6xf32>
  %image = tensor.expand_shape %image_flat [[0, 1], [2, 3]] output_shape [1, 6, 6, 1] : tensor<6x6xf32> into tensor<1x6x6x1xf32>
  %filter_rows = arith.constant 3 : index
  %filter_columns = arith.constant 3 : index
  %filter_open = call @random(%filter_rows, %filter_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %filter_flat = tensor.cast %filter_open : tensor<?x?xf32> to tensor<3x3xf32>
  %filter = tensor.expand_shape %filter_flat [[0, 1], [2, 3]] output_shape [1, 3, 3, 1] : tensor<3x3xf32> into tensor<1x3x3x1xf32>
  %start = arith.constant dense<0.5> : tensor<1x4x4x1xf32>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x6x6x1xf32>, tensor<1x3x3x1xf32>) outs(%start : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>

  %0 = tensor.empty() : tensor<4x4x1x1xf32>
  %1 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<1x3x3x1xf32>) outs(%0 : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  %2 = tensor.empty() : tensor<4x4x2x2x1x1xf32>
  %3 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x6x1xf32>) outs(%2 : tensor<4x4x2x2x1x1xf32>) -> tensor<4x4x2x2x1x1xf32>
  %4 = linalg.broadcast ins(%1 : tensor<4x4x1x1xf32>) outs(%2 : tensor<4x4x2x2x1x1xf32>) dimensions = [2, 3]
  %5 = arith.mulf %3, %4 : tensor<4x4x2x2x1x1xf32>
  %6 = linalg.winograd_output_transform fmr(F_2_3) ins(%5 : tensor<4x4x2x2x1x1xf32>) outs(%start : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>

  %a = tensor.cast %direct : tensor<1x4x4x1xf32> to tensor<1x?x?x1xf32>
  %b = tensor.cast %6 : tensor<1x4x4x1xf32> to tensor<1x?x?x1xf32>
  call @compare(%a, %b) : (tensor<1x?x?x1xf32>, tensor<1x?x?x1xf32>) -> ()
  return
}

func.func private @f_4_3(%seed: i32) {
  %image_rows = arith.constant 10 : index
  %image_columns = arith.constant 10 : index
  %image_open = call @random(%image_rows, %image_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %image_flat = tensor.cast %image_open : tensor<?x?xf32> to tensor<10x10xf32>
  %image = tensor.expand_shape %image_flat [[0, 1], [2, 3]] output_shape [1, 10, 10, 1] : tensor<10x10xf32> into tensor<1x10x10x1xf32>
  %filter_rows = arith.constant 3 : index
  %filter_columns = arith.constant 3 : index
  %filter_open = call @random(%filter_rows, %filter_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %filter_flat = tensor.cast %filter_open : tensor<?x?xf32> to tensor<3x3xf32>
  %filter = tensor.expand_shape %filter_flat [[0, 1], [2, 3]] output_shape [1, 3, 3, 1] : tensor<3x3xf32> into tensor<1x3x3x1xf32>
  %start = arith.constant dense<0.5> : tensor<1x8x8x1xf32>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x10x10x1xf32>, tensor<1x3x3x1xf32>) outs(%start : tensor<1x8x8x1xf32>) -> tensor<1x8x8x1xf32>

  %0 = tensor.empty() : tensor<6x6x1x1xf32>
  %1 = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x3x3x1xf32>) outs(%0 : tensor<6x6x1x1xf32>) -> tensor<6x6x1x1xf32>
  %2 = tensor.empty() : tensor<6x6x2x2x1x1xf32>
  %3 = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x10x10x1xf32>) outs(%2 : tensor<6x6x2x2x1x1xf32>) -> tensor<6x6x2x2x1x1xf32>
  %4 = linalg.broadcast ins(%1 : tensor<6x6x1x1xf32>) outs(%2 : tensor<6x6x2x2x1x1xf32>) dimensions = [2, 3]
  %5 = arith.mulf %3, %4 : tensor<6x6x2x2x1x1xf32>
  %6 = linalg.winograd_output_transform fmr(F_4_3) ins(%5 : tensor<6x6x2x2x1x1xf32>) outs(%start : tensor<1x8x8x1xf32>) -> tensor<1x8x8x1xf32>

  %a = tensor.cast %direct : tensor<1x8x8x1xf32> to tensor<1x?x?x1xf32>
  %b = tensor.cast %6 : tensor<1x8x8x1xf32> to tensor<1x?x?x1xf32>
  call @compare(%a, %b) : (tensor<1x?x?x1xf32>, tensor<1x?x?x1xf32>) -> ()
  return
}

func.func private @f_2_5(%seed: i32) {
  %image_rows = arith.constant 8 : index
  %image_columns = arith.constant 8 : index
  %image_open = call @random(%image_rows, %image_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %image_flat = tensor.cast %image_open : tensor<?x?xf32> to tensor<8x8xf32>
  %image = tensor.expand_shape %image_flat [[0, 1], [2, 3]] output_shape [1, 8, 8, 1] : tensor<8x8xf32> into tensor<1x8x8x1xf32>
  %filter_rows = arith.constant 5 : index
  %filter_columns = arith.constant 5 : index
  %filter_open = call @random(%filter_rows, %filter_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %filter_flat = tensor.cast %filter_open : tensor<?x?xf32> to tensor<5x5xf32>
  %filter = tensor.expand_shape %filter_flat [[0, 1], [2, 3]] output_shape [1, 5, 5, 1] : tensor<5x5xf32> into tensor<1x5x5x1xf32>
  %start = arith.constant dense<0.5> : tensor<1x4x4x1xf32>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x8x8x1xf32>, tensor<1x5x5x1xf32>) outs(%start : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>

  %0 = tensor.empty() : tensor<6x6x1x1xf32>
  %1 = linalg.winograd_filter_transform fmr(F_2_5) ins(%filter : tensor<1x5x5x1xf32>) outs(%0 : tensor<6x6x1x1xf32>) -> tensor<6x6x1x1xf32>
  %2 = tensor.empty() : tensor<6x6x2x2x1x1xf32>
  %3 = linalg.winograd_input_transform fmr(F_2_5) ins(%image : tensor<1x8x8x1xf32>) outs(%2 : tensor<6x6x2x2x1x1xf32>) -> tensor<6x6x2x2x1x1xf32>
  %4 = linalg.broadcast ins(%1 : tensor<6x6x1x1xf32>) outs(%2 : tensor<6x6x2x2x1x1xf32>) dimensions = [2, 3]
  %5 = arith.mulf %3, %4 : tensor<6x6x2x2x1x1xf32>
  %6 = linalg.winograd_output_transform fmr(F_2_5) ins(%5 : tensor<6x6x2x2x1x1xf32>) outs(%start : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>

  %a = tensor.cast %direct : tensor<1x4x4x1xf32> to tensor<1x?x?x1xf32>
  %b = tensor.cast %6 : tensor<1x4x4x1xf32> to tensor<1x?x?x1xf32>
  call @compare(%a, %b) : (tensor<1x?x?x1xf32>, tensor<1x?x?x1xf32>) -> ()
  return
}

func.func private @f_4_3_down_only(%seed: i32) {
  %image_rows = arith.constant 10 : index
  %image_columns = arith.constant 3 : index
  %image_open = call @random(%image_rows, %image_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %image_flat = tensor.cast %image_open : tensor<?x?xf32> to tensor<10x3xf32>
  %image = tensor.expand_shape %image_flat [[0, 1], [2, 3]] output_shape [1, 10, 3, 1] : tensor<10x3xf32> into tensor<1x10x3x1xf32>
  %filter_rows = arith.constant 3 : index
  %filter_columns = arith.constant 1 : index
  %filter_open = call @random(%filter_rows, %filter_columns, %seed) : (index, index, i32) -> tensor<?x?xf32>
  %filter_flat = tensor.cast %filter_open : tensor<?x?xf32> to tensor<3x1xf32>
  %filter = tensor.expand_shape %filter_flat [[0, 1], [2, 3]] output_shape [1, 3, 1, 1] : tensor<3x1xf32> into tensor<1x3x1x1xf32>
  %start = arith.constant dense<0.5> : tensor<1x8x3x1xf32>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x10x3x1xf32>, tensor<1x3x1x1xf32>) outs(%start : tensor<1x8x3x1xf32>) -> tensor<1x8x3x1xf32>

  %0 = tensor.empty() : tensor<6x1x1x1xf32>
  %1 = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x3x1x1xf32>) outs(%0 : tensor<6x1x1x1xf32>) -> tensor<6x1x1x1xf32>
  %2 = tensor.empty() : tensor<6x1x2x3x1x1xf32>
  %3 = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x10x3x1xf32>) outs(%2 : tensor<6x1x2x3x1x1xf32>) -> tensor<6x1x2x3x1x1xf32>
  %4 = linalg.broadcast ins(%1 : tensor<6x1x1x1xf32>) outs(%2 : tensor<6x1x2x3x1x1xf32>) dimensions = [2, 3]
  %5 = arith.mulf %3, %4 : tensor<6x1x2x3x1x1xf32>
  %6 = linalg.winograd_output_transform fmr(F_4_3) ins(%5 : tensor<6x1x2x3x1x1xf32>) outs(%start : tensor<1x8x3x1xf32>) -> tensor<1x8x3x1xf32>

  %a = tensor.cast %direct : tensor<1x8x3x1xf32> to tensor<1x?x?x1xf32>
  %b = tensor.cast %6 : tensor<1x8x3x1xf32> to tensor<1x?x?x1xf32>
  call @compare(%a, %b) : (tensor<1x?x?x1xf32>, tensor<1x?x?x1xf32>) -> ()
  return
}

// CHECK-COUNT-4: {{^}}1{{$}}
func.func @main() {
  %seed = arith.constant 17 : i32
  call @f_2_3(%seed) : (i32) -> ()
  call @f_4_3(%seed) : (i32) -> ()
  call @f_2_5(%seed) : (i32) -> ()
  call @f_4_3_down_only(%seed) : (i32) -> ()
  return
}
