// Each named op is read back as it is written, and is recognized again in its generic form.
// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --linalg-generalize-named-ops | FileCheck %s --check-prefix=GENERIC
// RUN: laminir-opt %s --linalg-generalize-named-ops --linalg-specialize-generic-ops | FileCheck %s
// GENERIC-NOT: = linalg.{{[^gi]}}

// CHECK: = linalg.exp ins
func.func @exp(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.exp ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.log ins
func.func @log(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.log ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.abs ins
func.func @abs(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.abs ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.ceil ins
func.func @ceil(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.ceil ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.floor ins
func.func @floor(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.floor ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.negf ins
func.func @negf(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.negf ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.reciprocal ins
func.func @reciprocal(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.reciprocal ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.round ins
func.func @round(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.round ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.sqrt ins
func.func @sqrt(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.sqrt ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.rsqrt ins
func.func @rsqrt(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.rsqrt ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.square ins
func.func @square(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.square ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.tanh ins
func.func @tanh(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.tanh ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.erf ins
func.func @erf(%a: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.erf ins(%a : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.add ins
func.func @add(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.add ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.sub ins
func.func @sub(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.sub ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.mul ins
func.func @mul(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.mul ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.div ins
func.func @div(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.div ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.div_unsigned ins
func.func @div_unsigned(%a: tensor<2x3xi32>, %b: tensor<2x3xi32>, %init: tensor<2x3xi32>) {
  %0 = linalg.div_unsigned ins(%a, %b : tensor<2x3xi32>, tensor<2x3xi32>) outs(%init : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// CHECK: = linalg.max ins
func.func @max(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.max ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.min ins
func.func @min(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.min ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.powf ins
func.func @powf(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.powf ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.select ins
func.func @select(%a: tensor<2x3xi1>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.select ins(%a, %b, %c : tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.fill ins
func.func @fill(%a: f32, %init: tensor<2x3xf32>) {
  %0 = linalg.fill ins(%a : f32) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.fill_rng_2d ins
func.func @fill_rng_2d(%a: f64, %b: f64, %c: i32, %init: tensor<2x3xf32>) {
  %0 = linalg.fill_rng_2d ins(%a, %b, %c : f64, f64, i32) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.dot ins
func.func @dot(%a: tensor<2xf32>, %b: tensor<2xf32>, %init: tensor<f32>) {
  %0 = linalg.dot ins(%a, %b : tensor<2xf32>, tensor<2xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return
}

// CHECK: = linalg.matvec ins
func.func @matvec(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %init: tensor<2xf32>) {
  %0 = linalg.matvec ins(%a, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%init : tensor<2xf32>) -> tensor<2xf32>
  return
}

// CHECK: = linalg.vecmat ins
func.func @vecmat(%a: tensor<3xf32>, %b: tensor<3x2xf32>, %init: tensor<2xf32>) {
  %0 = linalg.vecmat ins(%a, %b : tensor<3xf32>, tensor<3x2xf32>) outs(%init : tensor<2xf32>) -> tensor<2xf32>
  return
}

// CHECK: = linalg.batch_matvec ins
func.func @batch_matvec(%a: tensor<2x3x4xf32>, %b: tensor<2x4xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.batch_matvec ins(%a, %b : tensor<2x3x4xf32>, tensor<2x4xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.batch_vecmat ins
func.func @batch_vecmat(%a: tensor<2x4xf32>, %b: tensor<2x4x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.batch_vecmat ins(%a, %b : tensor<2x4xf32>, tensor<2x4x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.mmt4d ins
func.func @mmt4d(%a: tensor<2x2x3x3xf32>, %b: tensor<3x2x2x3xf32>, %init: tensor<2x3x3x2xf32>) {
  %0 = linalg.mmt4d ins(%a, %b : tensor<2x2x3x3xf32>, tensor<3x2x2x3xf32>) outs(%init : tensor<2x3x3x2xf32>) -> tensor<2x3x3x2xf32>
  return
}

// CHECK: = linalg.batch_mmt4d ins
func.func @batch_mmt4d(%a: tensor<2x3x3x2x2xf32>, %b: tensor<2x2x3x3x2xf32>, %init: tensor<2x3x2x2x3xf32>) {
  %0 = linalg.batch_mmt4d ins(%a, %b : tensor<2x3x3x2x2xf32>, tensor<2x2x3x3x2xf32>) outs(%init : tensor<2x3x2x2x3xf32>) -> tensor<2x3x2x2x3xf32>
  return
}

// CHECK: = linalg.quantized_matmul ins
func.func @quantized_matmul(%a: tensor<2x4xi32>, %b: tensor<4x3xi32>, %c: i32, %d: i32, %init: tensor<2x3xi32>) {
  %0 = linalg.quantized_matmul ins(%a, %b, %c, %d : tensor<2x4xi32>, tensor<4x3xi32>, i32, i32) outs(%init : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// CHECK: = linalg.quantized_batch_matmul ins
func.func @quantized_batch_matmul(%a: tensor<2x3x5xi32>, %b: tensor<2x5x4xi32>, %c: i32, %d: i32, %init: tensor<2x3x4xi32>) {
  %0 = linalg.quantized_batch_matmul ins(%a, %b, %c, %d : tensor<2x3x5xi32>, tensor<2x5x4xi32>, i32, i32) outs(%init : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

// CHECK: = linalg.conv_1d ins
func.func @conv_1d(%a: tensor<4xf32>, %b: tensor<3xf32>, %init: tensor<2xf32>) {
  %0 = linalg.conv_1d ins(%a, %b : tensor<4xf32>, tensor<3xf32>) outs(%init : tensor<2xf32>) -> tensor<2xf32>
  return
}

// CHECK: = linalg.conv_2d ins
func.func @conv_2d(%a: tensor<5x7xf32>, %b: tensor<4x5xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.conv_2d ins(%a, %b : tensor<5x7xf32>, tensor<4x5xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.conv_3d ins
func.func @conv_3d(%a: tensor<4x4x4xf32>, %b: tensor<3x2x3xf32>, %init: tensor<2x3x2xf32>) {
  %0 = linalg.conv_3d ins(%a, %b : tensor<4x4x4xf32>, tensor<3x2x3xf32>) outs(%init : tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
  return
}

// CHECK: = linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
func.func @copy(%a: tensor<2x3xi8>, %init: tensor<2x3xf32>) {
  %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : tensor<2x3xi8>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.matmul ins
func.func @matmul(%a: tensor<2x4xf32>, %b: tensor<4x3xf32>, %init: tensor<2x3xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x4xf32>, tensor<4x3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// CHECK: = linalg.batch_matmul ins
func.func @batch_matmul(%a: tensor<2x3x5xf32>, %b: tensor<2x5x4xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<2x3x5xf32>, tensor<2x5x4xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.batch_reduce_matmul ins
func.func @batch_reduce_matmul(%a: tensor<2x3x5xf32>, %b: tensor<2x5x4xf32>, %init: tensor<3x4xf32>) {
  %0 = linalg.batch_reduce_matmul ins(%a, %b : tensor<2x3x5xf32>, tensor<2x5x4xf32>) outs(%init : tensor<3x4xf32>) -> tensor<3x4xf32>
  return
}

// CHECK: = linalg.contract
func.func @contract(%a: tensor<4x2x5xf32>, %b: tensor<5x4x3xf32>, %init: tensor<3x2xf32>) {
  %0 = linalg.contract indexing_maps = [affine_map<(m, n, k, l) -> (k, m, l)>, affine_map<(m, n, k, l) -> (l, k, n)>, affine_map<(m, n, k, l) -> (n, m)>] ins(%a, %b : tensor<4x2x5xf32>, tensor<5x4x3xf32>) outs(%init : tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// CHECK: = linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @conv_1d_nwc_wcf(%a: tensor<2x9x6xf32>, %b: tensor<5x6x4xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x6xf32>, tensor<5x6x4xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.conv_1d_ncw_fcw {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @conv_1d_ncw_fcw(%a: tensor<2x5x12xf32>, %b: tensor<3x5x6xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_ncw_fcw {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x5x12xf32>, tensor<3x5x6xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwc_hwcf(%a: tensor<2x6x5x2xf32>, %b: tensor<2x3x2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x2xf32>, tensor<2x3x2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwc_hwcf_q(%a: tensor<2x6x5x2xi32>, %b: tensor<2x3x2x3xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x6x5x2xi32>, tensor<2x3x2x3xi32>, i32, i32) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.conv_2d_nhwc_fhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwc_fhwc(%a: tensor<2x6x5x2xf32>, %b: tensor<3x2x3x2xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x2xf32>, tensor<3x2x3x2xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwc_fhwc_q(%a: tensor<2x6x5x2xi32>, %b: tensor<3x2x3x2xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x6x5x2xi32>, tensor<3x2x3x2xi32>, i32, i32) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.conv_2d_nchw_fchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nchw_fchw(%a: tensor<2x2x5x6xf32>, %b: tensor<3x2x3x2xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x2x5x6xf32>, tensor<3x2x3x2xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.conv_2d_nchw_fchw_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nchw_fchw_q(%a: tensor<2x2x5x6xi32>, %b: tensor<3x2x3x2xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.conv_2d_nchw_fchw_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x2x5x6xi32>, tensor<3x2x3x2xi32>, i32, i32) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.conv_2d_ngchw_fgchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_ngchw_fgchw(%a: tensor<2x3x3x6x5xf32>, %b: tensor<2x3x3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.conv_2d_ngchw_fgchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x3x3x6x5xf32>, tensor<2x3x3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.conv_2d_ngchw_gfchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_ngchw_gfchw(%a: tensor<2x3x3x6x5xf32>, %b: tensor<3x2x3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.conv_2d_ngchw_gfchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x3x3x6x5xf32>, tensor<3x2x3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_ngchw_gfchw_q(%a: tensor<2x3x3x6x5xi32>, %b: tensor<3x2x3x2x3xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3x2xi32>) {
  %0 = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x3x3x6x5xi32>, tensor<3x2x3x2x3xi32>, i32, i32) outs(%init : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return
}

// CHECK: = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwgc_gfhwc(%a: tensor<2x7x4x3x3xf32>, %b: tensor<3x2x3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x7x4x3x3xf32>, tensor<3x2x3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<2x7x4x3x3xi32>, %b: tensor<3x2x3x2x3xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3x2xi32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x7x4x3x3xi32>, tensor<3x2x3x2x3xi32>, i32, i32) outs(%init : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return
}

// CHECK: = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @conv_3d_ndhwc_dhwcf(%a: tensor<2x7x4x7x2xf32>, %b: tensor<3x2x3x2x2xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x7x4x7x2xf32>, tensor<3x2x3x2x2xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<2x7x4x7x2xi32>, %b: tensor<3x2x3x2x2xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3x2xi32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b, %c, %d : tensor<2x7x4x7x2xi32>, tensor<3x2x3x2x2xi32>, i32, i32) outs(%init : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return
}

// CHECK: = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @conv_3d_ncdhw_fcdhw(%a: tensor<2x3x4x7x4xf32>, %b: tensor<3x3x2x3x2xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x3x4x7x4xf32>, tensor<3x3x2x3x2xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @depthwise_conv_1d_nwc_wc(%a: tensor<2x9x4xf32>, %b: tensor<5x4xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xf32>, tensor<5x4xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @depthwise_conv_1d_ncw_cw(%a: tensor<2x4x9xf32>, %b: tensor<4x5xf32>, %init: tensor<2x4x3xf32>) {
  %0 = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x4x9xf32>, tensor<4x5xf32>) outs(%init : tensor<2x4x3xf32>) -> tensor<2x4x3xf32>
  return
}

// CHECK: = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<2x10x4xf32>, %b: tensor<6x4x5xf32>, %init: tensor<2x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x10x4xf32>, tensor<6x4x5xf32>) outs(%init : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

// CHECK: = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<2x6x5x3xf32>, %b: tensor<2x3x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xf32>, tensor<2x3x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<2x6x5x3xi32>, %b: tensor<2x3x3xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x6x5x3xi32>, tensor<2x3x3xi32>, i32, i32) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @depthwise_conv_2d_nchw_chw(%a: tensor<2x3x6x5xf32>, %b: tensor<3x2x3xf32>, %init: tensor<2x3x3x2xf32>) {
  %0 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x3x6x5xf32>, tensor<3x2x3xf32>) outs(%init : tensor<2x3x3x2xf32>) -> tensor<2x3x3x2xf32>
  return
}

// CHECK: = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<2x7x4x3xf32>, %b: tensor<3x2x3x2xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x7x4x3xf32>, tensor<3x2x3x2xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<2x7x4x3xi32>, %b: tensor<3x2x3x2xi32>, %c: i32, %d: i32, %init: tensor<2x3x2x3x2xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x7x4x3xi32>, tensor<3x2x3x2xi32>, i32, i32) outs(%init : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return
}

// CHECK: = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<2x6x5x6x3xf32>, %b: tensor<2x3x2x3xf32>, %init: tensor<2x3x2x3x3xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x6x5x6x3xf32>, tensor<2x3x2x3xf32>) outs(%init : tensor<2x3x2x3x3xf32>) -> tensor<2x3x2x3x3xf32>
  return
}

// CHECK: = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<2x3x6x5x6xf32>, %b: tensor<3x2x3x2xf32>, %init: tensor<2x3x3x2x3xf32>) {
  %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x3x6x5x6xf32>, tensor<3x2x3x2xf32>) outs(%init : tensor<2x3x3x2x3xf32>) -> tensor<2x3x3x2x3xf32>
  return
}

// CHECK: = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<2x7x4x7x2xf32>, %b: tensor<3x2x3x2x2xf32>, %init: tensor<2x3x2x3x2x2xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x7x4x7x2xf32>, tensor<3x2x3x2x2xf32>) outs(%init : tensor<2x3x2x3x2x2xf32>) -> tensor<2x3x2x3x2x2xf32>
  return
}

// CHECK: = linalg.pooling_nwc_sum {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_nwc_sum(%a: tensor<2x9x4xf32>, %b: tensor<5xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_sum {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xf32>, tensor<5xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.pooling_nwc_max {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_nwc_max(%a: tensor<2x9x4xf32>, %b: tensor<5xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_max {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xf32>, tensor<5xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.pooling_nwc_min {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_nwc_min(%a: tensor<2x9x4xf32>, %b: tensor<5xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_min {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xf32>, tensor<5xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.pooling_nwc_max_unsigned {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_nwc_max_unsigned(%a: tensor<2x9x4xi32>, %b: tensor<5xi32>, %init: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_max_unsigned {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xi32>, tensor<5xi32>) outs(%init : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

// CHECK: = linalg.pooling_nwc_min_unsigned {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_nwc_min_unsigned(%a: tensor<2x9x4xi32>, %b: tensor<5xi32>, %init: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_min_unsigned {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x9x4xi32>, tensor<5xi32>) outs(%init : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

// CHECK: = linalg.pooling_ncw_sum {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_ncw_sum(%a: tensor<2x3x11xf32>, %b: tensor<5xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_sum {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x3x11xf32>, tensor<5xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.pooling_ncw_max {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @pooling_ncw_max(%a: tensor<2x3x11xf32>, %b: tensor<5xf32>, %init: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_max {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%a, %b : tensor<2x3x11xf32>, tensor<5xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

// CHECK: = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nhwc_sum(%a: tensor<2x6x5x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nhwc_max(%a: tensor<2x6x5x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.pooling_nhwc_min {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nhwc_min(%a: tensor<2x6x5x3xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.pooling_nhwc_min {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.pooling_nhwc_max_unsigned {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nhwc_max_unsigned(%a: tensor<2x6x5x3xi32>, %b: tensor<2x3xi32>, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.pooling_nhwc_max_unsigned {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xi32>, tensor<2x3xi32>) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.pooling_nhwc_min_unsigned {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nhwc_min_unsigned(%a: tensor<2x6x5x3xi32>, %b: tensor<2x3xi32>, %init: tensor<2x3x2x3xi32>) {
  %0 = linalg.pooling_nhwc_min_unsigned {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x6x5x3xi32>, tensor<2x3xi32>) outs(%init : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return
}

// CHECK: = linalg.pooling_nchw_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nchw_sum(%a: tensor<2x3x4x7xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.pooling_nchw_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x3x4x7xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
func.func @pooling_nchw_max(%a: tensor<2x3x4x7xf32>, %b: tensor<2x3xf32>, %init: tensor<2x3x2x3xf32>) {
  %0 = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%a, %b : tensor<2x3x4x7xf32>, tensor<2x3xf32>) outs(%init : tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32>
  return
}

// CHECK: = linalg.pooling_ndhwc_sum {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @pooling_ndhwc_sum(%a: tensor<2x7x4x7x2xf32>, %b: tensor<3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.pooling_ndhwc_sum {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x7x4x7x2xf32>, tensor<3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.pooling_ndhwc_max {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @pooling_ndhwc_max(%a: tensor<2x7x4x7x2xf32>, %b: tensor<3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.pooling_ndhwc_max {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x7x4x7x2xf32>, tensor<3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}

// CHECK: = linalg.pooling_ndhwc_min {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>}
func.func @pooling_ndhwc_min(%a: tensor<2x7x4x7x2xf32>, %b: tensor<3x2x3xf32>, %init: tensor<2x3x2x3x2xf32>) {
  %0 = linalg.pooling_ndhwc_min {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<2x7x4x7x2xf32>, tensor<3x2x3xf32>) outs(%init : tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return
}
