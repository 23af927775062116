// Programs whose buffers are easy to get wrong.

// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --tensors-to-buffers | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --cse --one-shot-bufferize=bufferize-function-boundaries --canonicalize | laminir run | FileCheck %s

!row = tensor<4xi32>

func.func private @show(%t: !row) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : !row, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// The sum must not go to the buffer that holds its input, which the next iteration reads.
func.func private @one_empty_for_all(%delta: !row) {
  %ten = arith.constant 10 : i32
  %room = tensor.empty() : !row
  %base = linalg.fill ins(%ten : i32) outs(%room : !row) -> !row
  affine.for %i = 0 to 2 {
    %sum = linalg.add ins(%base, %delta : !row, !row) outs(%room : !row) -> !row
    func.call @show(%sum) : (!row) -> ()
  }
  return
}

// The first buffer is a strided view, and each later one is longer.
func.func private @growing(%t: !row) -> !row {
  %c1 = arith.constant 1 : index
  %first = tensor.extract_slice %t[2] [%c1] [2] : !row to tensor<?xi32>
  %r = affine.for %i = 0 to 2 iter_args(%a = %first) -> tensor<?xi32> {
    %longer = tensor.concat dim(0) %a, %a : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    affine.yield %longer : tensor<?xi32>
  }
  %whole = tensor.cast %r : tensor<?xi32> to !row
  return %whole : !row
}

// Each iteration exchanges its two elements.
func.func private @exchange(%t: !row) -> !row {
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%s = %t) -> !row {
    %j = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %a = tensor.extract_slice %s[%i] [1] [1] : !row to tensor<1xi32>
    %b = tensor.extract_slice %s[%j] [1] [1] : !row to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %s[%j] [1] [1] : tensor<1xi32> into !row
      tensor.parallel_insert_slice %b into %s[%i] [1] [1] : tensor<1xi32> into !row
    }
  }
  return %r : !row
}

// A tensor keeps what its buffer held.
func.func private @snapshot(%t: !row) -> !row {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %m = memref.alloca() : memref<4xi32>
  bufferization.materialize_in_destination %t in writable %m : (!row, memref<4xi32>) -> ()
  %before = bufferization.to_tensor %m : memref<4xi32> to !row
  memref.store %nine, %m[%c0] : memref<4xi32>
  return %before : !row
}

func.func private @packed(%t: !row) -> (!row, !row) {
  %nine = arith.constant 9 : i32
  %three = tensor.extract_slice %t[1] [3] [1] : !row to tensor<3xi32>
  %tiles = tensor.empty() : tensor<2x2xi32>
  %0 = linalg.pack %three padding_value(%nine : i32) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<3xi32> -> tensor<2x2xi32>
  %1 = linalg.transpose ins(%0 : tensor<2x2xi32>) outs(%tiles : tensor<2x2xi32>) permutation = [1, 0]
  %2 = linalg.unpack %1 inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xi32> -> !row
  %3 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x2xi32> into !row
  return %3, %2 : !row, !row
}

func.func @main() {
  %t = arith.constant dense<[1, 2, 3, 4]> : !row
  // CHECK: ( 11, 12, 13, 14 )
  // CHECK-NEXT: ( 11, 12, 13, 14 )
  call @one_empty_for_all(%t) : (!row) -> ()
  // CHECK-NEXT: ( 3, 3, 3, 3 )
  %0 = call @growing(%t) : (!row) -> !row
  call @show(%0) : (!row) -> ()
  // CHECK-NEXT: ( 2, 1, 4, 3 )
  %1 = call @exchange(%t) : (!row) -> !row
  call @show(%1) : (!row) -> ()
  // CHECK-NEXT: ( 1, 2, 3, 4 )
  %2 = call @snapshot(%t) : (!row) -> !row
  call @show(%2) : (!row) -> ()
  // CHECK-NEXT: ( 2, 3, 4, 9 )
  // CHECK-NEXT: ( 2, 4, 3, 9 )
  %3:2 = call @packed(%t) : (!row) -> (!row, !row)
  call @show(%3#0) : (!row) -> ()
  call @show(%3#1) : (!row) -> ()
  return
}
