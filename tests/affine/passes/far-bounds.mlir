// RUN: laminir-opt %s --affine-loop-unroll=unroll-factor=3 | FileCheck %s
// RUN: laminir-opt %s --affine-loop-unroll-jam=unroll-jam-factor=3 | FileCheck %s

// The loop is empty, though the difference of its bounds wraps to a positive number.
// CHECK:     affine.for %{{.*}} = 4294967296 to -9223372036854775807 {
// CHECK-NOT: affine.for
func.func @empty(%m: memref<f32>, %x: f32) {
  affine.for %i = 4294967296 to -9223372036854775807 {
    affine.store %x, %m[] : memref<f32>
  }
  return
}
