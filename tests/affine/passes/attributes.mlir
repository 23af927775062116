// A loop that takes the place of another keeps its discardable attributes.
// RUN: laminir-opt %s --affine-loop-tile=tile-size=4 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll-jam | FileCheck %s
// RUN: laminir-opt %s --affine-loop-interchange=order=1,0 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-coalescing | FileCheck %s
// RUN: laminir-opt %s --affine-loop-fusion | FileCheck %s
// RUN: laminir-opt %s --affine-loop-distribute | FileCheck %s
// RUN: laminir-opt %s --affine-loop-normalize | FileCheck %s
// RUN: laminir-opt %s --affine-loop-skew=factor=1 | FileCheck %s
// RUN: laminir-opt %s --affine-parallelize | FileCheck %s
// RUN: laminir-opt %s --affine-super-vectorize=virtual-vector-size=4 | FileCheck %s
// RUN: laminir-opt %s --lower-affine | FileCheck %s
// RUN: laminir-opt %s --lower-affine --affine-loop-coalescing | FileCheck %s
// RUN: laminir-opt %s --lower-affine --raise-to-affine | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize | FileCheck %s

// CHECK-DAG: test.rows
// CHECK-DAG: test.columns = 2
// CHECK-DAG: test.last
func.func private @fill(%A: memref<64x64xf32>, %B: memref<64x64xf32>, %x: f32) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      affine.store %x, %A[%i, %j] : memref<64x64xf32>
      affine.store %x, %B[%j, %i] : memref<64x64xf32>
    } {test.columns = 2}
  } {test.rows}
  affine.for %i = 0 to 64 {
    affine.store %x, %A[%i, 0] : memref<64x64xf32>
  } {test.last}
  return
}
