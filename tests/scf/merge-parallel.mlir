// RUN: laminir opt %s --canonicalize --check-rewrites | FileCheck %s

func.func private @use(index, index)

// CHECK-LABEL: @known_step
// CHECK:       scf.parallel (%{{.*}}, %{{.*}}) =
func.func @known_step(%from: index, %to: index, %step: index) {
  %two = arith.constant 2 : index
  scf.parallel (%i) = (%from) to (%to) step (%step) {
    scf.parallel (%j) = (%from) to (%to) step (%two) {
      func.call @use(%i, %j) : (index, index) -> ()
    }
  }
  return
}

// The inner step may be zero where the outer loop is empty.
// CHECK-LABEL: @unknown_step
// CHECK:       scf.parallel
// CHECK-NEXT:  scf.parallel
func.func @unknown_step(%from: index, %to: index, %step: index) {
  %two = arith.constant 2 : index
  scf.parallel (%i) = (%from) to (%to) step (%two) {
    scf.parallel (%j) = (%from) to (%to) step (%step) {
      func.call @use(%i, %j) : (index, index) -> ()
    }
  }
  return
}
