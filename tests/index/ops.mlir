// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

func.func @ops(%x: index, %small: si8) {
  // CHECK: %idx-3 = index.constant -3
  %0 = index.constant -3
  // CHECK: %true = index.bool.constant true
  %1 = index.bool.constant true
  // CHECK: index.sizeof
  %2 = index.sizeof
  // CHECK: index.cmp ult(%arg0, %idx-3)
  // GENERIC: <{pred = #index<cmp_predicate ult>}>
  %3 = index.cmp ult(%x, %0)
  // CHECK: index.casts %arg1 : si8 to index
  %4 = index.casts %small : si8 to index
  // CHECK: index.ceildivs %arg0, %arg0 {note}
  %5 = index.ceildivs %x, %x {note}
  return
}
