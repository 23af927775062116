// RUN: poly run %s | FileCheck %s
// RUN: poly opt %s --verify-roundtrip --lower-poly --check-rewrites | poly run | FileCheck %s
// RUN: poly opt %s --lower-poly | FileCheck %s --check-prefix=LOWERED

// LOWERED-NOT: {{poly\.|unrealized}}

!p = !poly.poly<4>

func.func private @power(%base: !p, %n: index) -> !p {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = poly.constant [1] : !p
  %power = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %one) -> !p {
    %next = poly.mul %so_far, %base : !p
    scf.yield %next : !p
  }
  return %power : !p
}

func.func @main() {
  %five = arith.constant 5 : index
  %ten = arith.constant 10 : i32
  %base = poly.constant [1, 1] : !p
  // 1 + 5x + 10x² + 10x³
  %power = func.call @power(%base, %five) : (!p, index) -> !p
  %mapped = poly.map %power over <1, 3> : !p {
  ^bb0(%term: i32):
    %square = arith.muli %term, %term : i32
    poly.yield %square
  }
  cf.br ^finish(%mapped : !p)
^finish(%finished: !p):
  %sum = poly.add %finished, %base : !p
  %y = poly.eval %sum at %ten : !p
  // CHECK: 20262
  vector.print %y : i32
  return
}
