// RUN: laminir-opt %s --verify-roundtrip --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @loops
// CHECK-NEXT:    affine.for %[[I:.*]] = max affine_map<()[s0] -> (0, s0 - 8)>()[%arg0] to %arg0 step 2 {
// CHECK-NEXT:      affine.for %{{.*}} = -1 to min affine_map<(d0)[s0] -> (d0 + 2, s0)>(%[[I]])[%arg0] iter_args(%{{.*}} = %arg1) -> (f32) {
// CHECK:         affine.parallel (%{{.*}}, %{{.*}}) = (0, max(1, symbol(%arg0))) to (4, 9) step (1, 3) reduce ("addf") -> (f32) {
// CHECK:         affine.if affine_set<()[s0] : (s0 - 1 >= 0, s0 mod 2 == 0)>()[%arg0] -> f32 {
func.func @loops(%n: index, %x: f32) {
  affine.for %i = max affine_map<()[n] -> (0, n - 8)>()[%n] to %n step 2 {
    %r = affine.for %j = -1 to min affine_map<(i)[n] -> (i + 2, n)>(%i)[%n] iter_args(%y = %x) -> f32 {
      affine.yield %y : f32
    }
  }
  %sum = affine.parallel (%i, %j) = (0, max(1, symbol(%n))) to (4, 9) step (1, 3) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  %choice = affine.if affine_set<()[n] : (n >= 1, n mod 2 == 0)>()[%n] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %sum : f32
  }
  return
}

// CHECK-LABEL: func @memory
// CHECK:         affine.load %arg0[%[[I:.*]] floordiv 2, %[[I]] + symbol(%arg2)] : memref<?x8xf32>
// CHECK-NEXT:    affine.store %{{.*}}, %arg0[0, -%[[I]] + 7] : memref<?x8xf32>
// CHECK-NEXT:    affine.vector_load %arg0[%[[I]], 0] : memref<?x8xf32>, vector<8xf32>
// CHECK-NEXT:    affine.vector_store %{{.*}}, %arg0[%[[I]] + 1, 0] : memref<?x8xf32>, vector<8xf32>
// CHECK-NEXT:    affine.prefetch %arg0[%[[I]], 0], write, locality<2>, data : memref<?x8xf32>
// CHECK-NEXT:    affine.dma_start %arg0[%[[I]], 0], %arg0[0, 0], %arg1[0], %arg2 : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
// CHECK-NEXT:    affine.dma_wait %arg1[0], %arg2 : memref<1xi32>
func.func @memory(%a: memref<?x8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i floordiv 2, %i + symbol(%n)] : memref<?x8xf32>
    affine.store %x, %a[0, 7 - %i] : memref<?x8xf32>
    %row = affine.vector_load %a[%i, 0] : memref<?x8xf32>, vector<8xf32>
    affine.vector_store %row, %a[%i + 1, 0] : memref<?x8xf32>, vector<8xf32>
    affine.prefetch %a[%i, 0], write, locality<2>, data : memref<?x8xf32>
    affine.dma_start %a[%i, 0], %a[0, 0], %tag[0], %n, : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}

// CHECK-LABEL: func @digits
// CHECK-NEXT:    %[[D:.*]]:3 = affine.delinearize_index %arg0 into (%arg1, 4) : index, index, index
// CHECK-NEXT:    affine.linearize_index disjoint [%[[D]]#2, %[[D]]#1] by (4, %arg1) : index
func.func @digits(%x: index, %n: index) {
  %d:3 = affine.delinearize_index %x into (%n, 4) : index, index, index
  %y = affine.linearize_index disjoint [%d#2, %d#1] by (4, %n) : index
  return
}
