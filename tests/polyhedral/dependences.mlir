// RUN: laminir-opt %s --assume-distinct-arguments --print-dependences -o /dev/null 2>&1 | FileCheck %s
// RUN: laminir-opt %s --assume-distinct-arguments --pass-pipeline='builtin.module(func.func(print-dependences))' -o /dev/null 2>&1 | FileCheck %s

// CHECK-LABEL: in @diagonal
// CHECK-NEXT: {{^}}flow dependence from the write of %A[%i][%j] at {{.*}} to the read of %A[%i - 1][%j + 2]
// CHECK-NEXT: distance: (1, -2), direction: (<, >)
// CHECK-NOT: dependence
func.func @diagonal(%A: memref<?x?xf32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %A[%i - 1, %j + 2] : memref<?x?xf32>
      affine.store %x, %A[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: in @odd_and_even
// CHECK-NEXT: no dependences
func.func @odd_and_even(%A: memref<64xf32>) {
  affine.for %i = 0 to 60 step 2 {
    %x = affine.load %A[%i + 3] : memref<64xf32>
    affine.store %x, %A[%i] : memref<64xf32>
  }
  return
}

// CHECK-LABEL: in @views
// CHECK-NEXT: {{^}}flow dependence from the write of %A[2][%i + 3] {{.*}} the read of %A[2][%i]
// CHECK-NEXT: distance: (3)
func.func @views(%A: memref<4x16xf32>) {
  %row = memref.subview %A[2, 3] [1, 8] [1, 1] : memref<4x16xf32> to memref<8xf32, strided<[1], offset: 35>>
  %turned = memref.transpose %A (i, j) -> (j, i) : memref<4x16xf32> to memref<16x4xf32, strided<[1, 16]>>
  affine.for %i = 0 to 8 {
    %x = affine.load %turned[%i, 2] : memref<16x4xf32, strided<[1, 16]>>
    affine.store %x, %row[%i] : memref<8xf32, strided<[1], offset: 35>>
  }
  return
}

// CHECK-LABEL: in @vectors
// CHECK-NEXT: {{^}}output dependence from the write of %A[%i : 4]
// CHECK-NEXT: distance: (1..=3), direction: (<)
func.func @vectors(%A: memref<64xf32>, %v: vector<4xf32>) {
  affine.for %i = 0 to 60 {
    vector.store %v, %A[%i] : memref<64xf32>, vector<4xf32>
  }
  return
}

// CHECK-LABEL: in @apart
// CHECK-NEXT: no dependences
func.func @apart(%A: memref<8xf32>, %B: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[7 - %i] : memref<8xf32>
    %y = func.call @twice(%x) : (f32) -> f32
    affine.store %y, %B[%i] : memref<8xf32>
  }
  return
}

func.func @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}

// CHECK-LABEL: in @called_with_one_buffer
// CHECK-NEXT: possible anti dependence
func.func @called_with_one_buffer(%A: memref<8xf32>, %B: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[7 - %i] : memref<8xf32>
    affine.store %x, %B[%i] : memref<8xf32>
  }
  return
}

func.func @passes_on(%A: memref<8xf32>, %B: memref<8xf32>) {
  call @called_with_one_buffer(%A, %B) : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

memref.global @shared : memref<8xf32>

// CHECK-LABEL: in @selected
// CHECK-NEXT: possible anti dependence
func.func @selected(%c: i1, %A: memref<8xf32>) {
  %G = memref.get_global @shared : memref<8xf32>
  call @passes_on(%G, %G) : (memref<8xf32>, memref<8xf32>) -> ()
  %again = memref.get_global @shared : memref<8xf32>
  %either = arith.select %c, %A, %again : memref<8xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %G[%i] : memref<8xf32>
    affine.store %x, %either[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: in @scratch
// CHECK-NEXT: {{^}}flow dependence
// CHECK-NEXT: distance: (0), direction: (=)
// CHECK-NOT: dependence
func.func @scratch(%A: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    %t = memref.alloca() : memref<f32>
    affine.store %x, %t[] : memref<f32>
    %y = affine.load %t[] : memref<f32>
    affine.store %y, %A[%i] : memref<8xf32>
  }
  return
}
