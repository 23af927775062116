// RUN: laminir-opt %s --vector-legalize --split-input-file --verify-diagnostics

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{native code pads these rows}}
  %0 = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  memref.dealloc %0 : memref<vector<2x3xf32>>
  return
}

// -----

func.func @f(%v: vector<1024x1024xf32>) {
  // expected-error @below {{more than 1048576 lanes}}
  %0 = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %v, %v, %v : vector<1024x1024xf32>, vector<1024x1024xf32> into vector<1024x1024xf32>
  return
}
