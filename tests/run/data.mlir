// RUN: laminir run %s --entry numbers --input '3 : i32' --input -2.5 --input true --input 5 --input 'dense<(1.0, 2.0)>' \
// RUN:   | FileCheck %s --check-prefix NUMBERS
// RUN: laminir run %s --entry buffers --input 'dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi24>' --input 'dense<[true, false]>' \
// RUN:   --repeat 3 2>&1 | FileCheck %s --check-prefix BUFFERS
// RUN: laminir run %s --entry pointer | FileCheck %s --check-prefix POINTER
// RUN: not laminir run %s --entry buffers --input 'dense<1> : tensor<2x4xi24>' --input 'dense<true>' 2>&1 | FileCheck %s --check-prefix SHAPE
// RUN: not laminir run %s --entry twice --input '1 : i64' 2>&1 | FileCheck %s --check-prefix TYPE
// RUN: not laminir run %s --entry twice --input 'sparse<[[1]], [2]> : tensor<4294967296xi32>' 2>&1 | FileCheck %s --check-prefix SPARSE
// RUN: not laminir run %s --entry twice --input x.npy 2>&1 | FileCheck %s --check-prefix FILE
// RUN: not laminir run %s --entry twice 2>&1 | FileCheck %s --check-prefix COUNT
// RUN: not laminir run %s --entry twice --input 1 --output - --output - 2>&1 | FileCheck %s --check-prefix OUTPUTS
// RUN: not laminir run %s --entry unwritten 2>&1 | FileCheck %s --check-prefix UNWRITTEN

// NUMBERS: 6 : i32
// NUMBERS-NEXT: 2.500000e+00 : f16
// NUMBERS-NEXT: true
// NUMBERS-NEXT: 25 : i128
// NUMBERS-NEXT: dense<(1.000000e+00,-2.000000e+00)> : tensor<complex<f32>>
func.func @numbers(%n: i32, %x: f16, %flag: i1, %wide: i128, %z: complex<f32>) -> (i32, f16, i1, i128, complex<f32>) {
  %twice = call @twice(%n) : (i32) -> i32
  %negative = arith.negf %x : f16
  %square = arith.muli %wide, %wide : i128
  %conjugate = complex.conj %z : complex<f32>
  return %twice, %negative, %flag, %square, %conjugate : i32, f16, i1, i128, complex<f32>
}

// Each repetition starts from the given data.
// BUFFERS: dense<[4, 5]> : tensor<2xi24>
// BUFFERS-NEXT: dense<[true, false]> : vector<2xi1>
// BUFFERS-NEXT: best: {{[0-9]+\.[0-9]+}} s
// SHAPE: error: argument 0 of @buffers must be memref<?x3xi24>: the literal is tensor<2x4xi24>
func.func private @buffers(%matrix: memref<?x3xi24>, %mask: vector<2xi1>) -> (memref<?xi24, strided<[3], offset: 1>>, vector<2xi1>) {
  %zero = arith.constant 0 : index
  %rows = memref.dim %matrix, %zero : memref<?x3xi24>
  %column = memref.subview %matrix[0, 1] [%rows, 1] [1, 1] : memref<?x3xi24> to memref<?xi24, strided<[3], offset: 1>>
  %old = memref.load %column[%zero] : memref<?xi24, strided<[3], offset: 1>>
  %new = arith.addi %old, %old : i24
  memref.store %new, %column[%zero] : memref<?xi24, strided<[3], offset: 1>>
  return %column, %mask : memref<?xi24, strided<[3], offset: 1>>, vector<2xi1>
}

// TYPE: error: argument 0 of @twice must be i32: the literal is i64
// SPARSE: error: argument 0 of @twice must be i32: a sparse literal may have at most 16777216 elements
// FILE: error: argument 0 of @twice must be i32: 'x.npy' is no literal, and no @FILE
// COUNT: error: @twice takes [i32], so it needs 1 --input, but has 0
// OUTPUTS: error: @twice returns [i32], which is too few for 2 --output
func.func @twice(%n: i32) -> i32 {
  %sum = arith.addi %n, %n : i32
  return %sum : i32
}

// POINTER: ran
// POINTER-NOT: {{.}}
func.func @pointer() -> !llvm.ptr {
  vector.print str "ran\n"
  %null = llvm.mlir.zero : !llvm.ptr
  return %null : !llvm.ptr
}

// UNWRITTEN: uses uninitialized memory as a result
func.func @unwritten() -> memref<2xf32> {
  %buffer = memref.alloc() : memref<2xf32>
  return %buffer : memref<2xf32>
}
