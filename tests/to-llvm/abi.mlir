// RUN: laminir-opt %s --convert-to-llvm | FileCheck %s
// RUN: laminir-opt %s --convert-arith-to-llvm | FileCheck %s --check-prefix=PART
// RUN: laminir-opt %s --pass-pipeline='builtin.module(func.func(convert-math-to-llvm), convert-to-llvm)' | FileCheck %s --check-prefix=NESTED

// CHECK-LABEL: llvm.func @_mlir_ciface_spread(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) {
// CHECK-LABEL: llvm.func @spread(%arg0: !llvm.ptr, %arg1: !llvm.ptr {llvm.noalias}, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64, %arg6: !llvm.ptr)
// CHECK-SAME:    -> !llvm.struct<(struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>, i64)>
func.func @spread(%row: memref<?xf32> {llvm.noalias}, %any: memref<*xf32>) -> (memref<?xf32>, index) attributes {llvm.emit_c_interface} {
  %rank = memref.rank %any : memref<*xf32>
  return %row, %rank : memref<?xf32>, index
}

// CHECK: llvm.func @narrow(i1 {llvm.zeroext}, i8 {llvm.signext}, i16 {llvm.zeroext}, i32) -> i8
func.func private @narrow(i1, i8, ui16, i32) -> i8

// CHECK: llvm.func internal @hidden(%arg0: i8) -> (i8 {llvm.signext})
func.func private @hidden(%x: i8) -> i8 {
  return %x : i8
}

// PART-LABEL: func.func @next(%arg0: index) -> index
// PART:         builtin.unrealized_conversion_cast %arg0 : index to i64
// PART:         llvm.add
// PART:         builtin.unrealized_conversion_cast %{{.*}} : i64 to index
func.func @next(%x: index) -> index {
  %one = arith.constant 1 : index
  %next = arith.addi %x, %one : index
  return %next : index
}

// NESTED:     llvm.func @sinf(f32) -> f32
// NESTED:     llvm.call @sinf
// NESTED-NOT: llvm.func @sinf
func.func @sine(%x: f32) -> f32 {
  %y = math.sin %x : f32
  return %y : f32
}

func.func @same_sine(%x: f32) -> f32 {
  %y = math.sin %x : f32
  return %y : f32
}
