// RUN: laminir-opt %s --canonicalize | FileCheck %s

!row = memref<?xf32, strided<[?], offset: ?>>

// CHECK-LABEL: func @constant_slice
// CHECK-NEXT:    %[[V:.*]] = memref.subview %arg0[2, 2] [1, 2] [1, 2] : memref<4x8xf32> to memref<2xf32, strided<[2], offset: 18>>
// CHECK-NEXT:    memref.cast %[[V]]
func.func @constant_slice(%m: memref<4x8xf32>) -> !row {
  %2 = arith.constant 2 : index
  %any = memref.cast %m : memref<4x8xf32> to memref<?x?xf32>
  %v = memref.subview %any[%2, %2] [1, %2] [1, %2] : memref<?x?xf32> to !row
  return %v : !row
}

// The verifier would reject the static form.
// CHECK-LABEL: func @slice_out_of_bounds
// CHECK:         memref.subview %arg0[%c9] [%c9] [%c9]
func.func @slice_out_of_bounds(%m: memref<4xf32>) -> !row {
  %9 = arith.constant 9 : index
  %v = memref.subview %m[%9] [%9] [%9] : memref<4xf32> to !row
  return %v : !row
}

// CHECK-LABEL: func @whole_slice
// CHECK-NEXT:    %[[PART:.*]] = memref.subview %arg0[0] [%arg1] [1]
// CHECK-NEXT:    return %arg0, %[[PART]], %arg1
func.func @whole_slice(%m: !row, %n: index) -> (!row, !row, index) {
  %0 = arith.constant 0 : index
  %size = memref.dim %m, %0 : !row
  %all = memref.subview %m[0] [%size] [1] : !row to !row
  %part = memref.subview %m[0] [%n] [1] : !row to !row
  %length = memref.dim %part, %0 : !row
  return %all, %part, %length : !row, !row, index
}

// Neither a shifted nor a shorter view is its source.
// CHECK-LABEL: func @byte_views
// CHECK:         %[[SHIFTED:.*]] = memref.view %arg1[%arg2][]
// CHECK-NEXT:    %[[SHORTER:.*]] = memref.view %arg0[%c0][%arg2]
// CHECK-NEXT:    return %arg1, %[[SHIFTED]], %[[SHORTER]]
func.func @byte_views(%m: memref<?xi8>, %four: memref<4xi8>, %n: index) -> (memref<4xi8>, memref<4xi8>, memref<?xi8>) {
  %0 = arith.constant 0 : index
  %same = memref.view %four[%0][] : memref<4xi8> to memref<4xi8>
  %shifted = memref.view %four[%n][] : memref<4xi8> to memref<4xi8>
  %shorter = memref.view %m[%0][%n] : memref<?xi8> to memref<?xi8>
  return %same, %shifted, %shorter : memref<4xi8>, memref<4xi8>, memref<?xi8>
}

// CHECK-LABEL: func @metadata
// CHECK:         %[[OTHER:.*]] = memref.reinterpret_cast %arg0
// CHECK-NEXT:    return %arg0, %[[OTHER]]
func.func @metadata(%m: !row) -> (!row, !row) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !row -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride] : memref<f32> to !row
  %other = memref.reinterpret_cast %base to offset: [%offset], sizes: [%stride], strides: [%size] : memref<f32> to !row
  return %same, %other : !row, !row
}

// CHECK-LABEL: func @static_metadata
// CHECK:         return %c0, %c4, %c1
func.func @static_metadata(%m: memref<4xf32>) -> (index, index, index) {
  %any = memref.cast %m : memref<4xf32> to !row
  %base, %offset, %size, %stride = memref.extract_strided_metadata %any : !row -> memref<f32>, index, index, index
  return %offset, %size, %stride : index, index, index
}

// CHECK-LABEL: func @transposes
// CHECK-NEXT:    memref.transpose %arg0 (d0, d1, d2) -> (d1, d2, d0)
// CHECK-NEXT:    return
func.func @transposes(%m: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %a = memref.transpose %m (i, j, k) -> (j, i, k) : memref<2x3x4xf32> to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %b = memref.transpose %a (i, j, k) -> (i, k, j)
      : memref<3x2x4xf32, strided<[4, 12, 1]>> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %b : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

// CHECK-LABEL: func @reshapes
// CHECK-NEXT:    %[[FLAT:.*]] = memref.collapse_shape %arg0
// CHECK-NEXT:    %[[SPLIT:.*]] = memref.expand_shape %arg0 {{.*}} output_shape [2, 2, 6]
// CHECK-NEXT:    %[[TURNED:.*]] = memref.expand_shape %[[FLAT]]
// CHECK-NEXT:    return %arg0, %[[SPLIT]], %[[TURNED]]
func.func @reshapes(%m: memref<4x6xf32>) -> (memref<4x6xf32>, memref<2x2x6xf32>, memref<6x4xf32>) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %same = memref.expand_shape %flat [[0, 1]] output_shape [4, 6] : memref<24xf32> into memref<4x6xf32>
  %split = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 2, 6] : memref<24xf32> into memref<2x2x6xf32>
  %turned = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  return %same, %split, %turned : memref<4x6xf32>, memref<2x2x6xf32>, memref<6x4xf32>
}

// Two dynamic sizes may be split otherwise than they were merged.
// CHECK-LABEL: func @dynamic_reshapes
// CHECK-NEXT:    %[[FLAT:.*]] = memref.collapse_shape %arg0
// CHECK-NEXT:    %[[OTHER:.*]] = memref.expand_shape %[[FLAT]]
// CHECK-NEXT:    return %[[OTHER]], %[[FLAT]]
func.func @dynamic_reshapes(%m: memref<?x?xf32>, %a: index, %b: index) -> (memref<?x?xf32>, memref<?xf32>) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %other = memref.expand_shape %flat [[0, 1]] output_shape [%a, %b] : memref<?xf32> into memref<?x?xf32>
  %again = memref.collapse_shape %other [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  return %other, %again : memref<?x?xf32>, memref<?xf32>
}

// CHECK-LABEL: func @reshapes_of_casts
// CHECK:         memref.expand_shape %arg0 {{.*}} into memref<4x2xf32>
// CHECK:         memref.expand_shape %cast {{.*}} into memref<?x2xf32>
func.func @reshapes_of_casts(%m: memref<8xf32>, %n: index) -> (memref<?x2xf32>, memref<?x2xf32>) {
  %4 = arith.constant 4 : index
  %any = memref.cast %m : memref<8xf32> to memref<?xf32>
  %known = memref.expand_shape %any [[0, 1]] output_shape [%4, 2] : memref<?xf32> into memref<?x2xf32>
  %unknown = memref.expand_shape %any [[0, 1]] output_shape [%n, 2] : memref<?xf32> into memref<?x2xf32>
  return %known, %unknown : memref<?x2xf32>, memref<?x2xf32>
}
