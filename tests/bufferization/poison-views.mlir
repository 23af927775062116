// A view that is out of bounds is poison. Deallocation must not read it, or branch on it.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline --canonicalize | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline --convert-to-llvm | laminir run | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline --check-rewrites=passes | FileCheck %s --check-prefix=CODE
// RUN: laminir-opt %s '--pass-pipeline=builtin.module(func.func(buffer-deallocation-pipeline))' -o %t
// RUN: laminir-opt %t --canonicalize | FileCheck %s --check-prefix=ALONE

!row = memref<?xi32>
!pair = memref<2xi32, strided<[1], offset: ?>>
!any = memref<?xi32, strided<[?], offset: ?>>

// `--check-rewrites` calls the public functions with offsets and sizes of all kinds.

// CODE-LABEL: func @slice
// ALONE-LABEL: func @slice
// ALONE: scf.if
func.func @slice(%m: !row, %offset: index, %size: index, %step: index) -> !any {
  %view = memref.subview %m[%offset] [%size] [%step] : !row to !any
  return %view : !any
}

func.func @slice_of_slice(%m: !row, %offset: index, %size: index) -> !pair {
  %outer = memref.subview %m[%offset] [%size] [1] : !row to memref<?xi32, strided<[1], offset: ?>>
  %inner = memref.subview %outer[1] [2] [1] : memref<?xi32, strided<[1], offset: ?>> to !pair
  return %inner : !pair
}

func.func @cast(%m: !any) -> memref<3xi32> {
  %view = memref.cast %m : !any to memref<3xi32>
  return %view : memref<3xi32>
}

func.func @cast_of_rank(%m: memref<?x?xi32>, %n: !row, %c: i1) -> !row {
  %a = memref.cast %m : memref<?x?xi32> to memref<*xi32>
  %b = memref.cast %n : !row to memref<*xi32>
  %either = arith.select %c, %a, %b : memref<*xi32>
  %view = memref.cast %either : memref<*xi32> to !row
  return %view : !row
}

func.func @expand(%m: !row, %rows: index) -> memref<?x2xi32> {
  %view = memref.expand_shape %m [[0, 1]] output_shape [%rows, 2] : !row into memref<?x2xi32>
  return %view : memref<?x2xi32>
}

func.func @collapse(%m: memref<?x?xi32, strided<[?, 1]>>) -> memref<?xi32, strided<[?]>> {
  %view = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32, strided<[?, 1]>> into memref<?xi32, strided<[?]>>
  return %view : memref<?xi32, strided<[?]>>
}

func.func @bytes(%m: memref<16xi8>, %shift: index) -> memref<4xi8> {
  %view = memref.view %m[%shift] [] : memref<16xi8> to memref<4xi8>
  return %view : memref<4xi8>
}

func.func @nothing() -> !row {
  %poison = ub.poison : !row
  return %poison : !row
}

func.func @through_loop(%m: memref<4x4xi32>, %count: index) -> !any {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %first = memref.subview %m[0, 0] [1, 4] [1, 1] : memref<4x4xi32> to memref<4xi32, strided<[1]>>
  %start = memref.cast %first : memref<4xi32, strided<[1]>> to !any
  %last = scf.for %i = %zero to %count step %one iter_args(%earlier = %start) -> !any {
    %column = memref.subview %m[0, %i] [4, 1] [1, 1] : memref<4x4xi32> to memref<4xi32, strided<[4], offset: ?>>
    %next = memref.cast %column : memref<4xi32, strided<[4], offset: ?>> to !any
    scf.yield %next : !any
  }
  return %last : !any
}

func.func private @pair_at(%m: !row, %offset: index) -> !pair {
  %view = memref.subview %m[%offset] [2] [1] : !row to !pair
  return %view : !pair
}

func.func @through_call(%m: !row, %offset: index) -> !pair {
  %view = call @pair_at(%m, %offset) : (!row, index) -> !pair
  return %view : !pair
}

// What the types prove needs no test, and neither does what is not copied.
// CODE-LABEL: func @proved
// CODE-NOT: scf.if
// CODE-LABEL: func @owned
// CODE-NOT: scf.if
// CODE: return
func.func @proved(%m: memref<4xi32>) -> memref<2xi32, strided<[1]>> {
  %view = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  return %view : memref<2xi32, strided<[1]>>
}

func.func @owned(%size: index) -> memref<3xi32> {
  %m = memref.alloc(%size) : !row
  %view = memref.cast %m : !row to memref<3xi32>
  return %view : memref<3xi32>
}

// The loop takes over a buffer through a view of it, and compares the addresses of views.
func.func private @carry(%offset: index, %c: i1) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %m = memref.alloc(%three) : !row
  %start = memref.subview %m[%offset] [2] [1] : !row to !pair
  scf.for %i = %zero to %three step %one iter_args(%old = %start) -> !pair {
    %n = memref.alloc(%three) : !row
    %new = memref.subview %n[%offset] [2] [1] : !row to !pair
    %either = arith.select %c, %old, %new : !pair
    scf.yield %either : !pair
  }
  vector.print %offset : index
  return
}

func.func @main() {
  %one = arith.constant 1 : index
  %nine = arith.constant 9 : index
  %yes = arith.constant true
  %no = arith.constant false
  %poison = ub.poison : i1
  // CHECK: 9
  call @carry(%nine, %yes) : (index, i1) -> ()
  // CHECK-NEXT: 9
  call @carry(%nine, %no) : (index, i1) -> ()
  // CHECK-NEXT: 1
  call @carry(%one, %poison) : (index, i1) -> ()
  return
}
