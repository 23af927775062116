// RUN: laminir-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @constant_sizes
func.func @constant_sizes(%n: index) -> (memref<?x?xf32>, memref<?xf32>, index) {
  %4 = arith.constant 4 : index
  %1 = arith.constant 1 : index
  %negative = arith.constant -1 : index
  // CHECK:      %[[A:.*]] = memref.alloc(%arg0) {alignment = 8 : i64} : memref<4x?xf32>
  // CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[A]]
  %a = memref.alloc(%4, %n) {alignment = 8} : memref<?x?xf32>
  // CHECK-NEXT: %[[B:.*]] = memref.alloca(%c-1) : memref<?xf32>
  %b = memref.alloca(%negative) : memref<?xf32>
  // CHECK-NEXT: return %[[CAST]], %[[B]], %arg0
  %size = memref.dim %a, %1 : memref<?x?xf32>
  return %a, %b, %size : memref<?x?xf32>, memref<?xf32>, index
}

// CHECK-LABEL: func @never_read
func.func @never_read(%x: f32, %i: index, %old: memref<2xf32>, %slot: memref<memref<f32>>) {
  %dead = memref.alloc() : memref<f32>
  memref.store %x, %dead[] : memref<f32>
  memref.dealloc %dead : memref<f32>
  // CHECK-NEXT: memref.dealloc %arg2
  %grown = memref.realloc %old : memref<2xf32> to memref<4xf32>
  memref.store %x, %grown[%i] : memref<4xf32>
  memref.dealloc %grown : memref<4xf32>
  // CHECK-NEXT: %[[ESCAPES:.*]] = memref.alloc
  // CHECK-NEXT: memref.store %[[ESCAPES]], %arg3
  %escapes = memref.alloc() : memref<f32>
  memref.store %escapes, %slot[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: func @casts
func.func @casts(%a: memref<4xf32>, %b: memref<8xf32>, %any: memref<*xf32>, %slot: memref<memref<?xf32>>, %i: index) {
  // CHECK-NEXT: %[[A:.*]] = memref.cast %arg0
  // CHECK-NEXT: %[[B:.*]] = memref.cast %arg1
  // CHECK-NEXT: %[[RANKED:.*]] = memref.cast %arg2
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %b : memref<8xf32> to memref<?xf32>
  %2 = memref.cast %any : memref<*xf32> to memref<?xf32>
  // CHECK-NEXT: %[[X:.*]] = memref.load %arg0
  // CHECK-NEXT: memref.store %[[X]], %[[RANKED]]
  // CHECK-NEXT: memref.store %[[A]], %arg3
  %x = memref.load %0[%i] : memref<?xf32>
  memref.store %x, %2[%i] : memref<?xf32>
  memref.store %0, %slot[] : memref<memref<?xf32>>
  // CHECK-NEXT: memref.copy %[[A]], %[[B]]
  // CHECK-NEXT: memref.copy %arg0, %[[RANKED]]
  memref.copy %0, %1 : memref<?xf32> to memref<?xf32>
  memref.copy %0, %2 : memref<?xf32> to memref<?xf32>
  memref.copy %0, %a : memref<?xf32> to memref<4xf32>
  // CHECK-NEXT: memref.cast %[[A]] : memref<?xf32> to memref<8xf32>
  %impossible = memref.cast %0 : memref<?xf32> to memref<8xf32>
  "test.use"(%impossible) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func @promises
// CHECK-NEXT:    %[[A:.*]] = memref.assume_alignment %arg0, 16
// CHECK-NEXT:    %[[B:.*]] = memref.assume_alignment %[[A]], 64
// CHECK-NEXT:    return %[[B]]
func.func @promises(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %1 = memref.memory_space_cast %0 : memref<4xf32, 1> to memref<4xf32>
  %2 = memref.assume_alignment %1, 16 : memref<4xf32>
  %3 = memref.assume_alignment %2, 64 : memref<4xf32>
  %4 = memref.assume_alignment %3, 32 : memref<4xf32>
  return %4 : memref<4xf32>
}

memref.global constant @sevens : memref<4xi32> = dense<7>
memref.global @counters : memref<4xi32> = dense<0>

// CHECK-LABEL: func @globals
// CHECK:         %[[X:.*]] = memref.load
// CHECK-NEXT:    return %c7_i32, %[[X]]
func.func @globals(%i: index) -> (i32, i32) {
  %a = memref.get_global @sevens : memref<4xi32>
  %b = memref.get_global @counters : memref<4xi32>
  %x = memref.load %a[%i] : memref<4xi32>
  %y = memref.load %b[%i] : memref<4xi32>
  return %x, %y : i32, i32
}

// CHECK-LABEL: func @scopes
func.func @scopes(%from: index, %to: index, %m: memref<index>) {
  // CHECK-NEXT: scf.for
  // CHECK-NEXT:   memref.store
  // CHECK-NEXT:   memref.alloca_scope
  scf.for %i = %from to %to step %from {
    memref.alloca_scope { memref.store %i, %m[] : memref<index> }
    memref.alloca_scope {
      %a = memref.alloca() : memref<f32>
      "test.use"(%a) : (memref<f32>) -> ()
    }
  }
  // CHECK:     "test.use"
  // CHECK-NOT: memref.alloca_scope
  // CHECK:     memref.alloca() : memref<i8>
  memref.alloca_scope {
    %a = memref.alloca() : memref<i8>
    "test.use"(%a) : (memref<i8>) -> ()
  }
  return
}

// The size is read before the shape is overwritten, and never outside the test of its index.
// CHECK-LABEL: func @size_of_reshape
// CHECK:         %[[SIZE:.*]] = memref.load %arg1[%arg2]
// CHECK-NEXT:    memref.store
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      memref.dim
// CHECK:         return %[[SIZE]]
func.func @size_of_reshape(%m: memref<?xf32>, %shape: memref<?xindex>, %i: index, %j: index, %c: i1) -> index {
  %r = memref.reshape %m(%shape) : (memref<?xf32>, memref<?xindex>) -> memref<*xf32>
  memref.store %i, %shape[%i] : memref<?xindex>
  %size = memref.dim %r, %i : memref<*xf32>
  scf.if %c {
    %guarded = memref.dim %r, %j : memref<*xf32>
    "test.use"(%guarded) : (index) -> ()
  }
  return %size : index
}
