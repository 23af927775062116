// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize --remarks --verify-diagnostics -o /dev/null

!strided = memref<?x?xi64, strided<[?, ?], offset: ?>>

func.func @count(%A: !strided, %from: index, %to: index) {
  %ten = arith.constant 10 : i64
  // expected-remark-re @below {{optimized: {{.*}} check of overlap; {{.*}} check of sizes}}
  affine.for %i = %from to %to {
    affine.for %j = %from to %to {
      %old = affine.load %A[%i - symbol(%from), %j - symbol(%from)] : !strided
      %digit = affine.apply affine_map<(i)[from] -> (i - from + 1)>(%i)[%from]
      %wide = arith.index_cast %digit : index to i64
      %shifted = arith.muli %old, %ten : i64
      %new = arith.addi %shifted, %wide : i64
      affine.store %new, %A[%i - symbol(%from), %j - symbol(%from)] : !strided
    }
  }
  return
}

func.func @show(%stride: index, %from: index, %to: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0> : vector<4xi64>
  %flat = memref.alloca() : memref<4xi64>
  vector.store %zeros, %flat[%c0] : memref<4xi64>, vector<4xi64>
  %A = memref.reinterpret_cast %flat to offset: [%c0], sizes: [%c2, %c2], strides: [%stride, %c1]
    : memref<4xi64> to !strided
  call @count(%A, %from, %to) : (!strided, index, index) -> ()
  %all = vector.load %flat[%c0] : memref<4xi64>, vector<4xi64>
  vector.print %all : vector<4xi64>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %least = arith.constant -9223372036854775808 : index
  %high = arith.constant 9223372036854775805 : index
  %most = arith.constant 9223372036854775807 : index
  // CHECK: ( 1, 1, 2, 2 )
  call @show(%c2, %c0, %c2) : (index, index, index) -> ()
  // The rows overlap.
  // CHECK-NEXT: ( 1, 12, 2, 0 )
  call @show(%c1, %c0, %c2) : (index, index, index) -> ()
  // New bounds would wrap.
  // CHECK-NEXT: ( 1, 1, 2, 2 )
  call @show(%c2, %high, %most) : (index, index, index) -> ()
  // CHECK-NEXT: ( 0, 0, 0, 0 )
  call @show(%c2, %c1, %least) : (index, index, index) -> ()
  return
}
