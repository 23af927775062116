// RUN: laminir-opt %s --mlir-print-local-scope --affine-super-vectorize="virtual-vector-size=4 vectorize-reductions" | FileCheck %s
// RUN: laminir-opt %s --affine-super-vectorize=virtual-vector-size=2,4 | FileCheck %s --check-prefix=PLANE
// RUN: laminir-opt %s --mlir-print-local-scope --affine-super-vectorize="virtual-vector-size=4 vectorize-reductions" --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @tail
// CHECK: affine.for %{{.*}} = 0 to 8 step 4 {
// CHECK: vector.transfer_read {{.*}} vector<4xi32>
// CHECK: vector.transfer_write {{.*}} : vector<4xi32>
// CHECK: affine.for %{{.*}} = 8 to 10 {
// CHECK-NEXT: affine.load
// PLANE-LABEL: @tail
// PLANE: vector.transfer_read {{.*}} vector<2x4xi32>
// PLANE: vector.transfer_read {{.*}} vector<2xi32>
func.func @tail(%A: memref<16x16xi32>, %B: memref<16x16xi32>) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 10 {
      %x = affine.load %A[%j, %i] : memref<16x16xi32>
      affine.store %x, %B[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @stepping
// CHECK: affine.for %{{.*}} = 0 to 16 step 8 {
// CHECK: arith.constant dense<[0, 2, 4, 6]>
// CHECK: vector.scatter
func.func @stepping(%A: memref<16xi32>, %x: i32) {
  affine.for %i = 0 to 16 step 2 {
    affine.store %x, %A[%i] : memref<16xi32>
  }
  return
}

// CHECK-LABEL: @sum
// CHECK: iter_args({{.*}}) -> (vector<4xi32>)
// CHECK: vector.reduction <add>
func.func @sum(%A: memref<16xi32>, %x: i32) -> i32 {
  %0 = affine.for %i = 0 to 16 iter_args(%sum = %x) -> i32 {
    %y = affine.load %A[%i] : memref<16xi32>
    %next = arith.addi %sum, %y : i32
    affine.yield %next : i32
  }
  return %0 : i32
}

// A distance of four is far enough, and one of three is not.
// CHECK-LABEL: @distances
// CHECK: vector.transfer_write {{.*}} : vector<4xi32>
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %{{.*}} = 0 to 12 {
// WHY: not vectorized: the read of {{.*}} must follow the write of
func.func @distances(%A: memref<16xi32>) {
  affine.for %i = 0 to 12 {
    %x = affine.load %A[%i] : memref<16xi32>
    affine.store %x, %A[%i + 4] : memref<16xi32>
  }
  affine.for %i = 0 to 12 {
    %x = affine.load %A[%i] : memref<16xi32>
    affine.store %x, %A[%i + 3] : memref<16xi32>
  }
  return
}
