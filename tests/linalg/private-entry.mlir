// Inlining leaves the entry, although nothing calls it.
// RUN: laminir run %s | FileCheck %s

func.func private @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = arith.addf %x, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK: 4
func.func private @main() {
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = call @twice(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %second = arith.constant 1 : index
  %element = tensor.extract %y[%second] : tensor<2xf32>
  vector.print %element : f32
  return
}
