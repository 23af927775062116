// As in MLIR, the attributes of a named argument use an alias, but do not cause one.
// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK: #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: module
// CHECK-NEXT: @defined(%arg0: i32 {my.a = affine_map<(d0) -> (d0 + 1)>, my.b = #map})
func.func @defined(%x: i32 {my.a = affine_map<(i) -> (i + 1)>, my.b = affine_map<(i) -> (i + 2)>}) {
  return
}

// CHECK: @declared(i32 {my.b = #map})
func.func private @declared(i32 {my.b = affine_map<(i) -> (i + 2)>})
