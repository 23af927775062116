// RUN: laminir-opt %s --buffer-deallocation-pipeline | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --buffer-deallocation-pipeline --buffer-deallocation-pipeline | laminir run | FileCheck %s --check-prefix=OUT
// RUN: not laminir run %s --check-leaks 2>&1 | FileCheck %s --check-prefix=LEAK

// LEAK: error: 'func.func' op does not free {{[0-9]+}} of its buffers
// LEAK: note: the first is made here

!cell = memref<i32>

// CHECK-LABEL: func private @new
// CHECK-NOT: memref.dealloc
func.func private @new(%x: i32) -> !cell {
  %m = memref.alloc() : !cell
  memref.store %x, %m[] : !cell
  return %m : !cell
}

func.func private @show(%m: !cell) {
  %x = memref.load %m[] : !cell
  vector.print %x : i32
  return
}

// CHECK-LABEL: func private @early
// CHECK-NEXT: %[[A:.*]] = call @new
// CHECK-NEXT: %[[X:.*]] = memref.load %[[A]]
// CHECK-NEXT: memref.dealloc %[[A]]
// CHECK-NEXT: %[[B:.*]] = call @new(%[[X]])
// CHECK-NEXT: call @show(%[[B]])
// CHECK-NEXT: memref.dealloc %[[B]]
func.func private @early(%x: i32) {
  %a = call @new(%x) : (i32) -> !cell
  %y = memref.load %a[] : !cell
  %b = call @new(%y) : (i32) -> !cell
  call @show(%b) : (!cell) -> ()
  return
}

// The loop and the conditional take the buffer over, so no flag is needed.
// CHECK-LABEL: func private @static
// CHECK-NOT: i1
// CHECK: affine.for {{.*}} iter_args(%[[P:.*]] = %{{.*}}) -> (memref<i32>)
// CHECK-NOT: i1
// CHECK: memref.dealloc %[[P]]
// CHECK-NOT: i1
// CHECK: return
func.func private @static(%x: i32, %n: index) {
  %a = call @new(%x) : (i32) -> !cell
  %r = affine.for %i = 0 to %n iter_args(%p = %a) -> !cell {
    %y = memref.load %p[] : !cell
    %z = arith.addi %y, %x : i32
    %next = affine.if affine_set<(i) : (i - 1 >= 0)>(%i) -> !cell {
      %b = func.call @new(%z) : (i32) -> !cell
      affine.yield %b : !cell
    } else {
      affine.yield %p : !cell
    }
    affine.yield %next : !cell
  }
  call @show(%r) : (!cell) -> ()
  return
}

// A private function returns its argument itself, and says so.
// CHECK-LABEL: func private @pick
// CHECK-SAME: -> (memref<i32>, i1)
// CHECK-NOT: memref.copy
// CHECK-NOT: extract_aligned_pointer
func.func private @pick(%m: !cell, %x: i32, %is_new: i1) -> !cell {
  %r = scf.if %is_new -> !cell {
    %a = func.call @new(%x) : (i32) -> !cell
    scf.yield %a : !cell
  } else {
    scf.yield %m : !cell
  }
  return %r : !cell
}

// CHECK-LABEL: func @public
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc
// CHECK-NEXT: memref.copy %arg0, %[[COPY]]
// CHECK-NEXT: return %[[COPY]]
func.func @public(%m: !cell) -> !cell {
  return %m : !cell
}

// CHECK-LABEL: func private @chosen
// CHECK: memref.extract_aligned_pointer_as_index
func.func private @chosen(%x: i32, %y: i32, %c: i1) -> !cell {
  %a = call @new(%x) : (i32) -> !cell
  %b = call @new(%y) : (i32) -> !cell
  %r = arith.select %c, %a, %b : !cell
  return %r : !cell
}

// CHECK-LABEL: func private @edges
// CHECK: cf.cond_br %arg1, ^[[USE:.*]](%[[A:.*]] : memref<i32>), ^[[DROP:.*]]{{$}}
// CHECK: ^[[DROP]]:
// CHECK-NEXT: memref.dealloc %[[A]]
func.func private @edges(%x: i32, %c: i1) {
  %a = call @new(%x) : (i32) -> !cell
  cf.cond_br %c, ^use, ^exit
^use:
  call @show(%a) : (!cell) -> ()
  cf.br ^exit
^exit:
  return
}

func.func private @frees(%m: !cell) {
  memref.dealloc %m : !cell
  return
}

// These buffers are freed by the code itself, in a callee or after a trip through memory.
// CHECK-LABEL: func private @manual
// CHECK-COUNT-1: memref.dealloc
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func private @manual(%x: i32) {
  %a = call @new(%x) : (i32) -> !cell
  call @frees(%a) : (!cell) -> ()
  %b = call @new(%x) : (i32) -> !cell
  %slot = memref.alloca() : memref<!cell>
  memref.store %b, %slot[] : memref<!cell>
  %loaded = memref.load %slot[] : memref<!cell>
  call @show(%loaded) : (!cell) -> ()
  memref.dealloc %loaded : !cell
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %c3 = arith.constant 3 : index
  %no = arith.constant false
  %yes = arith.constant true
  // OUT: 1
  call @early(%one) : (i32) -> ()
  // OUT-NEXT: 6
  call @static(%two, %c3) : (i32, index) -> ()

  // OUT-NEXT: 2
  // OUT-NEXT: 1
  %m = call @new(%one) : (i32) -> !cell
  %same = call @pick(%m, %one, %no) : (!cell, i32, i1) -> !cell
  memref.store %two, %m[] : !cell
  %other = call @pick(%m, %one, %yes) : (!cell, i32, i1) -> !cell
  call @show(%same) : (!cell) -> ()
  %copy = call @public(%other) : (!cell) -> !cell
  call @show(%copy) : (!cell) -> ()

  // OUT-NEXT: 2
  %second = call @chosen(%one, %two, %no) : (i32, i32, i1) -> !cell
  call @show(%second) : (!cell) -> ()
  // OUT-NEXT: 1
  call @edges(%one, %yes) : (i32, i1) -> ()
  call @edges(%two, %no) : (i32, i1) -> ()
  // OUT-NEXT: 2
  call @manual(%two) : (i32) -> ()
  return
}
