// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --canonicalize | laminir run | FileCheck %s
// RUN: laminir-opt %s --canonicalize | FileCheck %s --check-prefix=FOLDED
// RUN: not laminir run %s --entry missing 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not laminir run %s --entry short 2>&1 | FileCheck %s --check-prefix=SHORT

memref.global constant @blob : memref<2xi32> = dense_resource<ints>
memref.global @scattered : memref<2x3xf32> = sparse<[[1, 0], [0, 2], [1, 0]], [1.5, 2.5, 9.0]>
memref.global "private" constant @elided : memref<2xi32> = dense_resource<gone>

func.func @main() {
  %c0 = arith.constant 0 : index
  %blob = memref.get_global @blob : memref<2xi32>
  %ints = vector.load %blob[%c0] : memref<2xi32>, vector<2xi32>
  // CHECK: ( 1, -2 )
  vector.print %ints : vector<2xi32>

  %scattered = memref.get_global @scattered : memref<2x3xf32>
  %zero = arith.constant 0.0 : f32
  %floats = vector.transfer_read %scattered[%c0, %c0], %zero : memref<2x3xf32>, vector<2x3xf32>
  // CHECK: ( ( 0, 0, 2.5 ), ( 1.5, 0, 0 ) )
  vector.print %floats : vector<2x3xf32>

  %a = arith.constant dense_resource<ints> : vector<2xi32>
  %b = arith.constant sparse<1, 10> : vector<2xi32>
  %sum = arith.addi %a, %b : vector<2xi32>
  // CHECK: ( 1, 8 )
  // FOLDED: arith.constant dense<[1, 8]> : vector<2xi32>
  vector.print %sum : vector<2xi32>

  %flags = arith.constant dense_resource<flags> : vector<3xi1>
  // CHECK: ( 1, 0, 1 )
  vector.print %flags : vector<3xi1>
  %none = arith.constant sparse<> : vector<2xindex>
  // CHECK: ( 0, 0 )
  vector.print %none : vector<2xindex>

  // The low bits of these would be zero if they were read through `f64`.
  %wide = arith.constant 0.3 : f128
  %bits = arith.bitcast %wide : f128 to i128
  %low = arith.trunci %bits : i128 to i16
  // CHECK: 13107
  vector.print %low : i16
  return
}

func.func @missing() {
  // MISSING: elements.mlir:[[#@LINE+1]]:8: error: {{.*}}no data for the resource 'gone'
  %0 = memref.get_global @elided : memref<2xi32>
  return
}

func.func @short() {
  // SHORT: elements.mlir:[[#@LINE+1]]:8: error: {{.*}}'ints' has 8 bytes, but 'vector<3xi32>' takes 12
  %0 = arith.constant dense_resource<ints> : vector<3xi32>
  vector.print %0 : vector<3xi32>
  return
}

{-# dialect_resources: {builtin: {ints: "0x0400000001000000FEFFFFFF", flags: "0x01000000010001"}} #-}
