// RUN: laminir translate %s --mlir-to-llvmir -g | FileCheck %s
// RUN: laminir translate %s --mlir-to-llvmir | FileCheck %s --check-prefix=PLAIN

// CHECK:     define i32 @twice(i32 %v0) !dbg [[F:![0-9]+]] {
// CHECK:       add i32 %v0, %v0, !dbg [[ADD:![0-9]+]]
// CHECK-DAG: [[F]] = distinct !DISubprogram(name: "twice", {{.*}} line: 13,
// CHECK-DAG: [[ADD]] = !DILocation(line: 14, column: 8, scope: [[F]])
// CHECK-DAG: !DIFile(filename: "other.toy"
// CHECK-DAG: emissionKind: LineTablesOnly
// CHECK-DAG: !"Debug Info Version"

// PLAIN-NOT: !dbg
llvm.func @twice(%x: i32) -> i32 {
  %y = llvm.add %x, %x : i32
  llvm.return %y : i32 loc("other.toy":2:1)
}
