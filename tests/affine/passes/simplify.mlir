// RUN: laminir-opt %s --mlir-print-local-scope --affine-simplify-structures | FileCheck %s

// CHECK-LABEL: @implied
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to %{{.*}} {
// CHECK-NEXT: affine.for %[[J:.*]] = 0 to affine_map<(d0) -> (d0)>(%[[I]]) {
// CHECK-NEXT: affine.store {{.*}}[%[[I]], %[[J]]]
// CHECK-NEXT: }
func.func @implied(%A: memref<16x16xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to min affine_map<(i)[n] -> (i, n)>(%i)[%n] {
      affine.if affine_set<(j)[n] : (n - j - 2 >= 0)>(%j)[%n] {
        %row = affine.apply affine_map<(i) -> (i * 4 + 3)>(%i)
        affine.store %x, %A[%row floordiv 4, %j] : memref<16x16xi32>
      }
      affine.if affine_set<(i, j) : (i - j == 0)>(%i, %j) {
        vector.print %x : i32
      }
    }
  }
  return
}

// CHECK-LABEL: @open
// CHECK-NEXT: to min
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 - 3 >= 0)>
func.func @open(%n: index) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 9)>()[%n] {
    affine.if affine_set<(i)[n] : (i - 3 >= 0, n - 2 >= 0)>(%i)[%n] {
      vector.print %i : index
    }
  }
  return
}
