// RUN: laminir opt %s --saturate=file=%S/ring.pdl -o %t --remarks 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: laminir prove %s %t
// RUN: laminir opt %s "--saturate=file=%S/ring.pdl max-rounds=1" -o %t --remarks 2>&1 | FileCheck %s --check-prefix=ROUNDS
// RUN: laminir opt %s "--saturate=file=%S/ring.pdl max-nodes=12" -o %t --remarks 2>&1 | FileCheck %s --check-prefix=NODES

// WHY:    saturated in round {{.*}}; the cost goes from 7 to 3
// ROUNDS: stopped at the limit on rounds in round 1
// NODES:  stopped at the limit on nodes

// CHECK-LABEL: @factors
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    arith.muli
// CHECK-NEXT:    return
func.func @factors(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %ac = arith.muli %a, %c : i32
  %db = arith.muli %d, %b : i32
  %bc = arith.muli %b, %c : i32
  %da = arith.muli %d, %a : i32
  %0 = arith.addi %ac, %db : i32
  %1 = arith.addi %0, %bc : i32
  %2 = arith.addi %1, %da : i32
  return %2 : i32
}

// Both products are needed anyway, so factoring would add an op.
// CHECK-LABEL: @shared
// CHECK-NEXT:    %[[AB:.*]] = arith.muli
// CHECK-NEXT:    %[[AC:.*]] = arith.muli
// CHECK-NEXT:    arith.addi %[[AB]], %[[AC]]
// CHECK-NEXT:    return
func.func @shared(%a: i32, %b: i32, %c: i32) -> (i32, i32, i32) {
  %ab = arith.muli %a, %b : i32
  %ac = arith.muli %a, %c : i32
  %sum = arith.addi %ab, %ac : i32
  return %ab, %ac, %sum : i32, i32, i32
}

// Effects keep their order, and the new ops promise nothing of overflow.
// CHECK-LABEL: @skeleton
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    memref.store
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      arith.addi %{{[a-z0-9]+}}, %{{[a-z0-9]+}} : i32
// CHECK-NEXT:      arith.muli %{{[a-z0-9]+}}, %{{[a-z0-9]+}} : i32
// CHECK-NEXT:      memref.store
func.func @skeleton(%cell: memref<i32>, %a: i32, %condition: i1) {
  %b = memref.load %cell[] : memref<i32>
  memref.store %a, %cell[] : memref<i32>
  %c = memref.load %cell[] : memref<i32>
  scf.if %condition {
    %ab = arith.muli %a, %b overflow<nsw> : i32
    %ac = arith.muli %a, %c overflow<nsw> : i32
    %sum = arith.addi %ab, %ac overflow<nsw> : i32
    memref.store %sum, %cell[] : memref<i32>
  }
  return
}
