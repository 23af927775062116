// RUN: laminir-opt %s --eliminate-empty-tensors --check-rewrites | FileCheck %s
// RUN: laminir-opt %s --eliminate-empty-tensors --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s --check-prefix=BUFFERS
// RUN: laminir-opt %s --empty-tensor-to-alloc-tensor | FileCheck %s --check-prefix=ALLOC

// ALLOC-COUNT-4: bufferization.alloc_tensor() : tensor<2xi32>
// ALLOC-NOT: tensor.empty

// CHECK-LABEL: func @in_the_slice
// CHECK-NEXT: %[[ROOM:.*]] = tensor.extract_slice %arg0[%arg2, 0] [1, 2] [1, 1] : tensor<4x4xi32> to tensor<2xi32>
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[ROOM]]
// BUFFERS-LABEL: func @in_the_slice
// BUFFERS-NOT: memref.{{alloc|copy}}
func.func @in_the_slice(%t: tensor<4x4xi32>, %x: i32, %i: index) -> tensor<4x4xi32> {
  %room = tensor.empty() : tensor<2xi32>
  %0 = linalg.fill ins(%x : i32) outs(%room : tensor<2xi32>) -> tensor<2xi32>
  %1 = linalg.mul ins(%0, %0 : tensor<2xi32>, tensor<2xi32>) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
  %2 = tensor.insert_slice %1 into %t[%i, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<4x4xi32>
  return %2 : tensor<4x4xi32>
}

// CHECK-LABEL: func @in_the_buffer
// CHECK-NEXT: bufferization.to_tensor %arg0 restrict writable
// BUFFERS-LABEL: func @in_the_buffer
// BUFFERS-NEXT: linalg.fill {{.*}} outs(%arg0
// BUFFERS-NEXT: return
func.func @in_the_buffer(%m: memref<2xi32>, %x: i32) {
  %room = tensor.empty() : tensor<2xi32>
  %0 = linalg.fill ins(%x : i32) outs(%room : tensor<2xi32>) -> tensor<2xi32>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<2xi32>, memref<2xi32>) -> ()
  return
}

// CHECK-LABEL: func @offset_comes_later
// CHECK-NEXT: tensor.empty
func.func @offset_comes_later(%t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %room = tensor.empty() : tensor<2xi32>
  %0 = linalg.fill ins(%x : i32) outs(%room : tensor<2xi32>) -> tensor<2xi32>
  %i = arith.index_cast %x : i32 to index
  %1 = tensor.insert_slice %0 into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %1 : tensor<4xi32>
}

// The slice may be out of bounds unless the condition holds.
// CHECK-LABEL: func @insertion_may_not_run
// CHECK-NEXT: tensor.empty
func.func @insertion_may_not_run(%t: tensor<4xi32>, %x: i32, %i: index, %c: i1) -> tensor<4xi32> {
  %room = tensor.empty() : tensor<2xi32>
  %0 = linalg.fill ins(%x : i32) outs(%room : tensor<2xi32>) -> tensor<2xi32>
  %r = scf.if %c -> tensor<4xi32> {
    %1 = tensor.insert_slice %0 into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %1 : tensor<4xi32>
  } else {
    scf.yield %t : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
