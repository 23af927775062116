// RUN: laminir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @chain
// CHECK-NEXT: %0 = vector.extract %arg0[2, 1] : f32
// CHECK-NEXT: return %0
func.func @chain(%v: vector<3x4xf32>) -> f32 {
  %0 = vector.transpose %v, [1, 0] : vector<3x4xf32> to vector<4x3xf32>
  %1 = vector.broadcast %0 : vector<4x3xf32> to vector<2x4x3xf32>
  %2 = vector.shape_cast %1 : vector<2x4x3xf32> to vector<24xf32>
  %3 = vector.extract %2[17] : f32 from vector<24xf32>
  return %3 : f32
}

// The rows are (a a) (a b) (b b), which no broadcast gives.
// CHECK-LABEL: @reshaped_broadcast
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.shape_cast
func.func @reshaped_broadcast(%v: vector<2x1xf32>) -> vector<3x2xf32> {
  %0 = vector.broadcast %v : vector<2x1xf32> to vector<2x3xf32>
  %1 = vector.shape_cast %0 : vector<2x3xf32> to vector<3x2xf32>
  return %1 : vector<3x2xf32>
}

// CHECK-LABEL: @shuffles_of_three_vectors
// CHECK-NEXT: %0 = vector.shuffle %arg0, %arg1 [0, 2]
// CHECK-NEXT: %1 = vector.shuffle %0, %arg2 [0, 1, 2]
// CHECK-NEXT: %2 = vector.shuffle %arg1, %arg2 [0, 2]
func.func @shuffles_of_three_vectors(%a: vector<2xi8>, %b: vector<2xi8>, %c: vector<2xi8>)
    -> (vector<3xi8>, vector<2xi8>) {
  %0 = vector.shuffle %a, %b [0, 2] : vector<2xi8>, vector<2xi8>
  %1 = vector.shuffle %0, %c [0, 1, 2] : vector<2xi8>, vector<2xi8>
  %2 = vector.shuffle %0, %c [1, 2] : vector<2xi8>, vector<2xi8>
  return %1, %2 : vector<3xi8>, vector<2xi8>
}

// Four lanes are all of a fixed mask, but not of a scalable one.
// CHECK-LABEL: @masks
// CHECK: vector.load
// CHECK: vector.create_mask
func.func @masks(%m: memref<?xf32>, %other: vector<4xf32>) -> (vector<4xf32>, vector<[4]xi1>) {
  %c4 = arith.constant 4 : index
  %all = vector.create_mask %c4 : vector<4xi1>
  %0 = vector.maskedload %m[%c4], %all, %other : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %some = vector.create_mask %c4 : vector<[4]xi1>
  return %0, %some : vector<4xf32>, vector<[4]xi1>
}

// CHECK-LABEL: @copies
// CHECK: %[[MERGED:.*]] = vector.transfer_write %{{.*}}, %arg1[%c0], %arg2
// CHECK-NEXT: return %arg0, %[[MERGED]], %arg4
func.func @copies(%a: tensor<4xf32>, %b: tensor<4xf32>, %mask: vector<4xi1>, %pad: f32, %w: vector<4xf32>)
    -> (tensor<4xf32>, tensor<4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %a[%c0], %pad : tensor<4xf32>, vector<4xf32>
  %0 = vector.transfer_write %v, %b[%c0] : vector<4xf32>, tensor<4xf32>
  %1 = vector.transfer_write %v, %b[%c0], %mask : vector<4xf32>, tensor<4xf32>
  %written = vector.transfer_write %w, %1[%c0] : vector<4xf32>, tensor<4xf32>
  %2 = vector.transfer_read %written[%c0], %pad : tensor<4xf32>, vector<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, vector<4xf32>
}

// CHECK-LABEL: @no_reduced_dimension
// CHECK-NEXT: arith.muli
func.func @no_reduced_dimension(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <mul>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}

#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}

// Starting from the addend changes the rounding, so it takes a flag.
// CHECK-LABEL: @sums
// CHECK: vector.contract {{.*}} %arg0, %arg0, %cst
// CHECK-NEXT: %[[SUM:.*]] = arith.addf
// CHECK-NEXT: %[[R:.*]] = vector.contract {{.*}} %arg0, %arg0, %[[SUM]]
// CHECK-NEXT: return %[[R]]
func.func @sums(%v: vector<4xf32>, %x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = vector.contract #dot %v, %v, %zero : vector<4xf32>, vector<4xf32> into f32
  %1 = arith.addf %0, %x : f32
  %2 = vector.contract #dot %v, %v, %zero : vector<4xf32>, vector<4xf32> into f32
  %3 = arith.addf %2, %1 fastmath<fast> : f32
  return %3 : f32
}
