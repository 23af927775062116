// RUN: laminir-opt %s --split-input-file --verify-diagnostics --lower-affine

func.func @loaded_subscript(%a: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    // expected-note @+1 {{it is defined here}}
    %j = affine.load %a[%i] : memref<8xindex>
    // expected-error @+1 {{cannot use %j as a dimension}}
    affine.store %i, %a[%j] : memref<8xindex>
  }
  return
}

// -----

func.func @counter_as_symbol() {
  // expected-note @+1 {{it is defined here}}
  affine.for %i = 0 to 8 {
    // expected-error @+1 {{cannot use %i as a symbol}}
    affine.for %j = 0 to %i {
    }
  }
  return
}

// -----

func.func @rank(%a: memref<8x8xf32>) {
  // expected-error @+1 {{needs 2 subscripts}}
  %x = affine.load %a[0] : memref<8x8xf32>
  return
}

// -----

func.func @several_bounds(%n: index) {
  // expected-error @+1 {{expected 'min' before a bound with several results}}
  affine.for %i = 0 to affine_map<()[n] -> (n, 4)>()[%n] {
  }
  return
}

// -----

func.func @missing_else(%n: index) {
  // expected-error @+1 {{has results, so it needs an 'else'}}
  %r = affine.if affine_set<()[n] : (n >= 0)>()[%n] -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @zero_divisor(%n: index) -> index {
  // expected-error @+1 {{divides by 0}}
  %r = affine.apply affine_map<()[n] -> (n floordiv 0)>()[%n]
  return %r : index
}
