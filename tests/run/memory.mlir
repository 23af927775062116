// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --canonicalize --cse | laminir run | FileCheck %s

memref.global "private" constant @grid : memref<2x3xi32> = dense<[[0, 1, 2], [10, 11, 12]]>
memref.global "private" @count : memref<i32> = dense<5>

func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}

func.func private @bump() -> i32 {
  %one = arith.constant 1 : i32
  %count = memref.get_global @count : memref<i32>
  %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
  return %old : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %grid = memref.get_global @grid : memref<2x3xi32>

  // CHECK:      rank = 2 offset = 0 sizes = [3, 2] strides = [1, 3] data =
  // CHECK-NEXT: {{\[\[}}0, 10],
  // CHECK-NEXT:  [1, 11],
  // CHECK-NEXT:  [2, 12]]
  %turned = memref.transpose %grid (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %any = memref.cast %turned : memref<3x2xi32, strided<[1, 3]>> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  // CHECK-NEXT: 12
  // CHECK-NEXT: 3
  %ends = memref.subview %grid[%c1, 0] [1, 2] [1, 2] : memref<2x3xi32> to memref<2xi32, strided<[2], offset: ?>>
  %pair = memref.alloc() : memref<2xi32>
  memref.copy %ends, %pair : memref<2xi32, strided<[2], offset: ?>> to memref<2xi32>
  %longer = memref.realloc %pair(%c4) : memref<2xi32> to memref<?xi32>
  %last = memref.load %longer[%c1] : memref<?xi32>
  vector.print %last : i32
  memref.dealloc %longer : memref<?xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %ends
      : memref<2xi32, strided<[2], offset: ?>> -> memref<i32>, index, index, index
  vector.print %offset : index

  // CHECK-NEXT: 10
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [3, 2] : memref<6xi32> into memref<3x2xi32>
  %middle = memref.load %rows[%c1, %c1] : memref<3x2xi32>
  vector.print %middle : i32

  // Views of other types see the same bytes.
  // CHECK-NEXT: 1065353216
  %bytes = memref.alloca() : memref<8xi8>
  %floats = memref.view %bytes[%c4][] : memref<8xi8> to memref<1xf32>
  %words = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi32>
  %unit = arith.constant 1.0 : f32
  memref.store %unit, %floats[%c0] : memref<1xf32>
  %bits = memref.load %words[%c1] : memref<2xi32>
  vector.print %bits : i32

  // CHECK-NEXT: 6
  %first = call @bump() : () -> i32
  %second = call @bump() : () -> i32
  vector.print %second : i32
  return
}
