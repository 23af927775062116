// RUN: sample opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: func @thrice(
// CHECK-NEXT:    %[[ONCE:.*]] = sample.negate %arg0
// CHECK-NEXT:    return %[[ONCE]]
func.func @thrice(%x: i64) -> i64 {
  %0 = sample.negate %x
  %1 = sample.negate %0
  %2 = sample.negate %1
  return %2 : i64
}
