// RUN: laminir-opt %s --string-simplify-builder | FileCheck %s

// CHECK-LABEL: func @needless
// CHECK-NEXT:    return %arg0
func.func @needless(%s: !string.str) -> !string.str {
  %unread = string.builder
  %longer = string.append %unread, %s
  %b = string.builder %s
  %r = string.to_string %b
  return %r : !string.str
}

// CHECK-LABEL: func @short_chain
// CHECK-NEXT:    %[[AB:.*]] = string.constant "ab"
// CHECK-NEXT:    %[[R:.*]] = string.concat %arg0, %[[AB]], %arg0
// CHECK-NEXT:    return %[[R]]
func.func @short_chain(%s: !string.str) -> !string.str {
  %a = string.constant "a"
  %b = string.constant "b"
  %empty = string.constant ""
  %0 = string.builder
  %1 = string.append %0, %s
  %2 = string.append %1, %a
  %3 = string.append %0, %b
  %4 = string.to_string %3
  %r = string.concat %4, %empty, %s
  return %r : !string.str
}

// CHECK-LABEL: func @constants
// CHECK-DAG:     %[[TWO:.*]] = arith.constant 2 : index
// CHECK-DAG:     %[[NO:.*]] = arith.constant false
// CHECK-NEXT:    return %[[TWO]], %[[NO]]
func.func @constants() -> (index, i1) {
  %a = string.constant "é"
  %b = string.constant "e"
  %n = string.length %a
  %same = string.equal %a, %b
  return %n, %same : index, i1
}

// CHECK-LABEL: func @nested_loops
// CHECK-NEXT:    %[[B:.*]] = string.builder %arg0
// CHECK-NEXT:    affine.for %{{.*}} = 0 to 10 {
// CHECK-NEXT:      affine.for %{{.*}} = 0 to 10 {
// CHECK-NEXT:        string.append %[[B]], %arg1
// CHECK-NEXT:        string.safepoint %arg1, %[[B]] : !string.str, !string.builder
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[R:.*]] = string.to_string %[[B]]
// CHECK-NEXT:    return %[[R]]
func.func @nested_loops(%start: !string.str, %piece: !string.str) -> !string.str {
  %r = affine.for %i = 0 to 10 iter_args(%outer = %start) -> !string.str {
    %row = affine.for %j = 0 to 10 iter_args(%s = %outer) -> !string.str {
      %b = string.builder %s
      %c = string.append %b, %piece
      %longer = string.to_string %c
      string.safepoint %longer, %piece : !string.str, !string.str
      affine.yield %longer : !string.str
    }
    affine.yield %row : !string.str
  }
  return %r : !string.str
}

// CHECK-LABEL: func @two_exits
// CHECK:         %[[B:.*]] = string.builder %arg0
// CHECK-NOT:     string.concat
// CHECK:         string.append %[[B]], %arg0
// CHECK-NOT:     string.concat
// CHECK:         string.to_string %[[B]]
func.func private @more() -> i1
func.func @two_exits(%piece: !string.str) -> !string.str {
  cf.br ^head(%piece : !string.str)
^head(%s: !string.str):
  %first = call @more() : () -> i1
  cf.cond_br %first, ^body, ^done(%s : !string.str)
^body:
  %longer = string.concat %s, %piece
  %second = call @more() : () -> i1
  cf.cond_br %second, ^head(%longer : !string.str), ^done(%longer : !string.str)
^done(%r: !string.str):
  return %r : !string.str
}
