// RUN: laminir opt %s --vector-replace-shift=functions=slide --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @constant
// CHECK: %[[ZEROS:.*]] = arith.constant dense<0.000000e+00> : vector<4xf32>
// CHECK: vector.shuffle %arg0, %[[ZEROS]] [1, 2, 3, 7]
// CHECK: vector.shuffle %arg0, %[[ZEROS]] [4, 5, 0, 1]
// CHECK: vector.shuffle %arg0, %arg0 [2, 3, 0, 1]
// CHECK: vector.shuffle %arg0, %arg0 [3, 0, 1, 2]
func.func @constant(%v: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %folded = arith.subi %one, %three : i32
  %wide = arith.constant 0x10000000000000002 : i128
  %minus_one = arith.constant true
  %0 = vector.shift %v, %one : vector<4xf32>, i32
  %1 = vector.shift %v, %folded : vector<4xf32>, i32
  %2 = vector.rotate %v, %wide : vector<4xf32>, i128
  %3 = vector.rotate %v, %minus_one : vector<4xf32>, i1
  return %0, %1, %2, %3 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
}

// CHECK-LABEL: @all_or_nothing
// CHECK-NEXT: %[[ZEROS:.*]] = arith.constant dense<0> : vector<3xi8>
// CHECK-NEXT: return %[[ZEROS]], %arg0
func.func @all_or_nothing(%v: vector<3xi8>) -> (vector<3xi8>, vector<3xi8>) {
  %far = arith.constant 0x300000000 : i64
  %0 = vector.shift %v, %far : vector<3xi8>, i64
  %1 = vector.rotate %v, %far : vector<3xi8>, i64
  return %0, %1 : vector<3xi8>, vector<3xi8>
}

// A shift there and back loses a lane. A rotation does not.
// CHECK-LABEL: @chains
// CHECK-NEXT: %[[ZEROS:.*]] = arith.constant dense<0>
// CHECK-NEXT: %[[R:.*]] = vector.shuffle %arg0, %[[ZEROS]] [4, 1, 2, 3]
// CHECK-NEXT: return %[[R]], %arg0
func.func @chains(%v: vector<4xi16>) -> (vector<4xi16>, vector<4xi16>) {
  %there = arith.constant 1 : index
  %back = arith.constant -1 : index
  %0 = vector.shift %v, %there : vector<4xi16>, index
  %1 = vector.shift %0, %back : vector<4xi16>, index
  %2 = vector.rotate %v, %there : vector<4xi16>, index
  %3 = vector.rotate %2, %back : vector<4xi16>, index
  return %1, %3 : vector<4xi16>, vector<4xi16>
}

// CHECK-LABEL: @signed_lanes
// CHECK: vector.shuffle %arg0, %{{.*}} [1, 3] : vector<2xsi16>, vector<2xsi16>
func.func @signed_lanes(%v: vector<2xsi16>) -> vector<2xsi16> {
  %one = arith.constant 1 : i32
  %0 = vector.shift %v, %one : vector<2xsi16>, i32
  return %0 : vector<2xsi16>
}

func.func private @shift___vyIuni(vector<2xi64>, i32) -> vector<2xi64>
func.func private @shift___vyfuni(vector<2xi64>, i32) -> vector<2xi64>
func.func private @shift___vyiuni(vector<2xi32>, i32) -> vector<2xi64>
func.func private @slide(vector<2xi64>, i32) -> vector<2xi64>
func.func private @other(vector<2xi64>, i32) -> vector<2xi64>

// CHECK-LABEL: @calls
// CHECK: vector.shuffle %arg0, %{{.*}} [1, 3]
// CHECK-NEXT: call @shift___vyfuni
// CHECK-NEXT: call @shift___vyiuni
// CHECK-NEXT: vector.shuffle %arg0, %{{.*}} [1, 3]
// CHECK-NEXT: call @other
func.func @calls(%v: vector<2xi64>, %w: vector<2xi32>) -> (vector<2xi64>, vector<2xi64>) {
  %one = arith.constant 1 : i32
  %0 = call @shift___vyIuni(%v, %one) : (vector<2xi64>, i32) -> vector<2xi64>
  %1 = call @shift___vyfuni(%v, %one) : (vector<2xi64>, i32) -> vector<2xi64>
  %2 = call @shift___vyiuni(%w, %one) : (vector<2xi32>, i32) -> vector<2xi64>
  %3 = call @slide(%v, %one) : (vector<2xi64>, i32) -> vector<2xi64>
  %4 = call @other(%v, %one) : (vector<2xi64>, i32) -> vector<2xi64>
  return %0, %3 : vector<2xi64>, vector<2xi64>
}

// CHECK-LABEL: @unknown_amount
// CHECK-NEXT: vector.rotate %arg0, %arg1
// CHECK-NEXT: vector.shift %{{.*}}, %arg1
func.func @unknown_amount(%v: vector<2xi64>, %k: i32) -> vector<2xi64> {
  // expected-warning @+1 {{performance: the amount of this 'vector.rotate' is not a constant}}
  %0 = vector.rotate %v, %k : vector<2xi64>, i32
  // expected-warning @+1 {{performance: the amount of this 'vector.shift' is not a constant}}
  %1 = call @shift___vyIuni(%0, %k) : (vector<2xi64>, i32) -> vector<2xi64>
  return %1 : vector<2xi64>
}
