// RUN: laminir opt %s --cse --canonicalize --mlir-print-ir-before=cse --mlir-print-ir-after-all 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALL
// RUN: laminir opt %s --symbol-dce --cse --canonicalize --mlir-print-ir-after-change 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGE
// RUN: laminir opt %s --cse --mlir-timing -o %t 2>&1 | FileCheck %s --check-prefix=TIME

// ALL:        IR Dump Before cse
// ALL:        constant @f
// ALL:        IR Dump After cse
// ALL-NOT:    {{constant|Before}}
// ALL:        IR Dump After canonicalize

// CHANGE-NOT: IR Dump
// CHANGE:     IR Dump After cse
// CHANGE-NOT: IR Dump

// TIME:       % parser
// TIME-NEXT:  % verifier
// TIME-NEXT:  % cse
// TIME-NEXT:  % printer
// TIME-NEXT:  100.0% total
func.func @f() {
  %unused = func.constant @f : () -> ()
  return
}
