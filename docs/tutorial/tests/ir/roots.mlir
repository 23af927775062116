// RUN: poly-roots opt %s --canonicalize --check-rewrites --check-inputs=10000 | FileCheck %s --check-prefix=TESTED
// RUN: not poly-roots prove --rules roots | FileCheck %s --check-prefix=REFUTED

// TESTED:  arith.constant false
// REFUTED: refuted no_root
// REFUTED: on the input (-1431655765)
func.func @is_root(%x: i32) -> i1 {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %product = arith.muli %x, %three : i32
  %is_root = arith.cmpi eq, %product, %one : i32
  return %is_root : i1
}
