// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK: func.func @ops({{.*}}) {
func.func @ops(%i: i32, %f: f32, %v: vector<2xi1>) {
  // CHECK: math.absf %{{.*}} : f32
  math.absf %f : f32
  // CHECK: math.ceil %{{.*}} : f32
  math.ceil %f : f32
  // CHECK: math.floor %{{.*}} : f32
  math.floor %f : f32
  // CHECK: math.round %{{.*}} : f32
  math.round %f : f32
  // CHECK: math.roundeven %{{.*}} : f32
  math.roundeven %f : f32
  // CHECK: math.trunc %{{.*}} : f32
  math.trunc %f : f32
  // CHECK: math.sqrt %{{.*}} : f32
  math.sqrt %f : f32
  // CHECK: math.rsqrt %{{.*}} : f32
  math.rsqrt %f : f32
  // CHECK: math.cbrt %{{.*}} : f32
  math.cbrt %f : f32
  // CHECK: math.exp %{{.*}} : f32
  math.exp %f : f32
  // CHECK: math.exp2 %{{.*}} : f32
  math.exp2 %f : f32
  // CHECK: math.expm1 %{{.*}} : f32
  math.expm1 %f : f32
  // CHECK: math.log %{{.*}} : f32
  math.log %f : f32
  // CHECK: math.log2 %{{.*}} : f32
  math.log2 %f : f32
  // CHECK: math.log10 %{{.*}} : f32
  math.log10 %f : f32
  // CHECK: math.log1p %{{.*}} : f32
  math.log1p %f : f32
  // CHECK: math.erf %{{.*}} : f32
  math.erf %f : f32
  // CHECK: math.erfc %{{.*}} : f32
  math.erfc %f : f32
  // CHECK: math.sin %{{.*}} : f32
  math.sin %f : f32
  // CHECK: math.cos %{{.*}} : f32
  math.cos %f : f32
  // CHECK: math.sincos %{{.*}} : f32
  math.sincos %f : f32
  // CHECK: math.tan %{{.*}} : f32
  math.tan %f : f32
  // CHECK: math.asin %{{.*}} : f32
  math.asin %f : f32
  // CHECK: math.acos %{{.*}} : f32
  math.acos %f : f32
  // CHECK: math.atan %{{.*}} : f32
  math.atan %f : f32
  // CHECK: math.sinh %{{.*}} : f32
  math.sinh %f : f32
  // CHECK: math.cosh %{{.*}} : f32
  math.cosh %f : f32
  // CHECK: math.tanh %{{.*}} : f32
  math.tanh %f : f32
  // CHECK: math.asinh %{{.*}} : f32
  math.asinh %f : f32
  // CHECK: math.acosh %{{.*}} : f32
  math.acosh %f : f32
  // CHECK: math.atanh %{{.*}} : f32
  math.atanh %f : f32
  // CHECK: math.isfinite %{{.*}} : f32
  math.isfinite %f : f32
  // CHECK: math.isinf %{{.*}} : f32
  math.isinf %f : f32
  // CHECK: math.isnan %{{.*}} : f32
  math.isnan %f : f32
  // CHECK: math.isnormal %{{.*}} : f32
  math.isnormal %f : f32
  // CHECK: math.absi %{{.*}} : i32
  math.absi %i : i32
  // CHECK: math.ctlz %{{.*}} : i32
  math.ctlz %i : i32
  // CHECK: math.cttz %{{.*}} : i32
  math.cttz %i : i32
  // CHECK: math.ctpop %{{.*}} : i32
  math.ctpop %i : i32
  // CHECK: math.copysign %{{.*}}, %{{.*}} fastmath<afn> : f32
  math.copysign %f, %f fastmath<afn> : f32
  // CHECK: math.powf %{{.*}}, %{{.*}} fastmath<afn> : f32
  math.powf %f, %f fastmath<afn> : f32
  // CHECK: math.atan2 %{{.*}}, %{{.*}} fastmath<afn> : f32
  math.atan2 %f, %f fastmath<afn> : f32
  // CHECK: math.ipowi %{{.*}}, %{{.*}} : i32
  math.ipowi %i, %i : i32
  // CHECK: math.fpowi %{{.*}}, %{{.*}} : f32, i32
  math.fpowi %f, %i : f32, i32
  // CHECK: math.fma %{{.*}}, %{{.*}}, %{{.*}} : f32
  math.fma %f, %f, %f : f32
  // CHECK: math.clampf %{{.*}} to [%{{.*}}, %{{.*}}] : f32
  math.clampf %f to [%f, %f] : f32
  // CHECK: return
  return
}
