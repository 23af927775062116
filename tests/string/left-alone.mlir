// RUN: laminir-opt %s --string-simplify-builder --remarks --verify-diagnostics | FileCheck %s

func.func private @keep(!string.builder)

// CHECK-LABEL: func @intermediate
// CHECK-NOT:     string.builder
func.func @intermediate(%x: !string.str) -> !string.str {
  %r = affine.for %i = 0 to 10 iter_args(%s = %x) -> !string.str {
    %longer = string.concat %s, %x
    // expected-remark @+1 {{an intermediate string is read here}}
    string.print %longer
    affine.yield %longer : !string.str
  }
  return %r : !string.str
}

// CHECK-LABEL: func @prepending_and_doubling
// CHECK-NOT:     string.builder
func.func @prepending_and_doubling(%x: !string.str) -> (!string.str, !string.str) {
  %r:2 = affine.for %i = 0 to 10 iter_args(%s = %x, %t = %x) -> (!string.str, !string.str) {
    // expected-remark @+1 {{not the first piece}}
    %prepended = string.concat %x, %s
    // expected-remark @+1 {{not the first piece}}
    %doubled = string.concat %t, %t
    affine.yield %prepended, %doubled : !string.str, !string.str
  }
  return %r#0, %r#1 : !string.str, !string.str
}

// CHECK-LABEL: func @swapped
// CHECK-NOT:     string.builder
func.func @swapped(%x: !string.str, %y: !string.str) -> (!string.str, !string.str) {
  // expected-remark @+1 {{change places}}
  %r:2 = affine.for %i = 0 to 10 iter_args(%s = %x, %t = %y) -> (!string.str, !string.str) {
    %longer_s = string.concat %s, %x
    %longer_t = string.concat %t, %y
    affine.yield %longer_t, %longer_s : !string.str, !string.str
  }
  return %r#0, %r#1 : !string.str, !string.str
}

// CHECK-LABEL: func @escapes
// CHECK:         string.to_string
func.func @escapes(%x: !string.str) -> !string.str {
  // expected-remark @+1 {{escapes to 'func.call'}}
  %b = string.builder %x
  call @keep(%b) : (!string.builder) -> ()
  %r = string.to_string %b
  return %r : !string.str
}

// CHECK-LABEL: func @append_after_snapshot
// CHECK-COUNT-2: string.to_string
func.func @append_after_snapshot(%x: !string.str) -> (!string.str, !string.str) {
  // expected-remark @+1 {{appended to after a snapshot}}
  %b = string.builder %x
  %first = string.to_string %b
  %c = string.append %b, %x
  %second = string.to_string %b
  return %first, %second : !string.str, !string.str
}
