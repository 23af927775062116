// A pass that knows nothing of strings leaves the lists right.
// RUN: laminir-opt %s --cse | FileCheck %s
// RUN: laminir-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST
// RUN: laminir-opt %s --inline=default-pipeline=strip-debuginfo | FileCheck %s --check-prefix=INLINE

// CHECK-LABEL: func @merged
// CHECK-NEXT:    %[[S:.*]] = string.from_int
// CHECK-NEXT:    string.print %[[S]]
// CHECK-NEXT:    string.safepoint %[[S]] : !string.str
// CHECK-NEXT:    string.print %[[S]]
func.func @merged(%x: i32) {
  %a = string.from_int %x : i32
  string.print %a
  string.safepoint
  %b = string.from_int %x : i32
  string.print %b
  return
}

// HOIST-LABEL: func @hoisted
// HOIST-NEXT:    %[[S:.*]] = string.constant
// HOIST-NEXT:    affine.for
// HOIST-NEXT:      string.safepoint %[[S]] : !string.str
func.func @hoisted() {
  affine.for %i = 0 to 4 {
    string.safepoint
    %s = string.constant "text"
    string.print %s
  }
  return
}

func.func private @poll() {
  string.safepoint
  return
}

// INLINE-LABEL: func @inlined
// INLINE-NEXT:    string.safepoint %arg0 : !string.str
func.func @inlined(%s: !string.str) {
  call @poll() : () -> ()
  string.print %s
  return
}
