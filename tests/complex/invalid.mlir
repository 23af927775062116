// RUN: laminir-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{needs an array of the two parts of a complex<f32>}}
%c = complex.constant [1.0, 2.0] : complex<f32>

// -----

// expected-error @below {{needs an array of the two parts}}
%c = complex.constant [1.0] : complex<f64>

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{needs as many bits in complex<f32> as in i32}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%x: i64) {
  // expected-error @below {{needs a complex type on exactly one of its sides}}
  %0 = complex.bitcast %x : i64 to f64
  return
}

// -----

func.func @f(%z: complex<i32>) {
  // expected-error @below {{a complex type of floats}}
  %0 = complex.add %z, %z : complex<i32>
  return
}

// -----

// expected-error @below {{the parts of a complex number must be floats}}
func.func private @f() attributes {number = #complex.number<:i32 1, 2>}
