// RUN: laminir-opt %s --convert-to-llvm --split-input-file --verify-diagnostics
// RUN: not laminir-opt %s --convert-arith-to-llvm=index-bitwidth=32 2>&1 | FileCheck %s --check-prefix=WIDTH
// RUN: not laminir-opt %s --convert-to-llvm=filter-dialects=arit 2>&1 | FileCheck %s --check-prefix=FILTER

// WIDTH: an index is lowered to 64 bits, not to 32
// FILTER: the dialect 'arit' has no patterns to llvm; did you mean 'arith'

// expected-error @below {{uses tuple<i1>, but native code has no such type}}
func.func private @f(tuple<i1>)

// -----

func.func @f(%cell: memref<memref<*xf32>>, %any: memref<*xf32>) {
  // expected-error @below {{cannot store an unranked memref}}
  memref.store %any, %cell[] : memref<memref<*xf32>>
  return
}

// -----

func.func @f(%cell: memref<i128>, %x: i128) {
  // expected-error @below {{on more than 64 bits}}
  %old = memref.atomic_rmw addi %x, %cell[] : (i128, memref<i128>) -> i128
  return
}

// -----

// expected-error @below {{has the name of a function of the C library}}
func.func @free(%buffer: memref<f32>) {
  memref.dealloc %buffer : memref<f32>
  return
}
