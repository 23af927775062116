// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-tile=tile-size=4 | FileCheck %s
// RUN: laminir-opt %s --mlir-print-local-scope --pass-pipeline="builtin.module(func.func(affine-loop-tile{tile-sizes=8,2 separate}))" | FileCheck %s --check-prefix=APART
// RUN: laminir-opt %s --affine-loop-tile=cache-size=1 | FileCheck %s --check-prefix=CACHE
// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-skew --affine-loop-tile=tile-size=4 | FileCheck %s --check-prefix=SKEW
// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-tile=tile-size=4 --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @rectangle
// CHECK-NEXT: affine.for %[[II:.*]] = 0 to 16 step 4
// CHECK-NEXT: affine.for %[[JJ:.*]] = 0 to %{{.*}} step 4
// CHECK-NEXT: to affine_map<(d0) -> (d0 + 4)>(%[[II]])
// CHECK-NEXT: to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%[[JJ]])
// APART-LABEL: @rectangle
// APART-NEXT: step 8
// APART-NEXT: step 2
// APART-NEXT: affine.if
// APART-NOT: min
// APART: } else {
// APART: to min
// CACHE-LABEL: @rectangle
// CACHE-NEXT: step 16
func.func @rectangle(%A: memref<16x16xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to %n {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @triangle
// CHECK-NEXT: affine.for %[[II:.*]] = 0 to 16 step 4
// CHECK-NEXT: = 0 to affine_map<(d0) -> (d0 + 3)>(%[[II]]) step 4
func.func @triangle(%A: memref<16x16xi32>, %x: i32) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @backward
// CHECK-NOT: step
// WHY: not tiled: the read of {{.*}} must follow the write of
// SKEW-LABEL: @backward
// SKEW-NEXT: affine.for %[[II:.*]] = 1 to 13 step 4
// SKEW-NEXT: = affine_map<(d0) -> (d0 * 2)>(%[[II]]) to {{.*}} step 4
func.func @backward(%A: memref<16x16xi32>) {
  affine.for %i = 1 to 13 {
    affine.for %j = 0 to 12 {
      %x = affine.load %A[%i - 1, %j + 2] : memref<16x16xi32>
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}
