// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --cse --loop-invariant-code-motion | laminir run - | FileCheck %s --check-prefix=OUT
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT

// CHECK-LABEL: func @main
// CHECK:         string.constant "caf\C3\A9"
// CHECK:         string.from_int %{{.*}} : i8
// CHECK:         string.concat %{{.*}}, %{{.*}}, %{{.*}}
// CHECK:         string.safepoint %{{.*}}, %{{.*}} : !string.str, !string.builder
func.func @main() {
  %word = string.constant "café"
  %byte = arith.constant -128 : i8
  %number = string.from_int %byte : i8
  %all = string.concat %word, %number, %word
  // OUT: café-128café
  string.print %all
  %length = string.length %word
  // OUT-NEXT: 5
  vector.print %length : index

  // Neither the two builders, nor the two appends, nor the two snapshots are the same.
  %b = string.builder %word
  %other = string.builder %word
  %before = string.to_string %b
  %c = string.append %b, %number
  %d = string.append %b, %number
  string.safepoint %before, %b : !string.str, !string.builder
  %after = string.to_string %b
  %untouched = string.to_string %other
  // OUT-NEXT: café-128-128
  string.print %after
  %same = string.equal %before, %untouched
  // OUT-NEXT: 1
  vector.print %same : i1

  // Each iteration has a builder of its own.
  affine.for %i = 0 to 2 {
    %fresh = string.builder
    %e = string.append %fresh, %word
    %text = string.to_string %fresh
    // OUT-NEXT: {{^}}café{{$}}
    // OUT-NEXT: {{^}}café{{$}}
    string.print %text
  }
  return
}
