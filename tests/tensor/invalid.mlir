// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{needs 1 sizes for tensor<?xi32>, but has 0}}
  %0 = tensor.empty() : tensor<?xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{cannot make tensor<2xi32> of 1 elements}}
  %0 = tensor.from_elements %x : tensor<2xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{what it yields}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %x : i32 } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %i: index) {
  // expected-error @below {{needs 2 indices}}
  %0 = tensor.extract %t[%i] : tensor<4x3xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{needs one shape}}
  %0 = tensor.cast %t : tensor<4x3xi32> to tensor<5x?xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{needs elements of one width}}
  %0 = tensor.bitcast %t : tensor<4x3xi32> to tensor<4x3xf16>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{needs its slice to be tensor<2x1xi32>}}
  %0 = tensor.extract_slice %t[0, 0] [2, 1] [1, 1] : tensor<4x3xi32> to tensor<1x2xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{leaves the bounds of tensor<4x3xi32> in dimension 1}}
  %0 = tensor.extract_slice %t[0, 1] [2, 2] [1, 2] : tensor<4x3xi32> to tensor<2x2xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{can only insert into one of the 'shared_outs'}}
  scf.forall (%i) in (1) { scf.forall.in_parallel { tensor.parallel_insert_slice %t into %t[0, 0] [4, 3] [1, 1] : tensor<4x3xi32> into tensor<4x3xi32> } }
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %x: i32) {
  // expected-error @below {{needs dimension 0 of its result to be 5}}
  %0 = tensor.pad %t low[1, 0] high[0, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : i32 } : tensor<4x3xi32> to tensor<6x3xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %u: tensor<2x2xi32>) {
  // expected-error @below {{has inputs whose sizes do not agree}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<4x3xi32>, tensor<2x2xi32>) -> tensor<?x?xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{needs a dimension below 2, not 2}}
  %0 = tensor.concat dim(2) %t : (tensor<4x3xi32>) -> tensor<4x3xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>) {
  // expected-error @below {{sizes do not multiply}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x3xi32> into tensor<7xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %s: tensor<1xi32>) {
  // expected-error @below {{cannot change the number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<4x3xi32>, tensor<1xi32>) -> tensor<7xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %at: tensor<2x1xi32>) {
  // expected-error @below {{needs its parts to be tensor<2x1x3xi32> or tensor<2x3xi32>}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x3xi32>, tensor<2x1xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%t: tensor<4x3xi32>, %at: tensor<4x1xi32>) {
  // expected-error @below {{must promise that its coordinates are 'unique'}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<4x3xi32>, tensor<4x3xi32>, tensor<4x1xi32>) -> tensor<4x3xi32>
  return
}
