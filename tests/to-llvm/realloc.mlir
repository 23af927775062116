// RUN: laminir-opt %s --expand-realloc | FileCheck %s --check-prefix=FREED
// RUN: laminir-opt %s --expand-realloc=emit-deallocs=false | FileCheck %s --check-prefix=KEPT
// RUN: laminir-opt %s --expand-realloc=emit-deallocs=false --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s

// FREED: memref.copy
// FREED-NEXT: memref.dealloc
// KEPT: memref.copy
// KEPT-NOT: memref.dealloc
func.func @main() {
  %c1 = arith.constant 1 : index
  %short = memref.alloc() : memref<2xindex>
  memref.store %c1, %short[%c1] : memref<2xindex>
  %long = memref.realloc %short : memref<2xindex> to memref<4xindex>
  %x = memref.load %long[%c1] : memref<4xindex>
  // CHECK: 1
  vector.print %x : index
  return
}
