// New bounds must not wrap where the old ones are at the ends of `index`.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --affine-loop-tile=tile-size=32 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-tile="tile-size=2 separate" | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll=unroll-factor=3 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll-jam=unroll-jam-factor=3 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-normalize | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-coalescing | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-skew=factor=2 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-interchange=order=1,0 | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-invariant-code-motion | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - --max-steps 100000 | FileCheck %s

func.func @count(%total: memref<i64>, %from: index, %to: index, %n: index) {
  %one = arith.constant 1 : i64
  affine.for %i = %from to %to {
    affine.for %j = 1 to %n step 2 {
      %old = affine.load %total[] : memref<i64>
      %new = arith.addi %old, %one : i64
      affine.store %new, %total[] : memref<i64>
    }
  }
  return
}

func.func @mark(%A: memref<4x4xi64>, %flag: memref<i64> {llvm.noalias}, %n: index) {
  %hundred = arith.constant 100 : i64
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      affine.store %hundred, %A[%i, %j] : memref<4x4xi64>
    }
  }
  affine.for %i = 0 to %n {
    affine.store %hundred, %flag[] : memref<i64>
  }
  return
}

// With no rows, the number of columns does not matter.
func.func @fill(%A: memref<4x4xi64>, %rows: index, %columns: index) {
  %one = arith.constant 1 : i64
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      affine.store %one, %A[%i, %j] : memref<4x4xi64>
    }
  }
  return
}

func.func private @show(%from: index, %to: index, %n: index) {
  %zero = arith.constant 0 : i64
  %total = memref.alloca() : memref<i64>
  %A = memref.alloca() : memref<4x4xi64>
  affine.store %zero, %total[] : memref<i64>
  call @mark(%A, %total, %n) : (memref<4x4xi64>, memref<i64>, index) -> ()
  call @count(%total, %from, %to, %n) : (memref<i64>, index, index, index) -> ()
  %result = affine.load %total[] : memref<i64>
  vector.print %result : i64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %least = arith.constant -9223372036854775808 : index
  %low = arith.constant -9223372036854775803 : index
  %high = arith.constant 9223372036854775800 : index
  %most = arith.constant 9223372036854775807 : index
  %A = memref.alloca() : memref<4x4xi64>
  call @fill(%A, %c0, %most) : (memref<4x4xi64>, index, index) -> ()
  // CHECK: {{^}}108{{$}}
  call @show(%c0, %c4, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}114{{$}}
  call @show(%high, %most, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}110{{$}}
  call @show(%least, %low, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}100{{$}}
  call @show(%most, %least, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}0{{$}}
  call @show(%c0, %c4, %least) : (index, index, index) -> ()
  return
}
