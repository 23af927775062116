// The running sum gets an element for each iteration, but no memory if the loops never get to it.
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize | FileCheck %s --check-prefix=CODE
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - | FileCheck %s

// CODE: memref.alloc
func.func @column_sums(%A: memref<?x?x?xi32> {llvm.noalias}, %S: memref<?xi32>, %planes: index, %rows: index, %columns: index) {
  %zero = arith.constant 0 : i32
  affine.for %p = 0 to %planes {
    affine.for %j = 0 to %columns {
      %sum = affine.for %i = 0 to %rows iter_args(%part = %zero) -> i32 {
        %x = affine.load %A[0, %i, %j] : memref<?x?x?xi32>
        %next = arith.addi %part, %x : i32
        affine.yield %next : i32
      }
      affine.store %sum, %S[%j] : memref<?xi32>
    }
  }
  return
}

func.func @main() {
  %none = arith.constant 0 : index
  %many = arith.constant 100000000000 : index
  %A = memref.alloc(%none, %none, %none) : memref<?x?x?xi32>
  %S = memref.alloc(%none) : memref<?xi32>
  call @column_sums(%A, %S, %none, %many, %many) : (memref<?x?x?xi32>, memref<?xi32>, index, index, index) -> ()
  // CHECK: 0
  vector.print %none : index
  return
}
