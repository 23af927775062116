// Pipelines as they are written for mlir-opt leave only the llvm dialect, and keep the results.

// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-elementwise-to-linalg --convert-tensor-to-linalg --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-vector-to-scf --convert-scf-to-cf --convert-vector-to-llvm --convert-math-to-llvm --convert-math-to-libm --finalize-memref-to-llvm --convert-arith-to-llvm --convert-index-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts -o %t.mlir
// RUN: laminir translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: laminir run %t.mlir | FileCheck %s
// RUN: laminir-opt %s --convert-elementwise-to-linalg --linalg-fuse-elementwise-ops --eliminate-empty-tensors --empty-tensor-to-alloc-tensor --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --buffer-hoisting --buffer-loop-hoisting --promote-buffers-to-stack --buffer-deallocation-pipeline --optimize-allocation-liveness --convert-bufferization-to-memref --convert-linalg-to-affine-loops --affine-loop-fusion --affine-loop-tile=tile-size=2 --affine-scalrep --convert-vector-to-scf --fold-memref-alias-ops --expand-strided-metadata --affine-expand-index-ops --lower-affine --scf-for-loop-canonicalization --canonicalize --cse --convert-scf-to-cf --convert-math-to-libm --convert-vector-to-llvm --finalize-memref-to-llvm=use-aligned-alloc --convert-arith-to-llvm --convert-index-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts -o %t.mlir
// RUN: laminir translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: laminir run %t.mlir | FileCheck %s
// RUN: laminir-opt %s -p 'builtin.module(inline,convert-elementwise-to-linalg,func.func(linalg-generalize-named-ops,linalg-fuse-elementwise-ops,expand-realloc),one-shot-bufferize{copy-before-write bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},func.func(buffer-deallocation-pipeline,convert-linalg-to-loops,convert-vector-to-scf,lower-affine),convert-scf-to-cf,func.func(arith-expand,convert-math-to-llvm),convert-math-to-libm,expand-strided-metadata,finalize-memref-to-llvm,lower-affine,convert-bufferization-to-memref,finalize-memref-to-llvm,func.func(convert-arith-to-llvm),convert-vector-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-complex-to-llvm,reconcile-unrealized-casts)' -o %t.mlir
// RUN: laminir translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: laminir run %t.mlir | FileCheck %s
// RUN: laminir-opt %s -convert-elementwise-to-linalg -lower-vector-mask -one-shot-bufferize=bufferize-function-boundaries -convert-linalg-to-parallel-loops -scf-forall-to-parallel -test-lower-to-llvm -llvm-legalize-for-export -o %t.mlir
// RUN: laminir translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: laminir run %t.mlir | FileCheck %s

func.func private @layer(%x: tensor<2x2xf32>, %w: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %padded = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<2x2xf32> to tensor<2x3xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%padded, %w : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %active = math.tanh %product : tensor<2x2xf32>
  %sum = arith.addf %active, %x : tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %w = arith.constant dense<[[1.0, 0.0], [0.0, 1.0], [-1.0, -3.0]]> : tensor<3x2xf32>
  %y = call @layer(%x, %w) : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %v = vector.transfer_read %y[%c0, %c0], %pad : tensor<2x2xf32>, vector<2x2xf32>
  // CHECK: ( ( 1, 1.23841 ), ( 3.96403, 4.76159 ) )
  vector.print %v : vector<2x2xf32>
  return
}
