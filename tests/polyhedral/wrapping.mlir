// `arith` wraps, and raising must add no difference that does.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --raise-to-affine | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --raise-to-affine --canonicalize --affine-parallelize | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --affine-parallelize | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=any-size | laminir run - --max-steps 100000 | FileCheck %s
// RUN: laminir-opt %s --raise-to-affine | FileCheck %s --check-prefix=RAISED

// RAISED-LABEL: @below
// RAISED:       {laminir.guard}
func.func @below(%A: memref<4xi64>, %low: index, %limit: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i64
  scf.for %i = %c0 to %c4 step %c1 {
    %key = arith.subi %low, %i : index
    %is_below = arith.cmpi slt, %key, %limit : index
    scf.if %is_below {
      memref.store %seven, %A[%i] : memref<4xi64>
    }
  }
  return
}

// RAISED-LABEL: @spaced
func.func @spaced(%A: memref<4xi64>, %stride: index) {
  affine.for %i = 0 to 12 step 4 {
    %at = arith.muli %i, %stride : index
    %x = arith.index_cast %i : index to i64
    memref.store %x, %A[%at] : memref<4xi64>
  }
  return
}

// The access runs in every iteration, which proves that its subscript does not wrap.
// RAISED-LABEL: @rows
// RAISED-NOT:   affine.if
// RAISED:       affine.store
func.func @rows(%A: memref<?xi64>, %n: index, %m: index, %x: i64) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %row = arith.muli %i, %m : index
      %at = arith.addi %row, %j : index
      memref.store %x, %A[%at] : memref<?xi64>
    }
  }
  return
}

// The counter steps past the greatest index, and goes on below the bound.
// RAISED-LABEL: @steps_over
// RAISED:       scf.while
func.func @steps_over(%from: index, %to: index) {
  %step = arith.constant 4294967295 : index
  %last = scf.while (%i = %from) : (index) -> index {
    %more = arith.cmpi slt, %i, %to : index
    scf.condition(%more) %i : index
  } do {
  ^body(%i: index):
    %next = arith.addi %i, %step : index
    scf.yield %next : index
  }
  vector.print %last : index
  return
}

// RAISED-LABEL: @down
// RAISED:       affine.for
func.func @down(%from: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.while (%i = %from) : (index) -> index {
    %more = arith.cmpi sge, %i, %c0 : index
    scf.condition(%more) %i : index
  } do {
  ^body(%i: index):
    vector.print %i : index
    %next = arith.subi %i, %c1 : index
    scf.yield %next : index
  }
  return
}

memref.global "private" @a : memref<4xi64> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %minus_five = arith.constant -5 : index
  %quarter = arith.constant 4611686018427387904 : index
  %least = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  %a = memref.get_global @a : memref<4xi64>
  call @below(%a, %minus_five, %most) : (memref<4xi64>, index, index) -> ()
  call @spaced(%a, %quarter) : (memref<4xi64>, index) -> ()
  %all = vector.load %a[%c0] : memref<4xi64>, vector<4xi64>
  // CHECK: ( 8, 7, 7, 7 )
  vector.print %all : vector<4xi64>
  call @down(%least) : (index) -> ()
  // CHECK-NEXT: {{^}}1{{$}}
  // CHECK-NEXT: {{^}}0{{$}}
  call @down(%c1) : (index) -> ()
  return
}
