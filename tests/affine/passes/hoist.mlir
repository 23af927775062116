// RUN: laminir-opt %s --affine-loop-invariant-code-motion | FileCheck %s
// RUN: laminir-opt %s --affine-loop-invariant-code-motion --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @sure_to_run
// CHECK-NEXT: affine.load
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: affine.store
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
func.func @sure_to_run(%A: memref<16xi32>, %x: i32) {
  affine.for %i = 2 to 16 {
    %y = affine.load %A[0] : memref<16xi32>
    %z = arith.divsi %x, %y : i32
    affine.store %z, %A[1] : memref<16xi32>
    affine.store %z, %A[%i] : memref<16xi32>
  }
  return
}

// CHECK-LABEL: @may_not_run
// CHECK-NEXT: arith.muli
// CHECK-NEXT: affine.max
// CHECK-NEXT: affine.if
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: affine.for
// CHECK: } else {
// CHECK-NEXT: affine.yield %arg1
func.func @may_not_run(%n: index, %x: i32) -> i32 {
  %0 = affine.for %i = 0 to %n iter_args(%sum = %x) -> i32 {
    %square = arith.muli %x, %x : i32
    %ratio = arith.divsi %square, %x : i32
    %next = arith.addi %sum, %ratio : i32
    affine.yield %next : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: affine.for
// WHY: not hoisted: the read of {{.*}} may meet the write of
func.func @overwritten(%A: memref<16xi32>) {
  affine.for %i = 0 to 16 {
    %x = affine.load %A[3] : memref<16xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %A[%i] : memref<16xi32>
  }
  return
}

// CHECK-LABEL: @checked_first
// CHECK-NEXT: affine.for
// WHY: not hoisted: an op before it may print or end the program
func.func @checked_first(%x: i32, %is_fine: i1) {
  affine.for %i = 0 to 16 {
    cf.assert %is_fine, "the divisor is zero"
    %y = arith.divsi %x, %x : i32
    vector.print %y : i32
  }
  return
}
