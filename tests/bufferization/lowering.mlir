// RUN: laminir run %s --check-leaks | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --convert-bufferization-to-memref | FileCheck %s --check-prefix=LOWERED
// RUN: laminir-opt %s --convert-bufferization-to-memref | laminir run --check-leaks | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --buffer-deallocation-simplification | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-simplification --bufferization-lower-deallocations | laminir run --check-leaks | FileCheck %s --check-prefix=OUT

!row = memref<2xi32>

// LOWERED: memref.extract_aligned_pointer_as_index
// LOWERED-NOT: bufferization.

// CHECK-LABEL: func private @unknown
// CHECK-NEXT: bufferization.dealloc (%arg0, %arg1, %arg2 :
func.func private @unknown(%a: !row, %b: !row, %c: !row, %kept: !row, %yes: i1) -> i1 {
  %r = bufferization.dealloc (%a, %b, %c : !row, !row, !row) if (%yes, %yes, %yes) retain (%kept : !row)
  return %r : i1
}

// CHECK-LABEL: func private @known
// CHECK-NOT: retain
// CHECK: bufferization.dealloc (%alloc_0 : memref<2xi32>) if (%arg0){{$}}
// CHECK-NEXT: return %cast, %arg0
func.func private @known(%yes: i1) -> (memref<?xi32>, i1) {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  %view = memref.cast %a : !row to memref<?xi32>
  %r = bufferization.dealloc (%a, %b : !row, !row) if (%yes, %yes) retain (%view : memref<?xi32>)
  return %view, %r : memref<?xi32>, i1
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %yes = arith.constant true
  %a = memref.alloc() : !row
  linalg.fill ins(%seven : i32) outs(%a : !row)
  %b = bufferization.clone %a : !row to !row
  // OUT: 1
  %is_kept = call @unknown(%a, %b, %a, %b, %yes) : (!row, !row, !row, !row, i1) -> i1
  vector.print %is_kept : i1

  // OUT-NEXT: 7
  %unranked = memref.cast %b : !row to memref<*xi32>
  %copy = bufferization.clone %unranked : memref<*xi32> to memref<*xi32>
  %c = memref.cast %copy : memref<*xi32> to !row
  %x = memref.load %c[%c1] : !row
  vector.print %x : i32

  %d, %owns = call @known(%yes) : (i1) -> (memref<?xi32>, i1)
  bufferization.dealloc (%b, %c, %d : !row, !row, memref<?xi32>) if (%is_kept, %yes, %owns)
  return
}
