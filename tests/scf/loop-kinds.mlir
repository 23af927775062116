// RUN: laminir-opt %s --scf-forall-to-for | FileCheck %s --check-prefix=FOR
// RUN: laminir-opt %s --scf-forall-to-parallel | FileCheck %s --check-prefix=PARALLEL
// RUN: laminir-opt %s --scf-parallel-for-to-nested-fors | FileCheck %s --check-prefix=NESTED
// RUN: laminir-opt %s --affine-expand-index-ops | FileCheck %s --check-prefix=INDEX
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --scf-forall-to-for | laminir run | FileCheck %s
// RUN: laminir-opt %s --scf-forall-to-parallel | laminir run | FileCheck %s
// RUN: laminir-opt %s --scf-forall-to-parallel --scf-parallel-for-to-nested-fors --affine-expand-index-ops | laminir run | FileCheck %s

// FOR-COUNT-2: scf.for %
// FOR-NOT: scf.forall
// FOR: scf.parallel
// PARALLEL: scf.parallel (%{{.*}}, %{{.*}}) =
// PARALLEL-NOT: scf.forall
// NESTED: scf.forall
// NESTED-NOT: scf.parallel
// NESTED: scf.for {{.*}} iter_args
// INDEX-NOT: linearize_index
// INDEX: affine.apply
// INDEX-NOT: linearize_index
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %m = memref.alloca() : memref<6xindex>
  scf.forall (%i, %j) = (0, 0) to (2, %c6) step (1, 2) {
    %half = affine.apply affine_map<(j) -> (j floordiv 2)>(%j)
    %at = affine.linearize_index [%i, %half] by (2, 3) : index
    memref.store %j, %m[%at] : memref<6xindex>
  }
  scf.forall () in () {
    memref.store %c6, %m[%c0] : memref<6xindex>
  }
  %sum = scf.parallel (%i) = (%c0) to (%c6) step (%c1) init (%c0) -> index {
    %row, %column = affine.delinearize_index %i into (2, 3) : index, index
    %x = memref.load %m[%i] : memref<6xindex>
    %y = arith.addi %x, %row : index
    scf.reduce(%y : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  // CHECK: 21
  vector.print %sum : index
  return
}
