// RUN: laminir-opt %s --allow-unregistered-dialect --canonicalize=region-simplify=aggressive | FileCheck %s

// An unknown terminator can pass no new value, so only blocks that are exactly alike merge after it.
// CHECK-LABEL: func @unknown_terminator
// CHECK-NEXT: "t.br"()[^bb1, ^bb1, ^bb2]
func.func @unknown_terminator(%x: i32, %y: i32) -> i32 {
  "t.br"()[^a, ^b, ^c] : () -> ()
^a:
  return %x : i32
^b:
  return %x : i32
^c:
  return %y : i32
}

// CHECK-LABEL: func @empty_regions
// CHECK-NEXT: "t.br"()[^bb1, ^bb1, ^bb2]
func.func @empty_regions() {
  "t.br"()[^a, ^b, ^c] : () -> ()
^a:
  "t.op"() ({}) : () -> ()
  return
^b:
  "t.op"() ({}) : () -> ()
  return
^c:
  "t.op"() ({}, {}) : () -> ()
  return
}
