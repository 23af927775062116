// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --tensors-to-buffers | laminir run | FileCheck %s
// RUN: laminir-opt %s --one-shot-bufferize --buffer-deallocation-pipeline | laminir run | FileCheck %s
// RUN: laminir-opt %s --tensors-to-buffers | FileCheck %s --check-prefix=KEPT
// RUN: laminir-opt %s --one-shot-bufferize --buffer-deallocation-pipeline | FileCheck %s --check-prefix=TWIN

!cell = memref<i32>

// The tensors elsewhere in the module do not change what a function of memrefs returns.
// KEPT-LABEL: func @same
// KEPT-NEXT: return %arg0

// A caller outside owns the result, and one inside gets the argument itself.
// TWIN-LABEL: func @same
// TWIN: memref.copy
// TWIN-LABEL: func private @same_borrowing
// TWIN-NEXT: return %arg0
func.func @same(%m: !cell) -> !cell {
  return %m : !cell
}

func.func @passes_on(%m: !cell) -> !cell {
  %same = call @same(%m) : (!cell) -> !cell
  return %same : !cell
}

func.func private @by_pointer(%m: !cell) -> !cell {
  return %m : !cell
}

func.func private @write_and_show(%x: i32, %written: !cell, %shown: !cell) {
  memref.store %x, %written[] : !cell
  %y = memref.load %shown[] : !cell
  vector.print %y : i32
  return
}

func.func @main() {
  %numbers = arith.constant dense<7> : tensor<i32>
  %seven = tensor.extract %numbers[] : tensor<i32>
  %eight = arith.constant 8 : i32
  %m = memref.alloc() : !cell
  // CHECK: 7
  %same = call @passes_on(%m) : (!cell) -> !cell
  call @write_and_show(%seven, %same, %m) : (i32, !cell, !cell) -> ()
  // CHECK-NEXT: 8
  %pointer = func.constant @by_pointer : (!cell) -> !cell
  %again = func.call_indirect %pointer(%m) : (!cell) -> !cell
  call @write_and_show(%eight, %again, %m) : (i32, !cell, !cell) -> ()
  return
}
