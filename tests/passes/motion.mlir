// RUN: laminir-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST
// RUN: laminir-opt %s --control-flow-sink | FileCheck %s --check-prefix=SINK

// HOIST-LABEL: func @nest
// HOIST-NEXT: arith.muli
// HOIST-NEXT: arith.constant 3
// HOIST-NEXT: arith.divsi
// HOIST-NEXT: scf.for
// HOIST-NEXT: arith.addi
// HOIST-NEXT: affine.for
// HOIST-NEXT: arith.remsi
// HOIST-NEXT: memref.load
func.func @nest(%n: index, %buffer: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    affine.for %j = 0 to %n {
      %square = arith.muli %n, %n : index
      %three = arith.constant 3 : index
      %third = arith.divsi %square, %three : index
      %row = arith.addi %third, %i : index
      %may_fail = arith.remsi %square, %n : index
      %loaded = memref.load %buffer[%may_fail] : memref<?xindex>
      memref.store %loaded, %buffer[%row] : memref<?xindex>
    }
  }
  return
}

// Each op goes as far as its operands let it, and never out of a conditional.
// HOIST-LABEL: func @levels
// HOIST-NEXT: arith.muli
// HOIST-NEXT: affine.for
// HOIST-NEXT: arith.addi
// HOIST-NEXT: affine.for
// HOIST-NEXT: arith.xori
// HOIST-NEXT: affine.yield
// HOIST-NEXT: }
// HOIST-NEXT: affine.for
// HOIST-NEXT: arith.subi
// HOIST-NEXT: affine.for
// HOIST-NEXT: scf.if
// HOIST-NEXT: arith.andi
// HOIST-NEXT: affine.for
// HOIST-NEXT: affine.for
// HOIST-NEXT: vector.print
func.func @levels(%n: index, %c: i1) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 4 {
        %folded = affine.for %l = 0 to 4 iter_args(%sum = %n) -> index {
          %square = arith.muli %n, %n : index
          %row = arith.addi %square, %i : index
          %next = arith.xori %sum, %row : index
          affine.yield %next : index
        }
        %column = arith.subi %folded, %j : index
        scf.if %c {
          affine.for %l = 0 to 4 {
            affine.for %m = 0 to 4 {
              %masked = arith.andi %column, %n : index
              vector.print %masked : index
            }
          }
        }
      }
    }
  }
  return
}

// SINK-LABEL: func @one_branch
// SINK-NEXT: arith.subi
// SINK-NEXT: memref.load
// SINK-NEXT: arith.index_cast
// SINK-NEXT: scf.if
// SINK-NEXT: arith.muli
// SINK-NEXT: arith.addi
// SINK-NEXT: affine.for
func.func @one_branch(%c: i1, %x: i32, %buffer: memref<i32>) {
  %square = arith.muli %x, %x : i32
  %chained = arith.addi %square, %x : i32
  %both = arith.subi %x, %x : i32
  %loaded = memref.load %buffer[] : memref<i32>
  %symbol = arith.index_cast %x : i32 to index
  scf.if %c {
    affine.for %i = 0 to %symbol {
      vector.print %chained : i32
    }
    vector.print %both : i32
    vector.print %loaded : i32
  } else {
    vector.print %both : i32
  }
  return
}

// Zero to a negative power is undefined, and so is a choice by poison, which any argument may be.
// HOIST-LABEL: func @may_never_run
// HOIST-NEXT: arith.constant
// HOIST-NEXT: math.ipowi %arg1, %c2
// HOIST-NEXT: affine.for %{{.*}} = 0 to %arg0 iter_args
// HOIST: affine.for %{{.*}} = 0 to %arg0 {
// HOIST-NEXT: math.ipowi %arg1, %arg1
// HOIST-NEXT: scf.if
// HOIST: affine.for %{{.*}} = 0 to %arg1 iter_args
func.func @may_never_run(%n: index, %x: index, %c: i1) {
  affine.for %i = 0 to %n {
    %two = arith.constant 2 : index
    %square = math.ipowi %x, %two : index
    %power = math.ipowi %x, %x : index
    %chosen = scf.if %c -> index { scf.yield %x : index } else { scf.yield %n : index }
    %same_bound = affine.for %j = 0 to %n iter_args(%a = %x) -> index { affine.yield %j : index }
    %other_bound = affine.for %j = 0 to %x iter_args(%a = %x) -> index { affine.yield %j : index }
    vector.print %i : index
  }
  return
}

// A choice that is sure to be made may be made earlier, but not before an assertion.
// HOIST-LABEL: func @sure_to_run
// HOIST-NEXT: scf.if %arg1
// HOIST: affine.for
// HOIST-NEXT: cf.assert
// HOIST-NEXT: scf.if %arg2
func.func @sure_to_run(%x: index, %c: i1, %d: i1) {
  affine.for %i = 0 to 4 {
    %first = scf.if %c -> index { scf.yield %x : index } else { scf.yield %x : index }
    cf.assert %c, "the other test is poison"
    %second = scf.if %d -> index { scf.yield %x : index } else { scf.yield %x : index }
  }
  return
}
