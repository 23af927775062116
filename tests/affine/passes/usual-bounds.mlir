// The usual kernel needs no guard for its sizes: no pass refuses it for them, or keeps a second copy.
// RUN: laminir-opt %s --remarks --affine-loop-tile=tile-size=512 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-tile="tile-size=32 separate" --affine-loop-unroll=unroll-factor=3 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-tile=tile-size=32 --affine-super-vectorize=virtual-vector-size=8 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-unroll-jam=unroll-jam-factor=3 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-normalize 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-coalescing 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-skew=factor=1 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-loop-interchange=order=1,0 2>&1 | FileCheck %s
// RUN: laminir-opt %s --remarks --affine-parallelize 2>&1 | FileCheck %s

// CHECK-NOT: overflow
// CHECK:     func.func @interior
// CHECK-NOT: laminir.guard
// CHECK:     return
func.func @interior(%A: memref<?x?xf32>, %n: index, %m: index, %x: f32) {
  affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
    affine.for %j = 0 to %m {
      affine.store %x, %A[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
