// RUN: laminir-opt %s --print-delinearization -o /dev/null 2>&1 | FileCheck %s

// CHECK-LABEL: in @cube
// CHECK-NEXT: the write of
// CHECK-NEXT: recurrence: {{\{\{\{}}0, +, %m * %o}<%i>, +, %o}<%j>, +, 1}<%k>
// CHECK-NEXT: shape: [?][%m][%o] of 8 bytes
// CHECK-NEXT: subscripts: %A[%i][%j][%k]
func.func @cube(%A: memref<?xf64>, %x: f64, %n: index, %m: index, %o: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      affine.for %k = 0 to %o {
        affine.store %x, %A[(%i * symbol(%m) + %j) * symbol(%o) + %k] : memref<?xf64>
      }
    }
  }
  return
}

// CHECK-LABEL: in @strides_and_offsets
// CHECK-NEXT: assuming {{.*}}%m
// CHECK: shape: [?][%m] of 2 bytes
// CHECK-NEXT: subscripts: %A[4 * %i + 1][3 * %j + 2]
func.func @strides_and_offsets(%A: memref<?xi16>, %x: i16, %n: index, %m: index, %w: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %w {
      affine.store %x, %A[(%i * 4 + 1) * symbol(%m) + %j * 3 + 2] : memref<?xi16>
    }
  }
  return
}

// A row is borrowed for the column, and what all accesses add is where the array starts.
// CHECK-LABEL: in @mirrored
// CHECK-NOT: assuming
// CHECK: subscripts: %A[%i][{{%m - %j|-%j \+ %m}} - 1]
// CHECK: subscripts: %A[%i][%j]
func.func @mirrored(%A: memref<?xf32>, %n: index, %m: index, %start: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %A[symbol(%start) + (%i + 1) * symbol(%m) - %j - 1] : memref<?xf32>
      affine.store %x, %A[symbol(%start) + %i * symbol(%m) + %j] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: in @running_offset
// CHECK: shape: [?][max(0, %m)] of 4 bytes
// CHECK-NEXT: subscripts: %A[%i][%j]
func.func @running_offset(%A: memref<?xf32>, %x: f32, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 iter_args(%row = %c0) -> index {
    %end = scf.for %j = %c0 to %m step %c1 iter_args(%at = %row) -> index {
      memref.store %x, %A[%at] : memref<?xf32>
      %next = arith.addi %at, %c1 : index
      scf.yield %next : index
    }
    scf.yield %end : index
  }
  return
}

// CHECK-LABEL: in @narrow
// CHECK: failed: the subscript depends on what the loops compute
// CHECK: shape: [?][%m] of 4 bytes
func.func @narrow(%A: memref<?xf32>, %B: memref<?xf32>, %x: f32, %n: i32, %m: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    scf.for %j = %c0 to %m step %c1 : i32 {
      %row = arith.muli %i, %m overflow<nsw> : i32
      %may_wrap = arith.addi %row, %j : i32
      %a = arith.index_cast %may_wrap : i32 to index
      memref.store %x, %A[%a] : memref<?xf32>
      %cannot_wrap = arith.addi %row, %j overflow<nsw> : i32
      %b = arith.index_cast %cannot_wrap : i32 to index
      memref.store %x, %B[%b] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: in @bytes
// CHECK: shape: [?][%m] of 8 bytes
// CHECK: failed: the byte offset moves within an element
func.func @bytes(%A: memref<?xi8>, %B: memref<?xi8>, %x: f64, %n: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %whole = affine.apply affine_map<(i, j)[m] -> ((i * m + j) * 8)>(%i, %j)[%m]
      %a = memref.view %A[%whole][] : memref<?xi8> to memref<f64>
      memref.store %x, %a[] : memref<f64>
      %half = affine.apply affine_map<(i, j)[m] -> (i * m * 8 + j * 4)>(%i, %j)[%m]
      %b = memref.view %B[%half][] : memref<?xi8> to memref<f64>
      memref.store %x, %b[] : memref<f64>
    }
  }
  return
}

// CHECK-LABEL: in @two_shapes
// CHECK: failed: the strides do not divide each other
func.func @two_shapes(%A: memref<?xf32>, %n: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %A[%j * symbol(%n) + %i] : memref<?xf32>
      affine.store %x, %A[%i * symbol(%m) + %j] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: in @branches
// CHECK-NOT: assuming
// CHECK: shape: [?][%m] of 4 bytes
func.func @branches(%A: memref<?xf32>, %x: f32, %end: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^rows(%c0 : index)
^rows(%row: index):
  cf.br ^columns(%c0 : index)
^columns(%j: index):
  %inside = arith.cmpi slt, %j, %m : index
  cf.cond_br %inside, ^work, ^next
^work:
  %at = arith.addi %row, %j : index
  memref.store %x, %A[%at] : memref<?xf32>
  %j1 = arith.addi %j, %c1 : index
  cf.br ^columns(%j1 : index)
^next:
  %row1 = arith.addi %row, %m : index
  %more = arith.cmpi slt, %row1, %end : index
  cf.cond_br %more, ^rows(%row1 : index), ^done
^done:
  return
}
