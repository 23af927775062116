// RUN: laminir-opt %s --canonicalize | FileCheck %s

func.func private @use(i1)
func.func private @next(i32) -> i32

// CHECK-LABEL: func @decided
// CHECK-NEXT:    call @use(%arg1)
// CHECK-NEXT:    return %arg0
func.func @decided(%a: i1, %b: i1) -> i1 {
  %false = arith.constant false
  %7 = arith.constant 7 : index
  scf.if %false { func.call @use(%a) : (i1) -> () }
  scf.index_switch %7
  case 7 {
    func.call @use(%b) : (i1) -> ()
    scf.yield
  }
  default { scf.yield }
  %r = scf.index_switch %7 -> i1
  case 8 { scf.yield %b : i1 }
  default { scf.yield %a : i1 }
  return %r : i1
}

// The division stays under its test.
// CHECK-LABEL: func @selects
// CHECK-NEXT:    %[[S:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    %[[R:.*]] = scf.if %arg0 -> (i32) {
// CHECK-NEXT:      arith.divsi
// CHECK:         return %[[S]], %[[R]]
func.func @selects(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %r:3 = scf.if %c -> (i32, i32, i32) {
    %q = arith.divsi %a, %b : i32
    scf.yield %a, %q, %q : i32, i32, i32
  } else {
    scf.yield %b, %a, %b : i32, i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: func @arms_know_the_condition
// CHECK:         scf.if %arg0 {
// CHECK-NEXT:      call @use(%true)
// CHECK-NEXT:    } else {
// CHECK-NEXT:      call @use(%arg1)
// CHECK-NEXT:    }
// CHECK-NEXT:    call @use(%arg0)
func.func @arms_know_the_condition(%c: i1, %d: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    func.call @use(%d) : (i1) -> ()
  } else {
    func.call @use(%c) : (i1) -> ()
  }
  func.call @use(%c) : (i1) -> ()
  return
}

// CHECK-LABEL: func @adjacent
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      %[[X:.*]] = func.call @next(%arg1)
// CHECK-NEXT:      call @next(%[[X]])
// CHECK-NEXT:    } else {
// CHECK-NEXT:      call @next(%arg2)
// CHECK-NEXT:    }
// CHECK-NEXT:    call @use
// CHECK-NEXT:    scf.if %arg0
func.func @adjacent(%c: i1, %a: i32, %b: i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i32 {
    %x = func.call @next(%a) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %b : i32
  }
  scf.if %not { %y = func.call @next(%r) : (i32) -> i32 }
  scf.if %c { %y = func.call @next(%r) : (i32) -> i32 }
  func.call @use(%c) : (i1) -> ()
  scf.if %c { %y = func.call @next(%a) : (i32) -> i32 }
  return
}

// CHECK-LABEL: func @nested
// CHECK-NEXT:    %[[BOTH:.*]] = arith.select %arg0, %arg1, %arg0
// CHECK-NEXT:    scf.if %[[BOTH]] -> (i32) {
// CHECK-NEXT:      call @next
func.func @nested(%c: i1, %d: i1, %a: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %s = scf.if %d -> i32 {
      %x = func.call @next(%a) : (i32) -> i32
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @nested_with_different_defaults
// CHECK-NEXT:    scf.if %arg0
// CHECK-NEXT:      scf.if %arg1
func.func @nested_with_different_defaults(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %s = scf.if %d -> i32 {
      %x = func.call @next(%a) : (i32) -> i32
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}

// The inner test may be poison where the outer fails, and `arith.andi` would pass that on.
// CHECK-LABEL: func @nested_guards_poison
// CHECK:         %[[BOTH:.*]] = arith.select %arg0, %{{.*}}, %arg0
// CHECK-NEXT:    scf.if %[[BOTH]]
func.func @nested_guards_poison(%in_range: i1, %a: i32, %n: i32) {
  %shifted = arith.shli %a, %n : i32
  %grew = arith.cmpi ugt, %shifted, %a : i32
  scf.if %in_range {
    scf.if %grew { %x = func.call @next(%a) : (i32) -> i32 }
  }
  return
}

// CHECK-LABEL: func @regions
func.func @regions(%c: i1, %d: i1) {
  // CHECK-NOT: scf.execute_region
  // CHECK:     cf.cond_br %arg0
  scf.execute_region {
    cf.cond_br %c, ^work, ^done
  ^work:
    func.call @use(%d) : (i1) -> ()
    cf.br ^done
  ^done:
    scf.yield
  }
  // CHECK: scf.execute_region no_inline
  scf.execute_region no_inline {
    func.call @use(%d) : (i1) -> ()
    scf.yield
  }
  // An arm can have only one block.
  // CHECK:      scf.if
  // CHECK-NEXT:   scf.execute_region {
  scf.if %d {
    scf.execute_region {
      cf.cond_br %c, ^work, ^done
    ^work:
      func.call @use(%c) : (i1) -> ()
      cf.br ^done
    ^done:
      scf.yield
    }
  }
  return
}

// CHECK-LABEL: func @nested_on_one_condition
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      vector.print
func.func @nested_on_one_condition(%c: i1, %a: i32) {
  scf.if %c {
    scf.if %c { vector.print %a : i32 }
  }
  return
}

// Inside an arm, what is loaded would be no symbol.
// CHECK-LABEL: func @result_is_a_symbol
// CHECK:         %[[N:.*]] = scf.if %arg0
// CHECK:         scf.if %arg0 {
// CHECK-NEXT:      affine.for %{{.*}} = 0 to %[[N]]
func.func @result_is_a_symbol(%c: i1, %m: memref<index>, %other: index) {
  %n = scf.if %c -> index {
    %loaded = memref.load %m[] : memref<index>
    scf.yield %loaded : index
  } else {
    scf.yield %other : index
  }
  scf.if %c {
    affine.for %i = 0 to %n { vector.print %i : index }
  }
  return
}
