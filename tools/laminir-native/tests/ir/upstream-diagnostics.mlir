// RUN: laminir opt %s --allow-unregistered-dialect --upstream=passes=cse --split-input-file --verify-diagnostics

// Laminir does not know this op, so only upstream's verifier can object.
func.func @f(%x: tensor<4xf32>) -> f32 {
  // expected-error @+1 {{'tensor.extract' op}}
  %0 = "tensor.extract"(%x) : (tensor<4xf32>) -> f32
  return %0 : f32
}
