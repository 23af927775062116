// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-unroll=unroll-factor=2 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll="unroll-factor=-1 size-limit=8" | FileCheck %s --check-prefix=FULL
// RUN: laminir-opt %s --affine-loop-unroll-jam=unroll-jam-factor=2 | FileCheck %s --check-prefix=JAM
// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-unroll=unroll-factor=2 --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @odd
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 4 step 2
// CHECK-NEXT: affine.store {{.*}}[%[[I]]]
// CHECK-NEXT: affine.store {{.*}}[%[[I]] + 1]
// CHECK-NEXT: }
// CHECK-NEXT: affine.store {{.*}}[4]
// FULL-LABEL: @odd
// FULL-NOT: affine.for
// FULL: affine.store {{.*}}[4]
func.func @odd(%A: memref<5xi32>, %x: i32) {
  affine.for %i = 0 to 5 {
    affine.store %x, %A[%i] : memref<5xi32>
  }
  return
}

// The last loop must not start below the first if the size is negative.
// CHECK-LABEL: @unknown
// CHECK-NEXT: step 2
// CHECK: affine.for %{{.*}} = max affine_map<()[s0] -> (0, (s0 floordiv 2) * 2)>
func.func @unknown(%A: memref<?xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to %n {
    affine.store %x, %A[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @short
// CHECK-NEXT: affine.for %{{.*}} = 0 to 1 {
// WHY: not unrolled: it has fewer iterations than the factor
func.func @short(%A: memref<5xi32>, %x: i32) {
  affine.for %i = 0 to 1 {
    affine.store %x, %A[%i] : memref<5xi32>
  }
  return
}

// FULL-LABEL: @over_the_limit
// FULL-NEXT: affine.for
// FULL-NEXT: affine.for
// JAM-LABEL: @over_the_limit
// JAM-NEXT: affine.for %[[I:.*]] = 0 to 16 step 2
// JAM-NEXT: affine.for %[[J:.*]] = 0 to 16 {
// JAM-NEXT: affine.store {{.*}}[%[[I]], %[[J]]]
// JAM-NEXT: affine.store {{.*}}[%[[I]] + 1, %[[J]]]
func.func @over_the_limit(%A: memref<16x16xi32>, %x: i32) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// The counter takes the place of a value that was a symbol.
// FULL-LABEL: @carried_symbol
// FULL: arith.muli
func.func @carried_symbol(%n: index) {
  affine.for %i = 0 to %n {
    %0 = affine.for %j = 0 to 1 iter_args(%last = %i) -> index {
      %square = affine.apply affine_map<(d)[s] -> (d * s)>(%i)[%last]
      affine.yield %square : index
    }
    vector.print %0 : index
  }
  return
}

// JAM-LABEL: @backward
// JAM-NOT: step
func.func @backward(%A: memref<16x16xi32>) {
  affine.for %i = 1 to 13 {
    affine.for %j = 0 to 12 {
      %x = affine.load %A[%i - 1, %j + 2] : memref<16x16xi32>
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}
