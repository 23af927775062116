// RUN: laminir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @composed
// CHECK-NEXT:    affine.for %[[I:.*]] = 0 to 8 {
// CHECK-NEXT:      affine.store %arg1, %arg0[%[[I]] * 2 + 5]
func.func @composed(%a: memref<?xf32>, %x: f32) {
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %c8 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    affine.store %x, %a[%next * 2 + symbol(%c3)] : memref<?xf32>
  }
  return
}

// The bounds of the counter decide one remainder, but not the other.
// CHECK-LABEL: func @bounded
// CHECK-NEXT:    affine.for %[[I:.*]] = 0 to 8 {
// CHECK-NEXT:      affine.store %arg1, %arg0[%[[I]], %[[I]] mod 7]
func.func @bounded(%a: memref<?x?xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %a[%i mod 8, %i mod 7] : memref<?x?xf32>
  }
  return
}

// CHECK-LABEL: func @remainders
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT:    %[[OTHER:.*]] = affine.apply
// CHECK-NEXT:    return %[[ZERO]], %[[OTHER]]
func.func @remainders(%x: index, %n: index, %m: index) -> (index, index) {
  %same = affine.apply affine_map<()[x, n] -> ((x - x mod n) mod n)>()[%x, %n]
  %other = affine.apply affine_map<()[x, n, m] -> ((x - x mod m) mod n)>()[%x, %n, %m]
  return %same, %other : index, index
}

// CHECK-LABEL: func @digits
// CHECK-NEXT:    return %arg0
func.func @digits(%x: index, %n: index) -> index {
  %d:3 = affine.delinearize_index %x into (%n, 4) : index, index, index
  %y = affine.linearize_index [%d#0, %d#1, %d#2] by (%n, 4) : index
  return %y : index
}

// CHECK-LABEL: func @decided
// CHECK-NEXT:    return %arg1, %arg0
func.func @decided(%x: f32, %y: f32) -> (f32, f32) {
  %c2 = arith.constant 2 : index
  %choice = affine.if affine_set<()[n] : (n >= 3)>()[%c2] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  %never = affine.for %i = 2 to %c2 iter_args(%z = %x) -> f32 {
    %sum = arith.addf %z, %y : f32
    affine.yield %sum : f32
  }
  return %choice, %never : f32, f32
}

// Joining the last two digits would take a product for each basis.
// CHECK-LABEL: @other_basis
// CHECK-NOT: affine.apply
// CHECK: affine.linearize_index
func.func @other_basis(%x: index, %n: index) -> index {
  %d:3 = affine.delinearize_index %x into (4, %n) : index, index, index
  %y = affine.linearize_index [%d#0, %d#1, %d#2] by (8, %n) : index
  return %y : index
}
