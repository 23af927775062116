// Every op of the dialect. The audit of declared effects reads this file too.
// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: laminir translate %s --mlir-to-llvmir | FileCheck %s --check-prefix=IR

// CHECK:   llvm.mlir.global internal @memory(dense<1> : tensor<64xi32>) {addr_space = 0 : i32, alignment = 64 : i64}
// CHECK:   llvm.add %arg0, %arg1 overflow<nsw, nuw> : i32
// CHECK:   llvm.getelementptr inbounds|nuw %{{.*}}[%arg0, 1]
// GENERIC: "llvm.add"({{.*}}) <{overflowFlags = 3 : i32}>
// GENERIC: noWrapFlags = 7 : i32, rawConstantIndices = array<i32: -2147483648, 1>
// IR:      call i32 @llvm.ctlz.i32(i32 %v0, i1 true)
// IR:      call void @llvm.memcpy.inline.p0.p0.i32(ptr @memory, ptr @memory, i32 4, i1 false)

#file = #llvm.di_file<"a.c" in "/">
#function = #llvm.di_subprogram<name = "f", file = #file>
#variable = #llvm.di_local_variable<scope = #function, name = "x">
#scope = #llvm.alias_scope<id = "scope", domain = <id = "domain">>
!pair = !llvm.struct<(i32, f32)>

llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
llvm.linker_options ["-lm"]
llvm.comdat @groups { llvm.comdat_selector @group any }
llvm.mlir.global internal @memory(dense<1> : tensor<64xi32>) {alignment = 64} : !llvm.array<64 x i32>
llvm.mlir.global thread_local @own(0 : i32) : i32
llvm.mlir.alias @other_name : i32 {
  %0 = llvm.mlir.addressof @memory : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@nothing], priorities = [0 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@nothing], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @personality(...) -> i32
llvm.func linkonce_odr @nothing() comdat(@groups::@group) { llvm.return }
llvm.func @choose() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @nothing : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

llvm.func @integers(%a: i32, %b: i32, %c: i1) {
  %three = llvm.mlir.constant(3 : i32) : i32
  llvm.add %a, %b overflow<nsw, nuw> : i32
  llvm.sub %a, %b : i32
  llvm.mul %a, %b : i32
  llvm.shl %a, %b : i32
  llvm.and %a, %b : i32
  llvm.xor %a, %b : i32
  llvm.ashr exact %a, %b : i32
  llvm.lshr exact %a, %b : i32
  llvm.sdiv %a, %three : i32
  llvm.udiv %a, %three : i32
  llvm.srem %a, %three : i32
  llvm.urem %a, %three : i32
  llvm.or disjoint %a, %b : i32
  llvm.icmp "slt" %a, %b : i32
  llvm.select %c, %a, %b : i1, i32
  llvm.freeze %a : i32
  llvm.sext %a : i32 to i64
  llvm.zext nneg %a : i32 to i64
  llvm.trunc %a overflow<nuw> : i32 to i8
  llvm.sitofp %a : i32 to f32
  llvm.uitofp %a : i32 to f64
  llvm.bitcast %a : i32 to vector<4xi8>
  llvm.intr.expect %a, %b : i32
  llvm.intr.expect.with.probability %a, %b, 0.5 : i32
  llvm.intr.ssa.copy %a : i32
  %true = llvm.mlir.constant(true) : i1
  llvm.intr.assume %true ["cold"()] : i1
  llvm.mlir.undef : i32
  llvm.mlir.poison : f32
  llvm.mlir.zero : !pair
  llvm.mlir.none : !llvm.token
  llvm.intr.ctpop(%a) : (i32) -> i32
  llvm.intr.bitreverse(%a) : (i32) -> i32
  llvm.intr.bswap(%a) : (i32) -> i32
  llvm.intr.smax(%a, %b) : (i32, i32) -> i32
  llvm.intr.smin(%a, %b) : (i32, i32) -> i32
  llvm.intr.umax(%a, %b) : (i32, i32) -> i32
  llvm.intr.umin(%a, %b) : (i32, i32) -> i32
  llvm.intr.sadd.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.uadd.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.ssub.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.usub.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.sshl.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.ushl.sat(%a, %b) : (i32, i32) -> i32
  llvm.intr.fshl(%a, %b, %three) : (i32, i32, i32) -> i32
  llvm.intr.fshr(%a, %b, %three) : (i32, i32, i32) -> i32
  llvm.intr.scmp(%a, %b) : (i32, i32) -> i8
  llvm.intr.ucmp(%a, %b) : (i32, i32) -> i8
  "llvm.intr.ctlz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  "llvm.intr.cttz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
  "llvm.intr.is.constant"(%a) : (i32) -> i1
  "llvm.intr.sadd.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  "llvm.intr.uadd.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  "llvm.intr.ssub.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  "llvm.intr.usub.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  "llvm.intr.smul.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  "llvm.intr.umul.with.overflow"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

llvm.func @floats(%x: f32, %y: f32, %n: i32) {
  llvm.fadd %x, %y : f32
  llvm.fsub %x, %y : f32
  llvm.fmul %x, %y : f32
  llvm.fdiv %x, %y : f32
  llvm.frem %x, %y : f32
  llvm.fneg %x : f32
  llvm.fcmp "_true" %x, %y : f32
  llvm.fpext %x : f32 to f64
  llvm.fptrunc %x : f32 to f16
  llvm.fptosi %x : f32 to i32
  llvm.fptoui %x : f32 to i32
  llvm.intr.fabs(%x) : (f32) -> f32
  llvm.intr.ceil(%x) : (f32) -> f32
  llvm.intr.floor(%x) : (f32) -> f32
  llvm.intr.trunc(%x) : (f32) -> f32
  llvm.intr.round(%x) : (f32) -> f32
  llvm.intr.roundeven(%x) : (f32) -> f32
  llvm.intr.rint(%x) : (f32) -> f32
  llvm.intr.nearbyint(%x) : (f32) -> f32
  llvm.intr.sqrt(%x) : (f32) -> f32
  llvm.intr.exp(%x) : (f32) -> f32
  llvm.intr.exp2(%x) : (f32) -> f32
  llvm.intr.exp10(%x) : (f32) -> f32
  llvm.intr.log(%x) : (f32) -> f32
  llvm.intr.log2(%x) : (f32) -> f32
  llvm.intr.log10(%x) : (f32) -> f32
  llvm.intr.sin(%x) : (f32) -> f32
  llvm.intr.cos(%x) : (f32) -> f32
  llvm.intr.tan(%x) : (f32) -> f32
  llvm.intr.asin(%x) : (f32) -> f32
  llvm.intr.acos(%x) : (f32) -> f32
  llvm.intr.atan(%x) : (f32) -> f32
  llvm.intr.sinh(%x) : (f32) -> f32
  llvm.intr.cosh(%x) : (f32) -> f32
  llvm.intr.tanh(%x) : (f32) -> f32
  llvm.intr.copysign(%x, %y) : (f32, f32) -> f32
  llvm.intr.maximum(%x, %y) : (f32, f32) -> f32
  llvm.intr.minimum(%x, %y) : (f32, f32) -> f32
  llvm.intr.maxnum(%x, %y) : (f32, f32) -> f32
  llvm.intr.minnum(%x, %y) : (f32, f32) -> f32
  llvm.intr.pow(%x, %y) : (f32, f32) -> f32
  llvm.intr.atan2(%x, %y) : (f32, f32) -> f32
  llvm.intr.fma(%x, %y, %y) : (f32, f32, f32) -> f32
  llvm.intr.fmuladd(%x, %y, %y) : (f32, f32, f32) -> f32
  llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  llvm.intr.ldexp(%x, %n) : (f32, i32) -> f32
  llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  llvm.intr.lround(%x) : (f32) -> i64
  llvm.intr.llround(%x) : (f32) -> i64
  llvm.intr.lrint(%x) : (f32) -> i64
  llvm.intr.llrint(%x) : (f32) -> i64
  "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  llvm.return
}

llvm.func @parts(%v: vector<4xi32>, %w: vector<4xf32>, %half: vector<2xi32>, %s: !pair, %i: i32, %x: f32) {
  llvm.extractvalue %s[1] : !pair
  llvm.insertvalue %i, %s[0] : !pair
  llvm.extractelement %v[%i : i32] : vector<4xi32>
  llvm.insertelement %i, %v[%i : i32] : vector<4xi32>
  llvm.shufflevector %v, %v [7, -1] : vector<4xi32>
  llvm.intr.stepvector : vector<4xi32>
  llvm.intr.vector.insert %half, %v[2] : vector<2xi32> into vector<4xi32>
  llvm.intr.vector.extract %v[2] : vector<2xi32> from vector<4xi32>
  llvm.intr.get.active.lane.mask %i, %i : i32, i32 to vector<4xi1>
  llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xi32> into vector<4xi32>
  llvm.intr.matrix.multiply %w, %w {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
      : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.vector.reduce.add"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.mul"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.and"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.or"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.xor"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.smax"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.smin"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.umax"(%v) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.umin"(%v) : (vector<4xi32>) -> i32
  llvm.intr.vector.reduce.fmax(%w) : (vector<4xf32>) -> f32
  llvm.intr.vector.reduce.fmin(%w) : (vector<4xf32>) -> f32
  llvm.intr.vector.reduce.fmaximum(%w) : (vector<4xf32>) -> f32
  llvm.intr.vector.reduce.fminimum(%w) : (vector<4xf32>) -> f32
  "llvm.intr.vector.reduce.fadd"(%x, %w) : (f32, vector<4xf32>) -> f32
  "llvm.intr.vector.reduce.fmul"(%x, %w) : (f32, vector<4xf32>) -> f32
  "llvm.intr.vscale"() : () -> i64
  "llvm.intr.vector.interleave2"(%half, %half) : (vector<2xi32>, vector<2xi32>) -> vector<4xi32>
  "llvm.intr.vector.deinterleave2"(%v) : (vector<4xi32>) -> !llvm.struct<(vector<2xi32>, vector<2xi32>)>
  llvm.return
}

llvm.func @accesses(%i: i32, %byte: i8, %n: i64, %v: vector<4xi32>, %m: vector<4xi1>, %all: vector<4x!llvm.ptr>, ...) {
  %p = llvm.mlir.addressof @memory : !llvm.ptr
  %local = llvm.mlir.addressof @own : !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %mark = llvm.intr.stacksave : !llvm.ptr
  %since = llvm.intr.invariant.start 4, %p : !llvm.ptr
  llvm.getelementptr inbounds|nuw %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !pair
  llvm.load %p : !llvm.ptr -> i32
  llvm.store volatile %i, %p atomic release {alignment = 4} : i32, !llvm.ptr
  llvm.atomicrmw _xor %p, %i syncscope("singlethread") monotonic : !llvm.ptr, i32
  llvm.cmpxchg weak %p, %i, %i acq_rel acquire : !llvm.ptr, i32
  llvm.fence seq_cst
  llvm.ptrtoint %p : !llvm.ptr to i64
  llvm.inttoptr %n : i64 to !llvm.ptr
  llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.dso_local_equivalent @nothing : !llvm.ptr
  llvm.va_arg %p : (!llvm.ptr) -> i32
  llvm.intr.vastart %p : !llvm.ptr
  llvm.intr.vaend %p : !llvm.ptr
  llvm.intr.vacopy %p to %p : !llvm.ptr, !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  llvm.intr.stackrestore %mark : !llvm.ptr
  llvm.intr.invariant.end %since, 4, %p : !llvm.ptr
  llvm.intr.launder.invariant.group %p : !llvm.ptr
  llvm.intr.strip.invariant.group %p : !llvm.ptr
  llvm.intr.ptrmask %p, %n : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  llvm.intr.masked.store %v, %p, %m {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into !llvm.ptr
  llvm.intr.masked.gather %all, %m {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xi32>
  llvm.intr.masked.scatter %v, %all, %m {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into vector<4x!llvm.ptr>
  llvm.intr.matrix.column.major.load %p, <stride = %n> {isVolatile = false, rows = 2 : i32, columns = 2 : i32}
      : vector<4xi32> from !llvm.ptr stride i64
  llvm.intr.matrix.column.major.store %v, %p, <stride = %n> {isVolatile = false, rows = 2 : i32, columns = 2 : i32}
      : vector<4xi32> to !llvm.ptr stride i64
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_plus_uconst(4)]> = %i : i32
  llvm.intr.dbg.label #llvm.di_label<scope = #function, name = "l">
  llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy.inline"(%p, %p) <{len = 4 : i32, isVolatile = false}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.memset.inline"(%p, %byte) <{len = 4 : i64, isVolatile = true}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.prefetch"(%p) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
  "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  "llvm.intr.threadlocal.address"(%local) : (!llvm.ptr) -> !llvm.ptr
  "llvm.intr.var.annotation"(%p, %p, %p, %i, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  "llvm.intr.ptr.annotation"(%p, %p, %p, %i, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.annotation"(%i, %p, %p, %i) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
  llvm.return
}

llvm.func @control(%c: i1, %i: i32, %x: f32) attributes {personality = @personality} {
  llvm.call tail @nothing() ["deopt"(%i : i32)] : () -> ()
  llvm.call_intrinsic "llvm.canonicalize"(%x) : (f32) -> f32
  llvm.inline_asm has_side_effects "nop", "r" %i : (i32) -> ()
  %address = llvm.blockaddress <function = @control, tag = <id = 0>> : !llvm.ptr
  llvm.cond_br %c weights([1, 9]), ^many, ^indirect
^many:
  llvm.switch %i : i32, ^indirect [1: ^call, -2: ^stop]
^indirect:
  llvm.indirectbr %address : !llvm.ptr, [^tagged]
^tagged:
  llvm.blocktag <id = 0>
  llvm.br ^call
^call:
  llvm.invoke @nothing() to ^stop unwind ^thrown : () -> ()
^thrown:
  %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
^stop:
  llvm.intr.debugtrap
  llvm.intr.ubsantrap <{failureKind = 1 : i8}>
  llvm.intr.trap
  llvm.unreachable
}
