// A `linalg.index` means something else inside another op, so the general passes leave it where it is.
// RUN: laminir-opt %s --cse --control-flow-sink --loop-invariant-code-motion --canonicalize | laminir run | FileCheck %s

#each = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}

// CHECK: outer
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 1
func.func @main() {
  %room = memref.alloca() : memref<2xindex>
  %c1 = arith.constant 1 : index
  linalg.generic #each outs(%room : memref<2xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %is_second = arith.cmpi eq, %i, %c1 : index
    scf.if %is_second {
      vector.print str "outer\n"
      vector.print %i : index
      %other = memref.alloca() : memref<2xindex>
      linalg.generic #each outs(%other : memref<2xindex>) {
      ^bb0(%y: index):
        %j = linalg.index 0 : index
        vector.print %j : index
        linalg.yield %j : index
      }
    }
    linalg.yield %c1 : index
  }
  return
}

// Its only use is in a branch.
func.func @not_sunk(%room: memref<2xindex>, %wanted: i1) {
  linalg.generic #each outs(%room : memref<2xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    scf.if %wanted {
      vector.print %i : index
    }
    linalg.yield %x : index
  }
  return
}
