// RUN: laminir-opt %s --assume-distinct-arguments --affine-loop-fusion | FileCheck %s
// RUN: laminir-opt %s --assume-distinct-arguments --affine-loop-fusion=mode=producer | FileCheck %s --check-prefix=PRODUCER
// RUN: laminir-opt %s --assume-distinct-arguments --affine-loop-fusion --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @transposed
// CHECK-NEXT: %[[T:.*]] = memref.alloc() : memref<1x1xi32>
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.load
// CHECK-NEXT: affine.store %{{.*}}, %[[T]][0, 0]
// CHECK-NEXT: affine.load %[[T]][0, 0]
func.func @transposed(%A: memref<16x16xi32>, %B: memref<16x16xi32>) {
  %T = memref.alloc() : memref<16x16xi32>
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      %x = affine.load %A[%i, %j] : memref<16x16xi32>
      affine.store %x, %T[%j, %i] : memref<16x16xi32>
    }
  }
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      %x = affine.load %T[%i, %j] : memref<16x16xi32>
      affine.store %x, %B[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @delayed
// CHECK-NEXT: affine.for %{{.*}} = 0 to 2 {
// CHECK: affine.for %[[I:.*]] = 2 to 12 {
// CHECK-NEXT: affine.store %{{.*}}, %[[A:.*]][%[[I]]]
// CHECK-NEXT: affine.load %[[A]][%[[I]]]
// CHECK-NEXT: affine.store {{.*}}[%[[I]] - 2]
// CHECK: affine.for %{{.*}} = 12 to 16 {
func.func @delayed(%A: memref<16xi32>, %B: memref<16xi32>, %x: i32) {
  affine.for %i = 0 to 16 {
    affine.store %x, %A[%i] : memref<16xi32>
  }
  affine.for %i = 0 to 10 {
    %y = affine.load %A[%i + 2] : memref<16xi32>
    affine.store %y, %B[%i] : memref<16xi32>
  }
  return
}

// CHECK-LABEL: @siblings
// CHECK: affine.for
// CHECK-NOT: affine.for
// PRODUCER-LABEL: @siblings
// PRODUCER: affine.for
// PRODUCER: affine.for
// PRODUCER-LABEL: @reversed
func.func @siblings(%A: memref<16xi32>, %B: memref<16xi32>, %zero: i32) -> i32 {
  %total = affine.for %i = 0 to 16 iter_args(%sum = %zero) -> i32 {
    %x = affine.load %A[%i] : memref<16xi32>
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32
  }
  affine.for %i = 0 to 16 {
    %x = affine.load %A[%i] : memref<16xi32>
    affine.store %x, %B[%i] : memref<16xi32>
  }
  return %total : i32
}

// CHECK-LABEL: @reversed
// CHECK: affine.store
// CHECK-NEXT: }
// WHY: not fused with an earlier loop: the read of {{.*}} at any distance
func.func @reversed(%A: memref<?xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to %n {
    affine.store %x, %A[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %y = affine.load %A[symbol(%n) - 1 - %i] : memref<?xi32>
    vector.print %y : i32
  }
  return
}

// CHECK-LABEL: @copy_between
// CHECK: affine.for
// CHECK: memref.copy
// CHECK: affine.for
// WHY: an op must run between the loops: 'memref.copy'
func.func @copy_between(%A: memref<16xi32>, %B: memref<16xi32>, %x: i32) {
  affine.for %i = 0 to 16 {
    affine.store %x, %A[%i] : memref<16xi32>
  }
  memref.copy %B, %A : memref<16xi32> to memref<16xi32>
  affine.for %i = 0 to 16 {
    %y = affine.load %A[%i] : memref<16xi32>
    vector.print %y : i32
  }
  return
}

// CHECK-LABEL: @checked_first
// CHECK: cf.assert
// CHECK: affine.for
// WHY: an op that may trap would overtake one that may end the program
func.func @checked_first(%x: i32, %is_fine: i1) {
  %T = memref.alloc() : memref<16xi32>
  affine.for %i = 0 to 16 {
    affine.store %x, %T[%i] : memref<16xi32>
    cf.assert %is_fine, "a divisor is zero"
  }
  affine.for %i = 0 to 16 {
    %y = affine.load %T[%i] : memref<16xi32>
    %z = arith.divsi %x, %y : i32
    affine.store %z, %T[%i] : memref<16xi32>
  }
  return
}
