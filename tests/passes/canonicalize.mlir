// RUN: laminir-opt %s --canonicalize | FileCheck %s
// RUN: laminir-opt %s --canonicalize=top-down=false | FileCheck %s
// RUN: laminir-opt %s "--canonicalize=enable-patterns=call_known_function test-convergence" | FileCheck %s
// RUN: laminir-opt %s --canonicalize=disable-patterns=call_known_function | FileCheck %s --check-prefix=KEPT
// RUN: laminir-opt %s --canonicalize=max-iterations=0 | FileCheck %s --check-prefix=KEPT
// RUN: not laminir-opt %s "--canonicalize=max-iterations=1 test-convergence" 2>&1 | FileCheck %s --check-prefix=UNFINISHED

func.func private @callee()

// CHECK-LABEL: func @direct
// CHECK-NEXT:    call @callee()
// CHECK-NEXT:    return
// KEPT:          call_indirect
// UNFINISHED:  canonicalize.mlir:15:1: error: 'func.func' op was still changing
func.func @direct() {
  %f = func.constant @callee : () -> ()
  func.call_indirect %f() : () -> ()
  return
}
