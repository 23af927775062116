// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{needs 1 sizes}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 1 symbols}}
  %0 = memref.alloca() : memref<4xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 1 indices}}
  %0 = memref.load %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{cannot change the element type}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{a locality from 0 to 3}}
  memref.prefetch %m[%i], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @below {{cannot addi values of type f32}}
  %0 = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<1x4xf32, strided<[9, 1]>>) {
  // expected-error @below {{cannot cast}}
  %0 = memref.cast %m : memref<1x4xf32, strided<[9, 1]>> to memref<1x4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{may change only the memory space}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs a power of two}}
  %0 = memref.assume_alignment %m, 12 : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs its result to be}}
  %0 = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{leaves the bounds of its source in dimension 0}}
  %0 = memref.subview %m[0] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{is given other sizes}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @below {{cannot work on a layout}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<2xi8, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{needs a permutation}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<3xindex>) {
  // expected-error @below {{a shape of exactly 2 sizes}}
  %0 = memref.reshape %m(%s) : (memref<6xf32>, memref<3xindex>) -> memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error @below {{do not multiply}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<6xf32> into memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32, strided<[8, 1]>>) {
  // expected-error @below {{not contiguous}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[8, 1]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{which is no 'memref.global'}}
  %0 = memref.get_global @f : memref<4xf32>
  return
}

// -----

// expected-error @below {{to be a tensor of the elements of memref<2xi32>}}
"memref.global"() <{initial_value = dense<1> : vector<2xi32>, sym_name = "g", type = memref<2xi32>}> : () -> ()
