// An access that may be out of bounds stays in its loop, which may not run. On a buffer it would do harm.

// RUN: laminir-opt %s --loop-invariant-code-motion | FileCheck %s
// RUN: laminir-opt %s --loop-invariant-code-motion --tensors-to-buffers | laminir run --entry f --input 0 --input 100

// CHECK: vector.transfer_read %{{.*}}[%c0]
// CHECK: tensor.extract %{{.*}}[%c0]
// CHECK: affine.for
// CHECK-NEXT: vector.transfer_write
// CHECK-NEXT: vector.transfer_read
// CHECK-NEXT: tensor.extract
func.func @f(%n: index, %i: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  affine.for %j = 0 to %n {
    %0 = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : tensor<4xi32>, vector<2xi32>
    %1 = tensor.extract %t[%c0] : tensor<4xi32>
    %2 = vector.transfer_write %0, %t[%i] {in_bounds = [true]} : vector<2xi32>, tensor<4xi32>
    %3 = vector.transfer_read %t[%i], %1 {in_bounds = [true]} : tensor<4xi32>, vector<2xi32>
    %4 = tensor.extract %2[%i] : tensor<4xi32>
    vector.print %3 : vector<2xi32>
    vector.print %4 : i32
  }
  return
}
