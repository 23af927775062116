// Each reason for a copy, and the remark that gives it.

// RUN: laminir-opt %s --one-shot-bufferize=bufferize-function-boundaries --remarks --verify-diagnostics | FileCheck %s

!row = tensor<8xi32>

// CHECK-LABEL: func @read_later
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc() {alignment = 64 : i64}
// CHECK-NEXT: memref.copy %arg0, %[[COPY]]
// CHECK-NEXT: memref.store %arg1, %[[COPY]]
// CHECK-NEXT: memref.load %arg0
func.func @read_later(%t: !row, %x: i32, %i: index) -> (!row, i32) {
  // expected-remark @below {{'tensor.insert' op needs a copy of %t, since the old elements are still needed}}
  %0 = tensor.insert %x into %t[%i] : !row
  // expected-note @below {{they are read here}}
  %1 = tensor.extract %t[%i] : !row
  return %0, %1 : !row, i32
}

func.func @read_again(%t: !row, %x: i32, %n: index) {
  affine.for %i = 0 to %n {
    // expected-remark @below {{the old elements are still needed}}
    // expected-note @below {{they are read here, in each iteration of a loop}}
    %0 = tensor.insert %x into %t[%i] : !row
  }
  return
}

func.func @not_writable(%t: !row {bufferization.writable = false}, %x: i32, %i: index) {
  %ones = arith.constant dense<1> : !row
  // expected-remark @below {{copy of %ones, since its buffer must not be written}}
  %0 = tensor.insert %x into %ones[%i] : !row
  // expected-remark @below {{copy of %t, since its buffer must not be written}}
  %1 = tensor.insert %x into %t[%i] : !row
  return
}

// With a stride of 0, all the elements of the slice would be one.
func.func @unknown_stride(%t: !row, %x: i32, %i: index) {
  %0 = tensor.extract_slice %t[0] [4] [%i] : !row to tensor<4xi32>
  // expected-remark @below {{its buffer must not be written}}
  %1 = tensor.insert %x into %0[%i] : tensor<4xi32>
  return
}

func.func @overlap(%t: !row) -> !row {
  %0 = tensor.extract_slice %t[0] [4] [1] : !row to tensor<4xi32>
  // expected-remark @below {{copy of %0, since it would be overwritten before it is read}}
  // expected-note @below {{it is overwritten here}}
  %1 = tensor.insert_slice %0 into %t[1] [4] [1] : tensor<4xi32> into !row
  return %1 : !row
}

func.func @parallel(%t: !row, %x: i32) {
  // expected-note @below {{they are those of this op}}
  scf.forall (%i) in (8) {
    // expected-remark @below {{parallel iterations would write to one buffer}}
    %0 = tensor.insert %x into %t[%i] : !row
  }
  return
}

// The copy is made before the tensor changes.
// CHECK-LABEL: func @layout
// CHECK: memref.copy
// CHECK: memref.collapse_shape
// CHECK: memref.store
func.func @layout(%t: tensor<2x3xi32>, %x: i32, %i: index) -> i32 {
  // expected-remark @below {{it cannot work on the layout of memref<2x3xi32, strided<[?, ?], offset: ?>>}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %1 = tensor.extract %0[%i] : tensor<6xi32>
  %2 = tensor.insert %x into %t[%i, %i] : tensor<2x3xi32>
  return %1 : i32
}

func.func @next_iteration(%t: !row, %u: !row, %x: i32, %n: index) {
  %r = affine.for %i = 0 to %n iter_args(%a = %t) -> !row {
    %0 = tensor.insert %x into %a[%i] : !row
    // expected-remark @below {{copy of %u, since the next iteration needs a buffer of its own}}
    affine.yield %u : !row
  }
  return
}

func.func @returned(%t: !row) -> (!row, !row) {
  // expected-remark @below {{the caller is to get a new buffer, or always the same argument}}
  return %t, %t : !row, !row
}

func.func private @declared(!row)

func.func @callee_may_write(%t: !row) -> !row {
  // expected-remark @below {{'func.call' op needs a copy of %t}}
  call @declared(%t) : (!row) -> ()
  // expected-note @below {{they are read here}}
  return %t : !row
}

func.func @exposed(%t: !row, %x: i32, %i: index) -> i32 {
  // expected-note @below {{this op may keep the buffer}}
  %m = bufferization.to_buffer %t read_only : !row to memref<8xi32, strided<[?], offset: ?>>
  // expected-remark @below {{the old elements are still needed}}
  %0 = tensor.insert %x into %t[%i] : !row
  %1 = memref.load %m[%i] : memref<8xi32, strided<[?], offset: ?>>
  return %1 : i32
}
