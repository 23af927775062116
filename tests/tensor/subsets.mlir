// RUN: laminir-opt %s --fold-tensor-subset-ops --check-rewrites | FileCheck %s

// CHECK-LABEL: func @extract_twice
// CHECK-NEXT: tensor.extract_slice %arg0[2, 5] [1, 2] [1, -4] : tensor<3x8xi32> to tensor<2xi32>
func.func @extract_twice(%t: tensor<3x8xi32>) -> tensor<2xi32> {
  %0 = tensor.extract_slice %t[2, 1] [1, 4] [1, 2] : tensor<3x8xi32> to tensor<4xi32>
  %1 = tensor.extract_slice %0[2] [2] [-2] : tensor<4xi32> to tensor<2xi32>
  return %1 : tensor<2xi32>
}

// The second read is padded at the end of the slice, and the third skips elements.
// CHECK-LABEL: func @read
// CHECK: vector.transfer_read %arg0[%c2, %c3], {{.*}} permutation_map
// CHECK: vector.transfer_read %extracted_slice[
// CHECK: vector.transfer_read %extracted_slice
func.func @read(%t: tensor<8x4xi32>, %pad: i32) -> (vector<2xi32>, vector<4xi32>, vector<2xi32>) {
  %c1 = arith.constant 1 : index
  %column = tensor.extract_slice %t[1, 3] [4, 1] [1, 1] : tensor<8x4xi32> to tensor<4xi32>
  %0 = vector.transfer_read %column[%c1], %pad {in_bounds = [true]} : tensor<4xi32>, vector<2xi32>
  %1 = vector.transfer_read %column[%c1], %pad : tensor<4xi32>, vector<4xi32>
  %sparse = tensor.extract_slice %t[0, 3] [4, 1] [2, 1] : tensor<8x4xi32> to tensor<4xi32>
  %2 = vector.transfer_read %sparse[%c1], %pad {in_bounds = [true]} : tensor<4xi32>, vector<2xi32>
  return %0, %1, %2 : vector<2xi32>, vector<4xi32>, vector<2xi32>
}

// CHECK-LABEL: func @write
// CHECK: vector.transfer_write %arg0, %arg3[%c1]
// CHECK: %[[PART:.*]] = vector.transfer_write %arg1, %arg2[%c0]
// CHECK: tensor.insert_slice %[[PART]]
func.func @write(%all: vector<4xi32>, %some: vector<2xi32>, %tile: tensor<4xi32>, %t: tensor<6xi32>) -> (tensor<6xi32>, tensor<6xi32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %all, %tile[%c0] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  %1 = tensor.insert_slice %0 into %t[1] [4] [1] : tensor<4xi32> into tensor<6xi32>
  %2 = vector.transfer_write %some, %tile[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<4xi32>
  %3 = tensor.insert_slice %2 into %t[1] [4] [1] : tensor<4xi32> into tensor<6xi32>
  return %1, %3 : tensor<6xi32>, tensor<6xi32>
}

// CHECK-LABEL: func @insert_twice
// CHECK-NEXT: tensor.insert_slice %arg0 into %arg3[1, 2] [1, 2] [1, 1] : tensor<2xi32> into
// CHECK-NEXT: %[[PART:.*]] = tensor.insert_slice %arg0 into %arg2
// CHECK-NEXT: tensor.insert_slice %[[PART]] into %arg3
func.func @insert_twice(%x: tensor<2xi32>, %row: tensor<1x2xi32>, %square: tensor<2x2xi32>, %t: tensor<4x4xi32>) -> (tensor<4x4xi32>, tensor<4x4xi32>) {
  %0 = tensor.insert_slice %x into %row[0, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<1x2xi32>
  %1 = tensor.insert_slice %0 into %t[1, 2] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<4x4xi32>
  %2 = tensor.insert_slice %x into %square[0, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  %3 = tensor.insert_slice %2 into %t[1, 2] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<4x4xi32>
  return %1, %3 : tensor<4x4xi32>, tensor<4x4xi32>
}
