// RUN: laminir opt %s --allow-unregistered-dialect --upstream=passes=cse 2>&1 | FileCheck %s

// Upstream itself drops external resources, and what only an attribute that it does not know refers to.

// CHECK-NOT: warning
// CHECK-DAG: #[[PLUS:map.*]] = affine_map<(d0) -> (d0 + 1)>
// CHECK-DAG: #[[TIMES:map.*]] = affine_map<(d0) -> (d0 * 2)>
#plus = affine_map<(d0) -> (d0 + 1)>

// CHECK: a = #my.uses<#[[PLUS]], dense_resource<inner>>, b = #[[TIMES]], c = dense_resource<outer>
// CHECK-SAME: d = 0x3FFD3333333333333333333333333333 : f128
"my.op"() {
  a = #my.uses<#plus, dense_resource<inner>>,
  b = affine_map<(d0) -> (d0 * 2)>,
  c = dense_resource<outer> : tensor<1xi8>,
  d = 0.3 : f128
} : () -> ()

// CHECK: inner: "0x0100000007"
// CHECK: outer: "0x0100000008"
// CHECK: external_resources
// CHECK: key: "value"
{-#
  dialect_resources: {builtin: {inner: "0x0100000007", outer: "0x0100000008"}},
  external_resources: {tool: {key: "value"}}
#-}
