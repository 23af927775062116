// RUN: not laminir translate %s --mlir-to-llvmir --split-input-file 2>&1 | FileCheck %s

// CHECK: translate-errors.mlir:7:8: error: 'arith.addi' op is not of the llvm dialect
llvm.func @unreached(%x: i32) {
  llvm.return
^dead:
  %y = arith.addi %x, %x : i32
  llvm.return
}

// -----

// CHECK: error: 'func.func' op is not of the llvm dialect
func.func private @f()

// -----

// CHECK: error: 'llvm.mlir.global' op has the type index, which LLVM does not have
llvm.mlir.global @g() : !llvm.array<2 x index>

// -----

// CHECK: error: 'llvm.mlir.global' op has a constant of more than 134217728 elements
llvm.mlir.global @g(dense<1> : tensor<4000000000xi8>) : !llvm.array<4000000000 x i8>

// -----

// CHECK: error: 'llvm.switch' op has the case 1 twice
llvm.func @f(%x: i32) {
  llvm.switch %x : i32, ^a [1: ^a, 1: ^a]
^a:
  llvm.return
}

// -----

// CHECK: error: 'llvm.mul' op cannot be part of a constant of LLVM
llvm.mlir.global @g() : i64 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %i = llvm.ptrtoint %p : !llvm.ptr to i64
  %m = llvm.mul %i, %i : i64
  llvm.return %m : i64
}
