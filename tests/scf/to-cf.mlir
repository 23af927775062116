// RUN: laminir-opt %s --convert-scf-to-cf --check-rewrites | FileCheck %s

func.func private @use(index)

// CHECK-LABEL: func @counted
// CHECK-NEXT:    cf.br ^bb1(%arg0, %arg1 : index, index)
// CHECK-NEXT:  ^bb1(%[[I:.*]]: index, %[[SUM:.*]]: index):
// CHECK-NEXT:    %[[MORE:.*]] = arith.cmpi slt, %[[I]], %arg1
// CHECK-NEXT:    cf.cond_br %[[MORE]], ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %[[NEW:.*]] = arith.muli %[[SUM]], %[[I]]
// CHECK-NEXT:    %[[ROOM:.*]] = arith.subi %arg1, %[[I]]
// CHECK-NEXT:    %[[STEP:.*]] = arith.minui %arg2, %[[ROOM]]
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addi %[[I]], %[[STEP]]
// CHECK-NEXT:    cf.br ^bb1(%[[NEXT]], %[[NEW]] : index, index)
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return %[[SUM]]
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
// CHECK-NOT:     arith.minui
// CHECK:         return
func.func @race(%last: memref<index>) {
  scf.forall (%i) = (0) to (8) step (2) {
    memref.store %i, %last[] : memref<index>
  }
  return
}

// The last step is cut short, or the counter would wrap.
// CHECK-LABEL: func @narrow
// CHECK:         arith.cmpi ult, %[[I:.*]], %arg1
// CHECK:         %[[ROOM:.*]] = arith.subi %arg1, %[[I]]
// CHECK-NEXT:    %[[STEP:.*]] = arith.minui %arg2, %[[ROOM]]
// CHECK-NEXT:    arith.addi %[[I]], %[[STEP]]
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
// CHECK:       ^bb1(%{{.*}}: index, %[[OUTER:.*]]: index):
// CHECK:       ^bb3(%[[J:.*]]: index, %[[INNER:.*]]: index):
// CHECK:         arith.muli %[[INNER]], %[[J]]
// CHECK:         return %[[OUTER]]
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
