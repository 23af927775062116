// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic | laminir-opt | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
// CHECK: memref.global @blank : memref<f32> = uninitialized
memref.global @blank : memref<f32> = uninitialized

func.func @ops(%arg0: memref<4x6xf32>, %arg1: memref<?xi8>, %arg2: index, %arg3: f32, %arg4: memref<1xindex>) {
  // CHECK: %alloc = memref.alloc(%arg2)[%arg2] {alignment = 16 : i64} : memref<?xf32, strided<[1], offset: ?>>
  %alloc = memref.alloc(%arg2)[%arg2] {alignment = 16 : i64} : memref<?xf32, strided<[1], offset: ?>>
  // CHECK: %alloca = memref.alloca() : memref<1xi32>
  %alloca = memref.alloca() : memref<1xi32>
  // CHECK: %0 = memref.realloc %arg1(%arg2) : memref<?xi8> to memref<?xi8>
  %0 = memref.realloc %arg1(%arg2) : memref<?xi8> to memref<?xi8>
  // CHECK: memref.dealloc %0 : memref<?xi8>
  memref.dealloc %0 : memref<?xi8>
  // CHECK: %1 = memref.alloca_scope -> (f32) {
  %1 = memref.alloca_scope -> (f32) {
    // CHECK: memref.alloca_scope.return %arg3 : f32
    memref.alloca_scope.return %arg3 : f32
  }
  // CHECK: %2 = memref.get_global @table : memref<2xi32>
  %2 = memref.get_global @table : memref<2xi32>
  // CHECK: %3 = memref.load %arg0[%arg2, %arg2] {nontemporal = true} : memref<4x6xf32>
  %3 = memref.load %arg0[%arg2, %arg2] {nontemporal = true} : memref<4x6xf32>
  // CHECK: memref.store %3, %arg0[%arg2, %arg2] : memref<4x6xf32>
  memref.store %3, %arg0[%arg2, %arg2] {nontemporal = false} : memref<4x6xf32>
  // CHECK: memref.copy %arg1, %0 : memref<?xi8> to memref<?xi8>
  memref.copy %arg1, %0 : memref<?xi8> to memref<?xi8>
  // CHECK: memref.prefetch %arg1[%arg2], write, locality<2>, data : memref<?xi8>
  memref.prefetch %arg1[%arg2], write, locality<2>, data : memref<?xi8>
  // CHECK: %4 = memref.atomic_rmw addf %arg3, %arg0[%arg2, %arg2] : (f32, memref<4x6xf32>) -> f32
  %4 = memref.atomic_rmw addf %arg3, %arg0[%arg2, %arg2] : (f32, memref<4x6xf32>) -> f32
  // CHECK: %5 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<4x6xf32> {
  %5 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<4x6xf32> {
  ^bb0(%arg5: f32):
    // CHECK: memref.atomic_yield %arg5 : f32
    memref.atomic_yield %arg5 : f32
  }
  // CHECK: memref.dma_start %arg1[%arg2], %0[%arg2], %arg2, %alloca[%arg2] : memref<?xi8>, memref<?xi8>, memref<1xi32>
  memref.dma_start %arg1[%arg2], %0[%arg2], %arg2, %alloca[%arg2] : memref<?xi8>, memref<?xi8>, memref<1xi32>
  // CHECK: memref.dma_wait %alloca[%arg2], %arg2 : memref<1xi32>
  memref.dma_wait %alloca[%arg2], %arg2 : memref<1xi32>
  // CHECK: %cast = memref.cast %arg0 : memref<4x6xf32> to memref<*xf32>
  %cast = memref.cast %arg0 : memref<4x6xf32> to memref<*xf32>
  // CHECK: %memspacecast = memref.memory_space_cast %arg1 : memref<?xi8> to memref<?xi8, 3>
  %memspacecast = memref.memory_space_cast %arg1 : memref<?xi8> to memref<?xi8, 3>
  // CHECK: %assume_align = memref.assume_alignment %arg1, 64 : memref<?xi8>
  %assume_align = memref.assume_alignment %arg1, 64 : memref<?xi8>
  // CHECK: %6:2 = memref.distinct_objects %arg1, %0 : memref<?xi8>, memref<?xi8>
  %6:2 = memref.distinct_objects %arg1, %0 : memref<?xi8>, memref<?xi8>
  // CHECK: %subview = memref.subview %arg0[%arg2, 0] [1, 3] [1, 2] : memref<4x6xf32> to memref<3xf32, strided<[2], offset: ?>>
  %subview = memref.subview %arg0[%arg2, 0] [1, 3] [1, 2] : memref<4x6xf32> to memref<3xf32, strided<[2], offset: ?>>
  // CHECK: %reinterpret_cast = memref.reinterpret_cast %cast to offset: [0], sizes: [%arg2], strides: [1] : memref<*xf32> to memref<?xf32>
  %reinterpret_cast = memref.reinterpret_cast %cast to offset: [0], sizes: [%arg2], strides: [1] : memref<*xf32> to memref<?xf32>
  // CHECK: %view = memref.view %arg1[%arg2][%arg2] : memref<?xi8> to memref<?x2xf32>
  %view = memref.view %arg1[%arg2][%arg2] : memref<?xi8> to memref<?x2xf32>
  // CHECK: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  // CHECK: %reshape = memref.reshape %arg0(%arg4) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
  %reshape = memref.reshape %arg0(%arg4) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
  // CHECK: %expand_shape = memref.expand_shape %arg1 {{\[\[}}0, 1]] output_shape [%arg2, 2] : memref<?xi8> into memref<?x2xi8>
  %expand_shape = memref.expand_shape %arg1 [[0, 1]] output_shape [%arg2, 2] : memref<?xi8> into memref<?x2xi8>
  // CHECK: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<4x6xf32> into memref<24xf32>
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  // CHECK: %dim = memref.dim %cast, %arg2 : memref<*xf32>
  %dim = memref.dim %cast, %arg2 : memref<*xf32>
  // CHECK: %7 = memref.rank %cast : memref<*xf32>
  %7 = memref.rank %cast : memref<*xf32>
  // CHECK: %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg1 : memref<?xi8> -> memref<i8>, index, index, index
  %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg1 : memref<?xi8> -> memref<i8>, index, index, index
  // CHECK: %intptr = memref.extract_aligned_pointer_as_index %arg1 : memref<?xi8> -> index
  %intptr = memref.extract_aligned_pointer_as_index %arg1 : memref<?xi8> -> index
  return
}
