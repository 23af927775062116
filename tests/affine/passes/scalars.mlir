// RUN: laminir-opt %s --affine-scalrep | FileCheck %s

// CHECK-LABEL: @temporary
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store %arg1, %arg0
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @temporary(%A: memref<16xi32>, %x: i32, %y: i32) {
  %T = memref.alloc() : memref<16xi32>
  affine.for %i = 0 to 15 {
    affine.store %x, %T[%i] : memref<16xi32>
    affine.store %y, %T[%i + 1] : memref<16xi32>
    affine.store %y, %A[%i] : memref<16xi32>
    %z = affine.load %T[%i] : memref<16xi32>
    affine.store %z, %A[%i] : memref<16xi32>
  }
  memref.dealloc %T : memref<16xi32>
  return
}

// CHECK-LABEL: @written_in_the_loop
// CHECK-NEXT: affine.store
// CHECK-NEXT: scf.for
// CHECK-NEXT: affine.load
func.func @written_in_the_loop(%A: memref<16xi32>, %x: i32, %n: index) {
  affine.store %x, %A[0] : memref<16xi32>
  scf.for %i = %n to %n step %n {
    %y = affine.load %A[0] : memref<16xi32>
    %z = arith.addi %y, %y : i32
    affine.store %z, %A[0] : memref<16xi32>
  }
  return
}

// CHECK-LABEL: @under_a_vector
// CHECK: %[[Y:.*]] = affine.load %arg0[3]
// CHECK-NEXT: return %[[Y]], %arg1
func.func @under_a_vector(%A: memref<16xi32>, %x: i32, %lanes: vector<4xi32>) -> (i32, i32) {
  affine.store %x, %A[3] : memref<16xi32>
  affine.store %x, %A[4] : memref<16xi32>
  affine.vector_store %lanes, %A[0] : memref<16xi32>, vector<4xi32>
  %y = affine.load %A[3] : memref<16xi32>
  %z = affine.load %A[4] : memref<16xi32>
  return %y, %z : i32, i32
}

func.func private @look(memref<16xi32>)

// CHECK-LABEL: @seen_by_a_call
// CHECK-NEXT: affine.store
// CHECK-NEXT: call
// CHECK-NEXT: affine.store
func.func @seen_by_a_call(%A: memref<16xi32>, %x: i32) {
  affine.store %x, %A[0] : memref<16xi32>
  call @look(%A) : (memref<16xi32>) -> ()
  affine.store %x, %A[0] : memref<16xi32>
  return
}
