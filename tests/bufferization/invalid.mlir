// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{needs 1 sizes}}
  %0 = bufferization.alloc_tensor() : tensor<?xi32>
  return
}

// -----

func.func @f(%t: tensor<?xi32>, %n: index) {
  // expected-error @below {{takes no sizes, since it is a copy}}
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xi32>
  return
}

// -----

func.func @f(%t: tensor<3xi32>, %m: memref<3xi32>) {
  // expected-error @below {{to have one shape}}
  %0 = bufferization.to_buffer %t : tensor<3xi32> to memref<?xi32>
  return
}

// -----

func.func @f(%t: tensor<3xi32>, %m: memref<3xi32>) {
  // expected-error @below {{needs one element type}}
  %0 = bufferization.to_tensor %m : memref<3xi32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<3xi32>, %m: memref<3xi32>) {
  // expected-error @below {{must be 'writable' exactly if its destination is a memref}}
  bufferization.materialize_in_destination %t in %m : (tensor<3xi32>, memref<3xi32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<3xi32>, %m: memref<3xi32>) {
  // expected-error @below {{can be 'restrict' only if}}
  %0 = bufferization.materialize_in_destination %t in restrict %t : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return
}

// -----

func.func @f(%t: tensor<3xi32>, %m: memref<3xi32>) {
  // expected-error @below {{its tensor results}}
  bufferization.materialize_in_destination %t in %t : (tensor<3xi32>, tensor<3xi32>) -> ()
  return
}

// -----

func.func @f(%m: memref<3xi32>, %c: i1) {
  // expected-error @below {{needs one condition for each buffer}}
  bufferization.dealloc (%m : memref<3xi32>) if (%c, %c)
  return
}

// -----

func.func @f() {
  // expected-error @below {{only if it allocates or frees}}
  %0 = arith.constant {bufferization.manual_deallocation} 1 : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{has the unknown attribute 'bufferization.other'}}
  %0 = arith.constant {bufferization.other} 1 : i32
  return
}
