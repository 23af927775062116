// RUN: laminir prove --rules index | FileCheck %s --check-prefix=INDEX
// RUN: not laminir prove --rules %S/wrong.pdl | FileCheck %s --check-prefix=WRONG
// RUN: not laminir prove --rules arit 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: laminir opt %s --canonicalize --prove-rewrites -o %t 2>&1 | FileCheck %s --check-prefix=PROVED
// RUN: not laminir opt %s --apply-rules=file=%S/wrong.pdl --prove-rewrites 2>&1 | FileCheck %s --check-prefix=CAUGHT

// INDEX:  proved index_add_zero
// INDEX:  tested compare_extremum, on {{[0-9]+}} samples: it is a function
// INDEX:  0 refuted
// WRONG:  refuted cancel_factor
// WRONG:  on the input
// TYPO:   did you mean 'arith'
// PROVED: note: proved {{[1-9]}}
// CAUGHT: error: {{.*}}cancel_factor

// The loop has no known end, but each rewrite is local.
func.func @f(%x: i32, %k: i32, %n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %result = scf.for %i = %zero to %n step %one iter_args(%sum = %x) -> i32 : i32 {
    %more = arith.addi %sum, %i : i32
    %term = arith.subi %more, %sum : i32
    %next = arith.xori %term, %sum : i32
    scf.yield %next : i32
  }
  %product = arith.muli %result, %k : i32
  %quotient = arith.divui %product, %k : i32
  return %quotient : i32
}
