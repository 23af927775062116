// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK: func.func private @declared(i32 {my.note}, f32) -> (i1 {my.flag}) attributes {no_inline}
func.func private @declared(i32 {my.note}, f32) -> (i1 {my.flag}) attributes {no_inline}
// CHECK: func.func @calls({{.*}}) -> i1 {
func.func @calls(%i: i32, %f: f32) -> i1 {
  // CHECK: call @declared(%{{.*}}, %{{.*}}) {no_inline} : (i32, f32) -> i1
  %a = call @declared(%i, %f) {no_inline} : (i32, f32) -> i1
  // CHECK: constant @declared : (i32, f32) -> i1
  %g = constant @declared : (i32, f32) -> i1
  // CHECK: call_indirect %{{.*}}(%{{.*}}, %{{.*}}) : (i32, f32) -> i1
  %b = call_indirect %g(%i, %f) : (i32, f32) -> i1
  // CHECK: vector.print %{{.*}} : i1 punctuation <comma>
  vector.print %b : i1 punctuation <comma>
  // CHECK: vector.print str "text\0A"
  vector.print str "text\0A"
  // CHECK: return %{{.*}} : i1
  return %a : i1
}
