// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{needs 1 indexing maps, but has 2}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{needs map 0 to take 1 dimensions and no symbols}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{has no dimension that gives the size of loop 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{a list of "parallel" and "reduction"}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{the arguments of its block}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{the values that it yields}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{leaves the bounds of dimension 0 of operand 0, whose size is 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{results}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{cannot mix tensors and memrefs}}
  linalg.copy ins(%a : tensor<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be directly inside a structured op}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %b: tensor<5x4xf32>) {
  // expected-error @below {{needs dimension 0 of operand 1 to have the size 4, not 5}}
  %0 = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<5x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error @below {{needs 3 operands, but has 2}}
  %0 = linalg.matmul ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error @below {{needs map 0 to transpose or broadcast}}
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{needs 'indexing_maps'}}
  %0 = linalg.contract ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{needs a loop to sum over}}
  %0 = linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xi32>) {
  // expected-error @below {{computes 'exp' only of floats}}
  linalg.exp ins(%a : memref<4xi32>) outs(%a : memref<4xi32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{cannot compute 'div_unsigned' of f32 and f32}}
  linalg.div_unsigned ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{needs a scalar to fill with}}
  linalg.fill ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<1x1x1xf32>) {
  // expected-error @below {{needs its strides to be 1 positive numbers}}
  linalg.conv_1d_nwc_wcf {strides = dense<0> : tensor<1xi64>} ins(%a, %a : memref<1x1x1xf32>, memref<1x1x1xf32>) outs(%a : memref<1x1x1xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<?xf32>) {
  // expected-error @below {{needs each input to have the shape [4]}}
  %0 = linalg.map { math.exp } ins(%b : tensor<?xf32>) outs(%a : tensor<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{there is no scalar op 'math.nothing'}}
  %0 = linalg.map { math.nothing } ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{needs its dimensions to rise, and to be less than 2}}
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<4x4xf32>) outs(%b : tensor<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error @below {{needs a permutation of the 2 dimensions}}
  %0 = linalg.transpose ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error @below {{needs its input to have the shape [4]}}
  %0 = linalg.broadcast ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{has no dimension 1}}
  %0 = linalg.softmax dimension(1) ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2x3xf32>) {
  // expected-error @below {{needs a padding value}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [3] into %b : tensor<4xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<3x2xf32>) {
  // expected-error @below {{to have the shape [2, 2], not [3, 2]}}
  %0 = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [2] into %a : tensor<3x2xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<?x0xf32>) {
  // expected-error @below {{cannot have tiles of size 0}}
  %0 = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [0] into %a : tensor<?x0xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4x1x1xf32>) {
  // expected-error @below {{cannot transform}}
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<4x4x1x1xf32>) outs(%a : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return
}
