// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: @bitreverse(
// CHECK-NEXT:    llvm.mlir.constant(-32768 : i16)
llvm.func @bitreverse() -> i16 {
  %a = llvm.mlir.constant(1 : i16) : i16
  %r = llvm.intr.bitreverse(%a) : (i16) -> i16
  llvm.return %r : i16
}

// CHECK-LABEL: @bswap(
// CHECK-NEXT:    llvm.mlir.constant(513 : i16)
llvm.func @bswap() -> i16 {
  %a = llvm.mlir.constant(258 : i16) : i16
  %r = llvm.intr.bswap(%a) : (i16) -> i16
  llvm.return %r : i16
}

// CHECK-LABEL: @fshl(
// CHECK-NEXT:    llvm.mlir.constant(3 : i8)
llvm.func @fshl() -> i8 {
  %a = llvm.mlir.constant(1 : i8) : i8
  %b = llvm.mlir.constant(-128 : i8) : i8
  %c = llvm.mlir.constant(9 : i8) : i8
  %r = llvm.intr.fshl(%a, %b, %c) : (i8, i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @fshr(
// CHECK-NEXT:    llvm.mlir.constant(65 : i8)
llvm.func @fshr() -> i8 {
  %a = llvm.mlir.constant(1 : i8) : i8
  %b = llvm.mlir.constant(4 : i8) : i8
  %c = llvm.mlir.constant(2 : i8) : i8
  %r = llvm.intr.fshr(%a, %b, %c) : (i8, i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @fshr_by_width(
// CHECK-NEXT:    llvm.mlir.constant(4 : i8)
llvm.func @fshr_by_width() -> i8 {
  %a = llvm.mlir.constant(1 : i8) : i8
  %b = llvm.mlir.constant(4 : i8) : i8
  %c = llvm.mlir.constant(8 : i8) : i8
  %r = llvm.intr.fshr(%a, %b, %c) : (i8, i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @sadd_sat(
// CHECK-NEXT:    llvm.mlir.constant(127 : i8)
llvm.func @sadd_sat() -> i8 {
  %a = llvm.mlir.constant(100 : i8) : i8
  %b = llvm.mlir.constant(100 : i8) : i8
  %r = llvm.intr.sadd.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @ssub_sat(
// CHECK-NEXT:    llvm.mlir.constant(-128 : i8)
llvm.func @ssub_sat() -> i8 {
  %a = llvm.mlir.constant(-100 : i8) : i8
  %b = llvm.mlir.constant(100 : i8) : i8
  %r = llvm.intr.ssub.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @uadd_sat(
// CHECK-NEXT:    llvm.mlir.constant(-1 : i8)
llvm.func @uadd_sat() -> i8 {
  %a = llvm.mlir.constant(-9 : i8) : i8
  %b = llvm.mlir.constant(100 : i8) : i8
  %r = llvm.intr.uadd.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @usub_sat(
// CHECK-NEXT:    llvm.mlir.constant(0 : i8)
llvm.func @usub_sat() -> i8 {
  %a = llvm.mlir.constant(9 : i8) : i8
  %b = llvm.mlir.constant(100 : i8) : i8
  %r = llvm.intr.usub.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @sshl_sat(
// CHECK-NEXT:    llvm.mlir.constant(127 : i8)
llvm.func @sshl_sat() -> i8 {
  %a = llvm.mlir.constant(33 : i8) : i8
  %b = llvm.mlir.constant(2 : i8) : i8
  %r = llvm.intr.sshl.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @ushl_sat(
// CHECK-NEXT:    llvm.mlir.constant(-124 : i8)
llvm.func @ushl_sat() -> i8 {
  %a = llvm.mlir.constant(33 : i8) : i8
  %b = llvm.mlir.constant(2 : i8) : i8
  %r = llvm.intr.ushl.sat(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @scmp(
// CHECK-NEXT:    llvm.mlir.constant(-1 : i8)
llvm.func @scmp() -> i8 {
  %a = llvm.mlir.constant(-1 : i8) : i8
  %b = llvm.mlir.constant(1 : i8) : i8
  %r = llvm.intr.scmp(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @ucmp(
// CHECK-NEXT:    llvm.mlir.constant(1 : i8)
llvm.func @ucmp() -> i8 {
  %a = llvm.mlir.constant(-1 : i8) : i8
  %b = llvm.mlir.constant(1 : i8) : i8
  %r = llvm.intr.ucmp(%a, %b) : (i8, i8) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @lround(
// CHECK-NEXT:    llvm.mlir.constant(3 : i8)
llvm.func @lround() -> i8 {
  %a = llvm.mlir.constant(2.5 : f32) : f32
  %r = llvm.intr.lround(%a) : (f32) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @lrint(
// CHECK-NEXT:    llvm.mlir.constant(2 : i8)
llvm.func @lrint() -> i8 {
  %a = llvm.mlir.constant(2.5 : f32) : f32
  %r = llvm.intr.lrint(%a) : (f32) -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @ldexp(
// CHECK-NEXT:    llvm.mlir.constant(1.200000e+01 : f32)
llvm.func @ldexp() -> f32 {
  %a = llvm.mlir.constant(1.5 : f32) : f32
  %b = llvm.mlir.constant(3 : i32) : i32
  %r = llvm.intr.ldexp(%a, %b) : (f32, i32) -> f32
  llvm.return %r : f32
}

// CHECK-LABEL: @powi(
// CHECK-NEXT:    llvm.mlir.constant(2.500000e-01 : f32)
llvm.func @powi() -> f32 {
  %a = llvm.mlir.constant(2.0 : f32) : f32
  %b = llvm.mlir.constant(-2 : i32) : i32
  %r = llvm.intr.powi(%a, %b) : (f32, i32) -> f32
  llvm.return %r : f32
}

// CHECK-LABEL: @bitcast(
// CHECK-NEXT:    llvm.mlir.constant(1065353216 : i32)
llvm.func @bitcast() -> i32 {
  %a = llvm.mlir.constant(1.0 : f32) : f32
  %r = llvm.bitcast %a : f32 to i32
  llvm.return %r : i32
}

// A constant counts in the type of its result.
// CHECK-LABEL: @other_type(
// CHECK-NEXT:    llvm.mlir.constant(2 : i8)
llvm.func @other_type() -> i8 {
  %a = llvm.mlir.constant(257 : index) : i8
  %r = llvm.add %a, %a : i8
  llvm.return %r : i8
}

// CHECK-LABEL: @by_zero(
// CHECK:         llvm.sdiv
llvm.func @by_zero() -> i8 {
  %zero = llvm.mlir.constant(0 : i8) : i8
  %r = llvm.sdiv %zero, %zero : i8
  llvm.return %r : i8
}

// The first is read past another insertion. The second is not what was inserted inside it.
// CHECK-LABEL: @parts(
// CHECK:         %[[INNER:.*]] = llvm.extractvalue
// CHECK:         llvm.call @use(%arg1, %[[INNER]])
!nest = !llvm.struct<(i32, array<2 x i32>)>
llvm.func @use(i32, !llvm.array<2 x i32>)
llvm.func @parts(%s: !nest, %x: i32, %y: i32) {
  %first = llvm.insertvalue %x, %s[0] : !nest
  %both = llvm.insertvalue %y, %first[1, 0] : !nest
  %a = llvm.extractvalue %both[0] : !nest
  %b = llvm.extractvalue %both[1] : !nest
  llvm.call @use(%a, %b) : (i32, !llvm.array<2 x i32>) -> ()
  llvm.return
}

// CHECK-LABEL: @decided(
// CHECK-NEXT:    llvm.getelementptr %arg0[2]
// CHECK-NEXT:    llvm.call @by_zero()
// CHECK-NEXT:    llvm.return
llvm.func @decided(%p: !llvm.ptr) -> !llvm.ptr {
  %two = llvm.mlir.constant(2) : i64
  %q = llvm.getelementptr %p[%two] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.switch %two : i64, ^other [2: ^two]
^two:
  %f = llvm.mlir.addressof @by_zero : !llvm.ptr
  llvm.call %f() : !llvm.ptr, () -> i8
  llvm.return %q : !llvm.ptr
^other:
  llvm.return %p : !llvm.ptr
}
