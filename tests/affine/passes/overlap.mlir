// A public function may be given one buffer twice. Each pass guards what it does, and the results stay.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --affine-scalrep | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-invariant-code-motion | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-super-vectorize=virtual-vector-size=2 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-tile=tile-size=2 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll-jam=unroll-jam-factor=2 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-interchange=order=1,0 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-parallelize | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-fusion | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-distribute | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-scalrep | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-invariant-code-motion | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-super-vectorize=virtual-vector-size=2 | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-tile=tile-size=2 | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-unroll-jam=unroll-jam-factor=2 | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-interchange=order=1,0 | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-parallelize | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-fusion | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --affine-loop-distribute | FileCheck %s --check-prefix=GUARDED
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize | FileCheck %s --check-prefix=GUARDED

!square = memref<4x4xi64>

// GUARDED-LABEL: @kernel
// GUARDED:       memref.extract_aligned_pointer_as_index
// GUARDED:       {laminir.guard}
// GUARDED-LABEL: @show
func.func @kernel(%A: !square, %B: !square) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %corner = affine.load %A[0, 0] : !square
      %x = affine.load %A[3 - %j, 3 - %i] : !square
      %sum = arith.addi %x, %corner : i64
      affine.store %sum, %B[%i, %j] : !square
    }
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %x = affine.load %B[%i, %j] : !square
      %twice = arith.addi %x, %x : i64
      affine.store %twice, %A[%j, %i] : !square
      %again = affine.load %B[%i, %j] : !square
      %sum = arith.addi %again, %twice : i64
      affine.store %sum, %B[%i, %j] : !square
    }
  }
  affine.for %i = 0 to 4 {
    %five = arith.constant 5 : i64
    %six = arith.constant 6 : i64
    affine.store %five, %A[3, %i] : !square
    affine.store %six, %B[3, 3 - %i] : !square
  }
  affine.for %i = 0 to 4 {
    %x = affine.load %B[3, 3 - %i] : !square
    affine.store %x, %B[2, %i] : !square
  }
  affine.for %i = 0 to 4 {
    %x = affine.load %B[2, %i] : !square
    affine.store %x, %A[2, 3 - %i] : !square
  }
  return
}

func.func private @show(%A: !square) {
  %all = affine.vector_load %A[0, 0] : !square, vector<4x4xi64>
  vector.print %all : vector<4x4xi64>
  return
}

memref.global "private" @a : !square = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]>
memref.global "private" @b : !square = dense<0>

func.func @main() {
  %a = memref.get_global @a : !square
  %b = memref.get_global @b : !square
  call @kernel(%a, %b) : (!square, !square) -> ()
  // CHECK: ( ( 51, 39, 27, 15 ), ( 48, 36, 24, 12 ), ( 6, 6, 6, 6 ), ( 6, 6, 6, 6 ) )
  call @show(%b) : (!square) -> ()
  call @kernel(%a, %a) : (!square, !square) -> ()
  // CHECK-NEXT: ( ( 156, 180, 236, 268 ), ( 270, 180, 244, 392 ), ( 5, 5, 5, 5 ), ( 6, 6, 5, 5 ) )
  call @show(%a) : (!square) -> ()
  return
}
