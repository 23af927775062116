// RUN: laminir-opt %s --lower-affine --canonicalize | FileCheck %s
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --lower-affine | laminir run | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf --canonicalize | laminir run | FileCheck %s --check-prefix=OUT

// CHECK-LABEL: func @divisions
// CHECK:         scf.for %[[I:.*]] = %c5
// CHECK-NEXT:      arith.divui %[[I]], %c3
// CHECK:           arith.remui %[[I]], %c3
// CHECK:           arith.shrsi %arg0, %c2
// CHECK:           arith.andi %arg0, %c3
// CHECK:           arith.divsi %arg0, %c3
// CHECK-NOT:     affine
func.func @divisions(%n: index) {
  affine.for %i = 5 to 7 {
    %0 = affine.apply affine_map<(i) -> (i floordiv 3 * 10 + i mod 3)>(%i)
    %1 = affine.apply affine_map<()[n] -> (n floordiv 4 * 10 + n mod 4)>()[%n]
    %2 = affine.apply affine_map<()[n] -> (n floordiv 3)>()[%n]
    func.call @print(%0, %1, %2) : (index, index, index) -> ()
  }
  return
}

func.func private @print(%a: index, %b: index, %c: index) {
  %0 = arith.index_cast %a : index to i64
  %1 = arith.index_cast %b : index to i64
  %2 = arith.index_cast %c : index to i64
  vector.print %0 : i64 punctuation <comma>
  vector.print %1 : i64 punctuation <comma>
  vector.print %2 : i64
  return
}

// OUT:      12, -19, -3
// OUT-NEXT: 20, -19, -3
// OUT-NEXT: -2, 1, 1
// OUT-NEXT: 12, 6, -7
func.func @main() {
  %n = arith.constant -7 : index
  call @divisions(%n) : (index) -> ()
  %d:3 = affine.delinearize_index %n into (3, 2) : index, index, index
  %one = affine.max affine_map<()[n] -> (n, 1)>()[%n]
  %two = affine.min affine_map<()[n] -> (-n, 1)>()[%n]
  call @print(%d#0, %one, %two) : (index, index, index) -> ()
  %sum, %most = affine.parallel (%i, %j) = (0, 0) to (3, 5) step (2, 2) reduce ("addi", "ori") -> (i64, i64) {
    %k = arith.index_cast %j : index to i64
    affine.yield %k, %k : i64, i64
  }
  %0 = arith.index_cast %sum : i64 to index
  %1 = arith.index_cast %most : i64 to index
  %2 = affine.linearize_index [%d#0, %d#1, %d#2] by (3, 2) : index
  call @print(%0, %1, %2) : (index, index, index) -> ()
  return
}
