// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func @create
func.func @create(%n: index, %x: i32) {
  // CHECK: tensor.empty(%arg0) : tensor<?x3xi32>
  %0 = tensor.empty(%n) : tensor<?x3xi32>
  %1 = tensor.empty() : tensor<2xi32>
  // CHECK: %splat = tensor.splat %arg1[%arg0] : tensor<?xi32>
  %2 = tensor.splat %x[%n] : tensor<?xi32>
  // CHECK: tensor.splat %arg1 : tensor<i32>
  %3 = tensor.splat %x : tensor<i32>
  // CHECK: %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2x1xi32>
  %4 = tensor.from_elements %x, %x : tensor<2x1xi32>
  // CHECK: %generated = tensor.generate %arg0 {
  // CHECK: tensor.yield %arg2 : index
  %5 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return
}

// CHECK-LABEL: func @elements
func.func @elements(%t: tensor<4x3xi32>, %any: tensor<*xi32>, %i: index, %x: i32) {
  %c1 = arith.constant 1 : index
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xi8>
  // CHECK: %extracted = tensor.extract %arg0[%arg2, %c1] : tensor<4x3xi32>
  %0 = tensor.extract %t[%i, %c1] : tensor<4x3xi32>
  %1 = tensor.extract %t[%c1, %c1] : tensor<4x3xi32>
  // CHECK: %inserted = tensor.insert %arg3 into %arg0[%arg2, %c1] : tensor<4x3xi32>
  %2 = tensor.insert %x into %t[%i, %c1] : tensor<4x3xi32>
  %3 = tensor.insert %x into %t[%c1, %c1] : tensor<4x3xi32>
  // CHECK: %gather = tensor.gather %arg0[%cst] gather_dims([0]) : (tensor<4x3xi32>, tensor<2x1xi8>) -> tensor<2x3xi32>
  %4 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x3xi32>, tensor<2x1xi8>) -> tensor<2x3xi32>
  // CHECK: %scatter = tensor.scatter %gather into %arg0[%cst] scatter_dims([0]) unique :
  %5 = tensor.scatter %4 into %t[%at] scatter_dims([0]) unique
      : (tensor<2x3xi32>, tensor<4x3xi32>, tensor<2x1xi8>) -> tensor<4x3xi32>
  // CHECK: %dim = tensor.dim %arg0, %c1 : tensor<4x3xi32>
  %6 = tensor.dim %t, %c1 : tensor<4x3xi32>
  // CHECK: %rank = tensor.rank %arg1 : tensor<*xi32>
  %7 = tensor.rank %any : tensor<*xi32>
  %8 = tensor.rank %t : tensor<4x3xi32>
  return
}

// CHECK-LABEL: func @slices
func.func @slices(%t: tensor<4x3xi32>, %i: index, %x: i32) {
  // CHECK: %extracted_slice = tensor.extract_slice %arg0[%arg1, 2] [1, 3] [1, -1] : tensor<4x3xi32> to tensor<3xi32>
  %0 = tensor.extract_slice %t[%i, 2] [1, 3] [1, -1] : tensor<4x3xi32> to tensor<3xi32>
  %1 = tensor.extract_slice %t[1, 0] [1, 3] [1, 1] : tensor<4x3xi32> to tensor<3xi32>
  // CHECK: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 0] [3, 1] [1, 1] : tensor<3xi32> into tensor<4x3xi32>
  %2 = tensor.insert_slice %0 into %t[0, 0] [3, 1] [1, 1] : tensor<3xi32> into tensor<4x3xi32>
  // CHECK: tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3, 0] [1, 3] [1, 1]
  %3 = scf.forall (%j) in (4) shared_outs(%s = %t) -> tensor<4x3xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %0 into %s[%j, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<4x3xi32>
    }
  }
  // CHECK: %padded = tensor.pad %extracted_slice nofold low[1] high[%arg1] {
  %4 = tensor.pad %0 nofold low[1] high[%i] {
  ^bb0(%j: index):
    tensor.yield %x : i32
  } : tensor<3xi32> to tensor<?xi32>
  // CHECK: %concat = tensor.concat dim(1) %arg0, %arg0 : (tensor<4x3xi32>, tensor<4x3xi32>) -> tensor<4x6xi32>
  %5 = tensor.concat dim(1) %t, %t : (tensor<4x3xi32>, tensor<4x3xi32>) -> tensor<4x6xi32>
  return
}

// CHECK-LABEL: func @shapes
func.func @shapes(%t: tensor<4x3xi32>) {
  %shape = arith.constant dense<[2, 6]> : tensor<2xindex>
  // CHECK: %cast = tensor.cast %arg0 : tensor<4x3xi32> to tensor<?x3xi32>
  %0 = tensor.cast %t : tensor<4x3xi32> to tensor<?x3xi32>
  %1 = tensor.cast %0 : tensor<?x3xi32> to tensor<4x3xi32>
  // CHECK: tensor.bitcast %arg0 : tensor<4x3xi32> to tensor<4x3xf32>
  %2 = tensor.bitcast %t : tensor<4x3xi32> to tensor<4x3xf32>
  // CHECK: %reshape = tensor.reshape %arg0(%cst) : (tensor<4x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %3 = tensor.reshape %t(%shape) : (tensor<4x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  // CHECK: %collapsed = tensor.collapse_shape %arg0 {{..}}0, 1]] : tensor<4x3xi32> into tensor<12xi32>
  %4 = tensor.collapse_shape %t [[0, 1]] : tensor<4x3xi32> into tensor<12xi32>
  // CHECK: %expanded = tensor.expand_shape %collapsed {{..}}0, 1]] output_shape [6, 2] : tensor<12xi32> into tensor<6x2xi32>
  %5 = tensor.expand_shape %4 [[0, 1]] output_shape [6, 2] : tensor<12xi32> into tensor<6x2xi32>
  return
}
