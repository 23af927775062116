// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-normalize=promote-single-iter | FileCheck %s
// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-coalescing | FileCheck %s --check-prefix=ONE
// RUN: laminir-opt %s --mlir-print-local-scope --affine-loop-normalize=promote-single-iter --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @strided
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 5 {
// CHECK-NEXT: affine.store {{.*}}[%[[I]] * 3 + 2, 7]
// CHECK: affine.parallel (%[[K:.*]]) = (0) to (4) {
// CHECK-NEXT: affine.store {{.*}}[%[[K]] * 2 + 1, 0]
func.func @strided(%A: memref<16x16xi32>, %x: i32) {
  affine.for %i = 2 to 16 step 3 {
    affine.for %j = 7 to 8 {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  affine.parallel (%k) = (1) to (9) step (2) {
    affine.store %x, %A[%k, 0] : memref<16x16xi32>
  }
  return
}

// CHECK-LABEL: @several_starts
// CHECK-NEXT: = max
// WHY: not normalized: the loop starts at the greatest of several bounds
func.func @several_starts(%n: index) {
  affine.for %i = max affine_map<()[n] -> (1, n)>()[%n] to 9 {
    vector.print %i : index
  }
  return
}

// ONE-LABEL: @rectangle
// ONE-NEXT: affine.for %[[K:.*]] = 0 to 32 {
// ONE-NEXT: affine.store {{.*}}[%[[K]] floordiv 8, %[[K]] mod 8]
func.func @rectangle(%A: memref<16x16xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// Two negative sizes must not make a positive one.
// ONE-LABEL: @unknown_sizes
// ONE-NEXT: affine.max
// ONE-NEXT: affine.max
// ONE-NEXT: affine.for
// ONE-NOT: affine.for
// ONE: arith.maxsi
// ONE: scf.for
// ONE-NOT: scf.for
func.func @unknown_sizes(%n: index, %m: index, %last: memref<index>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      affine.store %j, %last[] : memref<index>
    }
  }
  scf.for %i = %n to %m step %n {
    scf.for %j = %m to %n step %m {
      memref.store %j, %last[] : memref<index>
    }
  }
  return
}

// It prints before it finishes, so its 2^64 iterations must not become none.
// ONE-LABEL: @prints
// ONE: arith.constant 2147483648
// ONE: affine.if
// ONE: floordiv
// ONE: } else {
func.func @prints(%n: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      vector.print %i : index
    }
  }
  return
}

// ONE-LABEL: @triangle
// ONE-NEXT: affine.for
// ONE-NEXT: affine.for
func.func @triangle() {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      vector.print %j : index
    }
  }
  return
}
