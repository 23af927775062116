// RUN: laminir-opt %s --convert-linalg-to-loops | FileCheck %s --check-prefix=FOR
// RUN: laminir-opt %s --convert-linalg-to-affine-loops | FileCheck %s --check-prefix=AFFINE
// RUN: laminir-opt %s --convert-linalg-to-parallel-loops | FileCheck %s --check-prefix=PARALLEL
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-linalg-to-parallel-loops | laminir run | FileCheck %s
// RUN: laminir-opt %s --convert-linalg-to-affine-loops | laminir run | FileCheck %s

// FOR-LABEL: func @product
// FOR-COUNT-3: scf.for
// FOR-COUNT-3: memref.load
// FOR: memref.store
// AFFINE-LABEL: func @product
// AFFINE: affine.for %[[I:.*]] = 0 to %dim
// AFFINE-NEXT: affine.for %[[J:.*]] = 0 to 4
// AFFINE-NEXT: affine.for %[[K:.*]] = 0 to 8
// AFFINE-NEXT: affine.load %arg0[%[[I]], %[[K]]]
// PARALLEL-LABEL: func @product
// PARALLEL: scf.parallel (%{{.*}}, %{{.*}}) =
// PARALLEL-NEXT: scf.for
func.func @product(%a: memref<?x8xf32>, %b: memref<8x4xf32>, %c: memref<?x4xf32>) {
  linalg.matmul ins(%a, %b : memref<?x8xf32>, memref<8x4xf32>) outs(%c : memref<?x4xf32>)
  return
}

// The size is no symbol, and the init is not read.
// AFFINE-LABEL: func @changing_size
// AFFINE: memref.subview
// AFFINE: scf.for
// AFFINE-NEXT: memref.store
func.func @changing_size(%a: memref<8xf32>, %x: f32) {
  affine.for %n = 0 to 8 {
    %part = memref.subview %a[0] [%n] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    linalg.fill ins(%x : f32) outs(%part : memref<?xf32, strided<[1]>>)
  }
  return
}

// Whatever it is called, a loop whose iterations write one element is not parallel.
// PARALLEL-LABEL: func @one_element
// PARALLEL-NOT: scf.parallel
// PARALLEL: return
func.func @one_element(%a: memref<8xf32>, %last: memref<f32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%last : memref<f32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

memref.global @scores : memref<2xf32> = dense<[0.0, 1.0]>

// CHECK: 0.731059
func.func @main() {
  %scores = memref.get_global @scores : memref<2xf32>
  linalg.softmax dimension(0) ins(%scores : memref<2xf32>) outs(%scores : memref<2xf32>)
  %second = affine.load %scores[1] : memref<2xf32>
  vector.print %second : f32
  return
}
