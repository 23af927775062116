// A name that ends in a dash cannot go between angle brackets, where it would make an arrow.
// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK: {kind = #other.dash-, middle = #other<a-b>} : () -> !other.dash-
%0 = "other.op"() {kind = #other.dash-, middle = #other.a-b} : () -> !other.dash-
