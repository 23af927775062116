// RUN: laminir-opt %s --canonicalize=region-simplify=aggressive --check-rewrites | FileCheck %s
// RUN: laminir-opt %s --canonicalize | FileCheck %s --check-prefix=NORMAL

// CHECK-LABEL: func @operands_differ
// CHECK-NEXT:    %[[CHOSEN:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    %[[SQUARE:.*]] = arith.muli %[[CHOSEN]], %[[CHOSEN]]
// CHECK-NEXT:    return %[[SQUARE]]
// NORMAL-LABEL: func @operands_differ
// NORMAL-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
func.func @operands_differ(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %p = arith.muli %x, %x : i32
  return %p : i32
^b:
  %q = arith.muli %y, %y : i32
  return %q : i32
}

// CHECK-LABEL: func @ops_differ
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
func.func @ops_differ(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %p = arith.muli %x, %x overflow<nsw> : i32
  return %p : i32
^b:
  %q = arith.muli %x, %x : i32
  return %q : i32
}

// CHECK-LABEL: func @one_value_on_every_edge
// CHECK:       ^bb2:
// CHECK-NEXT:    return %arg1
func.func @one_value_on_every_edge(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^a, ^end(%x : i32)
^a:
  vector.print %x : i32
  cf.br ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func @first_round_of_a_loop
// CHECK: ^bb1(%[[PRINTED:.*]]: i32):
// CHECK-NEXT: vector.print %[[PRINTED]]
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%arg3 : i32), ^bb2
// CHECK-NOT: vector.print
func.func @first_round_of_a_loop(%c: i1, %again: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^first, ^loop
^first:
  vector.print %x : i32
  cf.cond_br %again, ^loop, ^exit
^loop:
  vector.print %y : i32
  cf.cond_br %again, ^loop, ^exit
^exit:
  return
}
