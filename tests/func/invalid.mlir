// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%i: i32) {
  // expected-error @+1 {{needs 0 values as the results of @f, but has 1}}
  return %i : i32
}

// -----

func.func @f() {
  // expected-error @+1 {{refers to @g, which is no function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f(%i: i32, %j: i64) {
  // expected-error @+1 {{needs type i32 for #0 of the arguments of @f}}
  call @f(%j, %j) : (i64, i64) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs type () -> ()}}
  constant @f : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{which is no symbol table}}
  func.func private @inner()
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{needs 0 values as the arguments for successor #0}}
  cf.br ^next(%i : i32)
^next:
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{this region has no block ^nowhere}}
  cf.br ^nowhere
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{a weight that is not zero}}
  cf.cond_br %c weights([0, 0]), ^a, ^a
^a:
  return
}
