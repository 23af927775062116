func.func @fill_affine(%m: memref<?xindex>, %count: index) {
  affine.parallel (%i) = (0) to (symbol(%count)) {
    affine.store %i, %m[%i] : memref<?xindex>
  }
  return
}

func.func @fill_scf(%m: memref<?xindex>, %count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%zero) to (%count) step (%one) {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
}

func.func @fill_forall(%m: memref<?xindex>, %count: index) {
  scf.forall (%i) in (%count) {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
}
