// RUN: laminir translate %s --mlir-to-llvmir --split-input-file | FileCheck %s

// Two edges to one block need a block between, and a block that nothing reaches has no phi.
// CHECK-LABEL: define i32 @edges(i1 %v0, i32 %v1) {
// CHECK-NEXT:  b0:
// CHECK-NEXT:    br i1 %v0, label %b2, label %b0.1
// CHECK-NEXT:  b0.1:
// CHECK-NEXT:    br label %b2
// CHECK-NEXT:  b1:
// CHECK-NEXT:    unreachable
// CHECK-NEXT:  b2:
// CHECK-NEXT:    %[[X:.*]] = phi i32 [ %v1, %b0 ], [ 7, %b0.1 ]{{$}}
// CHECK-NEXT:    ret i32 %[[X]]
llvm.func @edges(%c: i1, %a: i32) -> i32 {
  %seven = llvm.mlir.constant(7 : index) : i32
  llvm.cond_br %c, ^join(%a : i32), ^join(%seven : i32)
^dead(%d: i32):
  llvm.br ^join(%d : i32)
^join(%x: i32):
  llvm.return %x : i32
}

// CHECK-LABEL: define void @wide_switch(
// CHECK:         i128 18446744073709551616, label %b1
// CHECK-NEXT:    i128 -1, label %b2
llvm.func @wide_switch(%x: i128) {
  llvm.switch %x : i128, ^b [18446744073709551616: ^a, -1: ^b]
^a:
  llvm.unreachable
^b:
  llvm.return
}

// -----

// CHECK:      %"a b" = type <{ i8, ptr }>
// CHECK:      @"1\22\0A\C3\A9" = private constant [3 x i8] c"a\00\5C"
// CHECK-NEXT: @nested = global [2 x <2 x i16>] [<2 x i16> <i16 1, i16 2>, <2 x i16> <i16 3, i16 -4>]
// CHECK-NEXT: @zeros = internal global [1000000000 x double] zeroinitializer, align 64
// CHECK-NEXT: @sparse = global [3 x i8] [i8 0, i8 5, i8 0]
// CHECK-NEXT: @resource = global [2 x i32] [i32 1, i32 2]
// CHECK-NEXT: @floats = global { half, bfloat, float, float, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80,
// CHECK-SAME:   float 0x3FB99999A0000000, float 0x7FF0000020000000, x86_fp80 0xK3FFF8000000000000000,
// CHECK-SAME:   fp128 0xL00000000000000003FFF000000000000 }
// CHECK-NEXT: @unset = private global i32 zeroinitializer
// CHECK-NEXT: @outside = external thread_local global i32
// CHECK-NEXT: @computed = global %"a b" <{ i8 9, ptr getelementptr inbounds (i8, ptr @sparse, i32 1) }>
// CHECK-NEXT: @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 5, ptr @start, ptr null }]
llvm.mlir.global private constant @"1\"\né"("a\00\\")
llvm.mlir.global @nested(dense<[[1, 2], [3, -4]]> : vector<2x2xi16>) : !llvm.array<2 x vector<2xi16>>
llvm.mlir.global internal @zeros(dense<0.0> : tensor<1000000000xf64>) {alignment = 64} : !llvm.array<1000000000 x f64>
llvm.mlir.global @sparse(sparse<[[1]], [5]> : tensor<3xi8>) : !llvm.array<3 x i8>
llvm.mlir.global @resource(dense_resource<pair> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.mlir.global @floats([1.0 : f16, 1.0 : bf16, 0.1 : f32, 0x7F800001 : f32, 1.0 : f80, 1.0 : f128])
    : !llvm.struct<(f16, bf16, f32, f32, f80, f128)>
llvm.mlir.global private @unset() : i32
llvm.mlir.global external thread_local @outside() : i32
llvm.mlir.global @computed() : !llvm.struct<"a b", packed (i8, ptr)> {
  %none = llvm.mlir.undef : !llvm.struct<"a b", packed (i8, ptr)>
  %three = llvm.mlir.constant(3 : i8) : i8
  %nine = llvm.mul %three, %three : i8
  %start = llvm.mlir.addressof @sparse : !llvm.ptr
  %second = llvm.getelementptr inbounds %start[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %half = llvm.insertvalue %nine, %none[0] : !llvm.struct<"a b", packed (i8, ptr)>
  %whole = llvm.insertvalue %second, %half[1] : !llvm.struct<"a b", packed (i8, ptr)>
  llvm.return %whole : !llvm.struct<"a b", packed (i8, ptr)>
}
llvm.mlir.global_ctors ctors = [@start], priorities = [5 : i32], data = [#llvm.zero]
llvm.func @start()

{-# dialect_resources: { builtin: { pair: "0x040000000100000002000000" } } #-}

// -----

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain, description = "x">
#loop = #llvm.loop_annotation<vectorize = <disable = true>, unroll = <count = 4 : i32>, mustProgress = true>

// CHECK-LABEL: declare i32 @printf(ptr, ...)
// CHECK-LABEL: define internal fastcc signext i8 @flags(ptr align 16 noalias %v0, i8 %v1, <2 x float> %v2, <2 x i1> %v3)
// CHECK-SAME:      cold "key"="value" noinline
// CHECK:         add nuw nsw i8 %v1, %v1
// CHECK-NEXT:    fmul nnan contract <2 x float> %v2, %v2
// CHECK-NEXT:    call <2 x float> @llvm.masked.load.v2f32.p0(ptr %v0, i32 4, <2 x i1> %v3, <2 x float> poison)
// CHECK-NEXT:    call fast <2 x float> @llvm.sqrt.v2f32(
// CHECK-NEXT:    store i8 %v1, ptr %v0, align 1, !alias.scope
// CHECK-NEXT:    call i32 (ptr, ...) @printf(ptr %v0, i8 zeroext %v1)
// CHECK:         br i1 false, label %b1, label %b2, !llvm.loop
// CHECK:       declare <2 x float> @llvm.sqrt.v2f32(<2 x float>)
// CHECK-DAG:   = !{!"llvm.loop.vectorize.enable", i1 false}
// CHECK-DAG:   = !{!"llvm.loop.unroll.count", i32 4}
// CHECK-DAG:   = !{!"llvm.loop.mustprogress"}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func internal fastcc @flags(%p: !llvm.ptr {llvm.noalias, llvm.align = 16}, %i: i8, %v: vector<2xf32>, %m: vector<2xi1>)
    -> (i8 {llvm.signext}) attributes {no_inline, passthrough = ["cold", ["key", "value"]]} {
  %sum = llvm.add %i, %i overflow<nsw, nuw> : i8
  %square = llvm.fmul %v, %v {fastmathFlags = #llvm.fastmath<contract, nnan>} : vector<2xf32>
  %some = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xf32>
  %root = llvm.intr.sqrt(%some) {fastmathFlags = #llvm.fastmath<fast>} : (vector<2xf32>) -> vector<2xf32>
  llvm.store %i, %p {alignment = 1, alias_scopes = [#scope]} : i8, !llvm.ptr
  %n = llvm.call @printf(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) {fastmathFlags = #llvm.fastmath<fast>}
      : (!llvm.ptr, i8 {llvm.zeroext}) -> i32
  llvm.br ^again
^again:
  %no = llvm.mlir.constant(false) : i1
  llvm.cond_br %no, ^again, ^done {loop_annotation = #loop}
^done:
  llvm.return %sum : i8
}

// -----

#file = #llvm.di_file<"list.c" in "/">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = Full>
#f = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, name = "f", file = #file, subprogramFlags = Definition, type = <>>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>>
#node = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, name = "node", elements = #next>
#list = #llvm.di_local_variable<scope = #f, name = "list", type = #node>

// A type that refers to itself becomes a cycle.
// CHECK-LABEL: define void @f(ptr %v0) !dbg !0 {
// CHECK:         call void @llvm.dbg.value(metadata ptr %v0, metadata !{{[0-9]+}}, metadata !DIExpression(DW_OP_deref)), !dbg
// CHECK-DAG:   !llvm.dbg.cu =
// CHECK-DAG:   !DILocation(line: 3, column: 4, scope: !0)
// CHECK-DAG:   [[NODE:![0-9]+]] = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node"
// CHECK-DAG:   !DIDerivedType(tag: DW_TAG_pointer_type, baseType: [[NODE]])
llvm.func @f(%p: !llvm.ptr) {
  llvm.intr.dbg.value #list #llvm.di_expression<[DW_OP_deref]> = %p : !llvm.ptr loc("list.c":3:4)
  llvm.return
} loc(fused<#f>["list.c":1:1])
