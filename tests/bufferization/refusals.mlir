// RUN: laminir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops=false'

func.func @unknown(%t: tensor<4xi32>) {
  // expected-error @below {{'my.op' op cannot be bufferized; give it the interface Bufferizable}}
  "my.op"(%t) : (tensor<4xi32>) -> ()
  return
}

// -----

func.func @elementwise(%t: tensor<4xi32>) {
  // expected-error @below {{run --convert-elementwise-to-linalg first}}
  %0 = arith.addi %t, %t : tensor<4xi32>
  return
}

// -----

func.func @new_buffer_in_loop(%t: tensor<4xindex>) {
  %r = affine.for %i = 0 to 4 iter_args(%a = %t) -> tensor<4xindex> {
    %0 = tensor.splat %i : tensor<4xindex>
    // expected-error @below {{gives the next iteration another buffer as operand #0}}
    affine.yield %0 : tensor<4xindex>
  }
  return
}

// -----

func.func @two_spaces(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xi32>
  %b = bufferization.alloc_tensor() : tensor<4xi32>
  // expected-error @below {{since it may be memref<4xi32, 1> or memref<4xi32>}}
  %0 = arith.select %c, %a, %b : tensor<4xi32>
  return
}

// -----

func.func private @callee(tensor<4xi32>)

func.func @address() {
  // expected-error @below {{takes the address of @callee}}
  %0 = func.constant @callee : (tensor<4xi32>) -> ()
  return
}
