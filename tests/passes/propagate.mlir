// RUN: laminir-opt %s --sccp | FileCheck %s --check-prefixes=CHECK,SCCP
// RUN: laminir-opt %s --int-range-optimizations | FileCheck %s --check-prefixes=CHECK,RANGE

// CHECK-LABEL: func private @only_seven
// CHECK: %[[EIGHT:.*]] = arith.constant 8
// CHECK: return %[[EIGHT]]
func.func private @only_seven(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.addi %x, %one : i32
  return %y : i32
}

// Its address is taken, so it has callers that cannot be seen.
// CHECK-LABEL: func private @escapes
// CHECK-NEXT: return %arg0
func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: func @calls
// CHECK: %[[EIGHT:.*]] = arith.constant 8
// CHECK: %[[OPEN:.*]] = call @escapes
// CHECK: return %[[EIGHT]], %[[OPEN]]
func.func @calls() -> (i32, i32, (i32) -> i32) {
  %seven = arith.constant 7 : i32
  %a = call @only_seven(%seven) : (i32) -> i32
  %b = call @escapes(%seven) : (i32) -> i32
  %f = func.constant @escapes : (i32) -> i32
  return %a, %b, %f : i32, i32, (i32) -> i32
}

// The value would change only on a path that is taken once it has changed.
// CHECK-LABEL: func @optimistic
// CHECK: return %c1_i32
func.func @optimistic(%more: i1, %other: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %is_one = arith.cmpi eq, %x, %one : i32
  cf.cond_br %is_one, ^latch, ^head(%other : i32)
^latch:
  cf.cond_br %more, ^head(%x : i32), ^exit
^exit:
  return %x : i32
}

// CHECK-LABEL: func @counter
// SCCP: arith.remsi
// RANGE: scf.for %[[I:.*]] = %
// RANGE-NEXT: vector.print %[[I]]
// RANGE-NEXT: vector.print %true
// RANGE-NEXT: arith.cmpi slt
func.func @counter() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %r = arith.remsi %i, %c8 : index
    vector.print %r : index
    %always = arith.cmpi ule, %i, %c7 : index
    vector.print %always : i1
    %mostly = arith.cmpi slt, %i, %c7 : index
    vector.print %mostly : i1
  }
  return
}

// CHECK-LABEL: func @may_wrap
// CHECK: %[[TEST:.*]] = arith.cmpi sgt
// RANGE-NEXT: return %[[TEST]], %true
func.func @may_wrap(%x: i7) -> (i1, i1) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %wide = arith.extui %x : i7 to i8
  %wraps = arith.addi %wide, %one : i8
  %cannot = arith.addi %wide, %one overflow<nsw> : i8
  %a = arith.cmpi sgt, %wraps, %zero : i8
  %b = arith.cmpi sgt, %cannot, %zero : i8
  return %a, %b : i1, i1
}
