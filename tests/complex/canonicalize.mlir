// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: @parts
// CHECK-NEXT: %[[NEGATIVE:.*]] = arith.negf %arg2
// CHECK-NEXT: return %arg0, %arg1, %[[NEGATIVE]], %arg0
func.func @parts(%z: complex<f32>, %x: f32, %y: f32) -> (complex<f32>, f32, f32, complex<f32>) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %same = complex.create %re, %im : complex<f32>
  %w = complex.create %x, %y : complex<f32>
  %first = complex.re %w : complex<f32>
  %negative = complex.neg %w : complex<f32>
  %second = complex.im %negative : complex<f32>
  %once = complex.conj %z : complex<f32>
  %twice = complex.conj %once : complex<f32>
  return %same, %first, %second, %twice : complex<f32>, f32, f32, complex<f32>
}

// CHECK-LABEL: @neutral
// CHECK-NEXT: return %arg0
func.func @neutral(%z: complex<f64>) -> complex<f64> {
  %zero = complex.constant [0.0, 0.0] : complex<f64>
  %negative_zero = complex.constant [-0.0, -0.0] : complex<f64>
  %0 = complex.add %z, %negative_zero : complex<f64>
  %1 = complex.sub %0, %zero : complex<f64>
  return %1 : complex<f64>
}

// Each of these would change a zero's sign, an infinity, the rounding or the branch.
// CHECK-LABEL: @inexact
// CHECK: complex.add
// CHECK-NEXT: complex.mul
// CHECK-NEXT: complex.sub
// CHECK-NEXT: complex.add
// CHECK-NEXT: complex.exp
// CHECK-NEXT: complex.log
// CHECK-NEXT: complex.exp
func.func @inexact(%z: complex<f64>, %w: complex<f64>) -> complex<f64> {
  %zero = complex.constant [0.0, 0.0] : complex<f64>
  %one = complex.constant [1.0, 0.0] : complex<f64>
  %0 = complex.add %z, %zero : complex<f64>
  %1 = complex.mul %0, %one : complex<f64>
  %2 = complex.sub %1, %w : complex<f64>
  %3 = complex.add %2, %w : complex<f64>
  %4 = complex.exp %3 : complex<f64>
  %5 = complex.log %4 : complex<f64>
  %6 = complex.exp %5 : complex<f64>
  return %6 : complex<f64>
}

// CHECK-LABEL: @casts
// CHECK-NEXT: %[[BITS:.*]] = arith.bitcast %arg0 : f64 to i64
// CHECK-NEXT: return %[[BITS]]
func.func @casts(%x: f64) -> i64 {
  %z = complex.bitcast %x : f64 to complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  return %bits : i64
}
