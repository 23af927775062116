// RUN: laminir opt %s --canonicalize --check-rewrites 2>&1 | FileCheck %s
// RUN: not laminir run %s --entry beyond 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: not laminir run %s --entry overlapping 2>&1 | FileCheck %s --check-prefix=POISON

// CHECK-NOT: error
// CHECK:     compared the code before and after [[ALL:[1-9][0-9]*]] of [[ALL]] changes
// POISON:    uses poison as output
func.func @unit(%x: index) -> (index, index) {
  %0:2 = affine.delinearize_index %x into (1, 8) : index, index
  return %0#0, %0#1 : index, index
}

func.func @join(%a: index, %b: index) -> index {
  %0 = affine.linearize_index disjoint [%a, %b] by (8, 1) : index
  return %0 : index
}

func.func @overflowing(%a: index, %b: index) -> index {
  %0 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1 * 3) mod s1)>()[%a, %b]
  return %0 : index
}

func.func @beyond() {
  %x = arith.constant 8 : index
  %0:2 = func.call @unit(%x) : (index) -> (index, index)
  vector.print %0#1 : index
  return
}

func.func @overlapping() {
  %x = arith.constant 1 : index
  %0 = func.call @join(%x, %x) : (index, index) -> index
  vector.print %0 : index
  return
}
