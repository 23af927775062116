// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @one_piece(%s: !string.str) {
  // expected-error @+1 {{needs at least 2 pieces, but has 1}}
  %r = string.concat %s
  return
}

// -----

func.func @float(%x: f32) {
  // expected-error @+1 {{f32}}
  %r = string.from_int %x : f32
  return
}

// -----

func.func @append_to_a_string(%s: !string.str) {
  // expected-error @+1 {{!string.builder}}
  %r = "string.append"(%s, %s) : (!string.str, !string.str) -> !string.builder
  return
}
