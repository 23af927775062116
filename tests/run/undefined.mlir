// RUN: not laminir run %s --entry out_of_bounds 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: not laminir run %s --entry bad_slice 2>&1 | FileCheck %s --check-prefix=SLICE
// RUN: not laminir run %s --entry use_after_free 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not laminir run %s --entry dangling 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not laminir run %s --entry double_free 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not laminir run %s --entry by_zero 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not laminir run %s --entry poison_branch 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: not laminir run %s --entry uninitialized 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: not laminir run %s --entry recurse 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: not laminir run %s --entry leak --max-memory 16 2>&1 | FileCheck %s --check-prefix=LEAK
// RUN: not laminir run %s --entry spin --max-steps 1000 2>&1 | FileCheck %s --check-prefix=SPIN
// RUN: not laminir run %s --entry spim 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: laminir run %s --entry harmless_poison | FileCheck %s --check-prefix=HARMLESS
// RUN: laminir run %s --entry parallel_order --max-steps 1000 | FileCheck %s --check-prefix=ORDER

func.func private @read(%a: memref<?xi32>, %i: index) -> i32 {
  %x = memref.load %a[%i] : memref<?xi32>
  return %x : i32
}

// BOUNDS:      before
// BOUNDS-NEXT: undefined.mlir:17:8: error: 'memref.load' op is out of bounds: index 4 in dimension 0, whose size is 4
// BOUNDS:      undefined.mlir:28:8: note: in @read, called from here
func.func @out_of_bounds() {
  %c4 = arith.constant 4 : index
  %a = memref.alloc(%c4) : memref<?xi32>
  vector.print str "before\n"
  %x = call @read(%a, %c4) : (memref<?xi32>, index) -> i32
  return
}

// SLICE: error: 'affine.load' op uses poison as a buffer
// SLICE: note: the poison comes from this op, which is out of bounds in dimension 1
func.func @bad_slice() {
  %c3 = arith.constant 3 : index
  %a = memref.alloc() : memref<4x4xi32>
  %row = memref.subview %a[0, %c3] [1, 2] [1, 1] : memref<4x4xi32> to memref<2xi32, strided<[1], offset: ?>>
  %x = affine.load %row[1] : memref<2xi32, strided<[1], offset: ?>>
  return
}

// FREED: error: 'memref.load' op uses a buffer after it was freed
// FREED: note: it is freed here
func.func @use_after_free() {
  %a = memref.alloc() : memref<i32>
  memref.dealloc %a : memref<i32>
  %x = memref.load %a[] : memref<i32>
  return
}

func.func private @local() -> memref<i32> {
  %a = memref.alloca() : memref<i32>
  return %a : memref<i32>
}

func.func @dangling() {
  %a = call @local() : () -> memref<i32>
  %x = memref.load %a[] : memref<i32>
  return
}

// TWICE: error: 'memref.dealloc' op frees a buffer twice
func.func @double_free() {
  %a = memref.alloc() : memref<i32>
  memref.dealloc %a : memref<i32>
  memref.dealloc %a : memref<i32>
  return
}

// ZERO: error: 'arith.remui' op divides by zero
func.func @by_zero() {
  %lanes = arith.constant dense<[1, 0]> : vector<2xi7>
  %x = arith.remui %lanes, %lanes : vector<2xi7>
  return
}

// POISON: error: 'scf.if' op uses poison as a condition
// POISON: note: the poison comes from here
// POISON-NEXT: arith.addi
func.func @poison_branch() {
  %most = arith.constant 127 : i8
  %sum = arith.addi %most, %most overflow<nsw> : i8
  %bit = arith.trunci %sum : i8 to i1
  scf.if %bit {
  }
  return
}

// UNSET: error: 'vector.print' op uses uninitialized memory as output
func.func @uninitialized() {
  %a = memref.alloc() : memref<f32>
  %x = memref.load %a[] : memref<f32>
  %y = arith.negf %x : f32
  vector.print %y : f32
  return
}

// DEEP: error: 'func.call' op recurses too deeply
func.func @recurse() {
  call @recurse() : () -> ()
  return
}

// LEAK: error: 'memref.alloc' op needs {{.*}} on memory
func.func @leak() {
  cf.br ^again
^again:
  %a = memref.alloc() : memref<1000xi8>
  cf.br ^again
}

// SPIN: error: {{.*}} limit of 1000 steps
// NAME: error: the module has no function 'spim' to run; did you mean 'spin'?
func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}

// HARMLESS: 1
func.func @harmless_poison() {
  %true = arith.constant true
  %poison = ub.poison : i1
  %chosen = arith.select %true, %true, %poison : i1
  vector.print %chosen : i1
  return
}

// ORDER:      4
// ORDER-NEXT: 2
// ORDER-NEXT: 0
// ORDER-NEXT: 1
// ORDER-NEXT: 0
func.func @parallel_order() {
  affine.parallel (%i) = (0) to (5) step (2) {
    vector.print %i : index
  }
  scf.forall (%i) in (2) {
    vector.print %i : index
  }
  return
}
