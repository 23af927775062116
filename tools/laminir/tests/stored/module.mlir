#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 3>
#const = #llvm.di_derived_type<tag = DW_TAG_const_type, baseType = #pointer>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "low", file = #file, line = 3, subprogramFlags = "Definition|Optimized", type = <types = #int, #const>>
#variable = #llvm.di_local_variable<scope = #function, name = "x", arg = 1, type = #int>
#domain = #llvm.alias_scope_domain<id = distinct[2]<>>
#first = #llvm.alias_scope<id = distinct[3]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[4]<>, domain = #domain>

module @stored attributes {
  a.numbers = [true, -5 : i8, 300 : ui16, -1 : i33, 7 : index, -5 : i128, 1.5 : f16, 2.5 : f80, 1.0 : f8E4M3FN],
  a.strings = ["", "a\00\FF", "typed" : i32, @one, @one::@two, unit],
  a.types = [none, si7, complex<f32>, tuple<i1, bf16>, vector<2x[4]xf64>, tensor<?x3xi8, "e">, tensor<*xf128>,
             memref<4x?xf32, strided<[?, 1], offset: 2>, 3>, memref<*xi8, 1>, (i1) -> ()],
  a.elements = [dense<[true, false, true]> : vector<3xi1>, dense<true> : tensor<20xi1>, dense<[1, -2]> : tensor<2xi3>,
                dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, dense<["a", "b"]> : tensor<2x!other.text>,
                sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, array<i1: true>, array<f32: 1.5>, array<i64>],
  a.locations = [loc("f":1:2 to 3:4), loc("f":1:2 to :9), loc(callsite("n"("g":5:6) at fused<"m">["a", "b"]))],
  a.shared = [distinct[5]<1>, #other.holds<distinct[5]<1>, dense_resource<only_in_text>>, affine_map<(i)[n] -> (i + n)>]
} {
  memref.global constant @weights : memref<2xi32> = dense_resource<weights>

  func.func @main() {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %none = arith.constant 0 : i32
    %weights = memref.get_global @weights : memref<2xi32>
    %scratch = memref.alloca(%two) {alignment = 8} : memref<?xi32>
    %place = affine.linearize_index disjoint [%zero, %one] by (1, 2) : index
    cf.br ^sum
  ^print:
    vector.print %total : i32
    return
  ^sum:
    %total = scf.for %i = %zero to %two step %place iter_args(%sum = %none) -> i32 {
      %weight = memref.load %weights[%i] : memref<2xi32>
      %next = arith.addi %sum, %weight overflow<nsw> : i32 loc("sum")
      scf.yield %next : i32
    }
    cf.br ^print
  }

  func.func private @product(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %0 = linalg.contract
        indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
        ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
    return %0 : tensor<2x2xf32>
  }

  llvm.func @low(%x: i32, %p: !llvm.ptr) -> i32 {
    llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_deref]> = %x : i32
    %q = llvm.getelementptr inbounds %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %y = llvm.load %q {alias_scopes = [#first], noalias_scopes = [#second]} : !llvm.ptr -> i32
    %z = llvm.add %x, %y overflow<nuw> : i32
    %r = llvm.call @low(%z, %q) : (i32, !llvm.ptr) -> i32
    llvm.return %r : i32
  } loc(fused<#function>["a.c":3:1])
}

{-#
  dialect_resources: { builtin: { weights: "0x400000002800000002000000", only_in_text: "0x0100000007" } },
  external_resources: { tool: { flag: true, note: "text", data: "0x020000000102" } }
#-}
