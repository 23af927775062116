// The ops of vector predication. Lane 2 is not in the mask, and lane 3 is beyond the length.

// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm | laminir translate --mlir-to-llvmir | FileCheck %s --check-prefix=IR

!ints = vector<4xi32>
!floats = vector<4xf32>
!mask = vector<4xi1>

func.func private @show(%v: !ints) {
  %active = vector.shuffle %v, %v [0, 1] : !ints, !ints
  vector.print %active : vector<2xi32>
  return
}

func.func private @show_floats(%v: !floats) {
  %active = vector.shuffle %v, %v [0, 1] : !floats, !floats
  vector.print %active : vector<2xf32>
  return
}

llvm.mlir.global private constant @table(dense<[4, 5, 6]> : tensor<3xi32>) : !llvm.array<3 x i32>

func.func @main() {
  %a = llvm.mlir.constant(dense<[-7, 6, 5, 9]> : !ints) : !ints
  %b = llvm.mlir.constant(dense<[2, 3, 0, 0]> : !ints) : !ints
  %x = llvm.mlir.constant(dense<[-7.0, 6.0, 5.0, 9.0]> : !floats) : !floats
  %y = llvm.mlir.constant(dense<[2.0, 3.0, 0.0, 0.0]> : !floats) : !floats
  %m = llvm.mlir.constant(dense<[true, true, false, true]> : !mask) : !mask
  %n = llvm.mlir.constant(3 : i32) : i32
  %three = llvm.mlir.constant(3.0 : f32) : f32

  %add = "llvm.intr.vp.add"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -5, 9 )
  call @show(%add) : (!ints) -> ()
  %sub = "llvm.intr.vp.sub"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -9, 3 )
  call @show(%sub) : (!ints) -> ()
  %mul = "llvm.intr.vp.mul"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -14, 18 )
  call @show(%mul) : (!ints) -> ()
  %ashr = "llvm.intr.vp.ashr"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -2, 0 )
  call @show(%ashr) : (!ints) -> ()
  %lshr = "llvm.intr.vp.lshr"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 1073741822, 0 )
  call @show(%lshr) : (!ints) -> ()
  %shl = "llvm.intr.vp.shl"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -28, 48 )
  call @show(%shl) : (!ints) -> ()
  %or = "llvm.intr.vp.or"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -5, 7 )
  call @show(%or) : (!ints) -> ()
  %and = "llvm.intr.vp.and"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 0, 2 )
  call @show(%and) : (!ints) -> ()
  %xor = "llvm.intr.vp.xor"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -5, 5 )
  call @show(%xor) : (!ints) -> ()
  %smax = "llvm.intr.vp.smax"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 2, 6 )
  call @show(%smax) : (!ints) -> ()
  %smin = "llvm.intr.vp.smin"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -7, 3 )
  call @show(%smin) : (!ints) -> ()
  %umax = "llvm.intr.vp.umax"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -7, 6 )
  call @show(%umax) : (!ints) -> ()
  %umin = "llvm.intr.vp.umin"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 2, 3 )
  call @show(%umin) : (!ints) -> ()
  %sdiv = "llvm.intr.vp.sdiv"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -3, 2 )
  call @show(%sdiv) : (!ints) -> ()
  %udiv = "llvm.intr.vp.udiv"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 2147483644, 2 )
  call @show(%udiv) : (!ints) -> ()
  %srem = "llvm.intr.vp.srem"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( -1, 0 )
  call @show(%srem) : (!ints) -> ()
  %urem = "llvm.intr.vp.urem"(%a, %b, %m, %n) : (!ints, !ints, !mask, i32) -> !ints
  // CHECK: ( 1, 0 )
  call @show(%urem) : (!ints) -> ()

  %fadd = "llvm.intr.vp.fadd"(%x, %y, %m, %n) : (!floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -5, 9 )
  call @show_floats(%fadd) : (!floats) -> ()
  %fsub = "llvm.intr.vp.fsub"(%x, %y, %m, %n) : (!floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -9, 3 )
  call @show_floats(%fsub) : (!floats) -> ()
  %fmul = "llvm.intr.vp.fmul"(%x, %y, %m, %n) : (!floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -14, 18 )
  call @show_floats(%fmul) : (!floats) -> ()
  %fdiv = "llvm.intr.vp.fdiv"(%x, %y, %m, %n) : (!floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -3.5, 2 )
  call @show_floats(%fdiv) : (!floats) -> ()
  %frem = "llvm.intr.vp.frem"(%x, %y, %m, %n) : (!floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -1, 0 )
  call @show_floats(%frem) : (!floats) -> ()
  %fneg = "llvm.intr.vp.fneg"(%x, %m, %n) : (!floats, !mask, i32) -> !floats
  // CHECK: ( 7, -6 )
  call @show_floats(%fneg) : (!floats) -> ()
  %fmuladd = "llvm.intr.vp.fmuladd"(%x, %y, %x, %m, %n) : (!floats, !floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -21, 24 )
  call @show_floats(%fmuladd) : (!floats) -> ()
  %fma = "llvm.intr.vp.fma"(%x, %y, %x, %m, %n) : (!floats, !floats, !floats, !mask, i32) -> !floats
  // CHECK: ( -21, 24 )
  call @show_floats(%fma) : (!floats) -> ()

  %reduce_add = "llvm.intr.vp.reduce.add"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}2{{$}}
  vector.print %reduce_add : i32
  %reduce_mul = "llvm.intr.vp.reduce.mul"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}-126{{$}}
  vector.print %reduce_mul : i32
  %reduce_and = "llvm.intr.vp.reduce.and"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}0{{$}}
  vector.print %reduce_and : i32
  %reduce_or = "llvm.intr.vp.reduce.or"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}-1{{$}}
  vector.print %reduce_or : i32
  %reduce_xor = "llvm.intr.vp.reduce.xor"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}-4{{$}}
  vector.print %reduce_xor : i32
  %reduce_smax = "llvm.intr.vp.reduce.smax"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}6{{$}}
  vector.print %reduce_smax : i32
  %reduce_smin = "llvm.intr.vp.reduce.smin"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}-7{{$}}
  vector.print %reduce_smin : i32
  %reduce_umax = "llvm.intr.vp.reduce.umax"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}-7{{$}}
  vector.print %reduce_umax : i32
  %reduce_umin = "llvm.intr.vp.reduce.umin"(%n, %a, %m, %n) : (i32, !ints, !mask, i32) -> i32
  // CHECK: {{^}}3{{$}}
  vector.print %reduce_umin : i32
  %reduce_fadd = "llvm.intr.vp.reduce.fadd"(%three, %x, %m, %n) : (f32, !floats, !mask, i32) -> f32
  // CHECK: {{^}}2{{$}}
  vector.print %reduce_fadd : f32
  %reduce_fmul = "llvm.intr.vp.reduce.fmul"(%three, %x, %m, %n) : (f32, !floats, !mask, i32) -> f32
  // CHECK: {{^}}-126{{$}}
  vector.print %reduce_fmul : f32
  %reduce_fmax = "llvm.intr.vp.reduce.fmax"(%three, %x, %m, %n) : (f32, !floats, !mask, i32) -> f32
  // CHECK: {{^}}6{{$}}
  vector.print %reduce_fmax : f32
  %reduce_fmin = "llvm.intr.vp.reduce.fmin"(%three, %x, %m, %n) : (f32, !floats, !mask, i32) -> f32
  // CHECK: {{^}}-7{{$}}
  vector.print %reduce_fmin : f32

  %trunc = "llvm.intr.vp.trunc"(%a, %m, %n) : (!ints, !mask, i32) -> vector<4xi8>
  %zext = "llvm.intr.vp.zext"(%trunc, %m, %n) : (vector<4xi8>, !mask, i32) -> !ints
  // CHECK: ( 249, 6 )
  call @show(%zext) : (!ints) -> ()
  %sext = "llvm.intr.vp.sext"(%trunc, %m, %n) : (vector<4xi8>, !mask, i32) -> !ints
  // CHECK: ( -7, 6 )
  call @show(%sext) : (!ints) -> ()
  %fpext = "llvm.intr.vp.fpext"(%x, %m, %n) : (!floats, !mask, i32) -> vector<4xf64>
  %fptrunc = "llvm.intr.vp.fptrunc"(%fpext, %m, %n) : (vector<4xf64>, !mask, i32) -> !floats
  // CHECK: ( -7, 6 )
  call @show_floats(%fptrunc) : (!floats) -> ()
  %fptosi = "llvm.intr.vp.fptosi"(%x, %m, %n) : (!floats, !mask, i32) -> !ints
  // CHECK: ( -7, 6 )
  call @show(%fptosi) : (!ints) -> ()
  %fptoui = "llvm.intr.vp.fptoui"(%y, %m, %n) : (!floats, !mask, i32) -> !ints
  // CHECK: ( 2, 3 )
  call @show(%fptoui) : (!ints) -> ()
  %sitofp = "llvm.intr.vp.sitofp"(%a, %m, %n) : (!ints, !mask, i32) -> !floats
  // CHECK: ( -7, 6 )
  call @show_floats(%sitofp) : (!floats) -> ()
  %uitofp = "llvm.intr.vp.uitofp"(%trunc, %m, %n) : (vector<4xi8>, !mask, i32) -> !floats
  // CHECK: ( 249, 6 )
  call @show_floats(%uitofp) : (!floats) -> ()
  %inttoptr = "llvm.intr.vp.inttoptr"(%b, %m, %n) : (!ints, !mask, i32) -> vector<4x!llvm.ptr>
  %ptrtoint = "llvm.intr.vp.ptrtoint"(%inttoptr, %m, %n) : (vector<4x!llvm.ptr>, !mask, i32) -> !ints
  // CHECK: ( 2, 3 )
  call @show(%ptrtoint) : (!ints) -> ()

  // CHECK: ( -7, 6, 0, 0 )
  %merge = "llvm.intr.vp.merge"(%m, %a, %b, %n) : (!mask, !ints, !ints, i32) -> !ints
  vector.print %merge : !ints
  // CHECK: ( -7, 6 )
  %select = "llvm.intr.vp.select"(%m, %a, %b, %n) : (!mask, !ints, !ints, i32) -> !ints
  call @show(%select) : (!ints) -> ()

  // The memory has room for the active lanes alone.
  %p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %eight = llvm.mlir.constant(8 : i32) : i32
  "llvm.intr.vp.store"(%a, %p, %m, %n) : (!ints, !llvm.ptr, !mask, i32) -> ()
  "llvm.intr.experimental.vp.strided.store"(%b, %p, %eight, %m, %n) : (!ints, !llvm.ptr, i32, !mask, i32) -> ()
  %load = "llvm.intr.vp.load"(%p, %m, %n) : (!llvm.ptr, !mask, i32) -> !ints
  // CHECK: ( 2, 6 )
  call @show(%load) : (!ints) -> ()
  %strided = "llvm.intr.experimental.vp.strided.load"(%p, %eight, %m, %n) : (!llvm.ptr, i32, !mask, i32) -> !ints
  // CHECK: ( 2, 3 )
  call @show(%strided) : (!ints) -> ()

  %table = llvm.mlir.addressof @table : !llvm.ptr
  %first = "llvm.intr.vp.load"(%table, %m, %n) : (!llvm.ptr, !mask, i32) -> !ints
  // CHECK: ( 4, 5 )
  call @show(%first) : (!ints) -> ()
  %ends = "llvm.intr.experimental.vp.strided.load"(%table, %eight, %m, %n) : (!llvm.ptr, i32, !mask, i32) -> !ints
  // CHECK: ( 4, 6 )
  call @show(%ends) : (!ints) -> ()
  return
}

// IR: @llvm.vp.add.v4i32(
// IR: @llvm.vp.reduce.add.v4i32(i32 3,
// IR: @llvm.vp.trunc.v4i8.v4i32(
// IR: @llvm.vp.merge.v4i32(
// IR: @llvm.vp.store.v4i32.p0(
// IR: @llvm.experimental.vp.strided.load.v4i32.p0.i32(
