// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s
// RUN: laminir-opt %s --cse --canonicalize | FileCheck %s --check-prefix=PASSES
// RUN: laminir-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: irdl.dialect @shapes attributes {my.note} {
irdl.dialect @shapes attributes {my.note} {
  // CHECK-NEXT: irdl.type @point{{ $}}
  irdl.type @point {}
  // CHECK-NEXT: irdl.attribute @twice {
  irdl.attribute @twice {
    // CHECK-NEXT: %0 = irdl.any
    %any = irdl.any
    // CHECK-NEXT: irdl.parameters(first: %0, "2nd": %0)
    irdl.parameters(first: %any, "2nd": %any)
  }
  // CHECK: irdl.operation @draw {
  irdl.operation @draw {
    // CHECK-NEXT: %0 = irdl.is i32
    %i32 = irdl.is i32
    // CHECK-NEXT: %1 = irdl.base @shapes::@point
    %point = irdl.base @shapes::@point
    // CHECK-NEXT: %2 = irdl.base "#builtin.string"
    %string = irdl.base "#builtin.string"
    // CHECK-NEXT: %3 = irdl.parametric @lists::@of<%0>
    // PASSES: irdl.parametric @lists::@of<
    %list = irdl.parametric @lists::@of<%i32>
    // CHECK-NEXT: %4 = irdl.any_of(%0, %1)
    %either = irdl.any_of(%i32, %point)
    // CHECK-NEXT: %5 = irdl.all_of(%4, %1)
    %both = irdl.all_of(%either, %point)
    // CHECK-NEXT: %6 = irdl.c_pred "isRound($_self)"
    %round = irdl.c_pred "isRound($_self)"
    // CHECK-NEXT: %7 = irdl.region{{$}}
    %free = irdl.region
    // CHECK-NEXT: %8 = irdl.region() with size 1
    %bare = irdl.region() with size 1
    // CHECK-NEXT: %9 = irdl.region(%0, %1)
    %two = irdl.region(%i32, %point)
    // CHECK-NEXT: irdl.operands(a: %3, b: optional %4, c: variadic %5)
    // GENERIC: variadicity = #irdl<variadicity_array[ single,  optional,  variadic]>
    irdl.operands(a: single %list, b: optional %either, c: variadic %both)
    // CHECK-NEXT: irdl.results()
    irdl.results()
    // CHECK-NEXT: irdl.attributes {"a label" = %2, "shape" = %6}
    irdl.attributes {"a label" = %string, "shape" = %round}
    // CHECK-NEXT: irdl.regions(x: %7, y: %8, z: %9)
    irdl.regions(x: %free, y: %bare, z: %two)
  }
}

irdl.dialect @lists {
  irdl.type @of {
    %any = irdl.any
    irdl.parameters(element: %any)
  }
}
