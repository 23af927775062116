// RUN: laminir opt %s --lower-affine --upstream='passes=func.func(cse),inline' --canonicalize | FileCheck %s
// RUN: laminir opt %s --pass-pipeline='builtin.module(upstream{passes=func.func(cse),inline},lower-affine,canonicalize)' \
// RUN:   | FileCheck %s
// RUN: laminir opt %s --upstream=passes=inline --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=PLACES
// RUN: laminir opt %s --upstream=passes=convert-arith-to-emitc --allow-unregistered-dialect \
// RUN:   | FileCheck %s --check-prefix=FOREIGN
// RUN: not laminir opt %s --upstream=passes=convert-arith-to-emitc 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not laminir opt %s --upstream=passes=no-such-pass 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not laminir opt %s --upstream='passes=canonicalize{max-iterations=x}' 2>&1 | FileCheck %s --check-prefix=VALUE
// CHECK-NOT: @square
// CHECK:      func.func @f(%[[X:.*]]: index)
// CHECK-NEXT:   %[[SQUARE:.*]] = arith.muli %[[X]], %[[X]]
// CHECK-NEXT:   %[[SUM:.*]] = arith.addi %[[SQUARE]], %[[X]]
// CHECK-NEXT:   return %[[SUM]]

// PLACES: arith.muli {{.*}} loc(callsite("square.c":3:7 at "caller"))
// PLACES: affine.apply {{.*}} loc("{{.*}}upstream.mlir":33:10)

// FOREIGN: "emitc.mul"
// UNKNOWN: upstream.mlir:{{.*}} error: cannot take the module from upstream MLIR: {{.*}}the dialect 'emitc'
// NAME: error: {{.*}}no-such-pass
// VALUE: error: {{.*}}max-iterations=x
func.func private @square(%x: index) -> index {
  %square = arith.muli %x, %x : index loc("square.c":3:7)
  return %square : index
}

func.func @f(%x: index) -> index {
  %square = call @square(%x) : (index) -> index loc("caller")

  // This one's location is its place in this file.
  %sum = affine.apply affine_map<(a, b) -> (a + b)>(%square, %x)
  return %sum : index
}

// Ops and types that upstream does not know come back as they went.
// CHECK:      func.func @greet(%[[NAME:.*]]: !string.str)
// CHECK-NEXT:   string.print %[[NAME]]
func.func @greet(%name: !string.str) {
  string.print %name
  return
}
