// RUN: laminir-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @decided
// CHECK-NEXT:    return %arg1
func.func @decided(%a: i32, %b: i32) -> i32 {
  %flag = arith.constant 7 : i8
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.switch %flag : i8, [default: ^end(%a : i32), 7: ^seven]
^seven:
  cf.cond_br %true, ^end(%b : i32), ^end(%a : i32)
^end(%x: i32):
  return %x : i32
}

// CHECK-LABEL: @to_select
// CHECK-NEXT:    arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    return
func.func @to_select(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^end(%b : i32)
^left:
  cf.br ^end(%a : i32)
^end(%x: i32):
  return %x : i32
}

// The counter feeds only itself.
// CHECK-LABEL: @dead_cycle
// CHECK-NOT:     arith
// CHECK:       ^bb1:
// CHECK-NOT:     arith
func.func @dead_cycle(%start: i32) {
  cf.br ^loop(%start : i32)
^loop(%i: i32):
  %next = arith.addi %i, %start : i32
  %again = "my.again"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: @endless_loop_stays
// CHECK:       ^bb1:
// CHECK-NEXT:    cf.br ^bb1
func.func @endless_loop_stays() {
  cf.br ^a
^a:
  cf.br ^b
^b:
  cf.br ^a
}

// CHECK-LABEL: @condition_is_known_only_with_one_edge
// CHECK:         "my.then"(%true)
// CHECK:         "my.joined"(%arg0)
func.func @condition_is_known_only_with_one_edge(%c: i1) {
  cf.cond_br %c, ^then, ^joined
^then:
  "my.then"(%c) : (i1) -> ()
  cf.br ^joined
^joined:
  "my.joined"(%c) : (i1) -> ()
  return
}

// The loop that is cut off uses a value of the block before it, so neither can go alone.
// CHECK-LABEL: @cut_off_loop
// CHECK-NEXT:    return
func.func @cut_off_loop() {
  %true = arith.constant true
  cf.cond_br %true, ^end, ^before
^before:
  %again = "my.again"() : () -> i1
  cf.br ^loop
^loop:
  "my.work"() : () -> ()
  cf.cond_br %again, ^loop, ^end
^end:
  return
}

// Each edge into a chain of empty blocks gets its own arguments, swapped as often as it has links left.
// CHECK-LABEL: @fall_through
// CHECK-NEXT:    cf.switch
// CHECK-NEXT:      default: ^bb1(%arg2, %arg1 : i32, i32),
// CHECK-NEXT:      0: ^bb1(%arg1, %arg2 : i32, i32),
// CHECK-NEXT:      1: ^bb1(%arg1, %arg0 : i32, i32)
func.func @fall_through(%flag: i32, %a: i32, %b: i32) -> (i32, i32) {
  cf.switch %flag : i32, [default: ^first(%a, %b : i32, i32), 0: ^second(%a, %b : i32, i32), 1: ^third(%flag, %a : i32, i32)]
^first(%p: i32, %q: i32):
  cf.br ^second(%q, %p : i32, i32)
^second(%r: i32, %s: i32):
  cf.br ^third(%s, %r : i32, i32)
^third(%t: i32, %u: i32):
  cf.br ^end(%u, %t : i32, i32)
^end(%x: i32, %y: i32):
  return %x, %y : i32, i32
}
