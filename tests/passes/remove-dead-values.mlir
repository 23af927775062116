// RUN: laminir-opt %s --remove-dead-values="canonicalize=false" | FileCheck %s

// CHECK-LABEL: func private @recursive(%arg0: i1 {my.kept}, %arg1: i32) -> i32
// CHECK-NOT: arith.muli
// CHECK: call @recursive(%arg0, %arg1) : (i1, i32) -> i32
func.func private @recursive(%idle: i32 {my.gone}, %c: i1 {my.kept}, %x: i32) -> (i32, i32) {
  %square = arith.muli %idle, %idle : i32
  %r:2 = scf.if %c -> (i32, i32) {
    %s:2 = func.call @recursive(%square, %c, %x) : (i32, i1, i32) -> (i32, i32)
    scf.yield %s#0, %s#1 : i32, i32
  } else {
    scf.yield %square, %x : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: func @public(%arg0: i32, %arg1: i1, %arg2: i32) -> i32
func.func @public(%idle: i32, %c: i1, %x: i32) -> i32 {
  %r:2 = call @recursive(%idle, %c, %x) : (i32, i1, i32) -> (i32, i32)
  return %r#1 : i32
}

// CHECK-LABEL: func private @escapes(%arg0: i32)
func.func private @escapes(%idle: i32) {
  %f = func.constant @escapes : (i32) -> ()
  func.call_indirect %f(%idle) : (i32) -> ()
  return
}
