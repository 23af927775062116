// A bufferization.dealloc of many buffers searches tables. It frees %a and %b once, and keeps the rest.

// RUN: laminir run %s --check-leaks | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --bufferization-lower-deallocations | FileCheck %s
// RUN: laminir-opt %s --bufferization-lower-deallocations | laminir run --check-leaks | FileCheck %s --check-prefix=OUT

!m = memref<i32>

// CHECK-LABEL: func private @free
// CHECK: memref.alloc() : memref<22xindex>
// CHECK: scf.for
// CHECK-NOT: bufferization.
func.func private @free(%a: !m, %b: !m, %c: !m, %d: !m, %yes: i1, %no: i1) -> (i1, i1) {
  %r:2 = bufferization.dealloc (%a, %b, %a, %c, %d, %a, %b, %a, %c, %d, %a, %b, %a, %c, %d, %a, %b, %a, %c, %d
      : !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m)
      if (%no, %yes, %yes, %yes, %no, %no, %yes, %yes, %yes, %no, %no, %yes, %yes, %yes, %no, %no, %yes, %yes, %yes, %no)
      retain (%c, %d : !m, !m)
  return %r#0, %r#1 : i1, i1
}

func.func @main() {
  %yes = arith.constant true
  %no = arith.constant false
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %d = memref.alloc() : !m
  %r:2 = call @free(%a, %b, %c, %d, %yes, %no) : (!m, !m, !m, !m, i1, i1) -> (i1, i1)
  // OUT: 1
  // OUT-NEXT: 0
  vector.print %r#0 : i1
  vector.print %r#1 : i1
  memref.dealloc %c : !m
  memref.dealloc %d : !m
  return
}
