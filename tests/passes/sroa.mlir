// RUN: laminir-opt %s --sroa | FileCheck %s

// CHECK-LABEL: func @constant_subscripts
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: %[[FIRST:.*]] = memref.alloca() : memref<i32, 3>
// CHECK-NEXT: %[[SECOND:.*]] = memref.alloca() : memref<i32, 3>
// CHECK-NEXT: memref.store %arg0, %[[SECOND]][]
// CHECK-NEXT: affine.store %arg1, %[[FIRST]][]
// CHECK-NEXT: affine.load %[[SECOND]][]
func.func @constant_subscripts(%x: i32, %y: i32) -> i32 {
  %one = arith.constant 1 : index
  %table = memref.alloca() : memref<2x3xi32, 3>
  memref.store %x, %table[%one, %one] : memref<2x3xi32, 3>
  affine.store %y, %table[0, %one + 1] : memref<2x3xi32, 3>
  %z = affine.load %table[1, 1] : memref<2x3xi32, 3>
  return %z : i32
}

func.func private @change(memref<2xi32>)

// CHECK-LABEL: func @left_alone
// CHECK-NOT: memref<i32>
func.func @left_alone(%x: i32, %i: index) {
  %one = arith.constant 1 : index
  %escapes = memref.alloca() : memref<2xi32>
  memref.store %x, %escapes[%one] : memref<2xi32>
  call @change(%escapes) : (memref<2xi32>) -> ()
  %unknown = memref.alloca() : memref<2xi32>
  memref.store %x, %unknown[%one] : memref<2xi32>
  memref.store %x, %unknown[%i] : memref<2xi32>
  %outside = memref.alloca() : memref<2x2xi32>
  affine.store %x, %outside[0, 2] : memref<2x2xi32>
  %folded = memref.alloca() : memref<2xi32, strided<[0]>>
  memref.store %x, %folded[%one] : memref<2xi32, strided<[0]>>
  %dynamic = memref.alloca(%i) : memref<?xi32>
  memref.store %x, %dynamic[%one] : memref<?xi32>
  return
}
