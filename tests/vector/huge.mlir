// RUN: laminir opt %s --canonicalize --cse --vector-replace-shift | FileCheck %s
// RUN: not laminir opt %s --vector-legalize 2>&1 | FileCheck %s --check-prefix=LOWER

// No fold could list the lanes of these vectors: it gives a splat, or leaves the op.

!huge = vector<1000000x1000000xi32>
!row = vector<1000000xi32>
!long = vector<1000000000000xi32>

// LOWER: error: 'vector.broadcast' op cannot be lowered, as it works on more than 1048576 lanes
// CHECK-LABEL: @repeat_list
// CHECK: vector.broadcast
func.func @repeat_list() -> vector<1000000000000x2xi32> {
  %pair = arith.constant dense<[1, 2]> : vector<2xi32>
  %0 = vector.broadcast %pair : vector<2xi32> to vector<1000000000000x2xi32>
  return %0 : vector<1000000000000x2xi32>
}

// CHECK-LABEL: @splats_stay_splats
// CHECK-NEXT: %[[C:.*]] = arith.constant dense<49> : vector<1000000000000xi32>
// CHECK-NEXT: return %[[C]]
func.func @splats_stay_splats(%k: i32) -> !long {
  %seven = arith.constant 7 : i32
  %0 = vector.broadcast %seven : i32 to !huge
  %1 = vector.transpose %0, [1, 0] : !huge to !huge
  %2 = vector.insert %seven, %1 [5, 6] : i32 into !huge
  %3 = arith.sitofp %2 : !huge to vector<1000000x1000000xf32>
  %4 = math.absf %3 : vector<1000000x1000000xf32>
  %5 = arith.fptosi %4 : vector<1000000x1000000xf32> to !huge
  %low, %high = arith.mulsi_extended %5, %5 : !huge
  %6 = arith.cmpi slt, %high, %low : !huge
  %7 = arith.select %6, %low, %high : vector<1000000x1000000xi1>, !huge
  %8 = vector.shape_cast %7 : !huge to !long
  %9 = vector.rotate %8, %k : !long, i32
  return %9 : !long
}

// CHECK-LABEL: @splats_that_would_not
// CHECK: vector.insert
// CHECK: vector.insert_strided_slice
// CHECK: vector.shuffle
// CHECK: vector.interleave
// CHECK: vector.shift
// CHECK: vector.bitcast
// CHECK: vector.constant_mask
// CHECK: vector.step
func.func @splats_that_would_not() -> (!huge, !long, vector<2x1000000000000xi32>, vector<2000000000000xi32>,
    !long, vector<4000000000000xi8>, vector<1000000000000xi1>, vector<1000000000000xi1>) {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : index
  %square = arith.constant dense<2> : !huge
  %twos = arith.constant dense<2> : !long
  %threes = arith.constant dense<3> : !long
  %row = arith.constant dense<3> : !row
  %first = arith.constant dense<2> : vector<1x1000000000000xi32>
  %second = arith.constant dense<3> : vector<1x1000000000000xi32>
  %0 = vector.insert %one, %square [5, 6] : i32 into !huge
  %1 = vector.insert_strided_slice %row, %twos {offsets = [9], strides = [1]} : !row into !long
  %2 = vector.shuffle %first, %second [0, 1] : vector<1x1000000000000xi32>, vector<1x1000000000000xi32>
  %3 = vector.interleave %twos, %threes : !long -> vector<2000000000000xi32>
  %4 = vector.shift %twos, %one : !long, i32
  %5 = vector.bitcast %twos : !long to vector<4000000000000xi8>
  %6 = vector.create_mask %five : vector<1000000000000xi1>
  %steps = vector.step : vector<1000000000000xindex>
  %fives = vector.broadcast %five : index to vector<1000000000000xindex>
  %7 = arith.cmpi ult, %steps, %fives : vector<1000000000000xindex>
  return %0, %1, %2, %3, %4, %5, %6, %7 : !huge, !long, vector<2x1000000000000xi32>, vector<2000000000000xi32>,
    !long, vector<4000000000000xi8>, vector<1000000000000xi1>, vector<1000000000000xi1>
}

// CHECK-LABEL: @global
// CHECK-NEXT: arith.constant 3 : i32
memref.global "private" constant @threes : memref<1000000x1000000xi32> = dense<3>
func.func @global(%i: index) -> i32 {
  %all = memref.get_global @threes : memref<1000000x1000000xi32>
  %0 = affine.load %all[%i, 7] : memref<1000000x1000000xi32>
  return %0 : i32
}
