// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK: func.func @branches({{.*}}) {
func.func @branches(%c: i1, %i: i8) {
  // CHECK: cf.assert %{{.*}}, "must hold"
  cf.assert %c, "must hold"
  // CHECK: cf.cond_br %{{.*}} weights([3, 1]), ^bb1(%{{.*}} : i8), ^bb2
  cf.cond_br %c weights([3, 1]), ^bb1(%i : i8), ^bb2
// CHECK: ^bb1({{.*}}):
^bb1(%x: i8):
  // CHECK: cf.switch %{{.*}} : i8, [
  cf.switch %x : i8, [
    // CHECK: default: ^bb2,
    default: ^bb2,
    // CHECK: 255: ^bb1(%{{.*}} : i8),
    255: ^bb1(%i : i8),
    // CHECK: 7: ^bb3
    7: ^bb3
  // CHECK: ]
  ]
// CHECK: ^bb2:
^bb2:
  // CHECK: cf.br ^bb3
  cf.br ^bb3
// CHECK: ^bb3:
^bb3:
  // CHECK: ub.unreachable
  ub.unreachable
}
