// RUN: laminir run %s | FileCheck %s

memref.global @inputs : memref<2xf64> = dense<[0x3FF0000000400000, 0xBFF0000000800000]>
memref.global @terms : memref<64xf32> = dense<1.0>
func.func private @nanoTime() -> i64

func.func @main() {
  // Zero, though no compiler knows it.
  %now = call @nanoTime() : () -> i64
  %sign = arith.constant 63 : i64
  %past = arith.shrui %now, %sign : i64
  %first = arith.index_cast %past : i64 to index
  %one = arith.constant 1 : index
  %second = arith.addi %first, %one : index

  // (1 + 2^-30)^2 - (1 + 2^-29) is 2^-60, but only if the product is not rounded.
  %inputs = memref.get_global @inputs : memref<2xf64>
  %a = memref.load %inputs[%first] : memref<2xf64>
  %c = memref.load %inputs[%second] : memref<2xf64>
  %product = arith.mulf %a, %a : f64
  %twice = arith.addf %product, %c : f64
  %once = math.fma %a, %a, %c : f64
  // CHECK:      {{^0$}}
  // CHECK-NEXT: 8.67362e-19
  vector.print %twice : f64
  vector.print %once : f64

  // Each 1 is lost beside 2^24, unless the terms are added to each other first.
  %terms = memref.get_global @terms : memref<64xf32>
  %large = arith.constant 16777216.0 : f32
  %count = arith.constant 64 : index
  %sum = scf.for %i = %first to %count step %one iter_args(%sum = %large) -> f32 {
    %term = memref.load %terms[%i] : memref<64xf32>
    %next = arith.addf %sum, %term : f32
    scf.yield %next : f32
  }
  %gain = arith.subf %sum, %large : f32
  // CHECK-NEXT: {{^0$}}
  vector.print %gain : f32
  return
}
