// RUN: laminir-opt %s --remove-dead-stores --check-rewrites | FileCheck %s

// CHECK-LABEL: func @overwritten_on_every_path
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: scf.if
// CHECK-COUNT-2: memref.store %arg1
// CHECK-NOT: memref.store
func.func @overwritten_on_every_path(%x: i32, %y: i32, %c: i1) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  scf.if %c {
    memref.store %y, %m[] : memref<i32>
  } else {
    memref.store %y, %m[] : memref<i32>
  }
  %z = memref.load %m[] : memref<i32>
  memref.store %z, %m[] : memref<i32>
  return %z : i32
}

// CHECK-LABEL: func @copied_to_nowhere
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: memref.dealloc
func.func @copied_to_nowhere(%x: i32) {
  %a = memref.alloc() : memref<2xi32>
  %b = memref.alloca() : memref<2xi32>
  affine.store %x, %a[1] : memref<2xi32>
  memref.copy %a, %b : memref<2xi32> to memref<2xi32>
  memref.dealloc %a : memref<2xi32>
  return
}

// CHECK-LABEL: func @left_alone
// CHECK-COUNT-6: affine.store
func.func @left_alone(%x: i32, %argument: memref<i32>) -> (i32, memref<i32>) {
  affine.store %x, %argument[] : memref<i32>
  %returned = memref.alloc() : memref<i32>
  affine.store %x, %returned[] : memref<i32>
  %pair = memref.alloca() : memref<2xi32>
  %view = memref.cast %pair : memref<2xi32> to memref<?xi32>
  affine.store %x, %pair[0] : memref<2xi32>
  affine.store %x, %pair[1] : memref<2xi32>
  %y = affine.load %view[0] : memref<?xi32>
  %again = memref.alloca() : memref<i32>
  affine.store %x, %again[] : memref<i32>
  affine.for %i = 0 to 2 {
    %old = affine.load %again[] : memref<i32>
    vector.print %old : i32
    %new = arith.muli %old, %old : i32
    affine.store %new, %again[] : memref<i32>
  }
  return %y, %returned : i32, memref<i32>
}
