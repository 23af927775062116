// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --fold-memref-alias-ops | laminir run - | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --fold-memref-alias-ops | FileCheck %s

// CHECK-LABEL: func @elements
// CHECK-NOT: memref.{{subview|expand|collapse|transpose}}
// CHECK: return
func.func @elements(%m: memref<4x6xi32>, %d: memref<?x?xi32>, %one: index, %two: index) {
  // OUT: 17
  %row = memref.subview %m[%two, 1] [1, 3] [1, %two] : memref<4x6xi32> to memref<3xi32, strided<[?], offset: ?>>
  %a = memref.load %row[%two] : memref<3xi32, strided<[?], offset: ?>>
  vector.print %a : i32
  // OUT-NEXT: 11
  %split = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi32> into memref<4x2x3xi32>
  %b = affine.load %split[%one, %one, %two] : memref<4x2x3xi32>
  vector.print %b : i32
  // OUT-NEXT: 14
  %flat = memref.collapse_shape %d [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %fourteen = arith.constant 14 : index
  %c = memref.load %flat[%fourteen] : memref<?xi32>
  vector.print %c : i32
  // OUT-NEXT: 13
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<4x6xi32> to memref<6x4xi32, strided<[1, 6]>>
  %e = memref.load %turned[%one, %two] : memref<6x4xi32, strided<[1, 6]>>
  vector.print %e : i32
  return
}

// CHECK-LABEL: func @vectors
// CHECK: %[[INNER:.*]] = memref.subview %arg0[2, 2] [1, 2] [1, 1]
// CHECK: vector.load %arg0
// CHECK: vector.transfer_read %arg0
// CHECK: vector.transfer_read %[[INNER]]
func.func @vectors(%m: memref<4x6xi32>, %zero: index) {
  %pad = arith.constant -1 : i32
  %outer = memref.subview %m[1, 1] [3, 4] [1, 1] : memref<4x6xi32> to memref<3x4xi32, strided<[6, 1], offset: 7>>
  %inner = memref.subview %outer[1, 1] [1, 2] [1, 1]
    : memref<3x4xi32, strided<[6, 1], offset: 7>> to memref<2xi32, strided<[1], offset: 14>>
  // OUT-NEXT: ( 14, 15 )
  // OUT-NEXT: ( 14, 15 )
  // OUT-NEXT: ( 14, 15, -1 )
  %a = vector.load %inner[%zero] : memref<2xi32, strided<[1], offset: 14>>, vector<2xi32>
  %b = vector.transfer_read %inner[%zero], %pad {in_bounds = [true]} : memref<2xi32, strided<[1], offset: 14>>, vector<2xi32>
  %padded = vector.transfer_read %inner[%zero], %pad : memref<2xi32, strided<[1], offset: 14>>, vector<3xi32>
  vector.print %a : vector<2xi32>
  vector.print %b : vector<2xi32>
  vector.print %padded : vector<3xi32>
  return
}

func.func @main() {
  %m = memref.alloca() : memref<4x6xi32>
  affine.for %i = 0 to 24 {
    %value = arith.index_cast %i : index to i32
    affine.store %value, %m[%i floordiv 6, %i mod 6] : memref<4x6xi32>
  }
  %d = memref.cast %m : memref<4x6xi32> to memref<?x?xi32>
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  call @elements(%m, %d, %one, %two) : (memref<4x6xi32>, memref<?x?xi32>, index, index) -> ()
  call @vectors(%m, %zero) : (memref<4x6xi32>, index) -> ()
  return
}
