// RUN: laminir-opt %s --inline | FileCheck %s

// Each table is inlined by itself, whatever the tables around it call their functions.
// CHECK-NOT: @value
// CHECK: func @outer
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: return
func.func private @value() -> i32 {
  %x = arith.constant 1 : i32
  return %x : i32
}
func.func @outer() -> i32 attributes {sees = @middle::@bottom::@kept} {
  %x = call @value() : () -> i32
  return %x : i32
}

// CHECK: module @middle attributes
// CHECK-NEXT: func private @named
// CHECK-NOT: @value
module @middle attributes {test.entry = @named} {
  func.func private @named() {
    return
  }
  func.func private @value() -> i32 {
    %x = arith.constant 2 : i32
    return %x : i32
  }
  // CHECK: module @bottom
  // CHECK-NEXT: func @kept
  // CHECK-NEXT: arith.constant 3
  // CHECK-NEXT: return
  // CHECK-NOT: @value
  module @bottom {
    func.func private @value() -> i32 {
      %x = arith.constant 3 : i32
      return %x : i32
    }
    func.func @kept() -> i32 {
      %function = func.constant @value : () -> i32
      %x = func.call_indirect %function() : () -> i32
      return %x : i32
    }
  }
}
