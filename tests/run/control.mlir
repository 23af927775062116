// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --canonicalize --cse | laminir run | FileCheck %s
// RUN: laminir-opt %s --convert-scf-to-cf | laminir run | FileCheck %s

func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_last = arith.cmpi sle, %n, %one : i64
  cf.cond_br %is_last, ^done(%one : i64), ^more
^more:
  %less = arith.subi %n, %one : i64
  %self = func.constant @factorial : (i64) -> i64
  %rest = func.call_indirect %self(%less) : (i64) -> i64
  %product = arith.muli %n, %rest : i64
  cf.br ^done(%product : i64)
^done(%result: i64):
  return %result : i64
}

func.func private @name(%n: i32) {
  cf.switch %n : i32, [default: ^other, 1: ^one, -1: ^other]
^one:
  vector.print str "one\n"
  return
^other:
  vector.print str "other\n"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32

  // CHECK: 2432902008176640000
  %twenty = arith.constant 20 : i64
  %factorial = call @factorial(%twenty) : (i64) -> i64
  vector.print %factorial : i64

  // CHECK-NEXT: one
  // CHECK-NEXT: other
  call @name(%one) : (i32) -> ()
  call @name(%two) : (i32) -> ()

  // Carried values move all at once.
  // CHECK-NEXT: 2, 1
  %a, %b = scf.for %i = %c0 to %c5 step %c1 iter_args(%x = %one, %y = %two) -> (i32, i32) {
    scf.yield %y, %x : i32, i32
  }
  vector.print %a : i32 punctuation <comma>
  vector.print %b : i32

  // The counter does not wrap.
  // CHECK-NEXT: 100
  // CHECK-NEXT: -56
  %from = arith.constant 100 : i8
  %to = arith.constant 250 : i8
  scf.for unsigned %i = %from to %to step %from : i8 {
    vector.print %i : i8
  }

  // CHECK-NEXT: 8
  %power = scf.while (%x = %c1) : (index) -> index {
    %is_small = arith.cmpi slt, %x, %c5 : index
    scf.condition(%is_small) %x : index
  } do {
  ^bb0(%x: index):
    %twice = arith.addi %x, %x : index
    scf.yield %twice : index
  }
  vector.print %power : index

  // CHECK-NEXT: 2
  %case = scf.index_switch %power -> i32
  case 8 {
    scf.yield %two : i32
  }
  default {
    scf.yield %one : i32
  }
  vector.print %case : i32

  // CHECK-NEXT: 11
  %sum = scf.parallel (%i) = (%c0) to (%c5) step (%c1) init (%c1) -> index {
    scf.reduce(%i : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  vector.print %sum : index
  return
}
