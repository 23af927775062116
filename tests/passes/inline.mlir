// RUN: laminir-opt %s --inline | FileCheck %s
// RUN: laminir-opt %s --inline | laminir run - | FileCheck %s --check-prefix=OUT
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --inline="growth-budget=2" | FileCheck %s --check-prefix=SMALL
// RUN: laminir-opt %s --inline="inlining-threshold=1" | FileCheck %s --check-prefix=SMALL

// CHECK-NOT: @square
func.func private @square(%x: index) -> index {
  %y = arith.muli %x, %x : index
  return %y : index
}

// CHECK: func private @clamp
func.func private @clamp(%x: index) -> index {
  %limit = arith.constant 10 : index
  %is_low = arith.cmpi slt, %x, %limit : index
  cf.cond_br %is_low, ^low, ^high
^low:
  return %x : index
^high:
  vector.print %x : index
  return %limit : index
}

// CHECK: func private @on_stack
func.func private @on_stack(%x: index) {
  %buffer = memref.alloca() : memref<4xindex>
  memref.store %x, %buffer[%x] : memref<4xindex>
  %y = memref.load %buffer[%x] : memref<4xindex>
  vector.print %y : index
  return
}

// CHECK: func private @count
func.func private @count(%n: index) {
  affine.for %i = 0 to %n {
    vector.print %i : index
  }
  return
}

// CHECK: func private @pinned
func.func private @pinned() attributes {no_inline} {
  return
}

// CHECK-LABEL: func @main
// SMALL-LABEL: func @main
// SMALL: call @square
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  // CHECK-NOT: call
  // OUT: 256
  // OUT-NEXT: 10
  %function = func.constant @square : (index) -> index
  %a = func.call_indirect %function(%c4) : (index) -> index
  %b = call @square(%a) : (index) -> index
  %c = call @clamp(%b) : (index) -> index
  vector.print %c : index
  // CHECK: scf.for
  // CHECK-NEXT: call @clamp
  // CHECK-NEXT: call @on_stack
  // CHECK-NEXT: call @count
  // CHECK-NEXT: affine.for
  // OUT-NEXT: 1
  // OUT-NEXT: 0
  // OUT-NEXT: 0
  // OUT-NEXT: 1
  // OUT-NEXT: 3
  scf.for %i = %c1 to %c4 step %c2 {
    %j = func.call @clamp(%i) : (index) -> index
    func.call @on_stack(%j) : (index) -> ()
    func.call @count(%j) : (index) -> ()
    func.call @count(%c2) : (index) -> ()
  }
  // CHECK: call @pinned
  // CHECK-NEXT: call @count({{.*}}no_inline
  call @pinned() : () -> ()
  call @count(%c1) {no_inline} : (index) -> ()
  return
}
