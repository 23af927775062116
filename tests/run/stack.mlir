// The buffers of all iterations together would overflow the stack of native code.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-scf-to-cf | laminir run - | FileCheck %s

func.func @touch(%m: memref<?xi8>) attributes {no_inline} {
  %x = arith.constant 1 : i8
  affine.store %x, %m[0] : memref<?xi8>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 60000 : index
  %trips = arith.constant 3000 : index
  %count = scf.for %i = %c0 to %trips step %c1 iter_args(%n = %c0) -> index {
    %fixed = memref.alloca() : memref<60000xi8>
    %cast = memref.cast %fixed : memref<60000xi8> to memref<?xi8>
    func.call @touch(%cast) : (memref<?xi8>) -> ()
    %any = memref.alloca(%size) {alignment = 64} : memref<?xi8>
    func.call @touch(%any) : (memref<?xi8>) -> ()
    %is_later = arith.cmpi sgt, %i, %c0 : index
    scf.if %is_later {
      %sometimes = memref.alloca(%size) : memref<?xi8>
      func.call @touch(%sometimes) : (memref<?xi8>) -> ()
    }
    %next = arith.addi %n, %c1 : index
    scf.yield %next : index
  }
  // CHECK: 3000
  vector.print %count : index
  return
}
