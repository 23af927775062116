// Buffers that a parallel loop stores in a memref from outside it.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | FileCheck %s --check-prefix=CODE

!cell = memref<index>
!table = memref<2x3x!cell>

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

func.func private @nested(%zero: index, %one: index, %two: index) {
  %table = memref.alloc() : !table
  %sum = scf.parallel (%i) = (%zero) to (%two) step (%one) init (%two) -> index {
    scf.forall (%j) in (3) {
      %x = arith.addi %i, %j : index
      %m = func.call @new(%x) : (index) -> !cell
      memref.store %m, %table[%i, %j] : !table
    }
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  %last = memref.load %table[%one, %two] : !table
  call @show(%last) : (!cell) -> ()
  vector.print %sum : index
  return
}

func.func private @affine(%two: index) {
  %table = memref.alloc() : !table
  %total = affine.parallel (%i, %j) = (0, 0) to (symbol(%two), 3) step (1, 2) reduce ("addi") -> i64 {
    %x = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %m = func.call @new(%x) : (index) -> !cell
    affine.store %m, %table[%i, %j] : !table
    %term = arith.index_cast %x : index to i64
    affine.yield %term : i64
  }
  %sum = arith.index_cast %total : i64 to index
  affine.parallel () = () to () {
    %m = func.call @new(%sum) : (index) -> !cell
    affine.store %m, %table[0, 1] : !table
  }
  %last = affine.load %table[1, 2] : !table
  call @show(%last) : (!cell) -> ()
  %once = affine.load %table[0, 1] : !table
  call @show(%once) : (!cell) -> ()
  return
}

// Each iteration frees its own.
// CODE-LABEL: func private @within
// CODE: scf.forall
func.func private @within(%one: index) {
  scf.forall (%i) in (%one) {
    %box = memref.alloca() : memref<!cell>
    %m = func.call @new(%i) : (index) -> !cell
    memref.store %m, %box[] : memref<!cell>
    %again = memref.load %box[] : memref<!cell>
    func.call @show(%again) : (!cell) -> ()
  }
  return
}

// The caller gets these.
// CODE-LABEL: func @for_caller
// CODE: scf.forall
// CODE-NOT: memref.dealloc
// CODE: return
func.func @for_caller(%table: !table) {
  scf.forall (%i, %j) in (2, 3) {
    %m = func.call @new(%i) : (index) -> !cell
    memref.store %m, %table[%i, %j] : !table
  }
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  // CHECK: 3
  // CHECK-NEXT: 3
  call @nested(%zero, %one, %two) : (index, index, index) -> ()
  // CHECK-NEXT: 12
  // CHECK-NEXT: 24
  call @affine(%two) : (index) -> ()
  // CHECK-NEXT: 0
  call @within(%one) : (index) -> ()
  return
}
