// RUN: laminir-opt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: laminir-opt %s --print-op-stats -o /dev/null 2>&1 | FileCheck %s --check-prefix=TEXT
// RUN: laminir-opt %s --print-op-stats=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=JSON

// CHECK: %arg0: i32 loc(unknown)
// CHECK-COUNT-2: arith.addi {{.*}} loc(unknown)
// TEXT: arith.addi , 2
// TEXT-NEXT: builtin.module , 1
// TEXT-NEXT: func.func , 1
// JSON: "arith.addi": 2,
func.func @f(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32 loc("named")
  %z = arith.addi %y, %x : i32
  return %z : i32
}
