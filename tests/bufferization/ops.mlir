// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func @tensors
func.func @tensors(%t: tensor<3xi32> {bufferization.writable = false}, %m: memref<3xi32>, %n: index) {
  // CHECK: %0 = bufferization.alloc_tensor(%arg2) size_hint=%arg2 {memory_space = 1 : i64} : tensor<?xi32>
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xi32>
  // CHECK: %1 = bufferization.alloc_tensor() copy(%arg0) : tensor<3xi32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<3xi32>
  // CHECK: bufferization.dealloc_tensor %0 : tensor<?xi32>
  bufferization.dealloc_tensor %0 : tensor<?xi32>
  // CHECK: %2 = bufferization.to_tensor %arg1 restrict writable : memref<3xi32> to tensor<3xi32>
  %2 = bufferization.to_tensor %m restrict writable : memref<3xi32> to tensor<3xi32>
  // CHECK: %3 = bufferization.to_buffer %arg0 read_only : tensor<3xi32> to memref<3xi32>
  %3 = bufferization.to_buffer %t read_only : tensor<3xi32> to memref<3xi32>
  %4 = bufferization.to_buffer %t : tensor<3xi32> to memref<3xi32, strided<[?], offset: ?>>
  // CHECK: %5 = bufferization.materialize_in_destination %arg0 in %1 : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %5 = bufferization.materialize_in_destination %t in %1 : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  // CHECK: bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<3xi32>, memref<3xi32>) -> ()
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<3xi32>, memref<3xi32>) -> ()
  return
}

// CHECK-LABEL: func @buffers
func.func @buffers(%m: memref<3xi32>, %c: i1) {
  // CHECK: %0 = bufferization.clone %arg0 : memref<3xi32> to memref<?xi32>
  %0 = bufferization.clone %m : memref<3xi32> to memref<?xi32>
  // CHECK: %1 = bufferization.dealloc (%0 : memref<?xi32>) if (%arg1) retain (%arg0 : memref<3xi32>)
  %1 = bufferization.dealloc (%0 : memref<?xi32>) if (%c) retain (%m : memref<3xi32>)
  // CHECK: %2 = bufferization.dealloc retain (%arg0 : memref<3xi32>)
  %2 = bufferization.dealloc retain (%m : memref<3xi32>)
  // CHECK: bufferization.dealloc{{$}}
  bufferization.dealloc
  return
}
