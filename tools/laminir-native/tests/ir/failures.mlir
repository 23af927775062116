// RUN: not laminir run %s --native --entry assertion 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not laminir run %s --native --entry wild_store 2>&1 | FileCheck %s --check-prefix=WILD
// RUN: not laminir run %s --native --entry recurse 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: not laminir run %s --native --entry huge 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not laminir run %s --native --entry undefined 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// RUN: not laminir run %s --native --entry asertion 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not laminir run %s --native --entry missing 2>&1 | FileCheck %s --check-prefix=ARGUMENTS

// NAME: error: the module has no function 'asertion' to run{{.*}}assertion
// ARGUMENTS: error: @missing takes [i32], so it needs 1 --input, but has 0

// Output comes before the error, and is kept.
// ASSERT:      before
// ASSERT-NEXT: failures.mlir:18:3: error: 'cf.assert' {{.*}}fails: too small
func.func @assertion() {
  %false = arith.constant false
  vector.print str "before\n"
  cf.assert %false, "too small"
  return
}

func.func private @nanoTime() -> i64

// WILD:      before
// WILD-NEXT: failures.mlir:26:1: error: the native code crashed: invalid memory access
func.func @wild_store() {
  %buffer = memref.alloc() : memref<4xi64>
  %now = call @nanoTime() : () -> i64
  %far = arith.constant 0x1000000000000 : index
  %unranked = memref.cast %buffer : memref<4xi64> to memref<*xi64>
  vector.print str "before\n"
  memref.store %now, %buffer[%far] : memref<4xi64>
  call @printMemrefI64(%unranked) : (memref<*xi64>) -> ()
  return
}

func.func private @printMemrefI64(memref<*xi64>)

// DEEP: error: the native code crashed: stack overflow
func.func @recurse() {
  %frame = memref.alloca() : memref<100000xi64>
  %unranked = memref.cast %frame : memref<100000xi64> to memref<*xi64>
  call @recurse() : () -> ()
  call @printMemrefI64(%unranked) : (memref<*xi64>) -> ()
  return
}

// HUGE: error: the native code crashed: out of memory
func.func @huge() {
  %size = arith.constant 0x100000000000000 : index
  %buffer = memref.alloc(%size) : memref<?xi64>
  %unranked = memref.cast %buffer : memref<?xi64> to memref<*xi64>
  call @printMemrefI64(%unranked) : (memref<*xi64>) -> ()
  return
}

// UNDEFINED: failures.mlir:58:1: error: @missing is called, but has no body
func.func private @missing(i32)

func.func @undefined() {
  %one = arith.constant 1 : i32
  call @missing(%one) : (i32) -> ()
  return
}
