// RUN: laminir-opt %s --affine-parallelize | FileCheck %s
// RUN: laminir-opt %s --affine-parallelize --assume-distinct-arguments | FileCheck %s --check-prefix=PROMISED
// RUN: laminir-opt %s --affine-loop-tile=tile-size=4 --affine-loop-unroll --affine-parallelize | FileCheck %s --check-prefix=ONCE
// RUN: laminir-opt %s --affine-loop-fusion | FileCheck %s --check-prefix=FUSED
// RUN: not laminir-opt %s --affine-loop-fusion=compute-tolerance=0.3 2>&1 | FileCheck %s --check-prefix=TOLERANCE

// PROMISED-NOT: affine.if
// PROMISED:     affine.parallel
// PROMISED-NOT: affine.if
// TOLERANCE: 'compute-tolerance' must be 0

// One guard serves both loops, and all three passes. What it falls back on stays as it was.
// CHECK-LABEL: @copy
// CHECK:       affine.if
// CHECK-NEXT:  affine.parallel
// CHECK-NEXT:  affine.parallel
// CHECK:       } else {
// CHECK-NEXT:  affine.for
// CHECK-NEXT:  affine.for
// ONCE-LABEL: @copy
// ONCE:       affine.if
// ONCE-NOT:   affine.if
// ONCE:       affine.parallel {{.*}} step (4)
// ONCE-NOT:   affine.if
// ONCE:       } else {
// ONCE-NEXT:  affine.for %{{.*}} = 0 to %{{[a-z0-9]+}} {
// ONCE-NEXT:  affine.for %{{.*}} = 0 to %{{[a-z0-9]+}} {
// ONCE-NEXT:  affine.load
// ONCE-NEXT:  affine.store
// ONCE-NEXT:  }
// ONCE-LABEL: @marked
func.func @copy(%A: memref<?x?xf32>, %B: memref<?x?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %A[%i, %j] : memref<?x?xf32>
      affine.store %x, %B[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: @marked
// CHECK-NEXT:  affine.parallel
func.func @marked(%A: memref<8xf32>, %B: memref<8xf32> {llvm.noalias}) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[7 - %i] : memref<8xf32>
    affine.store %x, %B[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: @only_called_here
// CHECK-NEXT:  affine.parallel
func.func private @only_called_here(%A: memref<8xf32>, %B: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[7 - %i] : memref<8xf32>
    affine.store %x, %B[%i] : memref<8xf32>
  }
  return
}

func.func @caller(%A: memref<8xf32>) {
  %B = memref.alloca() : memref<8xf32>
  call @only_called_here(%A, %B) : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

memref.global @table : memref<8xf32>

// CHECK-LABEL: @may_be_the_global
// CHECK:       affine.if
// CHECK-NEXT:  affine.parallel
func.func @may_be_the_global(%A: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %table = memref.get_global @table : memref<8xf32>
    %x = affine.load %table[7 - %i] : memref<8xf32>
    affine.store %x, %A[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: @rows_may_overlap
// CHECK:       arith.cmpi sge, %strides#0
// CHECK:       affine.if
// CHECK-NEXT:  affine.parallel
func.func @rows_may_overlap(%A: memref<8x8xf32, strided<[?, 1]>>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.store %x, %A[%i, %j] : memref<8x8xf32, strided<[?, 1]>>
    }
  }
  return
}

// No guard would help, so none is left behind.
// CHECK-LABEL: @carries
// CHECK-NEXT:  affine.for
func.func @carries(%A: memref<9xf32>, %B: memref<9xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %A[%i] : memref<9xf32>
    affine.store %x, %B[%i] : memref<9xf32>
    affine.store %x, %A[%i + 1] : memref<9xf32>
  }
  return
}

// The temporary shrinks where the loops are fused, and keeps its size in the fallback.
// FUSED-LABEL: @chain
// FUSED:       affine.if
// FUSED-NEXT:  memref.alloc() : memref<1xf32>
// FUSED:       affine.for
// FUSED-NOT:   affine.for
// FUSED:       memref.dealloc
// FUSED-NEXT:  } else {
// FUSED-NEXT:  memref.alloc() : memref<8xf32>
func.func @chain(%A: memref<8xf32>, %B: memref<8xf32>, %C: memref<8xf32>) {
  %T = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %A[%i] : memref<8xf32>
    affine.store %x, %T[%i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %T[%i] : memref<8xf32>
    affine.store %x, %B[%i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %B[%i] : memref<8xf32>
    affine.store %x, %C[%i] : memref<8xf32>
  }
  memref.dealloc %T : memref<8xf32>
  return
}
