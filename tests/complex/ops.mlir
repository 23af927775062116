// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK: attributes {number = #complex.number<:f32 1.500000e+00, -2.000000e+00> : complex<f32>}
func.func @complex_ops(%z: complex<f32>, %w: complex<f32>, %x: f32, %n: i8) attributes {number = #complex.number<:f32 1.5, -2.0>} {
  // CHECK-NEXT: %cst = complex.constant [1.000000e+00, 2.000000e+00] : complex<f64>
  %constant = complex.constant [1.0, 2.0] : complex<f64>
  // CHECK-NEXT: complex.create %arg2, %arg2 : complex<f32>
  %create = complex.create %x, %x : complex<f32>
  // CHECK-NEXT: complex.bitcast %arg0 : complex<f32> to i64
  %bits = complex.bitcast %z : complex<f32> to i64
  // CHECK-NEXT: complex.powi %arg0, %arg3 : complex<f32>, i8
  %powi = complex.powi %z, %n : complex<f32>, i8
  // CHECK-NEXT: complex.mul %arg0, %arg1 fastmath<nnan> : complex<f32>
  %fast = complex.mul %z, %w fastmath<nnan> : complex<f32>
  %neg = complex.neg %z : complex<f32>
  %conj = complex.conj %z : complex<f32>
  %sign = complex.sign %z : complex<f32>
  %sqrt = complex.sqrt %z : complex<f32>
  %rsqrt = complex.rsqrt %z : complex<f32>
  %exp = complex.exp %z : complex<f32>
  %expm1 = complex.expm1 %z : complex<f32>
  %log = complex.log %z : complex<f32>
  %log1p = complex.log1p %z : complex<f32>
  %sin = complex.sin %z : complex<f32>
  %cos = complex.cos %z : complex<f32>
  %tan = complex.tan %z : complex<f32>
  %tanh = complex.tanh %z : complex<f32>
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %add = complex.add %z, %w : complex<f32>
  %sub = complex.sub %z, %w : complex<f32>
  %mul = complex.mul %z, %w : complex<f32>
  %div = complex.div %z, %w : complex<f32>
  %pow = complex.pow %z, %w : complex<f32>
  %atan2 = complex.atan2 %z, %w : complex<f32>
  %eq = complex.eq %z, %w : complex<f32>
  %neq = complex.neq %z, %w : complex<f32>
  return
}
