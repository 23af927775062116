// RUN: laminir-opt %s --inline --mlir-print-debuginfo | laminir translate --mlir-to-llvmir | FileCheck %s

// LLVM refuses a loop that starts in another function, so the start is marked as inlined too.

#file = #llvm.di_file<"a.c" in "">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = Full>
#type = #llvm.di_subroutine_type<>
#inner = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "inner", file = #file, subprogramFlags = Definition, type = #type>
#outer = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "outer", file = #file, subprogramFlags = Definition, type = #type>
#loop = #llvm.loop_annotation<startLoc = loc(fused<#inner>["a.c":2:1])>

llvm.func @more() -> i1

llvm.func internal @inner() {
  llvm.br ^again
^again:
  %more = llvm.call @more() : () -> i1 loc("a.c":3:1)
  llvm.cond_br %more, ^again, ^done {loop_annotation = #loop}
^done:
  llvm.return
} loc(fused<#inner>["a.c":1:1])

// CHECK: define {{.*}}@outer
// CHECK: !llvm.loop
// CHECK-DAG: !DILocation(line: 2, {{.*}}inlinedAt:
// CHECK-DAG: !DILocation(line: 3, {{.*}}inlinedAt:
llvm.func @outer() {
  llvm.call @inner() : () -> () loc(fused<#outer>["a.c":8:1])
  llvm.return
} loc(fused<#outer>["a.c":7:1])
