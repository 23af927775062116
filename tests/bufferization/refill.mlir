// RUN: laminir-opt %s --tensors-to-buffers | FileCheck %s
// RUN: laminir run %s --entry shared --input 'dense<[[1, 2], [3, 4]]>' --input 1 | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --tensors-to-buffers | laminir run --check-leaks --entry shared --input 'dense<[[1, 2], [3, 4]]>' --input 1 | FileCheck %s --check-prefix=OUT

!m = tensor<2x2xi32>

// OUT: {{..}}8, 11], [16, 23]]
// OUT-NEXT: {{..}}42, 61], [86, 125]]
// OUT-NEXT: {{..}}12, 15], [20, 27]]
// CHECK-LABEL: func @shared
// CHECK-NOT: memref.copy
// CHECK: return
func.func @shared(%a: !m, %x: i32) -> (!m, !m, !m) {
  %room = tensor.empty() : !m
  %start = linalg.fill ins(%x : i32) outs(%room : !m) -> !m
  %0 = linalg.matmul ins(%a, %a : !m, !m) outs(%start : !m) -> !m
  %1 = linalg.matmul ins(%0, %a : !m, !m) outs(%start : !m) -> !m
  %fives = arith.constant dense<5> : !m
  %2 = linalg.matmul ins(%a, %a : !m, !m) outs(%fives : !m) -> !m
  return %0, %1, %2 : !m, !m, !m
}

// The loop then owns its state from the start. What it only reads stays a constant.
// CHECK-LABEL: func @state
// CHECK: memref.get_global
// CHECK-NOT: {{i1|memref.copy}}
// CHECK: return
func.func @state(%n: index) -> !m {
  %ones = arith.constant dense<1> : !m
  %r:2 = affine.for %i = 0 to %n iter_args(%state = %ones, %step = %ones) -> (!m, !m) {
    %next = arith.addi %state, %step : !m
    affine.yield %next, %step : !m, !m
  }
  return %r#0 : !m
}
