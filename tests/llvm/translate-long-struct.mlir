// RUN: laminir translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: %fields = type { i8, i8,
// CHECK: define {{.*}}%fields @f(%fields
// CHECK: insertvalue %fields
!long = !llvm.struct<(i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8,
  i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8,
  i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8,
  i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8,
  i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8)>
llvm.func @f(%all: !long, %x: i8) -> !long {
  %changed = llvm.insertvalue %x, %all[64] : !long
  llvm.return %changed : !long
}
