// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%f: f32) {
  // expected-error @+1 {{needs its operand 'lhs' to be a signless integer or index}}
  arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{to be wider than}}
  arith.extsi %i : i32 to i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{to be as wide as}}
  arith.bitcast %i : i32 to f64
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{needs index on exactly one}}
  arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{needs one shape}}
  arith.extui %v : vector<2xi8> to vector<3xi16>
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{must be alike}}
  arith.sitofp %v : vector<2xi8> to tensor<2xf32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{expected}}
  arith.cmpi lt, %i, %i : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to be signless}}
  arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{only with one repeated value}}
  arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f(%c: vector<2xi1>, %i: i32) {
  // expected-error @+1 {{must be alike}}
  arith.select %c, %i, %i : vector<2xi1>, i32
  return
}

// -----

// An op is not excused by a valid one that differs in one type or property.
func.func @nearly_the_same_result(%a: i32) {
  %0 = "arith.addi"(%a, %a) : (i32, i32) -> i32
  // expected-error @below {{to go with}}
  %1 = "arith.addi"(%a, %a) : (i32, i32) -> i64
  return
}

// -----

func.func @nearly_the_same_operand(%a: i32, %b: i64) {
  %0 = "arith.addi"(%a, %a) : (i32, i32) -> i32
  // expected-error @below {{to go with}}
  %1 = "arith.addi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----

func.func @nearly_the_same_property() {
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  // expected-error @below {{to go with}}
  %1 = "arith.constant"() <{value = 1 : i64}> : () -> i32
  return
}
