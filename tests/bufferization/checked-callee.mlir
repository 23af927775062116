// A declared function that gets buffers for its tensors is no change of what its caller does.
// RUN: laminir-opt %s --tensors-to-buffers --check-rewrites=passes | FileCheck %s

// CHECK: func.func private @show(memref<2xi32>)
func.func private @show(tensor<2xi32>)

func.func @main() {
  %numbers = arith.constant dense<[1, 2]> : tensor<2xi32>
  call @show(%numbers) : (tensor<2xi32>) -> ()
  return
}
