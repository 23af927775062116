// RUN: laminir-opt %s --canonicalize | FileCheck %s

func.func private @use(index)
func.func private @byte(i8)
func.func private @next(index) -> index
func.func private @test(index) -> i1

// CHECK-LABEL: func @narrow_trip_counts
func.func @narrow_trip_counts() {
  %0 = arith.constant 0 : i8
  %100 = arith.constant 100 : i8
  %200 = arith.constant 200 : i8
  %min = arith.constant -128 : i8
  %max = arith.constant 127 : i8
  // Two trips unsigned, none signed.
  // CHECK:      scf.for unsigned %{{.*}} = %c0_i8 to %c-56_i8 step %c100_i8
  // CHECK-NEXT:   call @byte
  // CHECK-NEXT: }
  scf.for unsigned %i = %0 to %200 step %100 : i8 { func.call @byte(%i) : (i8) -> () }
  scf.for %i = %0 to %200 step %100 : i8 { func.call @byte(%i) : (i8) -> () }
  // The span does not fit in the type.
  // CHECK-NEXT: scf.for %{{.*}} = %c-128_i8 to %c127_i8 step %c127_i8
  // CHECK-NEXT:   call @byte
  // CHECK-NEXT: }
  scf.for %i = %min to %max step %max : i8 { func.call @byte(%i) : (i8) -> () }
  // CHECK-NEXT: call @byte(%c100_i8)
  // CHECK-NEXT: return
  scf.for unsigned %i = %100 to %200 step %200 : i8 { func.call @byte(%i) : (i8) -> () }
  return
}

// CHECK-LABEL: func @relative_bounds
func.func @relative_bounds(%n: i8) {
  %4 = arith.constant 4 : i8
  %240 = arith.constant 240 : i8
  // CHECK: call @byte(%arg0)
  %exact = arith.addi %n, %4 overflow<nsw> : i8
  scf.for %i = %n to %exact step %4 : i8 { func.call @byte(%i) : (i8) -> () }
  // The sum may wrap as an unsigned number.
  // CHECK-NEXT: scf.for unsigned
  scf.for unsigned %i = %n to %exact step %4 : i8 { func.call @byte(%i) : (i8) -> () }
  // CHECK: scf.for unsigned
  %far = arith.addi %n, %240 overflow<nuw> : i8
  scf.for unsigned %i = %n to %far step %4 : i8 { func.call @byte(%i) : (i8) -> () }
  return
}

// Only a loop that surely runs gives what it yields.
// CHECK-LABEL: func @yields_outside_value
// CHECK:         %[[R:.*]] = scf.for %{{.*}} = %c0 to %arg0
// CHECK-NOT:     scf.for
// CHECK:         return %arg2, %[[R]]
func.func @yields_outside_value(%n: index, %a: f32, %b: f32) -> (f32, f32) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %9 = arith.constant 9 : index
  %sure = scf.for %i = %0 to %9 step %1 iter_args(%x = %a) -> f32 { scf.yield %b : f32 }
  %unsure = scf.for %i = %0 to %n step %1 iter_args(%x = %a) -> f32 { scf.yield %b : f32 }
  return %sure, %unsure : f32, f32
}

// CHECK-LABEL: func @carried_values
// CHECK-NEXT:    %[[R:.*]] = scf.for {{.*}} iter_args(%[[X:.*]] = %arg1) -> (index) {
// CHECK-NEXT:      %[[Y:.*]] = func.call @next(%[[X]])
// CHECK-NEXT:      scf.yield %[[Y]] : index
// CHECK:         return %[[R]], %arg0, %arg0
func.func @carried_values(%n: index, %a: index) -> (index, index, index) {
  %r:6 = scf.for %i = %a to %n step %a
      iter_args(%x = %a, %twin = %a, %p = %n, %q = %n, %dead = %a, %feeder = %n)
      -> (index, index, index, index, index, index) {
    %y = func.call @next(%twin) : (index) -> index
    scf.yield %y, %y, %q, %p, %feeder, %i : index, index, index, index, index, index
  }
  return %r#0, %r#2, %r#3 : index, index, index
}

// CHECK-LABEL: func @swapped_values_stay
// CHECK-NEXT:    %[[R:.*]]:2 = scf.for
// CHECK:         return %[[R]]#0
func.func @swapped_values_stay(%a: index, %b: index) -> index {
  %r:2 = scf.for %i = %a to %b step %a iter_args(%p = %a, %q = %b) -> (index, index) {
    scf.yield %q, %p : index, index
  }
  return %r#0 : index
}

// CHECK-LABEL: func @while_runs_its_test_once
// CHECK-NEXT:    %[[R:.*]] = call @next(%arg0)
// CHECK-NEXT:    return %[[R]]
func.func @while_runs_its_test_once(%n: index) -> index {
  %false = arith.constant false
  %r = scf.while (%x = %n) : (index) -> index {
    %y = func.call @next(%x) : (index) -> index
    scf.condition(%false) %y : index
  } do {
  ^bb0(%z: index):
    func.call @use(%z) : (index) -> ()
    scf.yield %z : index
  }
  return %r : index
}

// CHECK-LABEL: func @while_knows_its_test
// CHECK:         } do {
// CHECK-NEXT:    ^bb0(%[[Z:.*]]: index):
// CHECK-NEXT:      %[[OTHER:.*]] = arith.cmpi ult, %[[Z]], %arg0
// CHECK-NEXT:      func.call @flags(%true, %false, %[[OTHER]])
func.func @while_knows_its_test(%n: index) {
  %r:2 = scf.while : () -> (index, i1) {
    %y = func.call @next(%n) : (index) -> index
    %c = arith.cmpi slt, %y, %n : index
    scf.condition(%c) %y, %c : index, i1
  } do {
  ^bb0(%z: index, %passed: i1):
    %opposite = arith.cmpi sge, %z, %n : index
    %other = arith.cmpi ult, %z, %n : index
    func.call @flags(%passed, %opposite, %other) : (i1, i1, i1) -> ()
    scf.yield
  }
  return
}
func.func private @flags(i1, i1, i1)

// CHECK-LABEL: func @while_sinks_guarded_work
// CHECK-NEXT:    scf.while (%[[X:.*]] = %arg0) : (index) -> index {
// CHECK-NEXT:      %[[C:.*]] = func.call @test(%[[X]])
// CHECK-NEXT:      scf.condition(%[[C]]) %[[X]] : index
// CHECK-NEXT:    } do {
// CHECK-NEXT:    ^bb0(%[[Z:.*]]: index):
// CHECK-NEXT:      %[[Y:.*]] = func.call @next(%[[Z]])
// CHECK-NEXT:      scf.yield %[[Y]]
// CHECK:         return %arg1
func.func @while_sinks_guarded_work(%n: index, %last: index) -> index {
  %r = scf.while (%x = %n) : (index) -> index {
    %c = func.call @test(%x) : (index) -> i1
    %v = scf.if %c -> index {
      %y = func.call @next(%x) : (index) -> index
      scf.yield %y : index
    } else {
      scf.yield %last : index
    }
    scf.condition(%c) %v : index
  } do {
  ^bb0(%z: index):
    scf.yield %z : index
  }
  return %r : index
}

// CHECK-LABEL: func @while_aligns_arguments
// CHECK-NEXT:    %[[R:.*]]:2 = scf.while (%[[A:.*]] = %arg0, %[[B:.*]] = %arg1)
// CHECK:           scf.condition(%{{.*}}) %[[A]], %[[B]]
// CHECK:         ^bb0(%[[P:.*]]: index, %[[Q:.*]]: index):
// CHECK-NEXT:      scf.yield %[[Q]], %[[P]]
// CHECK:         return %[[R]]#1
func.func @while_aligns_arguments(%m: index, %n: index) -> index {
  %r:2 = scf.while (%a = %m, %b = %n) : (index, index) -> (index, index) {
    %c = func.call @test(%a) : (index) -> i1
    scf.condition(%c) %b, %a : index, index
  } do {
  ^bb0(%p: index, %q: index):
    scf.yield %p, %q : index, index
  }
  return %r#0 : index
}

// CHECK-LABEL: func @parallel_nests
func.func @parallel_nests(%n: index) {
  %1 = arith.constant 1 : index
  %2 = arith.constant 2 : index
  // CHECK:      scf.parallel (%{{[a-z0-9]*}}, %{{[a-z0-9]*}}) = (%c1, %c2) to (%arg0, %arg0)
  // CHECK-NEXT:   call @use(%c1)
  scf.parallel (%i, %once) = (%1, %1) to (%n, %2) step (%1, %1) {
    scf.parallel (%j) = (%2) to (%n) step (%1) { func.call @use(%once) : (index) -> () }
  }
  // A triangle is not one nest.
  // CHECK:      scf.parallel (%[[I:.*]]) = (%c1)
  // CHECK-NEXT:   scf.parallel (%{{.*}}) = (%[[I]])
  scf.parallel (%i) = (%1) to (%n) step (%1) {
    scf.parallel (%j) = (%i) to (%n) step (%1) { func.call @use(%j) : (index) -> () }
  }
  return
}

// CHECK-LABEL: func @reduction_of_one
// CHECK:         %[[R:.*]] = arith.muli %arg0, %c3
// CHECK-NEXT:    return %[[R]]
func.func @reduction_of_one(%n: index) -> index {
  %3 = arith.constant 3 : index
  %4 = arith.constant 4 : index
  %r = scf.parallel (%i) = (%3) to (%4) step (%4) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.muli %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %r : index
}

// CHECK-LABEL: func @forall
func.func @forall(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %8 = arith.constant 8 : index
  // CHECK:      scf.forall (%{{[a-z0-9]*}}) in (8) {
  // CHECK-NEXT:   call @use(%c0)
  %r = scf.forall (%i, %j) in (1, %8) shared_outs(%o = %t) -> tensor<4xf32> {
    func.call @use(%i) : (index) -> ()
    scf.forall.in_parallel {}
  }
  // CHECK-NEXT: }
  // CHECK-NEXT: call @use(%c5)
  // CHECK-NEXT: return %arg1
  scf.forall (%i, %j) in (%n, 0) { func.call @use(%i) : (index) -> () }
  scf.forall (%i) = (5) to (7) step (2) { func.call @use(%i) : (index) -> () }
  return %r : tensor<4xf32>
}
