// RUN: laminir-opt %s --drop-equivalent-buffer-results | FileCheck %s --check-prefix=DROP
// RUN: laminir-opt %s --buffer-results-to-out-params | FileCheck %s --check-prefix=COPY
// RUN: laminir-opt %s --drop-equivalent-buffer-results --buffer-results-to-out-params='hoist-static-allocs add-result-attr modify-public-functions' | FileCheck %s --check-prefix=HOIST
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --drop-equivalent-buffer-results --buffer-results-to-out-params --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s

!cell = memref<i32>

// DROP: func private @f(%arg0: memref<i32>, %arg1: i32) -> (i32, memref<i32>)
// COPY: func private @f(%arg0: memref<i32>, %arg1: i32, %arg2: memref<i32>, %arg3: memref<i32>) -> i32
// COPY: memref.copy %arg0, %arg2
// HOIST: func private @f(%arg0: memref<i32>, %arg1: i32, %arg2: memref<i32> {bufferize.result}) -> i32
// HOIST-NEXT: memref.load
// HOIST-NEXT: memref.store %0, %arg2
func.func private @f(%m: !cell, %x: i32) -> (!cell, i32, !cell) {
  %new = memref.alloc() : !cell
  %old = memref.load %m[] : !cell
  memref.store %old, %new[] : !cell
  memref.store %x, %m[] : !cell
  return %m, %old, %new : !cell, i32, !cell
}

// DROP: func @public(%arg0: memref<i32>) -> memref<i32>
// COPY: func @public(%arg0: memref<i32>) -> memref<i32>
// HOIST: func @public(%arg0: memref<i32>, %arg1: memref<i32> {bufferize.result}) {
func.func @public(%m: !cell) -> !cell {
  return %m : !cell
}

// CHECK: 2
// CHECK-NEXT: 1
func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = memref.alloc() : !cell
  memref.store %one, %m[] : !cell
  %r:3 = call @f(%m, %two) : (!cell, i32) -> (!cell, i32, !cell)
  %a = memref.load %r#0[] : !cell
  %b = memref.load %r#2[] : !cell
  vector.print %a : i32
  vector.print %b : i32
  return
}
