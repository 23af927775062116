// Debug information is a graph. As a tree, this would have 2^30 nodes.
// RUN: laminir-opt %s --canonicalize --symbol-dce | FileCheck %s
// RUN: laminir-opt %s --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL
// RUN: laminir translate %s --mlir-to-llvmir | FileCheck %s --check-prefix=IR

// CHECK:        #di_subroutine_type29 = #llvm.di_subroutine_type<types = #di_subroutine_type28, #di_subroutine_type28>
// LOCAL:        too large to write without aliases
// IR-COUNT-30:  !DISubroutineType

#t0 = #llvm.di_basic_type<name = "int">
#t1 = #llvm.di_subroutine_type<types = #t0, #t0>
#t2 = #llvm.di_subroutine_type<types = #t1, #t1>
#t3 = #llvm.di_subroutine_type<types = #t2, #t2>
#t4 = #llvm.di_subroutine_type<types = #t3, #t3>
#t5 = #llvm.di_subroutine_type<types = #t4, #t4>
#t6 = #llvm.di_subroutine_type<types = #t5, #t5>
#t7 = #llvm.di_subroutine_type<types = #t6, #t6>
#t8 = #llvm.di_subroutine_type<types = #t7, #t7>
#t9 = #llvm.di_subroutine_type<types = #t8, #t8>
#t10 = #llvm.di_subroutine_type<types = #t9, #t9>
#t11 = #llvm.di_subroutine_type<types = #t10, #t10>
#t12 = #llvm.di_subroutine_type<types = #t11, #t11>
#t13 = #llvm.di_subroutine_type<types = #t12, #t12>
#t14 = #llvm.di_subroutine_type<types = #t13, #t13>
#t15 = #llvm.di_subroutine_type<types = #t14, #t14>
#t16 = #llvm.di_subroutine_type<types = #t15, #t15>
#t17 = #llvm.di_subroutine_type<types = #t16, #t16>
#t18 = #llvm.di_subroutine_type<types = #t17, #t17>
#t19 = #llvm.di_subroutine_type<types = #t18, #t18>
#t20 = #llvm.di_subroutine_type<types = #t19, #t19>
#t21 = #llvm.di_subroutine_type<types = #t20, #t20>
#t22 = #llvm.di_subroutine_type<types = #t21, #t21>
#t23 = #llvm.di_subroutine_type<types = #t22, #t22>
#t24 = #llvm.di_subroutine_type<types = #t23, #t23>
#t25 = #llvm.di_subroutine_type<types = #t24, #t24>
#t26 = #llvm.di_subroutine_type<types = #t25, #t25>
#t27 = #llvm.di_subroutine_type<types = #t26, #t26>
#t28 = #llvm.di_subroutine_type<types = #t27, #t27>
#t29 = #llvm.di_subroutine_type<types = #t28, #t28>
#t30 = #llvm.di_subroutine_type<types = #t29, #t29>
#variable = #llvm.di_global_variable<name = "g", file = <"a.c" in "/">, line = 1, type = #t30>
llvm.mlir.global @g(0 : i8) {dbg_exprs = [#llvm.di_global_variable_expression<var = #variable>]} : i8
