// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-vector-to-scf --convert-scf-to-cf --expand-strided-metadata --convert-vector-to-llvm --finalize-memref-to-llvm --convert-math-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf --convert-cf-to-llvm --convert-func-to-llvm --convert-arith-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm --convert-vector-to-llvm | laminir run | FileCheck %s

// It must not be taken for the C library's, or that for it.
func.func private @exp(%x: f64) -> f64 {
  return %x : f64
}

func.func @log(%x: f64) -> f64 {
  return %x : f64
}

// Cases that differ only above their 64th bit.
func.func @classify(%x: i128) -> i8 {
  %other = arith.constant 0 : i8
  %low = arith.constant 1 : i8
  cf.switch %x : i128, [default: ^done(%other : i8), -1: ^done(%low : i8)]
^done(%class: i8):
  return %class : i8
}

func.func @main() {
  // CHECK:      1
  // CHECK-NEXT: 0
  %zero = arith.constant 0.0 : f64
  %one = math.exp %zero : f64
  %own = call @exp(%zero) : (f64) -> f64
  vector.print %one : f64
  vector.print %own : f64

  // CHECK-NEXT: 1
  // CHECK-NEXT: 0
  %all_ones = arith.constant -1 : i128
  %low_ones = arith.constant 0xFFFFFFFFFFFFFFFF : i128
  %is_all = call @classify(%all_ones) : (i128) -> i8
  %is_low = call @classify(%low_ones) : (i128) -> i8
  vector.print %is_all : i8
  vector.print %is_low : i8

  // CHECK-NEXT: -18446744073709551615
  %negated = arith.muli %all_ones, %low_ones : i128
  vector.print %negated : i128

  // CHECK-NEXT: ( ( 0.125, 1 ), ( 27, -0.5 ) )
  %bases = arith.constant dense<[[2.0, 5.0], [3.0, -2.0]]> : vector<2x2xf32>
  %exponents = arith.constant dense<[[-3, 0], [3, -1]]> : vector<2x2xi8>
  %powers = math.fpowi %bases, %exponents : vector<2x2xf32>, vector<2x2xi8>
  vector.print %powers : vector<2x2xf32>

  // CHECK-NEXT: 3
  // CHECK-NEXT: -2
  %cell = memref.alloca() : memref<i3>
  %three = arith.constant 3 : i3
  memref.store %three, %cell[] : memref<i3>
  %old = memref.atomic_rmw addi %three, %cell[] : (i3, memref<i3>) -> i3
  %new = memref.load %cell[] : memref<i3>
  vector.print %old : i3
  vector.print %new : i3
  return
}
