// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<2x2xf32>, %k: i32) {
  // expected-error @below {{one dimension that is not scalable}}
  %0 = vector.shift %v, %k : vector<2x2xf32>, i32
  return
}

// -----

func.func @f(%v: vector<[4]xf32>, %k: i32) {
  // expected-error @below {{one dimension that is not scalable}}
  %0 = vector.rotate %v, %k : vector<[4]xf32>, i32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: f32) {
  // expected-error @below {{integer}}
  %0 = vector.shift %v, %k : vector<4xf32>, f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{has 8 in its mask, but only 8 items}}
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{has the index 4 in a dimension of size 4}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs as many lanes}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{cannot repeat}}
  %0 = vector.broadcast %v : vector<2xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot combine values of type f32 by 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{needs a stride of 1}}
  %0 = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %m: memref<4xf32>, %i: index) {
  // expected-error @below {{cannot write several lanes to one element}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{cannot mask 'arith.negf'}}
  %0 = vector.mask %m { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %acc: vector<2xf32>) {
  // expected-error @below {{lists dimension 1 twice}}
  %0 = vector.multi_reduction <add>, %v, %acc [1, 1] : vector<2x4xf32> to vector<2xf32>
  return
}
