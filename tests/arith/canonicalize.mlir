// RUN: laminir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @identities
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT:    return %arg0, %[[ZERO]], %arg1, %[[ZERO]]
func.func @identities(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %ones = arith.constant -1 : i32
  %0 = arith.addi %zero, %a : i32
  %1 = arith.xori %a, %0 : i32
  %sum = arith.addi %a, %b : i32
  %2 = arith.subi %sum, %a : i32
  %not = arith.xori %a, %ones : i32
  %3 = arith.andi %not, %a : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// The merged constant wraps, so the flag would be a new promise.
// CHECK-LABEL: @flags_are_dropped
// CHECK-NEXT:    %[[C:.*]] = arith.constant -56
// CHECK-NEXT:    arith.addi %arg0, %[[C]] : i8
func.func @flags_are_dropped(%a: i8) -> i8 {
  %c = arith.constant 100 : i8
  %0 = arith.addi %a, %c overflow<nsw> : i8
  %1 = arith.addi %0, %c overflow<nsw> : i8
  return %1 : i8
}

// CHECK-LABEL: @lanes
// CHECK-DAG:     dense<[3, 6]> : vector<2xi8>
// CHECK-DAG:     dense<9> : tensor<1000000000000xi8>
func.func @lanes() -> (vector<2xi8>, tensor<1000000000000xi8>) {
  %a = arith.constant dense<[1, 2]> : vector<2xi8>
  %b = arith.constant dense<3> : vector<2xi8>
  %huge = arith.constant dense<3> : tensor<1000000000000xi8>
  %0 = arith.muli %a, %b : vector<2xi8>
  %1 = arith.muli %huge, %huge : tensor<1000000000000xi8>
  return %0, %1 : vector<2xi8>, tensor<1000000000000xi8>
}

// CHECK-LABEL: @undefined_stays
// CHECK:         arith.divsi
// CHECK:         arith.remui
// CHECK:         arith.shli
func.func @undefined_stays() -> (i8, i8, i8) {
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %0 = arith.divsi %least, %minus : i8
  %1 = arith.remui %least, %zero : i8
  %2 = arith.shli %minus, %least : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @signed_zero
// CHECK:         %[[SUM:.*]] = arith.addf %arg0
// CHECK:         %[[PRODUCT:.*]] = arith.mulf %arg0
// CHECK:         return %[[SUM]], %arg0, %[[PRODUCT]]
func.func @signed_zero(%x: f32) -> (f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %x, %plus : f32
  %1 = arith.addf %x, %minus : f32
  %2 = arith.mulf %x, %plus : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @round_trips
// CHECK-NEXT:    index to i8
// CHECK-NEXT:    %[[LOSSY:.*]] = arith.index_cast {{.*}} i8 to index
// CHECK-NEXT:    i64 to f64
// CHECK-NEXT:    %[[TWICE:.*]] = arith.truncf
// CHECK-NEXT:    return %[[LOSSY]], %arg1, %[[TWICE]]
func.func @round_trips(%i: index, %b: i8, %w: i64) -> (index, i8, f32) {
  %narrow = arith.index_cast %i : index to i8
  %0 = arith.index_cast %narrow : i8 to index
  %wide = arith.index_cast %b : i8 to index
  %1 = arith.index_cast %wide : index to i8
  %rounded = arith.sitofp %w : i64 to f64
  %2 = arith.truncf %rounded : f64 to f32
  return %0, %1, %2 : index, i8, f32
}

// CHECK-LABEL: @choices
// CHECK-NEXT:    %[[C:.*]] = arith.constant 2 : i8
// CHECK-NEXT:    %[[LESS:.*]] = arith.cmpi sle, %arg0, %[[C]]
// CHECK-NEXT:    arith.extui %[[LESS]]
func.func @choices(%b: i8) -> i32 {
  %bound = arith.constant 2.5 : f32
  %x = arith.sitofp %b : i8 to f32
  %less = arith.cmpf olt, %x, %bound : f32
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %0 = arith.select %less, %one, %zero : i32
  return %0 : i32
}

// CHECK-LABEL: @math_and_poison
// CHECK-DAG:     arith.constant 3.000000e+00 : f16
// CHECK-DAG:     ub.poison : i32
// CHECK-NOT:     arith.addi
// CHECK:         math.sqrt {{.*}} : f128
func.func @math_and_poison(%a: i32) -> (f16, i32, f128) {
  %nine = arith.constant 9.0 : f16
  %0 = math.sqrt %nine : f16
  %poison = ub.poison : i32
  %1 = arith.addi %a, %poison : i32
  %two = arith.constant 2.0 : f128
  %2 = math.sqrt %two : f128
  return %0, %1, %2 : f16, i32, f128
}
