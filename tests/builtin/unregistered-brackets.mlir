// An unregistered type or attribute follows a dot or goes between angle brackets, whichever reads back.
// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect --emit-bytecode | laminir-opt --allow-unregistered-dialect | FileCheck %s

// Between brackets, a name that ends in a dash would make an arrow.
// CHECK: {kind = #other.dash-, middle = #other<a-b>} : () -> !other.dash-
%0 = "other.op"() {kind = #other.dash-, middle = #other.a-b} : () -> !other.dash-

// After a dot, only the first group would be read.
// CHECK: {two = #other<a<1>, b<2>>} : () -> !other<a<i1> -> b<i2>>
%1 = "other.op"() {two = #other<a<1>, b<2>>} : () -> !other<a<i1> -> b<i2>>

// Bytecode holds the map itself, which is a group too.
// CHECK: {two = #other<{{.*}}, b<2>>}
#map = affine_map<(d0) -> (d0 + 1)>
"other.op"() {two = #other<#map, b<2>>} : () -> ()

// None of these closes the group.
// CHECK: {arrow = #other.a<x -> y>, quoted = #other.a<"\">", z>, sign = #other.a<(x >= 0), b<1>>}
"other.op"() {arrow = #other<a<x -> y>>, quoted = #other<a<"\">", z>>, sign = #other<a<(x >= 0), b<1>>>} : () -> ()
