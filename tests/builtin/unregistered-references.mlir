// RUN: laminir-opt %s --allow-unregistered-dialect --verify-roundtrip \
// RUN:   | laminir-opt --allow-unregistered-dialect | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect --mlir-print-local-scope \
// RUN:   | laminir-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL

// What only the text of an unregistered attribute or type refers to is kept, under the names of the output.

// CHECK-DAG: #[[PLUS:map.*]] = affine_map<(d0) -> (d0 + 1)>
// CHECK-DAG: #[[TIMES:map.*]] = affine_map<(d0) -> (d0 * 2)>
// CHECK-DAG: #[[SET:set.*]] = affine_set<(d0) : (d0 >= 0)>
// CHECK-DAG: #[[PLACE:loc.*]] = loc("a.c":1:2)
// CHECK-DAG: #[[LATE:loc.*]] = loc("b.c":3:4)
// CHECK-DAG: #[[ONE:distinct.*]] = distinct[0]<1 : i64>
#map = affine_map<(d0) -> (d0 + 1)>
#half = affine_set<(d0) : (d0 >= 0)>
#place = loc("a.c":1:2)
#weights = #my.data<dense_resource<inner> : tensor<1xi8>>
!word = i32

// CHECK: "my.maps"() {a = #[[TIMES]], b = #my.uses<#[[PLUS]], #[[SET]], "#map", #other, #my.map>}
// LOCAL: b = #my.uses<affine_map<(d0) -> (d0 + 1)>, affine_set<(d0) : (d0 >= 0)>, "#map", #other, #my.map>
"my.maps"() {a = affine_map<(d0) -> (d0 * 2)>, b = #my.uses<#map, #half, "#map", #other, #my.map>} : () -> ()

// CHECK: "my.types"() : () -> (!my.list<4xi32>, !my<(i32) -> i32>)
%t:2 = "my.types"() : () -> (!my.list<4x!word>, !my<(!word) -> !word>)

// CHECK: "my.places"() {a = #my.at<#[[PLACE]], loc(#[[LATE]])>}
// LOCAL: #my.at<loc("a.c":1:2), loc("b.c":3:4)>
"my.places"() {a = #my.at<#place, loc(#late)>} : () -> ()

// CHECK: "my.same"() {a = #[[ONE]], b = #my.id<#[[ONE]]>}
"my.same"() {a = distinct[7]<1>, b = #my.id<distinct[7]<1>>} : () -> ()

// CHECK: #my.all<#my.data<dense_resource<inner> : tensor<1xi8>>, dense_resource<direct>>
"my.blobs"() {a = #my.all<#weights, dense_resource<direct>>} : () -> ()

#late = loc("b.c":3:4)

// CHECK:      inner: "0x0100000007"
// CHECK-NEXT: direct: "0x0100000008"
// CHECK-NOT:  unused
// LOCAL:      inner: "0x0100000007"
{-# dialect_resources: {builtin: {inner: "0x0100000007", direct: "0x0100000008", unused: "0x0100000009"}} #-}
