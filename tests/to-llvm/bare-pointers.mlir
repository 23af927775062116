// RUN: laminir-opt %s --convert-func-to-llvm=use-bare-ptr-memref-call-conv --convert-to-llvm -o %t
// RUN: laminir-opt %t | FileCheck %s --check-prefix=IR
// RUN: laminir run %t | FileCheck %s

// IR: llvm.func @bump(%arg0: !llvm.ptr) -> !llvm.ptr
func.func @bump(%table: memref<2x2xi32>) -> memref<2x2xi32> {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  memref.store %seven, %table[%c1, %c1] : memref<2x2xi32>
  return %table : memref<2x2xi32>
}

// CHECK: 7
func.func @main() {
  %c1 = arith.constant 1 : index
  %table = memref.alloca() : memref<2x2xi32>
  %same = call @bump(%table) : (memref<2x2xi32>) -> memref<2x2xi32>
  %x = memref.load %same[%c1, %c1] : memref<2x2xi32>
  vector.print %x : i32
  return
}
