// A size may overflow, or be uninitialized, while the loop that it bounds is not reached. No pass may test it earlier.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir opt %s --raise-to-affine | laminir run - | FileCheck %s
// RUN: laminir opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-tile | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-interchange | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-unroll-jam | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-tile | FileCheck %s --check-prefix=TILED

// The outer bound is tested in any case, so its flag stays.
// TILED-LABEL: func.func @flagged
// TILED: arith.subi %arg2, %{{.*}} overflow<nsw> : index
// TILED: arith.addi %arg3, %{{[a-z0-9_]*}} : index
// TILED: laminir.guard
func.func @flagged(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %m: index) {
  %one = arith.constant 1 : index
  %rows = arith.subi %n, %one overflow<nsw> : index
  %end = arith.addi %m, %one overflow<nsw> : index
  affine.for %i = 0 to %rows {
    affine.for %j = %n to %end {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

// TILED-LABEL: func.func @shifted
// TILED-NOT: laminir.guard
func.func @shifted(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %bits: index) {
  %one = arith.constant 1 : index
  %end = arith.shli %one, %bits : index
  affine.for %i = 0 to %n {
    affine.for %j = %n to %end {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

// TILED-LABEL: func.func @uninitialized
// TILED-NOT: laminir.guard
func.func @uninitialized(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %is_set: i1) {
  %variable = memref.alloca() : memref<index>
  scf.if %is_set {
    memref.store %n, %variable[] : memref<index>
  }
  %end = memref.load %variable[] : memref<index>
  affine.for %i = 0 to %n {
    affine.for %j = %n to %end {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

// TILED-LABEL: func.func @passed
// TILED-NOT: laminir.guard
func.func @passed(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %end: index) {
  affine.for %i = 0 to %n {
    affine.for %j = %n to %end {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

func.func @passes_on(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %end: index) {
  func.call @passed(%from, %to, %n, %end) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
  return
}

// A shift by a constant of a variable that is set is never poison.
// TILED-LABEL: func.func @defined
// TILED: laminir.guard
func.func @defined(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index) {
  %one = arith.constant 1 : index
  %variable = memref.alloca() : memref<index>
  memref.store %n, %variable[] : memref<index>
  %half = memref.load %variable[] : memref<index>
  %end = arith.shli %half, %one : index
  affine.for %i = 0 to %n {
    affine.for %j = %n to %end {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

// The product does not change in the loops, so it can be computed and tested before them.
func.func @inside(%to: memref<?xi32>, %n: i32, %m: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %zero to %n step %one : i32 {
    %square = arith.muli %m, %m overflow<nsw> : i32
    %end = arith.addi %square, %i : i32
    scf.for %j = %zero to %end step %one : i32 {
      %at = arith.index_cast %j : i32 to index
      memref.store %j, %to[%at] : memref<?xi32>
    }
  }
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %largest = arith.constant 0x7fffffffffffffff : index
  %false = arith.constant false
  %none = arith.constant 0 : i32
  %million = arith.constant 1000000 : i32
  %overflowed = arith.addi %largest, %one overflow<nsw> : index
  %a = memref.alloca(%four, %four) : memref<?x?xi32>
  %b = memref.alloca(%four, %four) : memref<?x?xi32>
  %row = memref.alloca(%four) : memref<?xi32>
  func.call @flagged(%a, %b, %one, %largest) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
  func.call @shifted(%a, %b, %zero, %largest) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
  func.call @uninitialized(%a, %b, %zero, %false) : (memref<?x?xi32>, memref<?x?xi32>, index, i1) -> ()
  func.call @passes_on(%a, %b, %zero, %overflowed) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
  func.call @defined(%a, %b, %zero) : (memref<?x?xi32>, memref<?x?xi32>, index) -> ()
  func.call @inside(%row, %none, %million) : (memref<?xi32>, i32, i32) -> ()
  // CHECK: 4
  vector.print %four : index
  return
}
