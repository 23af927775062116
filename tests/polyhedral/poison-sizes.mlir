// A size may be poison while the loop that it bounds is not reached. No pass may test it earlier.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir opt %s --raise-to-affine | laminir run - | FileCheck %s
// RUN: laminir opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-tile | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-unroll | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-unroll-jam | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-super-vectorize=virtual-vector-size=4 | laminir run - | FileCheck %s
// RUN: laminir opt %s --affine-loop-tile | FileCheck %s --check-prefix=TILED

// TILED-LABEL: func.func @copy
// TILED-NOT: laminir.guard
func.func @copy(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %first: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = %first to %m {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

// Poison that no loop depends on changes nothing.
// TILED-LABEL: func.func @unused
// TILED: laminir.guard
func.func @unused(%from: memref<?x?xi32>, %to: memref<?x?xi32>, %n: index, %spare: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %from[%j, %i] : memref<?x?xi32>
      affine.store %x, %to[%j, %i] : memref<?x?xi32>
    }
  }
  return
}

func.func @narrow(%to: memref<?x?xi32>, %n: i32, %m: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %zero to %n step %one : i32 {
    %end = arith.addi %m, %i : i32
    scf.for %j = %zero to %end step %one : i32 {
      %row = arith.index_cast %i : i32 to index
      %column = arith.index_cast %j : i32 to index
      memref.store %j, %to[%row, %column] : memref<?x?xi32>
    }
  }
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %none = arith.constant 0 : i32
  %poison = ub.poison : index
  %narrow = arith.index_cast %poison : index to i32
  %a = memref.alloca(%four, %four) : memref<?x?xi32>
  %b = memref.alloca(%four, %four) : memref<?x?xi32>
  func.call @copy(%a, %b, %zero, %poison, %poison) : (memref<?x?xi32>, memref<?x?xi32>, index, index, index) -> ()
  func.call @unused(%a, %b, %zero, %poison) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
  func.call @narrow(%b, %none, %narrow) : (memref<?x?xi32>, i32, i32) -> ()
  // CHECK: 4
  vector.print %four : index
  return
}
