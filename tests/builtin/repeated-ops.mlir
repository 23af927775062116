// RUN: laminir-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// An op that starts as the last one of its kind did may still end otherwise.
// CHECK-LABEL: func @endings
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i1
// CHECK-NEXT: %1 = arith.addi %arg1, %arg1 : i16
// CHECK-NEXT: %2 = arith.addi %0, %arg0 overflow<nsw> : i1
// CHECK-NEXT: %3 = arith.addi %2, %0 {mark} : i1
// CHECK-NEXT: %4 = arith.addi %0, %3 : i1
// CHECK-NEXT: %5 = arith.addi %4, %2 : i1
func.func @endings(%a: i1, %b: i16) {
  %0 = arith.addi %a, %a : i1
  %1 = arith.addi %b, %b : i16
  %2 = arith.addi %0, %a overflow<nsw> : i1
  %3 = arith.addi %2, %0 {mark} : i1
  %4 = arith.addi %0, %3 : i1 loc("here")
  %5 = arith.addi %4, // between
      %2 : i1
  return
}

// CHECK-LABEL: func @properties
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %arg1 : i8
// CHECK-NEXT: %1 = arith.cmpi slt, %arg1, %arg0 : i8
// CHECK-NEXT: %2 = arith.cmpi sle, %arg1, %arg0 : i8
func.func @properties(%a: i8, %b: i8) {
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.cmpi slt, %b, %a : i8
  %2 = arith.cmpi sle, %b, %a : i8
  return
}

// CHECK-LABEL: func @results_and_later_values
// CHECK: ^bb1:
// CHECK-NEXT: %0 = arith.subi %arg0, %arg0 : i8
// CHECK-NEXT: %1 = arith.subi %2#1, %2#0 : i8
func.func @results_and_later_values(%a: i8) {
  cf.br ^define
^use:
  %0 = arith.subi %a, %a : i8
  %1 = arith.subi %pair#1, %pair#0 : i8
  return
^define:
  %pair:2 = builtin.unrealized_conversion_cast to i8, i8
  cf.br ^use
}

// -----

// expected-note @+1 {{its type comes from here}}
func.func @another_type(%a: i8, %b: i16) {
  %0 = arith.addi %a, %a : i8
  // expected-error @+1 {{%b has type i16, but is used as i8}}
  %1 = arith.addi %a, %b : i8
  return
}

// -----

func.func @one_operand_less(%m: memref<?x?xi8>, %i: index) {
  %0 = memref.load %m[%i, %i] : memref<?x?xi8>
  // expected-error @+1 {{needs 2 indices}}
  %1 = memref.load %m[%i] : memref<?x?xi8>
  return
}
