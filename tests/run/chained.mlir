// RUN: laminir run %s --entry reductions | FileCheck %s --check-prefix=REDUCTIONS
// RUN: laminir run %s --entry atomics | FileCheck %s --check-prefix=ATOMICS

// The result of one parallel loop is the bound and the initial value of the next.
func.func @reductions() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 400 : index
  %first = scf.parallel (%i) = (%zero) to (%count) step (%one) init (%zero) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  %second = scf.parallel (%i) = (%zero) to (%first) step (%one) init (%first) -> index {
    scf.reduce(%one : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  // REDUCTIONS: 159600
  vector.print %second : index
  return
}

// Atomic updates whose new value comes from outside, folds to a constant, or takes a branch.
func.func @atomics() {
  %m = memref.alloca() : memref<i32>
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  memref.store %zero, %m[] : memref<i32>
  %a = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    memref.atomic_yield %seven : i32
  }
  %b = memref.atomic_rmw muli %zero, %m[] : (i32, memref<i32>) -> i32
  %c = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    %is_zero = arith.cmpi eq, %old, %zero : i32
    %new = scf.if %is_zero -> i32 {
      %twice = arith.addi %b, %b : i32
      scf.yield %twice : i32
    } else {
      scf.yield %old : i32
    }
    memref.atomic_yield %new : i32
  }
  %d = memref.load %m[] : memref<i32>
  %all = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  // ATOMICS: ( 0, 7, 0, 14 )
  vector.print %all : vector<4xi32>
  return
}
