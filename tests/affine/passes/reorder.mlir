// RUN: laminir-opt %s --assume-distinct-arguments --mlir-print-local-scope --affine-loop-interchange=order=1,0 | FileCheck %s
// RUN: laminir-opt %s --assume-distinct-arguments --affine-loop-interchange | FileCheck %s --check-prefix=ROWS
// RUN: laminir-opt %s --assume-distinct-arguments --mlir-print-local-scope --affine-loop-skew=factor=2 --affine-loop-interchange=order=1,0 | FileCheck %s --check-prefix=WAVE
// RUN: laminir-opt %s --assume-distinct-arguments --affine-loop-distribute | FileCheck %s --check-prefix=SPLIT
// RUN: laminir-opt %s --assume-distinct-arguments --mlir-print-local-scope --affine-loop-interchange=order=1,0 --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @triangle
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 16 {
// CHECK-NEXT: affine.for %[[J:.*]] = 0 to affine_map<(d0) -> (d0 + 1)>(%[[I]]) {
// CHECK-NEXT: affine.store {{.*}}[%[[I]], %[[J]]]
// ROWS-LABEL: @triangle
// ROWS-NEXT: affine.for %[[I:.*]] =
// ROWS-NEXT: affine.for %[[J:.*]] =
// ROWS-NEXT: affine.store {{.*}}[%[[I]], %[[J]]]
func.func @triangle(%A: memref<16x16xi32>, %x: i32) {
  affine.for %j = 0 to 16 {
    affine.for %i = affine_map<(j) -> (j)>(%j) to 16 {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @backward
// CHECK-NEXT: = 1 to 13
// WHY: not interchanged: the read of {{.*}} must follow the write of
// ROWS-LABEL: @backward
// ROWS-NEXT: = 1 to 13
// WAVE-LABEL: @backward
// WAVE-NEXT: = 2 to 36
// WAVE-NEXT: = max {{.*}} to min
func.func @backward(%A: memref<16x16xi32>) {
  affine.for %i = 1 to 13 {
    affine.for %j = 0 to 12 {
      %x = affine.load %A[%i - 1, %j + 2] : memref<16x16xi32>
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// The second statement feeds the first, so its loop comes first.
// SPLIT-LABEL: @two_statements
// SPLIT-NEXT: affine.for
// SPLIT-NEXT: affine.store {{.*}} + 1]
// SPLIT-NEXT: }
// SPLIT-NEXT: affine.for
// SPLIT-NEXT: affine.load
func.func @two_statements(%A: memref<16xi32>, %B: memref<16xi32>, %x: i32) {
  affine.for %i = 0 to 15 {
    %y = affine.load %A[%i] : memref<16xi32>
    affine.store %y, %B[%i] : memref<16xi32>
    affine.store %x, %A[%i + 1] : memref<16xi32>
  }
  return
}

// SPLIT-LABEL: @cycle
// SPLIT: affine.for
// SPLIT-NOT: affine.for
func.func @cycle(%A: memref<16xi32>, %B: memref<16xi32>) {
  affine.for %i = 0 to 15 {
    %x = affine.load %A[%i] : memref<16xi32>
    affine.store %x, %B[%i] : memref<16xi32>
    %y = affine.load %B[%i] : memref<16xi32>
    affine.store %y, %A[%i + 1] : memref<16xi32>
  }
  return
}
