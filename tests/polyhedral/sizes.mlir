// Blocks follow the processor, and the new loops run only at sizes where they pay.
// RUN: laminir-opt %s --cpu=x86-64-v3 --polyhedral-optimize | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: laminir-opt %s --cpu=neoverse-n1 --polyhedral-optimize | FileCheck %s --check-prefixes=CHECK,NEON
// RUN: laminir-opt %s --cpu=x86-64-v3 --polyhedral-optimize=any-size | FileCheck %s --check-prefix=ANY
// RUN: not laminir-opt %s --cpu=znver 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// UNKNOWN: error: there is no description of the processor 'znver'; did you mean

// CHECK-LABEL: @product
// CHECK: arith.cmpi sge, %arg2, %c8 :
// CHECK: arith.cmpi sge, %arg0, %c4 :
// AVX2: :12 = scf.for {{.*}} -> (vector<8xf32>
// NEON: :18 = scf.for {{.*}} -> (vector<4xf32>
// ANY-NOT: arith.cmpi sge, %arg2, %c8 :
// ANY: scf.parallel
func.func @product(%m: index, %n: index, %k: index, %A: memref<?x?xf32>, %B: memref<?x?xf32>, %C: memref<?x?xf32>) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      affine.for %l = 0 to %k {
        %a = affine.load %A[%i, %l] : memref<?x?xf32>
        %b = affine.load %B[%l, %j] : memref<?x?xf32>
        %c = affine.load %C[%i, %j] : memref<?x?xf32>
        %p = arith.mulf %a, %b : f32
        %s = arith.addf %c, %p : f32
        affine.store %s, %C[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
