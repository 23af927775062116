// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK: a.array = array<f80: 0x3FFD999999999999999A, 5.000000e-01>
// CHECK-SAME: a.dense = dense<[0x3FFD3333333333333333333333333333, 1.000000e+00]> : tensor<2xf128>
// CHECK-SAME: a.narrow = 1.00000012 : f32
// CHECK-SAME: a.scalar = 0xBFFD3333333333333333333333333333 : f128
module attributes {
  a.array = array<f80: 0.3, 0.5>,
  a.dense = dense<[0.3, 1.0]> : tensor<2xf128>,
  a.narrow = 1.00000005960464477539062500000001 : f32,
  a.scalar = -0.3 : f128
} {}
