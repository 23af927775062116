// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic | laminir-opt | FileCheck %s

// CHECK-LABEL: @lanes
func.func @lanes(%v: vector<2x4xf32>, %s: vector<[4]xf32>, %i: index) {
  // CHECK-NEXT: %0 = vector.extract %arg0[%arg2] : vector<4xf32> from vector<2x4xf32>
  %0 = vector.extract %v[%i] : vector<4xf32> from vector<2x4xf32>
  // CHECK-NEXT: vector.insert %0, %arg0 [1] : vector<4xf32> into vector<2x4xf32>
  %1 = vector.insert %0, %v[1] : vector<4xf32> into vector<2x4xf32>
  // CHECK-NEXT: vector.shuffle %0, %0 [7, -1] : vector<4xf32>, vector<4xf32>
  %2 = vector.shuffle %0, %0[7, -1] : vector<4xf32>, vector<4xf32>
  // CHECK-NEXT: vector.shift %0, %arg2 : vector<4xf32>, index
  %3 = vector.shift %0, %i : vector<4xf32>, index
  // CHECK-NEXT: vector.rotate %0, %arg2 {tag} : vector<4xf32>, index
  %4 = vector.rotate %0, %i {tag} : vector<4xf32>, index
  // CHECK-NEXT: vector.scalable.insert %0, %arg1[4] : vector<4xf32> into vector<[4]xf32>
  %5 = vector.scalable.insert %0, %s[4] : vector<4xf32> into vector<[4]xf32>
  // CHECK-NEXT: vector.reduction <maximumf>, %0 fastmath<nnan> : vector<4xf32> into f32
  %6 = vector.reduction <maximumf>, %0 fastmath<nnan> : vector<4xf32> into f32
  // CHECK-NEXT: %vscale = vector.vscale
  %7 = vector.vscale
  // CHECK-NEXT: vector.print punctuation <comma>
  vector.print punctuation <comma>
  return
}

// What a transfer has by default is not written.
// CHECK-LABEL: @memory
func.func @memory(%t: tensor<?x?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>) {
  // CHECK-NEXT: vector.transfer_read %arg0[%arg1, %arg1], %arg2, %arg3 : tensor<?x?xf32>, vector<4xf32>
  %0 = vector.transfer_read %t[%i, %i], %pad, %mask
    {in_bounds = [false], permutation_map = affine_map<(i, j) -> (j)>} : tensor<?x?xf32>, vector<4xf32>
  // CHECK-NEXT: vector.mask %arg3 { vector.transfer_write {{.*}} {in_bounds = [true], permutation_map = #map}
  // CHECK-SAME: } : vector<4xi1> -> tensor<?x?xf32>
  %1 = vector.mask %mask {
    vector.transfer_write %0, %t[%i, %i] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>}
      : vector<4xf32>, tensor<?x?xf32>
  } : vector<4xi1> -> tensor<?x?xf32>
  return
}
