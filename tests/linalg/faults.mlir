// RUN: not laminir run %s --entry disagree 2>&1 | FileCheck %s --check-prefix=DISAGREE
// RUN: not laminir run %s --entry window 2>&1 | FileCheck %s --check-prefix=WINDOW
// RUN: not laminir run %s --entry halves 2>&1 | FileCheck %s --check-prefix=HALVES
// RUN: not laminir run %s --entry unfilled 2>&1 | FileCheck %s --check-prefix=UNFILLED
// RUN: not laminir run %s --entry tiles 2>&1 | FileCheck %s --check-prefix=TILES
// RUN: not laminir-opt %s --convert-linalg-to-loops 2>&1 | FileCheck %s --check-prefix=TENSORS

!open = tensor<?xi32>

func.func private @ones(%n: index) -> !open {
  %one = arith.constant 1 : i32
  %0 = tensor.splat %one[%n] : !open
  return %0 : !open
}

func.func private @two_and_five() -> (!open, !open) {
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %0 = call @ones(%c2) : (index) -> !open
  %1 = call @ones(%c5) : (index) -> !open
  return %0, %1 : !open, !open
}

func.func @disagree() {
  %two, %five = call @two_and_five() : () -> (!open, !open)
  // DISAGREE: error: 'linalg.add' op needs dimension 0 of operand 1 to have the size 2, not 5
  // TENSORS: error: 'linalg.add' op is on tensors, so it cannot become loops; run --one-shot-bufferize first
  %0 = linalg.add ins(%two, %five : !open, !open) outs(%two : !open) -> !open
  return
}

func.func @window() {
  %two, %five = call @two_and_five() : () -> (!open, !open)
  // WINDOW: error: 'linalg.conv_1d' op leaves the bounds of dimension 0 of operand 0, whose size is 5
  %0 = linalg.conv_1d ins(%five, %two : !open, !open) outs(%five : !open) -> !open
  return
}

func.func @halves() {
  %two, %five = call @two_and_five() : () -> (!open, !open)
  // HALVES: error: 'linalg.generic' op has the subscripts [2] in an operand of shape [2]
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%two : !open) outs(%five : !open) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  } -> !open
  return
}

func.func @unfilled() {
  %a = arith.constant dense<1> : tensor<4x4xi32>
  %empty = tensor.empty() : tensor<4x4xi32>
  %0 = linalg.matmul ins(%a, %a : tensor<4x4xi32>, tensor<4x4xi32>) outs(%empty : tensor<4x4xi32>) -> tensor<4x4xi32>
  %c1 = arith.constant 1 : index
  %1 = tensor.extract %0[%c1, %c1] : tensor<4x4xi32>
  // UNFILLED: error: 'vector.print' op
  // UNFILLED: tensor.empty
  vector.print %1 : i32
  return
}

func.func @tiles() {
  %two, %five = call @two_and_five() : () -> (!open, !open)
  %empty = tensor.empty() : tensor<3x2xi32>
  // TILES: error: 'linalg.pack' op needs a padding value, since dimension 0 of size 5 does not fill its tiles
  %0 = linalg.pack %five inner_dims_pos = [0] inner_tiles = [2] into %empty : !open -> tensor<3x2xi32>
  return
}
