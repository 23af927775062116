// RUN: laminir-opt %s --cpu=x86-64-v3 --tensor-optimize | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v3 --tensor-optimize | FileCheck %s --check-prefix=EXACT
// RUN: laminir-opt %s --cpu=x86-64-v3 --tensor-optimize=fast-math | FileCheck %s --check-prefix=FAST
// RUN: laminir-opt %s --cpu=x86-64-v3 --tensor-optimize --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=AVX2
// RUN: laminir-opt %s --cpu=x86-64-v4 --tensor-optimize --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=AVX512
// RUN: laminir-opt %s --cpu=neoverse-n1 --tensor-optimize --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=NEON
// RUN: laminir run %s | FileCheck %s --check-prefix=OUTPUT
// RUN: laminir-opt %s --tensor-optimize | laminir run --check-leaks | FileCheck %s --check-prefix=OUTPUT

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// The transpose, the fill, the bias and the clamp all go into the product.
// CHECK-LABEL: func.func @layer(
// CHECK-NOT: xi8>
// CHECK: call @layer_kernel0
// CHECK-NOT: {{call|copy}}
// CHECK: return
// AVX2: remark: stored by @layer_kernel0, in blocks of 6 x 2 vectors of 8
// AVX512: remark: stored by @layer_kernel0, in blocks of {{[4-8] x [2-4]}} vectors of 16
// NEON: remark: stored by @layer_kernel0, in blocks of {{[4-8] x [2-4]}} vectors of 4
func.func @layer(%x: tensor<64x96xf32>, %weights: tensor<64x64xf32>, %bias: tensor<64xf32>) -> tensor<96x64xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<96x64xf32>
  %rows = linalg.transpose ins(%x : tensor<64x96xf32>) outs(%room : tensor<96x64xf32>) permutation = [1, 0]
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<96x64xf32>) -> tensor<96x64xf32>
  %product = linalg.matmul ins(%rows, %weights : tensor<96x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<96x64xf32>) -> tensor<96x64xf32>
  %y = linalg.generic {indexing_maps = [#same, #row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<96x64xf32>, tensor<64xf32>) outs(%room : tensor<96x64xf32>) {
  ^bb0(%p: f32, %b: f32, %old: f32):
    %sum = arith.addf %p, %b : f32
    %clamped = arith.maximumf %sum, %zero : f32
    linalg.yield %clamped : f32
  } -> tensor<96x64xf32>
  return %y : tensor<96x64xf32>
}

// What follows from constants is computed now.
// CHECK-LABEL: func.func @scaled(
// CHECK: memref.get_global
// CHECK: call @scaled_kernel0
// CHECK-NOT: call
// CHECK: return
func.func @scaled(%x: tensor<2xf32>) -> tensor<2xf32> attributes {no_inline} {
  %variance = arith.constant dense<[4.0, 16.0]> : tensor<2xf32>
  %scale = math.rsqrt %variance : tensor<2xf32>
  %y = arith.mulf %x, %scale : tensor<2xf32>
  return %y : tensor<2xf32>
}

// The temporaries share one allocation, whose size depends on the argument's.
// CHECK-LABEL: func.func @softmax(
// CHECK: %[[ARENA:.*]] = memref.alloc({{.*}}) {alignment = 64 : i64} : memref<?xi8>
// CHECK-NOT: memref.alloc({{.*}}xi8>
// CHECK: memref.dealloc %[[ARENA]]
func.func @softmax(%x: tensor<?x20xf32>) -> tensor<?x20xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x20xf32>) outs(%x : tensor<?x20xf32>) -> tensor<?x20xf32>
  return %y : tensor<?x20xf32>
}

// A body with effects is left to bufferization, and runs in order.
// CHECK-LABEL: func.func @main(
// CHECK: linalg.map
// OUTPUT: 3
// OUTPUT-NEXT: 5
func.func @main() {
  %x = arith.constant dense<[6.0, 20.0]> : tensor<2xf32>
  %y = call @scaled(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %z = linalg.map ins(%y : tensor<2xf32>) outs(%y : tensor<2xf32>) (%element: f32, %old: f32) {
    vector.print %element : f32
    linalg.yield %element : f32
  }
  return
}

// Only fast math fuses and approximates.
// EXACT-NOT: {{math.fma|math.rsqrt}}
// EXACT: math.exp
// EXACT-NOT: math.fma
// FAST-NOT: math.exp
// FAST: math.fma {{.*}} : vector<8xf32>
// FAST-NOT: math.exp
