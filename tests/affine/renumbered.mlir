// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// The custom form does not show how a map numbers its operands, and these come back in another order, or fewer.
// CHECK-LABEL: func @subscripts
func.func @subscripts(%m: memref<?xf32>, %n: index, %start: index) {
  affine.for %i = 0 to %n {
    // CHECK: affine.load %arg0[%arg3 * symbol(%arg1) + symbol(%arg2)]
    affine.load %m[symbol(%start) + %i * symbol(%n)] : memref<?xf32>
    // CHECK: affine.load %arg0[0]
    affine.load %m[%i - %i] : memref<?xf32>
    // CHECK: affine.load %arg0[%arg1 * symbol(%arg1)]
    affine.load %m[%n * symbol(%n)] : memref<?xf32>
    // CHECK: affine.parallel (%{{.*}}) = (0) to (4)
    affine.parallel (%j) = (%i - %i) to (4) {
    }
  }
  return
}
