// RUN: laminir-opt %s --allow-unregistered-dialect --string-simplify-builder | FileCheck %s

// The first region may run after the last, so what it reads is live there.
// CHECK-LABEL: func @any_order
// CHECK:         string.safepoint %arg0 : !string.str
// CHECK:         string.safepoint{{$}}
func.func @any_order(%s: !string.str) {
  "some.op"() ({
    string.print %s
    "some.end"() : () -> ()
  }, {
    string.safepoint
    "some.end"() : () -> ()
  }) : () -> ()
  string.safepoint
  return
}
