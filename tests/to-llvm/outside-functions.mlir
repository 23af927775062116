// RUN: laminir-opt %s --convert-math-to-llvm | FileCheck %s

// CHECK: llvm.func internal @laminir.power
// CHECK-NOT: scf.for
// CHECK: arith.constant 2.0
// CHECK: llvm.call @laminir.power
%x = arith.constant 2.0 : f32
%n = arith.constant 3 : i32
%power = math.fpowi %x, %n : f32, i32
