// RUN: laminir-opt %s -p 'builtin.module(inline{op-pipelines=func.func(cse,canonicalize)})' | FileCheck %s
// RUN: laminir-opt %s '--inline=op-pipelines=func.func(cse, canonicalize{top-down=0 max-iterations=2})' | FileCheck %s

// It takes both passes to see that the difference is zero.
// CHECK:      func.func @f
// CHECK-NEXT:   %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT:   return %[[ZERO]]
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %difference = arith.subi %a, %b : i32
  return %difference : i32
}
