// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: func @round_trips
// CHECK-NEXT: %[[X:.*]] = tensor.extract %arg0[%arg1]
// CHECK-NEXT: return %arg0, %[[X]]
func.func @round_trips(%t: tensor<3xi32>, %i: index) -> (tensor<3xi32>, i32) {
  %m = bufferization.to_buffer %t read_only : tensor<3xi32> to memref<3xi32>
  %x = memref.load %m[%i] : memref<3xi32>
  %0 = bufferization.to_tensor %m : memref<3xi32> to tensor<3xi32>
  return %0, %x : tensor<3xi32>, i32
}

// CHECK-LABEL: func @written_buffer_stays
// CHECK: memref.load
// CHECK: bufferization.to_tensor
func.func @written_buffer_stays(%t: tensor<3xi32>, %i: index, %j: index, %y: i32) -> (tensor<3xi32>, i32) {
  %m = bufferization.to_buffer %t : tensor<3xi32> to memref<3xi32>
  memref.store %y, %m[%j] : memref<3xi32>
  %x = memref.load %m[%i] : memref<3xi32>
  %0 = bufferization.to_tensor %m : memref<3xi32> to tensor<3xi32>
  return %0, %x : tensor<3xi32>, i32
}

// CHECK-LABEL: func @sizes
// CHECK: %[[M:.*]] = memref.dim %arg0
// CHECK: return %[[M]], %arg1
func.func @sizes(%m: memref<?xi32>, %n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %0 = bufferization.to_tensor %m : memref<?xi32> to tensor<?xi32>
  %1 = tensor.dim %0, %c0 : tensor<?xi32>
  %2 = bufferization.alloc_tensor(%n) : tensor<?xi32>
  %3 = tensor.dim %2, %c0 : tensor<?xi32>
  return %1, %3 : index, index
}

// CHECK-LABEL: func @clone_of_freed
// CHECK-NEXT: %[[M:.*]] = memref.alloc
// CHECK-NEXT: return %[[M]]
func.func @clone_of_freed() -> memref<3xi32> {
  %m = memref.alloc() : memref<3xi32>
  %0 = bufferization.clone %m : memref<3xi32> to memref<3xi32>
  memref.dealloc %m : memref<3xi32>
  return %0 : memref<3xi32>
}

// CHECK-LABEL: func @shorter_dealloc
// CHECK: %[[EITHER:.*]] = arith.ori %arg1, %arg2
// CHECK-NEXT: %[[R:.*]] = bufferization.dealloc (%alloc : memref<3xi32>) if (%[[EITHER]]) retain (%arg0 : memref<3xi32>)
// CHECK-NEXT: return %[[R]], %[[R]]
func.func @shorter_dealloc(%m: memref<3xi32>, %c: i1, %d: i1) -> (i1, i1) {
  %no = arith.constant false
  %a = memref.alloc() : memref<3xi32>
  %r:2 = bufferization.dealloc (%a, %m, %a : memref<3xi32>, memref<3xi32>, memref<3xi32>) if (%c, %no, %d)
      retain (%m, %m : memref<3xi32>, memref<3xi32>)
  return %r#0, %r#1 : i1, i1
}
