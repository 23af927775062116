// RUN: laminir-opt %s --raise-to-affine | FileCheck %s
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --raise-to-affine | laminir run - | FileCheck %s --check-prefix=OUT

// CHECK-LABEL: @running_offset
// CHECK-NOT: affine.if
// CHECK: affine.for %[[i:.*]] = 0 to %{{.*}} {
// CHECK-NEXT: affine.for %[[j:.*]] = 0 to %{{.*}} {
// CHECK: affine.store {{.*}}%[[i]] * symbol
func.func @running_offset(%A: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%row = %c0) -> index {
    %end = scf.for %j = %c0 to %m step %c1 iter_args(%at = %row) -> index {
      %x = arith.index_cast %at : index to i32
      memref.store %x, %A[%at] : memref<?xi32>
      %next = arith.addi %at, %c1 : index
      scf.yield %next : index
    }
    scf.yield %end : index
  }
  vector.print %last : index
  return
}

// The subscript may wrap, and may leave its row.
// CHECK-LABEL: @narrow
// CHECK: affine.if
// CHECK: affine.for
// CHECK: affine.if
// CHECK: affine.load
// CHECK: } else {
// CHECK: scf.for {{.*}} : i32
// CHECK: memref.load
func.func @narrow(%A: memref<?xi32>, %n: i32, %m: i32, %width: i32, %start: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    scf.for %j = %c0 to %width step %c1 : i32 {
      %above = arith.cmpi sle, %i, %j : i32
      scf.if %above {
        %row = arith.muli %i, %m : i32
        %far = arith.addi %row, %start : i32
        %flat = arith.addi %far, %j : i32
        %back = arith.addi %flat, %start : i32
        %at = arith.index_cast %back : i32 to index
        %x = memref.load %A[%at] : memref<?xi32>
        %y = arith.addi %x, %i : i32
        memref.store %y, %A[%at] : memref<?xi32>
      }
    }
  }
  return
}

// A loop that counts down, around a rotated one, with a branch on data and values that leave both.
// CHECK-LABEL: @branches
// CHECK: affine.for
// CHECK: affine.for
// CHECK: affine.load
// CHECK: scf.if
// CHECK-NOT: cf.cond_br
func.func @branches(%A: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  cf.br ^outer(%n, %five : index, i32)
^outer(%i: index, %sum: i32):
  %twice = arith.addi %sum, %sum : i32
  %done = arith.cmpi slt, %i, %c0 : index
  cf.cond_br %done, ^exit(%i : index), ^inner(%c0, %twice : index, i32)
^inner(%j: index, %part: i32):
  %at = arith.addi %i, %j : index
  %x = memref.load %A[%at] : memref<?xi32>
  %big = arith.cmpi sgt, %x, %five : i32
  cf.cond_br %big, ^add, ^next(%part : i32)
^add:
  %more = arith.addi %part, %x : i32
  cf.br ^next(%more : i32)
^next(%new: i32):
  %j1 = arith.addi %j, %c1 : index
  %again = arith.cmpi sgt, %m, %j1 : index
  cf.cond_br %again, ^inner(%j1, %new : index, i32), ^latch
^latch:
  %i1 = arith.subi %i, %c2 : index
  %both = arith.addi %new, %x : i32
  cf.br ^outer(%i1, %both : index, i32)
^exit(%end: index):
  vector.print %end : index
  vector.print %twice : i32
  return
}

// CHECK-LABEL: @while_and_symbolic_step
// CHECK-NOT: scf.
// CHECK: affine.for
// CHECK-NOT: scf.
// CHECK: affine.for
// CHECK-NOT: scf.
// CHECK: affine.store
func.func @while_and_symbolic_step(%A: memref<?xi32>, %n: i32, %step: index) {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : index
  %c40 = arith.constant 40 : index
  %last = scf.while (%i = %c1) : (i32) -> i32 {
    %more = arith.cmpi sle, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    scf.for %at = %c3 to %c40 step %step {
      memref.store %i, %A[%at] : memref<?xi32>
    }
    %next = arith.addi %i, %c1 overflow<nsw> : i32
    scf.yield %next : i32
  }
  vector.print %last : i32
  return
}

// The counter wraps past the bound, and the subscript comes from memory.
// CHECK-LABEL: @left_alone
// CHECK-NOT: affine.
// CHECK: return
func.func @left_alone(%A: memref<?xi32>, %n: i8) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  cf.br ^head(%zero : i8)
^head(%i: i8):
  %more = arith.cmpi slt, %i, %n : i8
  cf.cond_br %more, ^work, ^exit
^work:
  vector.print %i : i8
  %next = arith.addi %i, %step : i8
  cf.br ^head(%next : i8)
^exit:
  return
}

// OUT: 49
// OUT-NEXT: 0
// OUT-NEXT: 18446744073709551615
// OUT-NEXT: 1312
// OUT-NEXT: 18446744073709551614
// OUT-NEXT: 120
// OUT-NEXT: 4
// OUT-NEXT: 1
// OUT-NEXT: 0
// OUT-NEXT: 100
// OUT-NEXT: -56
// OUT-NEXT: 44
// OUT-NEXT: -112
// OUT-NEXT: -12
// OUT-NEXT: 88
// OUT-NEXT: -68
// OUT-NEXT: 32
// OUT-NEXT: -124
// OUT-NEXT: -24
// OUT-NEXT: 76
// OUT-NEXT: -80
// OUT-NEXT: 20
// OUT-NEXT: ( 0, 1, 2, 3, 4, 5, 8, 9, 9, 10, 3, 12, 17, 16, 18, 17, 18, 3, 24, 25, 20, 21, 26, 23, 3, 25, 26, 27, 28, 29, 30, 3, 32, 33, 34, 35, 36, 37, 3, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c49 = arith.constant 49 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %least = arith.constant -2147483648 : i32
  %A = memref.alloc(%c49) : memref<?xi32>
  call @running_offset(%A, %c7, %c7) : (memref<?xi32>, index, index) -> ()
  call @running_offset(%A, %c0, %c7) : (memref<?xi32>, index, index) -> ()
  call @narrow(%A, %five, %five, %three, %zero) : (memref<?xi32>, i32, i32, i32, i32) -> ()
  call @narrow(%A, %five, %three, %five, %three) : (memref<?xi32>, i32, i32, i32, i32) -> ()
  call @narrow(%A, %five, %five, %five, %least) : (memref<?xi32>, i32, i32, i32, i32) -> ()
  call @branches(%A, %c7, %c4) : (memref<?xi32>, index, index) -> ()
  call @branches(%A, %c4, %c0) : (memref<?xi32>, index, index) -> ()
  call @while_and_symbolic_step(%A, %three, %c7) : (memref<?xi32>, i32, index) -> ()
  call @while_and_symbolic_step(%A, %zero, %c0) : (memref<?xi32>, i32, index) -> ()
  %limit = arith.constant 101 : i8
  call @left_alone(%A, %limit) : (memref<?xi32>, i8) -> ()
  %all = vector.load %A[%c0] : memref<?xi32>, vector<49xi32>
  vector.print %all : vector<49xi32>
  return
}
