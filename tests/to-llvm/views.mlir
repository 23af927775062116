// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-vector-to-scf --convert-scf-to-cf --expand-realloc --memref-expand --expand-strided-metadata --convert-vector-to-llvm --finalize-memref-to-llvm --convert-math-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf --convert-cf-to-llvm --convert-func-to-llvm --convert-arith-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm --convert-vector-to-llvm | laminir run | FileCheck %s

memref.global "private" constant @numbers : memref<12xi16> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

// Neither size of a group is static.
func.func @expand(%row: memref<?xi16>, %outer: index, %inner: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.expand_shape %row [[0, 1]] output_shape [%outer, %inner] : memref<?xi16> into memref<?x?xi16>
  %x = memref.load %table[%c2, %c1] : memref<?x?xi16>
  vector.print %x : i16
  return
}

// The stride is that of the outer dimension if the inner one turns out to have one element.
func.func @collapse(%table: memref<?x?xi16, strided<[3, 1], offset: ?>>) {
  %c1 = arith.constant 1 : index
  %row = memref.collapse_shape %table [[0, 1]] : memref<?x?xi16, strided<[3, 1], offset: ?>> into memref<?xi16, strided<[?], offset: ?>>
  %x = memref.load %row[%c1] : memref<?xi16, strided<[?], offset: ?>>
  vector.print %x : i16
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %numbers = memref.get_global @numbers : memref<12xi16>
  %row = memref.cast %numbers : memref<12xi16> to memref<?xi16>
  // CHECK: 9
  call @expand(%row, %c3, %c4) : (memref<?xi16>, index, index) -> ()

  %table = memref.expand_shape %numbers [[0, 1]] output_shape [4, 3] : memref<12xi16> into memref<4x3xi16>
  %column = memref.subview %table[%c0, %c2] [%c4, %c1] [1, 1] : memref<4x3xi16> to memref<?x?xi16, strided<[3, 1], offset: ?>>
  %rows = memref.subview %table[%c1, %c0] [%c2, %c3] [1, 1] : memref<4x3xi16> to memref<?x?xi16, strided<[3, 1], offset: ?>>
  // CHECK-NEXT: 5
  // CHECK-NEXT: 4
  call @collapse(%column) : (memref<?x?xi16, strided<[3, 1], offset: ?>>) -> ()
  call @collapse(%rows) : (memref<?x?xi16, strided<[3, 1], offset: ?>>) -> ()

  // CHECK-NEXT: 11
  %shape = memref.alloca() : memref<2xi8>
  %two = arith.constant 2 : i8
  %six = arith.constant 6 : i8
  memref.store %two, %shape[%c0] : memref<2xi8>
  memref.store %six, %shape[%c1] : memref<2xi8>
  %any_shape = memref.cast %shape : memref<2xi8> to memref<?xi8>
  %unranked = memref.reshape %numbers(%any_shape) : (memref<12xi16>, memref<?xi8>) -> memref<*xi16>
  %halves = memref.cast %unranked : memref<*xi16> to memref<?x?xi16>
  %c5 = arith.constant 5 : index
  %last = memref.load %halves[%c1, %c5] : memref<?x?xi16>
  vector.print %last : i16

  // CHECK-NEXT: 7
  // CHECK-NEXT: 7
  %ranked = memref.reshape %numbers(%shape) : (memref<12xi16>, memref<2xi8>) -> memref<?x?xi16>
  %again = memref.reshape %unranked(%shape) : (memref<*xi16>, memref<2xi8>) -> memref<2x?xi16>
  %middle = memref.load %ranked[%c1, %c1] : memref<?x?xi16>
  %same = memref.load %again[%c1, %c1] : memref<2x?xi16>
  vector.print %middle : i16
  vector.print %same : i16

  // The buffer reaches as far as its layout does.
  // CHECK-NEXT: 8
  %sparse = memref.alloc(%c4)[%c3] : memref<?x3xi16, strided<[100, ?], offset: 7>>
  %dynamic = memref.cast %table : memref<4x3xi16> to memref<?x3xi16>
  memref.copy %dynamic, %sparse : memref<?x3xi16> to memref<?x3xi16, strided<[100, ?], offset: 7>>
  %copied = memref.load %sparse[%c2, %c2] : memref<?x3xi16, strided<[100, ?], offset: 7>>
  vector.print %copied : i16
  memref.dealloc %sparse : memref<?x3xi16, strided<[100, ?], offset: 7>>

  // CHECK-NEXT: 3
  %far = memref.alloc() : memref<2xi16, 3>
  %slice = memref.subview %numbers[2] [2] [1] : memref<12xi16> to memref<2xi16, strided<[1], offset: 2>>
  memref.copy %slice, %far : memref<2xi16, strided<[1], offset: 2>> to memref<2xi16, 3>
  %grown = memref.realloc %far(%c4) : memref<2xi16, 3> to memref<?xi16, 3>
  %kept = memref.load %grown[%c1] : memref<?xi16, 3>
  vector.print %kept : i16
  memref.dealloc %grown : memref<?xi16, 3>
  return
}
