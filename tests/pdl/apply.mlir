// RUN: laminir-opt %s --allow-unregistered-dialect --apply-rules=file=%S/rules.pdl | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect "--pass-pipeline=builtin.module(func.func(apply-rules{file=%S/rules.pdl}))" | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect --apply-rules=file=%S/rules.pdl --pattern-statistics --explain-patterns=double -o %t 2>&1 | FileCheck %s --check-prefix=TOLD

// TOLD-DAG: 'double' does not match this 'arith.addi': operand #1 of 'arith.addi' is not %x
// TOLD-DAG: 'double' does not match this 'arith.addi': the type of result #0 of 'arith.addi' is not i32
// TOLD-DAG: {{^ *1 +[0-9]+}} arith.addi:double
// TOLD-DAG: {{^ *1 +[0-9]+}} arith.muli:pattern_2

// CHECK-LABEL: @double
// CHECK:         arith.shli %arg0, %c1_i32
// CHECK-NEXT:    arith.addi %arg0, %arg1
// CHECK-NEXT:    arith.addi %arg2, %arg2
func.func @double(%x: i32, %y: i32, %narrow: i8) -> (i32, i32, i8) {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %x, %y : i32
  %2 = arith.addi %narrow, %narrow : i8
  return %0, %1, %2 : i32, i32, i8
}

// CHECK-LABEL: @functions
// CHECK:         arith.shli %arg0, %c3_i16
// CHECK-NEXT:    arith.muli %arg0, %c6_i16
// CHECK-NEXT:    arith.muli %arg1
func.func @functions(%x: i16, %v: vector<2xi16>) -> (i16, i16, vector<2xi16>) {
  %c8 = arith.constant 8 : i16
  %c6 = arith.constant 6 : i16
  %splat = arith.constant dense<8> : vector<2xi16>
  %0 = arith.muli %x, %c8 : i16
  %1 = arith.muli %x, %c6 : i16
  %2 = arith.muli %v, %splat : vector<2xi16>
  return %0, %1, %2 : i16, i16, vector<2xi16>
}

// CHECK-LABEL: @lists
// CHECK-NEXT:    "my.rotated"(%arg1, %arg2, %arg0) {label = "t"} : (i16, i32, i8) -> (f32, f64)
// CHECK-NEXT:    "my.rotate"(%arg0) :
// CHECK-NEXT:    "my.rotate"() {tag}
func.func @lists(%a: i8, %b: i16, %c: i32) -> f64 {
  %0:2 = "my.rotate"(%a, %b, %c) {tag = "t"} : (i8, i16, i32) -> (f32, f64)
  "my.rotate"(%a) : (i8) -> ()
  "my.rotate"() {tag} : () -> ()
  return %0#1 : f64
}

// CHECK-LABEL: @two_roots
// CHECK-NEXT:    %sin, %cos = math.sincos %arg0
// CHECK-NEXT:    %[[ALONE:.*]] = "my.sin"(%arg1)
// CHECK-NEXT:    return %sin, %cos, %[[ALONE]]
func.func @two_roots(%x: f32, %y: f32) -> (f32, f32, f32) {
  %0 = "my.sin"(%x) : (f32) -> f32
  %1 = "my.cos"(%x) : (f32) -> f32
  %2 = "my.sin"(%y) : (f32) -> f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @erases
// CHECK-NEXT:    return %arg0
func.func @erases(%x: i1) -> i1 {
  %0 = "my.flip"(%x) : (i1) -> i1
  %1 = "my.flip"(%0) : (i1) -> i1
  return %1 : i1
}

// CHECK-LABEL: @erases_nothing_that_is_used
// CHECK-COUNT-2: my.flip
func.func @erases_nothing_that_is_used(%x: i1) -> (i1, i1) {
  %0 = "my.flip"(%x) : (i1) -> i1
  %1 = "my.flip"(%0) : (i1) -> i1
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @benefit
// CHECK-NEXT:    my.greater
// CHECK-NEXT:    return
func.func @benefit() {
  "my.choice"() : () -> ()
  return
}

// CHECK-LABEL: @terminator
// CHECK:         return %arg0
func.func @terminator(%x: i1) -> i1 {
  %0 = "my.copy"(%x) : (i1) -> i1
  return %0 : i1
}
