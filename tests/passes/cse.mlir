// RUN: laminir-opt %s --cse | FileCheck %s

// CHECK-LABEL: @commuted_and_nested
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      vector.print %[[SUM]]
// CHECK-NEXT:      arith.subi %arg0, %arg1
// CHECK:         arith.subi %arg0, %arg1
// CHECK-NEXT:    arith.subi %arg1, %arg0
func.func @commuted_and_nested(%a: i32, %b: i32, %c: i1) -> (i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  scf.if %c {
    %1 = arith.addi %b, %a : i32
    vector.print %1 : i32
    %2 = arith.subi %a, %b : i32
    vector.print %2 : i32
  }
  %3 = arith.subi %a, %b : i32
  %4 = arith.subi %b, %a : i32
  return %0, %3, %4 : i32, i32, i32
}

// CHECK-LABEL: @memory
// CHECK-COUNT-2: memref.alloc
// CHECK-NEXT:    %[[FIRST:.*]] = memref.load
// CHECK-NEXT:    memref.store %[[FIRST]]
// CHECK-NEXT:    memref.load
func.func @memory(%m: memref<f32>, %other: memref<f32>) -> (memref<f32>, memref<f32>, f32, f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %1, %other[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  return %a, %b, %0, %2 : memref<f32>, memref<f32>, f32, f32
}
