// A loop that is rebuilt keeps its discardable attributes.
// RUN: laminir-opt %s --canonicalize | FileCheck %s
// RUN: laminir-opt %s --remove-dead-values --string-simplify-builder --canonicalize | FileCheck %s

func.func @loops(%n: index, %c: i1, %s: !string.str) -> (index, !string.str) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: scf.for
  // CHECK: } {my.carried}
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%unused = %n, %text = %s) -> (index, !string.str) {
    %longer = string.concat %text, %s
    scf.yield %i, %longer : index, !string.str
  } {my.carried}
  // CHECK: scf.while
  // CHECK: } attributes {my.aligned}
  %w:3 = scf.while (%a = %c0, %b = %c1, %fixed = %n) : (index, index, index) -> (index, index, index) {
    %more = arith.cmpi slt, %a, %fixed : index
    scf.condition(%more) %b, %a, %fixed : index, index, index
  } do {
  ^bb0(%x: index, %y: index, %z: index):
    %sum = arith.addi %x, %y : index
    scf.yield %x, %sum, %z : index, index, index
  } attributes {my.aligned}
  // CHECK: scf.parallel (%{{.*}}, %{{.*}}) =
  // CHECK: } {my.inner, my.outer}
  scf.parallel (%i, %once) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      vector.print %j : index
    } {my.inner}
  } {my.outer}
  // CHECK: scf.forall (%{{[a-z0-9]*}}) in
  // CHECK: } {my.shorter}
  scf.forall (%i, %once) in (%n, %c1) {
    vector.print %i : index
  } {my.shorter}
  return %w#0, %r#1 : index, !string.str
}
