// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --sroa --mem2reg --cse --loop-invariant-code-motion | laminir run | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --sroa --mem2reg | FileCheck %s

!nest = !llvm.struct<(i64, array<2 x i64>)>

// CHECK-LABEL: @sum(
// CHECK-NOT:     {{alloca|load|store|lifetime}}
// CHECK:         llvm.intr.dbg.value
// CHECK-NOT:     {{alloca|load|store|lifetime}}
// OUT: 55
llvm.func @sum(%n: i64) -> i64 {
  %zero = llvm.mlir.constant(0) : i64
  %one = llvm.mlir.constant(1 : index) : i64
  %state = llvm.alloca %one x !nest : (i64) -> !llvm.ptr
  %counter = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.intr.lifetime.start %counter : !llvm.ptr
  llvm.intr.dbg.declare #llvm.di_local_variable<scope = #llvm.di_file<"a" in "">, name = "i"> = %counter : !llvm.ptr
  %total = llvm.getelementptr %state[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !nest
  llvm.store %one, %state : i64, !llvm.ptr
  llvm.store %zero, %total : i64, !llvm.ptr
  llvm.store %n, %counter : i64, !llvm.ptr
  llvm.br ^again
^again:
  %i = llvm.load %counter : !llvm.ptr -> i64
  %step = llvm.load %state : !llvm.ptr -> i64
  %old = llvm.load %total : !llvm.ptr -> i64
  %new = llvm.add %old, %i : i64
  %next = llvm.sub %i, %step : i64
  llvm.store %new, %total : i64, !llvm.ptr
  llvm.store %next, %counter : i64, !llvm.ptr
  llvm.switch %next : i64, ^again [0: ^done]
^done:
  llvm.return %new : i64
}

// A pointer to one field is moved on to the next.
// CHECK-LABEL: @neighbour(
// CHECK:         llvm.alloca %{{.*}} x !llvm.struct
// OUT-NEXT: 10
llvm.func @neighbour(%n: i64) -> i64 {
  %one = llvm.mlir.constant(1) : i64
  %s = llvm.alloca %one x !nest : (i64) -> !llvm.ptr
  %first = llvm.getelementptr %s[0, 0] : (!llvm.ptr) -> !llvm.ptr, !nest
  %second = llvm.getelementptr %s[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !nest
  %same = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %n, %same : i64, !llvm.ptr
  %r = llvm.load %second : !llvm.ptr -> i64
  llvm.return %r : i64
}

// One store covers two fields.
// CHECK-LABEL: @wide(
// CHECK:         llvm.alloca %{{.*}} x !llvm.array<2 x i32>
// OUT-NEXT: -1
llvm.func @wide() -> i64 {
  %one = llvm.mlir.constant(1) : i64
  %ones = llvm.mlir.constant(-1) : i64
  %s = llvm.alloca %one x !llvm.array<2 x i32> {alignment = 8} : (i64) -> !llvm.ptr
  llvm.store %ones, %s : i64, !llvm.ptr
  %high = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  %half = llvm.load %high : !llvm.ptr -> i32
  %r = llvm.sext %half : i32 to i64
  llvm.return %r : i64
}

// CHECK-LABEL: @kept(
// CHECK-COUNT-2: llvm.alloca
// OUT-NEXT: 20
llvm.func @kept(%n: i64) -> i64 {
  %one = llvm.mlir.constant(1) : i64
  %volatile = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %punned = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %n, %volatile : i64, !llvm.ptr
  llvm.store %n, %punned : i64, !llvm.ptr
  %a = llvm.load %volatile : !llvm.ptr -> i64
  %low = llvm.load %punned : !llvm.ptr -> i8
  %b = llvm.zext %low : i8 to i64
  %r = llvm.add %a, %b : i64
  llvm.return %r : i64
}

// The memory holds its own address, and is written through that.
// OUT-NEXT: 10
llvm.func @itself(%n: i64) -> i64 {
  %one = llvm.mlir.constant(1) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %p, %p : !llvm.ptr, !llvm.ptr
  %address = llvm.load %p : !llvm.ptr -> i64
  %q = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store %n, %q : i64, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i64
  llvm.return %r : i64
}

// All calls of it are in sight, and pass one pointer twice.
// OUT-NEXT: 20
llvm.func @double(%from: !llvm.ptr, %to: !llvm.ptr) -> i64 attributes {sym_visibility = "private"} {
  %old = llvm.load %from : !llvm.ptr -> i64
  %new = llvm.add %old, %old : i64
  llvm.store %new, %to : i64, !llvm.ptr
  %r = llvm.load %from : !llvm.ptr -> i64
  llvm.return %r : i64
}

func.func @main() {
  %one = llvm.mlir.constant(1) : i64
  %ten = llvm.mlir.constant(10) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %ten, %p : i64, !llvm.ptr
  %0 = llvm.call @sum(%ten) : (i64) -> i64
  %1 = llvm.call @neighbour(%ten) : (i64) -> i64
  %2 = llvm.call @wide() : () -> i64
  %3 = llvm.call @kept(%ten) : (i64) -> i64
  %4 = llvm.call @itself(%ten) : (i64) -> i64
  %5 = llvm.call @double(%p, %p) : (!llvm.ptr, !llvm.ptr) -> i64
  vector.print %0 : i64
  vector.print %1 : i64
  vector.print %2 : i64
  vector.print %3 : i64
  vector.print %4 : i64
  vector.print %5 : i64
  return
}
