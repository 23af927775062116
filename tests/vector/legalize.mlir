// RUN: laminir-opt %s --vector-legalize --canonicalize | FileCheck %s
// RUN: laminir-opt %s --vector-fix-scale=scale=4 | FileCheck %s --check-prefix=SCALE
// RUN: not laminir-opt %s --vector-fix-scale=scale=0 2>&1 | FileCheck %s --check-prefix=ZERO

// ZERO: the scale must be from 1 to 1024

// Memory is read along its rows, whatever the orientation of the vector.
// CHECK-LABEL: @transposed
// CHECK-COUNT-2: vector.load {{.*}} : memref<?x?xf32>, vector<4xf32>
// CHECK-NOT: load
func.func @transposed(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<4x2xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad
    {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xf32>, vector<4x2xf32>
  return %0 : vector<4x2xf32>
}

// CHECK-LABEL: @tail
// CHECK: arith.cmpi ult
// CHECK-NEXT: vector.maskedstore {{.*}} vector<8xf32>
// CHECK-NEXT: return
func.func @tail(%v: vector<8xf32>, %m: memref<?xf32>, %i: index) {
  vector.transfer_write %v, %m[%i] : vector<8xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: @product
// CHECK-COUNT-6: math.fma {{.*}} : vector<8xf32>
// CHECK-NOT: math.fma
func.func @product(%a: vector<2x3xf32>, %b: vector<3x8xf32>, %c: vector<2x8xf32>) -> vector<2x8xf32> {
  %0 = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %c : vector<2x3xf32>, vector<3x8xf32> into vector<2x8xf32>
  return %0 : vector<2x8xf32>
}

// One op may become more than a conversion allows by default.
// CHECK-LABEL: @long_sum
// CHECK-NOT: vector.reduction
func.func @long_sum(%v: vector<4096xf16>, %mask: vector<4096xi1>) {
  %0 = vector.mask %mask { vector.reduction <add>, %v : vector<4096xf16> into f16 } : vector<4096xi1> -> f16
  return
}

// CHECK-LABEL: @masked_sum
// CHECK: arith.select
// CHECK-NEXT: vector.reduction <add>, {{.*}} fastmath<fast>
func.func @masked_sum(%v: vector<8xf32>, %mask: vector<8xi1>) -> f32 {
  %0 = vector.mask %mask { vector.reduction <add>, %v fastmath<fast> : vector<8xf32> into f32 } : vector<8xi1> -> f32
  return %0 : f32
}

// CHECK-LABEL: @single_lanes
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.extract %arg0[1, 0] : f32
func.func @single_lanes(%v: vector<2x1xf32>, %x: vector<f32>) -> (vector<2xf32>, f32) {
  %0 = vector.shuffle %x, %x [0, 1] : vector<f32>, vector<f32>
  %1 = vector.extract %v[1] : f32 from vector<2x1xf32>
  return %0, %1 : vector<2xf32>, f32
}

// SCALE-LABEL: @scalable(%arg0: memref<?xvector<8xi1>>) -> (index, vector<2x8xi1>)
// SCALE-NEXT: arith.constant 4 : index
// SCALE-NEXT: vector.constant_mask [1, 8] : vector<2x8xi1>
func.func @scalable(%m: memref<?xvector<[2]xi1>>) -> (index, vector<2x[2]xi1>) {
  %0 = vector.vscale
  %1 = vector.constant_mask [1, 2] : vector<2x[2]xi1>
  return %0, %1 : index, vector<2x[2]xi1>
}
