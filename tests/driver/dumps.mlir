// RUN: laminir-opt %s -p 'builtin.module(func.func(cse,canonicalize))' --mlir-print-ir-after-all --mlir-print-ir-module-scope -o %t 2>&1 | FileCheck %s --check-prefix=MODULE
// RUN: not laminir-opt %s -p 'builtin.module(cse,func.func(symbol-dce))' --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=FAILURE
// RUN: laminir-opt %s --print-ir=label=early --cse --print-ir -o %t 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: laminir-opt %s --cse --llvm-request-c-wrappers --dump-pass-pipeline --mlir-print-op-on-diagnostic=false -o %t 2>&1 | FileCheck %s --check-prefix=PIPELINE
// RUN: not laminir-opt %s --mlir-print-op-on-diagnostic 2>&1 | FileCheck %s --check-prefix=OP
// RUN: laminir-opt %s --canonicalize --mlir-generate-reproducer=%t.again -o %t
// RUN: laminir-opt %t.again | FileCheck %s --check-prefix=SAVED
// RUN: laminir-opt %t.again --run-reproducer | FileCheck %s --check-prefix=AGAIN

// MODULE: IR Dump After cse
// MODULE-NEXT: module {
// MODULE-NEXT: func @f
// MODULE-NEXT: arith.subi
// MODULE-NEXT: return
// MODULE: func @g
// MODULE-NOT: arith.constant
// MODULE: IR Dump After canonicalize
// MODULE-NEXT: module {
// MODULE-NEXT: func @f
// MODULE-NEXT: arith.constant 0
// MODULE: func @g
// MODULE-NOT: IR Dump

// FAILURE-NOT: After cse
// FAILURE: IR Dump After symbol-dce Failed

// PASS: // -----// IR Dump early //----- //
// PASS-COUNT-2: arith.subi
// PASS: // -----// IR Dump //----- //
// PASS: arith.subi
// PASS-NEXT: return

// PIPELINE: builtin.module(cse,func.func(llvm-request-c-wrappers))
// OP: '--mlir-print-op-on-diagnostic' must be =false
// SAVED: arith.subi
// AGAIN-NOT: arith.subi
// AGAIN: arith.constant 0

func.func @f(%x: i32) -> (i32, i32) {
  %a = arith.subi %x, %x : i32
  %b = arith.subi %x, %x : i32
  return %a, %b : i32, i32
}

func.func @g() {
  %unused = arith.constant 1 : i32
  return
}
