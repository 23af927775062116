// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-complex-to-standard --canonicalize | laminir run | FileCheck %s

func.func @show(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  %both = vector.from_elements %re, %im : vector<2xf64>
  vector.print %both : vector<2xf64>
  return
}

func.func @ordinary(%z: complex<f64>, %w: complex<f64>) {
  // CHECK: 1.67705
  %abs = complex.abs %z : complex<f64>
  vector.print %abs : f64
  // CHECK-NEXT: -1.10715
  %angle = complex.angle %z : complex<f64>
  vector.print %angle : f64
  // CHECK-NEXT: ( -0.75, 1.5 )
  %0 = complex.neg %z : complex<f64>
  call @show(%0) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.75, 1.5 )
  %1 = complex.conj %z : complex<f64>
  call @show(%1) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.447214, -0.894427 )
  %2 = complex.sign %z : complex<f64>
  call @show(%2) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.1016, -0.680827 )
  %3 = complex.sqrt %z : complex<f64>
  call @show(%3) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.656868, 0.405967 )
  %4 = complex.rsqrt %z : complex<f64>
  call @show(%4) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.149751, -2.1117 )
  %5 = complex.exp %z : complex<f64>
  call @show(%5) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -0.850249, -2.1117 )
  %6 = complex.expm1 %z : complex<f64>
  call @show(%6) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.517037, -1.10715 )
  %7 = complex.log %z : complex<f64>
  call @show(%7) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.835031, -0.708626 )
  %8 = complex.log1p %z : complex<f64>
  call @show(%8) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.60349, -1.55797 )
  %9 = complex.sin %z : complex<f64>
  call @show(%9) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.72123, 1.4514 )
  %10 = complex.cos %z : complex<f64>
  call @show(%10) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.0983878, -0.988112 )
  %11 = complex.tan %z : complex<f64>
  call @show(%11) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.56287, -0.103581 )
  %12 = complex.tanh %z : complex<f64>
  call @show(%12) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -1.25, -1 )
  %13 = complex.add %z, %w : complex<f64>
  call @show(%13) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 2.75, -2 )
  %14 = complex.sub %z, %w : complex<f64>
  call @show(%14) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -0.75, 3.375 )
  %15 = complex.mul %z, %w : complex<f64>
  call @show(%15) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -0.529412, 0.617647 )
  %16 = complex.div %z, %w : complex<f64>
  call @show(%16) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -0.485243, 0.383471 )
  %17 = complex.pow %z, %w : complex<f64>
  call @show(%17) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 2.51079, 0.478977 )
  %18 = complex.atan2 %z, %w : complex<f64>
  call @show(%18) : (complex<f64>) -> ()
  // CHECK-NEXT: ( -0.208593, -0.0379259 )
  %exponent = arith.constant -3 : i8
  %power = complex.powi %z, %exponent : complex<f64>, i8
  call @show(%power) : (complex<f64>) -> ()
  return
}

// Where the schoolbook formulas overflow, cancel or give NaN.
func.func @extremes() {
  // CHECK-NEXT: ( 0, -2 )
  %z0 = complex.constant [-4.0, -0.0] : complex<f64>
  %0 = complex.sqrt %z0 : complex<f64>
  call @show(%0) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.34561e+154, 5.57369e+153 )
  %z1 = complex.constant [1.5e+308, 1.5e+308] : complex<f64>
  %1 = complex.sqrt %z1 : complex<f64>
  call @show(%1) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0.2, 0.6 )
  %z2 = complex.constant [1.0e+300, 1.0e+300] : complex<f64>
  %w2 = complex.constant [2.0e+300, -1.0e+300] : complex<f64>
  %2 = complex.div %z2, %w2 : complex<f64>
  call @show(%2) : (complex<f64>) -> ()
  // CHECK-NEXT: ( inf, -inf )
  %z3 = complex.constant [1.0, -2.0] : complex<f64>
  %w3 = complex.constant [0.0, 0.0] : complex<f64>
  %3 = complex.div %z3, %w3 : complex<f64>
  call @show(%3) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0, 0 )
  %z4 = complex.constant [1.0, 2.0] : complex<f64>
  %w4 = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %4 = complex.div %z4, %w4 : complex<f64>
  call @show(%4) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.58027e+307, inf )
  %z5 = complex.constant [710.0, 1.5] : complex<f64>
  %5 = complex.exp %z5 : complex<f64>
  call @show(%5) : (complex<f64>) -> ()
  // CHECK-NEXT: ( inf, 0 )
  %z6 = complex.constant [0x7FF0000000000000 : f64, 0.0] : complex<f64>
  %6 = complex.exp %z6 : complex<f64>
  call @show(%6) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 5e-21, 1e-10 )
  %z7 = complex.constant [1.0e-20, 1.0e-10] : complex<f64>
  %7 = complex.expm1 %z7 : complex<f64>
  call @show(%7) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 691.122, 0.785398 )
  %z8 = complex.constant [1.0e+300, 1.0e+300] : complex<f64>
  %8 = complex.log %z8 : complex<f64>
  call @show(%8) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1.5e-20, 1e-10 )
  %z9 = complex.constant [1.0e-20, 1.0e-10] : complex<f64>
  %9 = complex.log1p %z9 : complex<f64>
  call @show(%9) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1, 0 )
  %z10 = complex.constant [800.0, 1.0] : complex<f64>
  %10 = complex.tanh %z10 : complex<f64>
  call @show(%10) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 1, 0 )
  %z11 = complex.constant [0.0, 0.0] : complex<f64>
  %w11 = complex.constant [0.0, 0.0] : complex<f64>
  %11 = complex.pow %z11, %w11 : complex<f64>
  call @show(%11) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0, 0 )
  %z12 = complex.constant [0.0, 0.0] : complex<f64>
  %w12 = complex.constant [2.0, 1.0] : complex<f64>
  %12 = complex.pow %z12, %w12 : complex<f64>
  call @show(%12) : (complex<f64>) -> ()
  // CHECK-NEXT: ( 0, inf )
  %z13 = complex.constant [0.0, 800.0] : complex<f64>
  %13 = complex.sin %z13 : complex<f64>
  call @show(%13) : (complex<f64>) -> ()
  return
}

memref.global "private" constant @table : memref<2xcomplex<f32>> = dense<[(1.0, 2.0), (3.0, 4.0)]>

func.func @stored() {
  %one = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xcomplex<f32>>
  %z = memref.load %table[%one] : memref<2xcomplex<f32>>
  %slot = memref.alloca() : memref<complex<f32>>
  memref.store %z, %slot[] : memref<complex<f32>>
  %loaded = memref.load %slot[] : memref<complex<f32>>
  // CHECK-NEXT: 4647714816524288000
  %bits = complex.bitcast %loaded : complex<f32> to i64
  vector.print %bits : i64
  // CHECK-NEXT: 1
  %back = complex.bitcast %bits : i64 to complex<f32>
  %same = complex.eq %back, %z : complex<f32>
  vector.print %same : i1
  // The square of a part would overflow f16.
  // CHECK-NEXT: 500
  %narrow = complex.constant [300.0 : f16, 400.0 : f16] : complex<f16>
  %abs = complex.abs %narrow : complex<f16>
  vector.print %abs : f16
  return
}

func.func @main() {
  %z = complex.constant [0.75, -1.5] : complex<f64>
  %w = complex.constant [-2.0, 0.5] : complex<f64>
  call @ordinary(%z, %w) : (complex<f64>, complex<f64>) -> ()
  call @extremes() : () -> ()
  call @stored() : () -> ()
  return
}
