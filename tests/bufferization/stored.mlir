// Buffers that are reallocated, stored in memory, or used by a reduction.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --convert-scf-to-cf --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | FileCheck %s --check-prefix=CODE

!row = memref<?xindex>
!cell = memref<index>

func.func private @new(%x: index) -> !cell {
  %m = memref.alloc() : !cell
  memref.store %x, %m[] : !cell
  return %m : !cell
}

func.func private @show(%m: !cell) {
  %x = memref.load %m[] : !cell
  vector.print %x : index
  return
}

func.func private @grow(%count: index) -> !row {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = memref.alloc(%one) : !row
  %all = scf.for %i = %zero to %count step %one iter_args(%old = %start) -> !row {
    %size = memref.dim %old, %zero : !row
    %is_full = arith.cmpi eq, %i, %size : index
    %new = scf.if %is_full -> !row {
      %twice = arith.addi %size, %size : index
      %larger = memref.realloc %old(%twice) : !row to !row
      scf.yield %larger : !row
    } else {
      scf.yield %old : !row
    }
    memref.store %i, %new[%i] : !row
    scf.yield %new : !row
  }
  return %all : !row
}

// The caller counts on this to free its buffer.
// CODE-LABEL: func private @grow_argument
// CODE: memref.realloc
func.func private @grow_argument(%m: !row, %size: index) {
  %larger = memref.realloc %m(%size) : !row to !row
  return
}

func.func private @table(%count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %table = memref.alloc(%count) : memref<?x!cell>
  scf.for %i = %zero to %count step %one {
    %m = func.call @new(%i) : (index) -> !cell
    memref.store %m, %table[%i] : memref<?x!cell>
  }
  %copy = memref.alloca(%count) : memref<?x!cell>
  memref.copy %table, %copy : memref<?x!cell> to memref<?x!cell>
  %second = memref.load %copy[%one] : memref<?x!cell>
  call @show(%second) : (!cell) -> ()
  return
}

// Each iteration frees its own.
// CODE-LABEL: func private @in_loop
// CODE: scf.for
// CODE: call @show
// CODE-NEXT: memref.dealloc
func.func private @in_loop(%count: index) {
  %one = arith.constant 1 : index
  scf.for %i = %one to %count step %one {
    %box = memref.alloca() : memref<!cell>
    %m = func.call @new(%i) : (index) -> !cell
    memref.store %m, %box[] : memref<!cell>
    %again = memref.load %box[] : memref<!cell>
    func.call @show(%again) : (!cell) -> ()
  }
  return
}

func.func private @reduce(%count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %outer = call @new(%one) : (index) -> !cell
  %sum = scf.parallel (%i) = (%zero) to (%count) step (%one) init (%zero) -> index {
    %inner = func.call @new(%count) : (index) -> !cell
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %x = memref.load %outer[] : !cell
      %y = memref.load %inner[] : !cell
      %both = arith.addi %a, %b : index
      %more = arith.addi %x, %y : index
      %all = arith.addi %both, %more : index
      scf.reduce.return %all : index
    }
  }
  vector.print %sum : index
  return
}

// The caller still frees the argument.
func.func private @stores_argument(%m: !cell, %x: index) {
  %box = memref.alloca() : memref<!cell>
  %own = call @new(%x) : (index) -> !cell
  memref.store %own, %box[] : memref<!cell>
  memref.store %m, %box[] : memref<!cell>
  %again = memref.load %box[] : memref<!cell>
  call @show(%again) : (!cell) -> ()
  return
}

// The address of a view of bytes does not tell which allocation it lies in.
func.func private @shifted(%count: index) {
  %one = arith.constant 1 : index
  %eight = arith.constant 8 : index
  %bytes = memref.alloc() : memref<16xi8>
  %start = memref.view %bytes[%eight] [] : memref<16xi8> to !cell
  %last = scf.for %i = %one to %count step %one iter_args(%old = %start) -> !cell {
    %more = memref.alloc() : memref<16xi8>
    %new = memref.view %more[%eight] [] : memref<16xi8> to !cell
    memref.store %i, %new[] : !cell
    %is_first = arith.cmpi eq, %i, %one : index
    %either = arith.select %is_first, %new, %old : !cell
    scf.yield %either : !cell
  }
  call @show(%last) : (!cell) -> ()
  return
}

// These buffers outlive their functions.
// CODE-LABEL: func private @into_argument
// CODE-NOT: memref.dealloc
// CODE-LABEL: func private @loaded_and_returned
// CODE-NOT: memref.dealloc
// CODE-LABEL: func private @free_content
func.func private @into_argument(%box: memref<!cell>, %x: index) {
  %m = call @new(%x) : (index) -> !cell
  memref.store %m, %box[] : memref<!cell>
  return
}

func.func private @loaded_and_returned(%x: index) -> !cell {
  %box = memref.alloca() : memref<!cell>
  %m = call @new(%x) : (index) -> !cell
  memref.store %m, %box[] : memref<!cell>
  %again = memref.load %box[] : memref<!cell>
  return %again : !cell
}

func.func private @free_content(%box: memref<!cell>) {
  %m = memref.load %box[] : memref<!cell>
  call @show(%m) : (!cell) -> ()
  memref.dealloc %m : !cell
  return
}

func.func private @freed_by_callee(%x: index) {
  %box = memref.alloca() : memref<!cell>
  %m = call @new(%x) : (index) -> !cell
  memref.store %m, %box[] : memref<!cell>
  call @free_content(%box) : (memref<!cell>) -> ()
  return
}

func.func @main() {
  %three = arith.constant 3 : index
  %five = arith.constant 5 : index
  // CHECK: 3
  %row = call @grow(%five) : (index) -> !row
  %x = memref.load %row[%three] : !row
  vector.print %x : index
  %small = memref.alloc(%three) : !row
  call @grow_argument(%small, %five) : (!row, index) -> ()

  // CHECK-NEXT: 1
  call @table(%five) : (index) -> ()
  // CHECK-NEXT: 1
  // CHECK-NEXT: 2
  call @in_loop(%three) : (index) -> ()
  // CHECK-NEXT: 15
  call @reduce(%three) : (index) -> ()

  // CHECK-NEXT: 3
  %lent = call @new(%three) : (index) -> !cell
  call @stores_argument(%lent, %five) : (!cell, index) -> ()
  // CHECK-NEXT: 1
  call @shifted(%five) : (index) -> ()

  // CHECK-NEXT: 5
  %box = memref.alloca() : memref<!cell>
  call @into_argument(%box, %five) : (memref<!cell>, index) -> ()
  call @free_content(%box) : (memref<!cell>) -> ()
  // CHECK-NEXT: 3
  %m = call @loaded_and_returned(%three) : (index) -> !cell
  call @show(%m) : (!cell) -> ()
  memref.dealloc %m : !cell
  // CHECK-NEXT: 5
  call @freed_by_callee(%five) : (index) -> ()
  return
}
