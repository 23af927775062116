// RUN: laminir-opt %s --mem2reg | FileCheck %s

// CHECK-LABEL: func @around_a_loop
// CHECK-NEXT: cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%[[OLD:.*]]: i32):
// CHECK-NEXT: %[[NEW:.*]] = arith.muli %[[OLD]], %[[OLD]]
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%[[NEW]] : i32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %[[NEW]]
func.func @around_a_loop(%x: i32, %more: i1) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.br ^loop
^loop:
  %old = memref.load %slot[] : memref<i32>
  %new = arith.muli %old, %old : i32
  memref.store %new, %slot[] : memref<i32>
  cf.cond_br %more, ^loop, ^exit
^exit:
  %last = memref.load %slot[] : memref<i32>
  return %last : i32
}

// CHECK-LABEL: func @slot_in_a_slot
// CHECK-NEXT: return %arg0
func.func @slot_in_a_slot(%x: i32) -> i32 {
  %inner = memref.alloca() : memref<i32>
  %outer = memref.alloca() : memref<memref<i32>>
  memref.store %inner, %outer[] : memref<memref<i32>>
  %same = memref.load %outer[] : memref<memref<i32>>
  memref.store %x, %same[] : memref<i32>
  %y = memref.load %inner[] : memref<i32>
  return %y : i32
}

func.func private @change(memref<i32>)

// CHECK-LABEL: func @left_alone
// CHECK-COUNT-3: memref.alloca
func.func @left_alone(%x: i32, %c: i1, %i: index) -> (i32, i32, i32) {
  %escapes = memref.alloca() : memref<i32>
  %nested = memref.alloca() : memref<i32>
  %pair = memref.alloca() : memref<2xi32>
  call @change(%escapes) : (memref<i32>) -> ()
  affine.parallel (%j) = (0) to (%i) {
    memref.store %x, %nested[] : memref<i32>
  }
  %a = memref.load %escapes[] : memref<i32>
  %b = memref.load %nested[] : memref<i32>
  %d = memref.load %pair[%i] : memref<2xi32>
  return %a, %b, %d : i32, i32, i32
}

// CHECK-LABEL: func @through_regions
// CHECK-NEXT: %[[LAST:.*]] = affine.for %{{.*}} = 0 to %arg2 iter_args(%[[OLD:.*]] = %arg0) -> (i32) {
// CHECK-NEXT: %[[CHOSEN:.*]] = scf.if %arg1 -> (i32) {
// CHECK-NEXT: %[[NEW:.*]] = arith.muli %[[OLD]], %[[OLD]]
// CHECK-NEXT: scf.yield %[[NEW]]
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %[[OLD]]
// CHECK-NEXT: }
// CHECK-NEXT: affine.yield %[[CHOSEN]]
// CHECK-NEXT: } {kept}
// CHECK-NEXT: return %[[LAST]]
func.func @through_regions(%x: i32, %c: i1, %n: index) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  affine.for %i = 0 to %n {
    scf.if %c {
      %old = affine.load %slot[] : memref<i32>
      %new = arith.muli %old, %old : i32
      affine.store %new, %slot[] : memref<i32>
    }
  } {kept}
  %last = memref.load %slot[] : memref<i32>
  return %last : i32
}

// CHECK-LABEL: func @written_anew_in_each_iteration
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to %arg0 {
// CHECK-NEXT: vector.print %[[I]]
func.func @written_anew_in_each_iteration(%n: index) {
  %slot = memref.alloca() : memref<index>
  affine.for %i = 0 to %n {
    memref.store %i, %slot[] : memref<index>
    %same = memref.load %slot[] : memref<index>
    vector.print %same : index
  }
  return
}

// CHECK-LABEL: func @slot_in_a_slot_in_a_loop
// CHECK-NOT: memref
// CHECK: affine.for %{{.*}} iter_args(%{{.*}} = %{{.*}}, %{{.*}} = %{{.*}})
// CHECK-NOT: memref
func.func @slot_in_a_slot_in_a_loop(%n: index) -> (index, index) {
  %inner = memref.alloca() : memref<index>
  %plain = memref.alloca() : memref<index>
  %outer = memref.alloca() : memref<memref<index>>
  memref.store %inner, %outer[] : memref<memref<index>>
  affine.for %i = 0 to %n {
    %same = memref.load %outer[] : memref<memref<index>>
    memref.store %i, %same[] : memref<index>
    memref.store %n, %plain[] : memref<index>
  }
  %a = memref.load %inner[] : memref<index>
  %b = memref.load %plain[] : memref<index>
  return %a, %b : index, index
}
