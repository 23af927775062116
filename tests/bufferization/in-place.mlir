// None of these functions needs a copy.

// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --remarks --verify-diagnostics | FileCheck %s
// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' | FileCheck %s --check-prefix=ALL

// ALL-NOT: {{memref.copy|tensor}}

!row = tensor<8xi32>

// CHECK-LABEL: func @chain(%arg0: memref<8xi32>,
// CHECK-NOT: memref.alloc
// CHECK: return %arg0
func.func @chain(%t: !row, %x: i32, %i: index) -> !row {
  %0 = tensor.insert %x into %t[%i] : !row
  %1 = linalg.add ins(%0, %0 : !row, !row) outs(%0 : !row) -> !row
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [2, 4] : !row into tensor<2x4xi32>
  %3 = tensor.insert %x into %2[%i, %i] : tensor<2x4xi32>
  %4 = tensor.collapse_shape %3 [[0, 1]] : tensor<2x4xi32> into !row
  return %4 : !row
}

// A size is still known after a write, and a result that ignores its init needs only a new buffer.
// CHECK-LABEL: func @no_elements_needed
// CHECK: memref.alloc
// CHECK-NEXT: linalg.fill
// CHECK: memref.store %arg1, %arg0
func.func @no_elements_needed(%t: tensor<?xi32>, %x: i32, %i: index) -> (tensor<?xi32>, tensor<?xi32>, index) {
  %c0 = arith.constant 0 : index
  %0 = linalg.fill ins(%x : i32) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  %1 = tensor.insert %x into %t[%i] : tensor<?xi32>
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  return %0, %1, %n : tensor<?xi32>, tensor<?xi32>, index
}

// CHECK-LABEL: func @tiles
// CHECK-NOT: memref.alloc
// CHECK: scf.for %{{[a-z0-9]*}} = %c0 to %c8 step %c2 {
// CHECK-NEXT: %[[TILE:.*]] = memref.subview %arg0
// CHECK-NEXT: linalg.mul {{.*}} outs(%[[TILE]]
func.func @tiles(%t: !row) -> !row {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%a = %t) -> !row {
    %0 = tensor.extract_slice %a[%i] [2] [1] : !row to tensor<2xi32>
    %1 = linalg.mul ins(%0, %0 : tensor<2xi32>, tensor<2xi32>) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
    %2 = tensor.insert_slice %1 into %a[%i] [2] [1] : tensor<2xi32> into !row
    scf.yield %2 : !row
  }
  return %r : !row
}

// CHECK-LABEL: func @parallel_tiles
// CHECK-NOT: memref.alloc
// CHECK: scf.forall (%{{.*}}) = (0) to (8) step (2) {
func.func @parallel_tiles(%t: !row, %x: i32) -> !row {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%s = %t) -> !row {
    %0 = tensor.extract_slice %s[%i] [2] [1] : !row to tensor<2xi32>
    %1 = linalg.fill ins(%x : i32) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %s[%i] [2] [1] : tensor<2xi32> into !row
    }
  }
  return %r : !row
}

// CHECK-LABEL: func @disjoint_halves
// CHECK-NOT: memref.alloc
func.func @disjoint_halves(%t: !row) -> !row {
  %low = tensor.extract_slice %t[0] [4] [1] : !row to tensor<4xi32>
  %high = tensor.extract_slice %t[4] [4] [1] : !row to tensor<4xi32>
  %0 = linalg.add ins(%low, %high : tensor<4xi32>, tensor<4xi32>) outs(%low : tensor<4xi32>) -> tensor<4xi32>
  %1 = tensor.insert_slice %0 into %t[0] [4] [1] : tensor<4xi32> into !row
  return %1 : !row
}

// CHECK-LABEL: func @either_branch
// CHECK-NEXT: scf.if %arg3 {
// CHECK-NEXT: memref.store %arg1, %arg0
func.func @either_branch(%t: !row, %x: i32, %i: index, %c: i1) -> !row {
  %r = scf.if %c -> !row {
    %0 = tensor.insert %x into %t[%i] : !row
    scf.yield %0 : !row
  } else {
    scf.yield %t : !row
  }
  return %r : !row
}

// The two buffers change places, and the constant is only read.
// CHECK-LABEL: func @ping_pong
// CHECK-NOT: memref.alloc
// CHECK: scf.for {{.*}} -> (memref<8xi32>, memref<8xi32>)
func.func @ping_pong(%t: !row, %u: !row, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : !row
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %b = %u, %w = %ones) -> (!row, !row, !row) {
    %next = linalg.add ins(%a, %w : !row, !row) outs(%b : !row) -> !row
    scf.yield %next, %a, %w : !row, !row, !row
  }
  %x = tensor.extract %r#0[%c0] : !row
  return %x : i32
}

// CHECK-LABEL: func @branches
// CHECK-NOT: memref.alloc
func.func @branches(%t: !row, %x: i32, %n: index) -> !row {
  %c1 = arith.constant 1 : index
  cf.br ^head(%n, %t : index, !row)
^head(%i: index, %a: !row):
  %next = arith.subi %i, %c1 : index
  %0 = tensor.insert %x into %a[%next] : !row
  %more = arith.cmpi sgt, %i, %c1 : index
  cf.cond_br %more, ^head(%next, %0 : index, !row), ^exit
^exit:
  return %0 : !row
}

// CHECK-LABEL: func @masked_write
// CHECK-NEXT: vector.mask %arg2 { vector.transfer_write %arg1, %arg0[%arg3] {{.*}} } : vector<8xi1>{{$}}
func.func @masked_write(%t: !row, %v: vector<8xi32>, %m: vector<8xi1>, %i: index) -> !row {
  %r = vector.mask %m { vector.transfer_write %v, %t[%i] : vector<8xi32>, !row } : vector<8xi1> -> !row
  return %r : !row
}

// CHECK-LABEL: func private @recursive
// CHECK-NOT: memref.alloc
// CHECK: return %arg1
func.func private @recursive(%unchanged: !row, %t: !row, %i: index) -> !row {
  %c1 = arith.constant 1 : index
  %x = tensor.extract %unchanged[%i] : !row
  %0 = tensor.insert %x into %t[%i] : !row
  %more = arith.cmpi sgt, %i, %c1 : index
  %r = scf.if %more -> !row {
    %next = arith.subi %i, %c1 : index
    %1 = func.call @recursive(%unchanged, %0, %next) : (!row, !row, index) -> !row
    scf.yield %1 : !row
  } else {
    scf.yield %0 : !row
  }
  return %r : !row
}

// CHECK-LABEL: func @calls
// CHECK-NOT: memref.alloc
// CHECK: return %arg0
func.func @calls(%t: !row, %x: i32, %i: index) -> !row {
  %ones = arith.constant dense<1> : !row
  %0 = call @chain(%t, %x, %i) : (!row, i32, index) -> !row
  %1 = call @recursive(%ones, %0, %i) : (!row, !row, index) -> !row
  call @looks(%ones) : (!row) -> ()
  return %1 : !row
}

func.func private @looks(!row {bufferization.access = "read"})
