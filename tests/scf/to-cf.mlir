// RUN: laminir-opt %s --convert-scf-to-cf --check-rewrites | FileCheck %s

func.func private @use(index)

// The step could take the counter past the largest index, so the test comes first.
// CHECK-LABEL: func @counted
// CHECK:         %[[LEAST:.*]] = arith.addi %c-9223372036854775808, %arg2
// CHECK-NEXT:    %[[UPPER:.*]] = arith.maxsi %arg1, %[[LEAST]]
// CHECK-NEXT:    %[[LIMIT:.*]] = arith.subi %[[UPPER]], %arg2
// CHECK-NEXT:    %[[RUNS:.*]] = arith.cmpi slt, %arg0, %arg1
// CHECK-NEXT:    cf.cond_br %[[RUNS]], ^bb1(%arg0, %arg1 : index, index), ^bb2(%arg1 : index)
// CHECK-NEXT:  ^bb1(%[[I:.*]]: index, %[[SUM:.*]]: index):
// CHECK-NEXT:    %[[NEW:.*]] = arith.muli %[[SUM]], %[[I]]
// CHECK-NEXT:    %[[MORE:.*]] = arith.cmpi slt, %[[I]], %[[LIMIT]]
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addi %[[I]], %arg2 overflow<nsw>
// CHECK-NEXT:    cf.cond_br %[[MORE]], ^bb1(%[[NEXT]], %[[NEW]] : index, index), ^bb2(%[[NEW]] : index)
// CHECK-NEXT:  ^bb2(%[[LAST:.*]]: index):
// CHECK-NEXT:    return %[[LAST]]
func.func @counted(%from: index, %to: index, %by: index) -> index {
  %r = scf.for %i = %from to %to step %by iter_args(%x = %to) -> index {
    %y = arith.muli %x, %i : index
    scf.yield %y : index
  }
  return %r : index
}

// A loop that means different things in different orders is not held against its lowering.
// CHECK-LABEL: func @race
// CHECK-NOT:     scf.
// CHECK-NOT:     arith.subi
// CHECK:         return
func.func @race(%last: memref<index>) {
  scf.forall (%i) = (0) to (8) step (2) {
    memref.store %i, %last[] : memref<index>
  }
  return
}

// A bound that comes from fewer bits leaves room for the step. LLVM's attributes go on the branch back.
// CHECK-LABEL: func @roomy
// CHECK:       ^bb1(%[[I:.*]]: index):
// CHECK-NEXT:    %[[MORE:.*]] = arith.cmpi slt, %[[I]]
// CHECK-NEXT:    cf.cond_br %[[MORE]], ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addi %[[I]], %c4
// CHECK-NEXT:    cf.br ^bb1(%[[NEXT]] : index) {llvm.hint}
func.func @roomy(%from: index, %n: i32) {
  %to = arith.index_cast %n : i32 to index
  %c4 = arith.constant 4 : index
  scf.for %i = %from to %to step %c4 {} {llvm.hint}
  return
}

// A small buffer is made once. One of any size is freed after each iteration.
// CHECK-LABEL: func @stack
// CHECK-NEXT:    memref.alloca() : memref<8xf32>
// CHECK:       ^bb2:
// CHECK-NEXT:    %[[ANY:.*]] = memref.alloc(%arg0)
// CHECK-NEXT:    memref.alloc() : memref<1000000xf32>
// CHECK-NEXT:    memref.dealloc %[[ANY]]
// CHECK-NEXT:    memref.dealloc
func.func @stack(%n: index) {
  scf.forall (%i) in (%n) {
    %small = memref.alloca() : memref<8xf32>
    %any = memref.alloca(%n) : memref<?xf32>
    %large = memref.alloca() : memref<1000000xf32>
  }
  return
}

// CHECK-LABEL: func @narrow
// CHECK-NEXT:    %[[UPPER:.*]] = arith.maxui %arg1, %arg2
// CHECK-NEXT:    %[[LIMIT:.*]] = arith.subi %[[UPPER]], %arg2
// CHECK:         arith.cmpi ult, %[[I:.*]], %[[LIMIT]]
// CHECK-NEXT:    arith.addi %[[I]], %arg2 overflow<nuw>
func.func @narrow(%from: i8, %to: i8, %by: i8) {
  scf.for unsigned %i = %from to %to step %by : i8 {}
  return
}

// CHECK-LABEL: func @choice
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.br ^bb3(%arg1 : index)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    cf.br ^bb3(%arg2 : index)
// CHECK-NEXT:  ^bb3(%[[R:.*]]: index):
// CHECK-NEXT:    return %[[R]]
func.func @choice(%c: i1, %a: index, %b: index) -> index {
  %r = scf.if %c -> index { scf.yield %a : index } else { scf.yield %b : index }
  return %r : index
}

// A case that does not fit in 32 bits keeps its value.
// CHECK-LABEL: func @cases
// CHECK:         cf.switch %{{.*}} : i64
// CHECK-NEXT:      default: ^bb2
// CHECK-NEXT:      4294967296: ^bb1
// CHECK:       ^bb1:
// CHECK-NEXT:    call @use
func.func @cases(%n: index) {
  scf.index_switch %n
  case 4294967296 {
    func.call @use(%n) : (index) -> ()
    scf.yield
  }
  default { scf.yield }
  return
}

// CHECK-LABEL: func @do_while
// CHECK-NEXT:    cf.br ^bb1(%arg0 : index)
// CHECK-NEXT:  ^bb1(%[[X:.*]]: index):
// CHECK-NEXT:    %[[Y:.*]] = arith.addi %[[X]], %[[X]]
// CHECK-NEXT:    cf.cond_br %arg1, ^bb1(%[[Y]] : index), ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %[[Y]]
func.func @do_while(%n: index, %c: i1) -> index {
  %r = scf.while (%x = %n) : (index) -> index {
    %y = arith.addi %x, %x : index
    scf.condition(%c) %y : index
  } do {
  ^bb0(%z: index):
    scf.yield %z : index
  }
  return %r : index
}

// CHECK-LABEL: func @reduction
// CHECK:       ^bb2(%[[J:.*]]: index, %[[INNER:.*]]: index):
// CHECK-NEXT:    arith.muli %[[INNER]], %[[J]]
// CHECK:       ^bb4(%[[TOTAL:.*]]: index):
// CHECK-NEXT:    return %[[TOTAL]]
func.func @reduction(%a: index, %b: index) -> index {
  %r = scf.parallel (%i, %j) = (%a, %a) to (%b, %b) step (%a, %a) init (%b) -> index {
    scf.reduce(%j : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.muli %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %r : index
}

// CHECK-LABEL: func @forall_in_region
// CHECK-NOT:     scf.
// CHECK:         arith.cmpi slt, %[[I:.*]], %arg0
// CHECK:         call @use(%[[I]])
// CHECK-NOT:     scf.
func.func @forall_in_region(%n: index) {
  scf.execute_region no_inline {
    scf.forall (%i) in (%n) { func.call @use(%i) : (index) -> () }
    scf.yield
  }
  return
}
