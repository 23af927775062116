// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index, %c: i1) {
  // expected-error @below {{what it yields}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %c) -> i1 {
    // expected-note @below {{it yields here}}
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{needs an else region}}
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %n
  case 1 { scf.yield }
  case 1 { scf.yield }
  default { scf.yield }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{what it yields}}
  %0 = scf.execute_region -> i1 {
    // expected-note @below {{it yields here}}
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{first region to end in 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{the values of its condition}}
  scf.while : () -> () {
    scf.condition(%c) %c : i1
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{as many lower and upper bounds as steps}}
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{what it reduces}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{a mapping for each of its 2 counters}}
  scf.forall (%i, %j) in (2, 2) {} {mapping = [0]}
  return
}
