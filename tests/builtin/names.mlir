// RUN: laminir-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// Names are told apart by their last byte, whatever their length.
// CHECK-LABEL: func @lengths
// CHECK-NEXT: return %arg5, %arg4, %arg3, %arg2, %arg1, %arg0
func.func @lengths(%abcdefg: i1, %abcdefgh: i1, %abcdefgi: i1, %abcdefghi: i1, %abcdefghj: i1, %a: i1)
    -> (i1, i1, i1, i1, i1, i1) {
  return %a, %abcdefghj, %abcdefghi, %abcdefgi, %abcdefgh, %abcdefg : i1, i1, i1, i1, i1, i1
}

// -----

// expected-note @below {{first defined here}}
func.func @twice(%a_rather_long_name: i1) {
  // expected-error @below {{%a_rather_long_name is defined twice}}
  %a_rather_long_name = arith.constant true
  return
}
