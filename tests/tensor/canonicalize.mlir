// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: func @constant_sizes
// CHECK-NEXT: %[[E:.*]] = tensor.empty(%arg0) : tensor<3x?xi32>
// CHECK-NEXT: tensor.cast %[[E]]
func.func @constant_sizes(%n: index) -> tensor<?x?xi32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.empty(%c3, %n) : tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// CHECK-LABEL: func @negative_size_stays
// CHECK: tensor.empty(%c-3) : tensor<?xi32>
func.func @negative_size_stays() -> tensor<?xi32> {
  %size = arith.constant -3 : index
  %0 = tensor.empty(%size) : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: func @known_elements
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2 : i32
// CHECK-NEXT: return %[[TWO]], %arg1, %arg1, %arg2
func.func @known_elements(%t: tensor<4xi32>, %x: i32, %i: index) -> (i32, i32, i32, index) {
  %c1 = arith.constant 1 : index
  %dense = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = tensor.extract %dense[%c1] : tensor<2xi32>
  %list = tensor.from_elements %a, %x : tensor<2xi32>
  %b = tensor.extract %list[%c1] : tensor<2xi32>
  %changed = tensor.insert %x into %t[%i] : tensor<4xi32>
  %c = tensor.extract %changed[%i] : tensor<4xi32>
  %counting = tensor.generate { ^bb0(%j: index): tensor.yield %j : index } : tensor<4xindex>
  %d = tensor.extract %counting[%i] : tensor<4xindex>
  return %a, %b, %c, %d : i32, i32, i32, index
}

// CHECK-LABEL: func @other_element_stays
// CHECK: tensor.extract %inserted[%arg3]
func.func @other_element_stays(%t: tensor<4xi32>, %x: i32, %i: index, %j: index) -> i32 {
  %changed = tensor.insert %x into %t[%i] : tensor<4xi32>
  %0 = tensor.extract %changed[%j] : tensor<4xi32>
  return %0 : i32
}

// CHECK-LABEL: func @size_of_update
// CHECK: %[[N:.*]] = tensor.dim %arg0, %c0
// CHECK-NEXT: return %[[N]]
func.func @size_of_update(%t: tensor<?xi32>, %x: i32, %v: vector<2xi32>) -> index {
  %c0 = arith.constant 0 : index
  %a = tensor.insert %x into %t[%c0] : tensor<?xi32>
  %b = vector.transfer_write %v, %a[%c0] : vector<2xi32>, tensor<?xi32>
  %n = tensor.dim %b, %c0 : tensor<?xi32>
  return %n : index
}

// CHECK-LABEL: func @casts
// CHECK-NEXT: tensor.cast %arg1 : tensor<?x?xi32> to tensor<2x?xi32>
// CHECK-NEXT: tensor.cast {{.*}} to tensor<?x3xi32>
// CHECK-NEXT: return %arg0,
func.func @casts(%t: tensor<2xi32>, %u: tensor<?x?xi32>) -> (tensor<2xi32>, tensor<?x3xi32>) {
  %0 = tensor.cast %t : tensor<2xi32> to tensor<*xi32>
  %1 = tensor.cast %0 : tensor<*xi32> to tensor<2xi32>
  %2 = tensor.cast %u : tensor<?x?xi32> to tensor<2x?xi32>
  %3 = tensor.cast %2 : tensor<2x?xi32> to tensor<?x3xi32>
  return %1, %3 : tensor<2xi32>, tensor<?x3xi32>
}

// CHECK-LABEL: func @slice_keeps_its_dimensions
// CHECK: tensor.extract_slice %arg0[1, 2, 1] [1, 1, 1] [1, 1, 1] : tensor<2x5x2xi32> to tensor<1x1xi32>
// CHECK: tensor.cast {{.*}} to tensor<1x?xi32>
func.func @slice_keeps_its_dimensions(%t: tensor<2x5x2xi32>) -> tensor<1x?xi32> {
  %c1 = arith.constant 1 : index
  %0 = tensor.extract_slice %t[1, 2, 1] [1, %c1, 1] [1, 1, 1] : tensor<2x5x2xi32> to tensor<1x?xi32>
  return %0 : tensor<1x?xi32>
}

// CHECK-LABEL: func @only_a_forward_slice_is_the_whole
// CHECK-NEXT: %[[R:.*]] = tensor.extract_slice %arg0[3] [4] [-1]
// CHECK-NEXT: return %arg0, %[[R]]
func.func @only_a_forward_slice_is_the_whole(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = tensor.extract_slice %t[0] [4] [1] : tensor<4xi32> to tensor<4xi32>
  %1 = tensor.extract_slice %t[3] [4] [-1] : tensor<4xi32> to tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: func @slices_cancel
// CHECK-NEXT: %[[R:.*]] = tensor.insert_slice %arg2 into %arg0[%arg3]
// CHECK-NEXT: return %arg0, %arg2, %[[R]]
func.func @slices_cancel(%t: tensor<4xi32>, %a: tensor<2xi32>, %b: tensor<2xi32>, %i: index) -> (tensor<4xi32>, tensor<2xi32>, tensor<4xi32>) {
  %0 = tensor.extract_slice %t[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %1 = tensor.insert_slice %0 into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %2 = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %3 = tensor.insert_slice %b into %2[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %4 = tensor.extract_slice %3[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
  return %1, %4, %3 : tensor<4xi32>, tensor<2xi32>, tensor<4xi32>
}

// CHECK-LABEL: func @reshapes_merge
// CHECK-NEXT: %[[R:.*]] = tensor.collapse_shape %arg0 {{..}}0, 1], [2]]
// CHECK-NEXT: return %[[R]]
func.func @reshapes_merge(%t: tensor<2x3x4xi32>) -> tensor<6x4xi32> {
  %0 = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x4xi32> into tensor<24xi32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [6, 4] : tensor<24xi32> into tensor<6x4xi32>
  return %1 : tensor<6x4xi32>
}

// CHECK-LABEL: func @one_type_is_not_one_shape
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: tensor.expand_shape
func.func @one_type_is_not_one_shape(%t: tensor<?x?xi32>, %a: index, %b: index) -> tensor<?x?xi32> {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%a, %b] : tensor<?xi32> into tensor<?x?xi32>
  return %1 : tensor<?x?xi32>
}

// CHECK-LABEL: func @pads_with_one_value_merge
// CHECK: %[[A:.*]] = tensor.pad %arg0 low[3] high[1]
// CHECK: tensor.pad %[[A]] low[0] high[1]
func.func @pads_with_one_value_merge(%t: tensor<2xi32>, %x: i32, %y: i32) -> tensor<7xi32> {
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : i32 } : tensor<2xi32> to tensor<4xi32>
  %1 = tensor.pad %0 low[2] high[0] { ^bb0(%i: index): tensor.yield %x : i32 } : tensor<4xi32> to tensor<6xi32>
  %2 = tensor.pad %1 low[0] high[1] { ^bb0(%i: index): tensor.yield %y : i32 } : tensor<6xi32> to tensor<7xi32>
  return %2 : tensor<7xi32>
}

// CHECK-LABEL: func @orthogonal_pads
// CHECK: %[[S:.*]] = tensor.extract_slice %arg0[1, 2] [2, 1] [1, 1]
// CHECK-NEXT: tensor.pad %[[S]] low[0, 0] high[1, 2]
// CHECK-NOT: tensor.pad
func.func @orthogonal_pads(%t: tensor<4x4xi32>, %x: i32) -> tensor<3x3xi32> {
  %0 = tensor.extract_slice %t[1, 0] [2, 4] [1, 1] : tensor<4x4xi32> to tensor<2x4xi32>
  %1 = tensor.pad %0 low[0, 0] high[1, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : i32 } : tensor<2x4xi32> to tensor<3x4xi32>
  %2 = tensor.extract_slice %1[0, 2] [3, 1] [1, 1] : tensor<3x4xi32> to tensor<3x1xi32>
  %3 = tensor.pad %2 low[0, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %x : i32 } : tensor<3x1xi32> to tensor<3x3xi32>
  return %3 : tensor<3x3xi32>
}

// CHECK-LABEL: func @concat_of_nothing
// CHECK-NEXT: return %arg0
func.func @concat_of_nothing(%t: tensor<2xi32>, %none: tensor<0xi32>) -> tensor<2xi32> {
  %0 = tensor.concat dim(0) %none, %t : (tensor<0xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// Only the first tensor keeps its shape.
// CHECK-LABEL: func @loop_carries_static_type
// CHECK: scf.for {{.*}} -> (tensor<4xi32>, tensor<?xi32>)
func.func @loop_carries_static_type(%t: tensor<4xi32>, %x: i32) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %any = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %any, %b = %any) -> (tensor<?xi32>, tensor<?xi32>) {
    %changed = tensor.insert %x into %a[%i] : tensor<?xi32>
    %longer = tensor.concat dim(0) %b, %t : (tensor<?xi32>, tensor<4xi32>) -> tensor<?xi32>
    scf.yield %changed, %longer : tensor<?xi32>, tensor<?xi32>
  }
  return %r#0, %r#1 : tensor<?xi32>, tensor<?xi32>
}

// CHECK-LABEL: func @insertions_keep_their_outputs
// CHECK: shared_outs(%[[P:.*]] = %arg0, %[[Q:.*]] = %arg1) -> (tensor<3xi32>, tensor<3xi32>)
// CHECK: %arg2 into %[[Q]]
// CHECK: %arg3 into %[[P]]
func.func @insertions_keep_their_outputs(%a: tensor<3xi32>, %b: tensor<3xi32>, %x: tensor<1xi32>, %y: tensor<1xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %any_a = tensor.cast %a : tensor<3xi32> to tensor<?xi32>
  %any_b = tensor.cast %b : tensor<3xi32> to tensor<?xi32>
  %r:3 = scf.forall (%i) in (2) shared_outs(%p = %any_a, %q = %any_b, %unused = %a) -> (tensor<?xi32>, tensor<?xi32>, tensor<3xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %q[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
      tensor.parallel_insert_slice %y into %p[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
      tensor.parallel_insert_slice %y into %unused[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  return %r#0, %r#1 : tensor<?xi32>, tensor<?xi32>
}

// CHECK-LABEL: func @single_iteration
// CHECK-NEXT: tensor.insert_slice %arg1 into %arg0[2] [1] [1]
func.func @single_iteration(%t: tensor<3xi32>, %x: tensor<1xi32>) -> tensor<3xi32> {
  %r = scf.forall (%i) = (2) to (3) step (1) shared_outs(%s = %t) -> tensor<3xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %s[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  return %r : tensor<3xi32>
}
