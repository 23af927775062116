// RUN: laminir-opt %s --arith-expand --expand-strided-metadata --llvm-request-c-wrappers --check-rewrites | FileCheck %s

// CHECK-LABEL: func @divide(
// CHECK-SAME:    llvm.emit_c_interface
// CHECK-NOT:     {{ceil|floor}}div
// CHECK:         arith.divsi
// CHECK-NOT:     {{ceil|floor}}div
// CHECK:         return
func.func @divide(%a: i8, %b: i8) -> (i8, i8, i8) {
  %up = arith.ceildivsi %a, %b : i8
  %down = arith.floordivsi %a, %b : i8
  %unsigned_up = arith.ceildivui %a, %b : i8
  return %up, %down, %unsigned_up : i8, i8, i8
}

// CHECK-LABEL: func @second_row(
// CHECK:         memref.reinterpret_cast %{{.*}} to offset: [4], sizes: [2], strides: [2]
func.func @second_row(%table: memref<3x4xi8>) -> i8 {
  %c1 = arith.constant 1 : index
  %row = memref.subview %table[1, 0] [1, 2] [1, 2] : memref<3x4xi8> to memref<2xi8, strided<[2], offset: 4>>
  %x = memref.load %row[%c1] : memref<2xi8, strided<[2], offset: 4>>
  return %x : i8
}
