// The guard of a nest tests buffers that the nest itself names.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size --polyhedral-optimize=any-size | laminir run - | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize --remarks --verify-diagnostics -o /dev/null

!square = memref<32x32xi32>
memref.global "private" @ones : !square = dense<1>
memref.global "private" @tens : !square = dense<10>
memref.global "private" @sums : !square = dense<100>

func.func @add(%A: !square, %B: !square, %C: !square, %is_first: i1) {
  // expected-remark-re @below {{optimized: {{.*}} check of overlap}}
  affine.for %j = 0 to 32 {
    affine.for %i = 0 to 32 {
      %ones = memref.get_global @ones : !square
      %either = arith.select %is_first, %B, %C : !square
      %any = memref.cast %A : !square to memref<?x?xi32>
      %x = affine.load %ones[%i, %j] : !square
      %y = affine.load %either[%i, %j] : !square
      %z = affine.load %any[%i, %j] : memref<?x?xi32>
      %part = arith.addi %x, %y : i32
      %sum = arith.addi %part, %z : i32
      affine.store %sum, %any[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %tens = memref.get_global @tens : !square
  %sums = memref.get_global @sums : !square
  call @add(%sums, %tens, %sums, %true) : (!square, !square, !square, i1) -> ()
  call @add(%sums, %tens, %sums, %false) : (!square, !square, !square, i1) -> ()
  %x = affine.load %sums[3, 5] : !square
  // CHECK: 223
  vector.print %x : i32
  return
}
