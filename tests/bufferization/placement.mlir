// RUN: laminir-opt %s --buffer-loop-hoisting | FileCheck %s --check-prefix=LOOP
// RUN: laminir-opt %s --buffer-hoisting | FileCheck %s --check-prefix=BRANCH
// RUN: laminir-opt %s --promote-buffers-to-stack | FileCheck %s --check-prefix=STACK
// RUN: laminir-opt %s -p 'builtin.module(func.func(promote-buffers-to-stack{max-alloc-size-in-bytes=4096}))' | FileCheck %s --check-prefix=LARGER
// RUN: laminir-opt %s --optimize-allocation-liveness | FileCheck %s --check-prefix=EARLY
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-loop-hoisting --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-hoisting --buffer-loop-hoisting --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --promote-buffers-to-stack --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --optimize-allocation-liveness --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s

!cell = memref<index>

// LOOP-LABEL: func @scratch
// LOOP-NEXT: %[[M:.*]] = memref.alloc()
// LOOP-NEXT: affine.for
// LOOP: }
// LOOP-NEXT: }
// LOOP-NEXT: memref.dealloc %[[M]]
// STACK-LABEL: func @scratch
// STACK: memref.alloca()
// STACK-NOT: dealloc
func.func @scratch(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %m = memref.alloc() : memref<2xindex>
      %view = memref.cast %m : memref<2xindex> to memref<?xindex>
      memref.store %i, %view[%j] : memref<?xindex>
      %x = memref.load %m[%j] : memref<2xindex>
      vector.print %x : index
      memref.dealloc %view : memref<?xindex>
    }
  }
  return
}

// Each iteration reads the buffer of the one before.
// LOOP-LABEL: func @carried
// LOOP: affine.for
// LOOP-NEXT: memref.alloc()
// STACK-LABEL: func @carried
// STACK-NOT: alloca
func.func @carried(%first: !cell) {
  %last = affine.for %i = 0 to 2 iter_args(%old = %first) -> !cell {
    %new = memref.alloc() : !cell
    memref.store %i, %new[] : !cell
    %x = memref.load %old[] : !cell
    vector.print %x : index
    affine.yield %new : !cell
  }
  return
}

// LOOP-LABEL: func @parallel
// LOOP-NEXT: scf.forall
// LOOP-NEXT: memref.alloc()
// STACK-LABEL: func @parallel
func.func @parallel() {
  scf.forall (%i) in (2) {
    %m = memref.alloc() : !cell
    memref.store %i, %m[] : !cell
  }
  return
}

// Neither allocation could be made, and the loop does not run.
// LOOP-LABEL: func @never
// LOOP-NEXT: affine.for
// STACK-LABEL: func @never
// STACK-NOT: alloca
func.func @never(%size: index) {
  affine.for %i = 0 to %size {
    %dynamic = memref.alloc(%size) : memref<?xi8>
    %huge = memref.alloc() : memref<1000000000000xi8>
  }
  return
}

// BRANCH-LABEL: func @chosen
// BRANCH-NEXT: memref.alloc()
// BRANCH-NEXT: scf.if
// STACK-LABEL: func @chosen
// STACK-NOT: alloca
func.func @chosen(%c: i1, %other: !cell, %x: index) {
  %m = scf.if %c -> !cell {
    %new = memref.alloc() : !cell
    memref.store %x, %new[] : !cell
    scf.yield %new : !cell
  } else {
    scf.yield %other : !cell
  }
  %y = memref.load %m[] : !cell
  vector.print %y : index
  return
}

// Hoisted, the first would leak on the other path, and so would the second.
// BRANCH-LABEL: func @freed_sometimes
// BRANCH-NEXT: scf.if
// STACK-LABEL: func @freed_sometimes
func.func @freed_sometimes(%c: i1, %other: !cell) -> !cell {
  %r = scf.if %c -> !cell {
    %m = memref.alloc() : !cell
    scf.if %c {
      memref.dealloc %m : !cell
    }
    %returned = memref.alloc() : !cell
    scf.yield %returned : !cell
  } else {
    scf.yield %other : !cell
  }
  return %r : !cell
}

func.func private @free(%m: !cell) {
  memref.dealloc %m : !cell
  return
}

// STACK-LABEL: func @sizes
// STACK-NEXT: memref.alloca() {alignment = 64 : i64} : memref<256xi32>
// STACK-NEXT: memref.alloc() : memref<257xi32>
// STACK-NEXT: memref.alloc() : memref<index>
// LARGER-LABEL: func @sizes
// LARGER: memref.alloca() : memref<257xi32>
func.func @sizes() {
  %small = memref.alloc() {alignment = 64} : memref<256xi32>
  %large = memref.alloc() : memref<257xi32>
  %given = memref.alloc() : !cell
  call @free(%given) : (!cell) -> ()
  return
}

// STACK-LABEL: func @recursive
// STACK-NOT: alloca
func.func @recursive(%c: i1) {
  %m = memref.alloc() : !cell
  scf.if %c {
    %false = arith.constant false
    func.call @recursive(%false) : (i1) -> ()
  }
  return
}

// STACK-LABEL: func @late
// EARLY-LABEL: func @late
// EARLY: %[[M:.*]] = memref.alloc()
// EARLY: %[[HELD:.*]] = memref.alloc()
// EARLY: affine.for
// EARLY: }
// EARLY-NEXT: memref.dealloc %[[M]]
// EARLY: vector.print
// EARLY-NEXT: memref.dealloc %[[HELD]]
func.func @late(%x: index) {
  %m = memref.alloc() : !cell
  %held = memref.alloc() : !cell
  %holder = memref.alloca() : memref<!cell>
  memref.store %x, %held[] : !cell
  memref.store %held, %holder[] : memref<!cell>
  %view = memref.cast %m : !cell to memref<index, strided<[], offset: ?>>
  affine.for %i = 0 to 2 {
    memref.store %i, %view[] : memref<index, strided<[], offset: ?>>
  }
  %again = memref.load %holder[] : memref<!cell>
  %y = memref.load %again[] : !cell
  vector.print %y : index
  memref.dealloc %held : !cell
  memref.dealloc %m : !cell
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %minus = arith.constant -1 : index
  %two = arith.constant 2 : index
  %seven = arith.constant 7 : index
  %cell = memref.alloca() : !cell
  memref.store %seven, %cell[] : !cell
  // CHECK: 0
  // CHECK-NEXT: 0
  // CHECK-NEXT: 1
  // CHECK-NEXT: 1
  call @scratch(%two) : (index) -> ()
  call @scratch(%minus) : (index) -> ()
  // CHECK-NEXT: 7
  // CHECK-NEXT: 0
  call @carried(%cell) : (!cell) -> ()
  call @parallel() : () -> ()
  call @never(%minus) : (index) -> ()
  // CHECK-NEXT: 2
  // CHECK-NEXT: 7
  call @chosen(%true, %cell, %two) : (i1, !cell, index) -> ()
  call @chosen(%false, %cell, %two) : (i1, !cell, index) -> ()
  %a = call @freed_sometimes(%true, %cell) : (i1, !cell) -> !cell
  %b = call @freed_sometimes(%false, %cell) : (i1, !cell) -> !cell
  call @sizes() : () -> ()
  call @recursive(%true) : (i1) -> ()
  // CHECK-NEXT: 7
  call @late(%seven) : (index) -> ()
  return
}
