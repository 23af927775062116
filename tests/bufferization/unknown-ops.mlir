// RUN: laminir-opt %s --allow-unregistered-dialect --one-shot-bufferize='bufferize-function-boundaries allow-unknown-ops' | FileCheck %s

// What the op gives may be a view of what it takes, so neither is written afterwards.
// CHECK-LABEL: func @f
// CHECK-NEXT: %[[T:.*]] = bufferization.to_tensor %arg0 restrict
// CHECK-NEXT: %[[R:.*]] = "my.op"(%[[T]])
// CHECK-NEXT: %[[M:.*]] = bufferization.to_buffer %[[R]] read_only
// CHECK-NEXT: "my.other"(%[[R]])
// CHECK: memref.copy %arg0
// CHECK: memref.copy %[[M]]
func.func @f(%t: tensor<4xi32>, %x: i32, %i: index) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = "my.op"(%t) : (tensor<4xi32>) -> tensor<4xi32>
  "my.other"(%0) : (tensor<4xi32>) -> ()
  %1 = tensor.insert %x into %t[%i] : tensor<4xi32>
  %2 = tensor.insert %x into %0[%i] : tensor<4xi32>
  return %1, %2 : tensor<4xi32>, tensor<4xi32>
}
