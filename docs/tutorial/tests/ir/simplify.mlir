// RUN: poly-basic %s --canonicalize | FileCheck %s
// RUN: poly doc poly --pdl -o %t.pdl
// RUN: poly opt %s --apply-rules=file=%t.pdl | FileCheck %s
// RUN: poly opt %s --canonicalize --check-rewrites -o %t 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: poly opt %s --print-cost --canonicalize --print-cost -o %t 2>&1 | FileCheck %s --check-prefix=COST

// SAME: compared the code before and after [[ALL:[1-9][0-9]*]] of [[ALL]] changes
// COST: @factor: 12
// COST: @evaluate: 7
// COST: @factor: 6
// COST: @evaluate: 4

!p = !poly.poly<3>

// CHECK-LABEL: func @factor
// CHECK-NEXT:    %0 = poly.add %arg1, %arg2
// CHECK-NEXT:    %1 = poly.mul %arg0, %0
// CHECK-NEXT:    return %1
func.func @factor(%a: !p, %b: !p, %c: !p) -> !p {
  %zero = poly.constant [] : !p
  %ab = poly.mul %a, %b : !p
  %ca = poly.mul %c, %a : !p
  %sum = poly.add %ab, %ca : !p
  %same = poly.add %zero, %sum : !p
  return %same : !p
}

// CHECK-LABEL: func @evaluate
// CHECK-NEXT:    %0 = poly.add %arg0, %arg1
// CHECK-NEXT:    %1 = poly.eval %0 at %arg2
func.func @evaluate(%p: !p, %q: !p, %x: i32) -> i32 {
  %0 = poly.eval %p at %x : !p
  %1 = poly.eval %q at %x : !p
  %2 = arith.addi %0, %1 : i32
  %3 = arith.muli %2, %x : i32
  return %3 : i32
}
