// RUN: laminir-opt %s --irdl-file=%S/boxes.irdl --split-input-file --verify-diagnostics
// RUN: laminir doc --irdl-file=%S/boxes.irdl --irdl box post -o %t
// RUN: laminir-opt %s --irdl-file=%t --split-input-file --verify-diagnostics

// expected-error @+1 {{needs its parameter 'content' to be i32 or f32 or a !box.of, not i8}}
func.func private @f(!box.of<i8>)

// -----

// expected-error @+1 {{needs 1 parameter, but has 0}}
func.func private @f(!box.of)

// -----

// expected-error @+1 {{needs its parameter 'height' to be 1 : i64 to go with the rest}}
func.func private @f() attributes {a = #box.square<1, 2>}

// -----

// expected-error @+1 {{did you mean 'post.stamp'}}
func.func private @f(!post.stump)

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs its result 'content' to be i32 to go with the rest, not f32}}
  %0 = "box.open"(%a) : (!box.of<i32>) -> f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{needs its operand 'box' to be a !box.of}}
  %0 = "box.open"(%a) : (i32) -> i32
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs 1 operand, but has 0}}
  %0 = "box.open"() : () -> i32
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{has no custom form}}
  box.open %a
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs the attribute 'operandSegmentSizes'}}
  "box.ship"() {size = #box.square<1, 1>} : () -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs the attribute 'size'}}
  "box.ship"() {operandSegmentSizes = array<i32: 0, 0>} : () -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{its segments do not share out}}
  "box.ship"(%a) {size = #box.square<1, 1>, operandSegmentSizes = array<i32: 2, 0>} : (!box.of<i32>) -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs its operand 'boxes' to be !box.of<i32> to go with the rest}}
  "box.ship"(%a, %b) {size = #box.square<1, 1>, operandSegmentSizes = array<i32: 2, 0>} : (!box.of<i32>, !box.of<f32>) -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs 'note' to be a #builtin.string}}
  "box.ship"() {note = 1, size = #box.square<1, 1>, operandSegmentSizes = array<i32: 0, 0>} : () -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{has no properties}}
  "box.ship"() <{size = #box.square<1, 1>, operandSegmentSizes = array<i32: 0, 0>}> : () -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs 1 block in its region 'body', but has 0}}
  "box.with"(%a) ({}) : (!box.of<i32>) -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{needs argument #0 of its region 'body' to be i32 to go with the rest}}
  "box.with"(%a) ({ ^entry(%x: f32): "box.done"() : () -> () }) : (!box.of<i32>) -> ()
  return
}

// -----

func.func @f(%a: !box.of<i32>, %b: !box.of<f32>) {
  // expected-error @+1 {{to end in 'box.done'}}
  "box.with"(%a) ({ ^entry(%x: i32): ub.unreachable }) : (!box.of<i32>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be directly inside 'box.with'}}
  "box.done"() : () -> ()
}
