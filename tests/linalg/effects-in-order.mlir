// RUN: laminir-opt %s --convert-linalg-to-parallel-loops | laminir run | FileCheck %s

// CHECK: 0
// CHECK-NEXT: 1
func.func @main() {
  %room = memref.alloca() : memref<2xindex>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%room : memref<2xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    vector.print %i : index
    linalg.yield %i : index
  }
  return
}
