// RUN: laminir-opt %s --assume-distinct-arguments --affine-parallelize | FileCheck %s
// RUN: laminir-opt %s --assume-distinct-arguments --affine-parallelize="max-nested=1 parallel-reductions" | FileCheck %s --check-prefix=MORE
// RUN: laminir-opt %s --assume-distinct-arguments --affine-parallelize --remarks 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @independent
// CHECK-NEXT: affine.parallel (%{{.*}}) = (0) to (symbol(%{{.*}})) step (2)
// CHECK-NEXT: affine.parallel
// MORE-LABEL: @independent
// MORE-NEXT: affine.parallel
// MORE-NEXT: affine.for
func.func @independent(%A: memref<16x16xi32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    affine.for %j = 0 to 16 {
      %x = affine.load %A[%i + 1, %j] : memref<16x16xi32>
      affine.store %x, %A[%i, %j] : memref<16x16xi32>
    }
  }
  return
}

// CHECK-LABEL: @through_a_view
// CHECK-NOT: affine.parallel
// WHY: not made parallel: the read of {{.*}} must follow the write of
func.func @through_a_view(%A: memref<9xi32>) {
  %next = memref.subview %A[1] [8] [1] : memref<9xi32> to memref<8xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 8 {
    %x = affine.load %A[%i] : memref<9xi32>
    affine.store %x, %next[%i] : memref<8xi32, strided<[1], offset: 1>>
  }
  return
}

// CHECK-LABEL: @sums
// CHECK-NOT: affine.parallel
// WHY: not made parallel: it carries values
// MORE-LABEL: @sums
// MORE-NEXT: %[[SUM:.*]] = affine.parallel {{.*}} reduce ("addi")
// MORE: arith.addi %{{.*}}, %[[SUM]]
// MORE-NEXT: affine.for
// MORE: affine.parallel {{.*}} reduce ("addf")
func.func @sums(%A: memref<8xi32>, %B: memref<8xf32>, %a: i32, %b: f32) -> (i32, f32, f32) {
  %0 = affine.for %i = 0 to 8 iter_args(%sum = %a) -> i32 {
    %x = affine.load %A[%i] : memref<8xi32>
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32
  }
  %1 = affine.for %i = 0 to 8 iter_args(%sum = %b) -> f32 {
    %x = affine.load %B[%i] : memref<8xf32>
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  }
  %2 = affine.for %i = 0 to 8 iter_args(%sum = %b) -> f32 {
    %x = affine.load %B[%i] : memref<8xf32>
    %next = arith.addf %sum, %x fastmath<fast> : f32
    affine.yield %next : f32
  }
  return %0, %1, %2 : i32, f32, f32
}

// The call shows that the promise of distinct arguments is not kept.
// CHECK-LABEL: @called_with_one_buffer
// CHECK-NOT: affine.parallel
// CHECK: affine.if
// CHECK-NEXT: affine.parallel
func.func @called_with_one_buffer(%A: memref<9xi32>, %B: memref<9xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[%i] : memref<9xi32>
    affine.store %x, %B[%i + 1] : memref<9xi32>
  }
  return
}

func.func @caller(%A: memref<9xi32>) {
  call @called_with_one_buffer(%A, %A) : (memref<9xi32>, memref<9xi32>) -> ()
  return
}

// The last lanes run on into the next row.
// CHECK-LABEL: @past_the_end_of_a_row
// CHECK-NOT: affine.parallel
// CHECK: return
func.func @past_the_end_of_a_row(%A: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  affine.for %i = 0 to 7 {
    %x = vector.load %A[%i, %c0] : memref<8x8xi32>, vector<4xi32>
    vector.store %x, %A[%i, %c6] : memref<8x8xi32>, vector<4xi32>
  }
  return
}
