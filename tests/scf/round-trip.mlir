// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic | laminir-opt | FileCheck %s

// CHECK-LABEL: func @loops
func.func @loops(%n: index, %b: i8, %c: i1) {
  // CHECK-NEXT: scf.for %arg3 = %arg0 to %arg0 step %arg0 {
  // CHECK-NEXT: } {tag}
  scf.for %i = %n to %n step %n {
    scf.yield
  } {tag}
  // CHECK-NEXT: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (i1) : i8 {
  // CHECK-NEXT:   scf.yield %arg4 : i1
  %0 = scf.for unsigned %i = %b to %b step %b iter_args(%x = %c) -> i1 : i8 {
    scf.yield %x : i1
  }
  // CHECK:      scf.while (%arg3 = %arg2) : (i1) -> i8 {
  // CHECK-NEXT:   scf.condition(%arg3) %arg1 : i8
  // CHECK-NEXT: } do {
  // CHECK-NEXT: ^bb0(%arg3: i8):
  // CHECK-NEXT:   scf.yield %arg2 : i1
  // CHECK-NEXT: } attributes {tag}
  %1 = scf.while (%x = %c) : (i1) -> i8 {
    scf.condition(%x) %b : i8
  } do {
  ^bb0(%y: i8):
    scf.yield %c : i1
  } attributes {tag}
  return
}

// CHECK-LABEL: func @nests
func.func @nests(%n: index, %t: tensor<4xf32>) {
  // CHECK-NEXT: scf.parallel (%arg2) = (%arg0) to (%arg0) step (%arg0) init (%arg0) -> index {
  // CHECK-NEXT:   scf.reduce(%arg2 : index) {
  // CHECK-NEXT:   ^bb0(%arg3: index, %arg4: index):
  // CHECK-NEXT:     scf.reduce.return %arg4 : index
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  // CHECK: scf.forall (%arg2, %arg3) in (4, %arg0) {
  scf.forall (%i, %j) = (0, 0) to (4, %n) step (1, 1) {}
  // CHECK:      scf.forall (%arg2) = (1) to (%arg0) step (2) shared_outs(%arg3 = %arg1) -> (tensor<4xf32>) {
  // CHECK-NEXT:   scf.forall.in_parallel {
  %1 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  return
}

// CHECK-LABEL: func @branches
func.func @branches(%n: index, %c: i1) {
  // CHECK-NEXT: scf.if %arg1 -> (index) {
  // CHECK-NEXT:   scf.yield %arg0 : index
  // CHECK-NEXT: } else {
  %0 = scf.if %c -> index {
    scf.yield %n : index
  } else {
    scf.yield %n : index
  }
  // CHECK:      scf.index_switch %arg0 -> i1
  // CHECK-NEXT: case -3 {
  // CHECK:      default {
  %1 = scf.index_switch %n -> i1
  case -3 { scf.yield %c : i1 }
  default { scf.yield %c : i1 }
  // CHECK:      scf.execute_region -> i1 no_inline {
  // CHECK-NEXT:   cf.br ^bb1
  %2 = scf.execute_region -> i1 no_inline {
    cf.br ^next
  ^next:
    scf.yield %c : i1
  }
  return
}
