// RUN: laminir-opt %s --split-input-file --verify-diagnostics=only-expected | FileCheck %s
// RUN: not laminir-opt %s --split-input-file --verify-diagnostics 2>&1 | FileCheck %s --check-prefix=STRICT

func.func @wrong() -> i32 {
  // expected-error @below {{as the results of @wrong}}
  return
}

// -----

// STRICT-NOT: wrong
// STRICT: verify-diagnostics.mlir:13:1: error:
func.func @public_declaration()

// -----

// CHECK-NOT: func.func
// CHECK:     func.func private @valid()
func.func private @valid()
