// Each iteration leaves strings in buffers in every way. A test of the crate `laminir` checks that none leaks.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --lower-string | laminir run - | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf --lower-string | laminir run - | FileCheck %s

memref.global "private" @last : memref<!string.str> = uninitialized

func.func @remember(%s: !string.str) {
  %cell = memref.get_global @last : memref<!string.str>
  memref.store %s, %cell[] : memref<!string.str>
  return
}

func.func @through_buffers(%i: index, %c: i1) -> !string.str {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %s = string.from_int %i : index
  %twice = string.concat %s, %s

  %stack = scf.if %c -> memref<2x!string.str> {
    %a = memref.alloca() : memref<2x!string.str>
    scf.yield %a : memref<2x!string.str>
  } else {
    %b = memref.alloca() : memref<2x!string.str>
    scf.yield %b : memref<2x!string.str>
  }
  affine.store %s, %stack[0] : memref<2x!string.str>
  affine.store %twice, %stack[0] : memref<2x!string.str>
  affine.store %s, %stack[1] : memref<2x!string.str>

  %heap = memref.alloc() : memref<2x!string.str>
  memref.store %twice, %heap[%c1] : memref<2x!string.str>
  memref.copy %stack, %heap : memref<2x!string.str> to memref<2x!string.str>
  %longer = memref.realloc %heap(%c3) : memref<2x!string.str> to memref<?x!string.str>
  affine.store %twice, %longer[2] : memref<?x!string.str>
  %shorter = memref.realloc %longer : memref<?x!string.str> to memref<1x!string.str>

  %grid = memref.alloc() : memref<2x2x!string.str, 1>
  %tag = memref.alloca() : memref<i32>
  memref.store %s, %grid[%c1, %c1] : memref<2x2x!string.str, 1>
  memref.dma_start %shorter[%c0], %grid[%c1, %c1], %c1, %tag[]
    : memref<1x!string.str>, memref<2x2x!string.str, 1>, memref<i32>
  memref.dma_wait %tag[], %c1 : memref<i32>
  %any = memref.cast %shorter : memref<1x!string.str> to memref<*x!string.str>
  func.call @free(%any) : (memref<*x!string.str>) -> ()
  %kept = memref.load %grid[%c1, %c1] : memref<2x2x!string.str, 1>
  memref.dealloc %grid : memref<2x2x!string.str, 1>
  return %kept : !string.str
}

func.func @free(%any: memref<*x!string.str>) {
  memref.dealloc %any : memref<*x!string.str>
  return
}

func.func @in_reduction(%count: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %sum = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%c0) -> index {
    %cell = memref.alloca() : memref<!string.str>
    %s = string.from_int %count : index
    memref.store %s, %cell[] : memref<!string.str>
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %t = memref.load %cell[] : memref<!string.str>
      %length = string.length %t
      %both = arith.addi %a, %b : index
      %all = arith.addi %both, %length : index
      scf.reduce.return %all : index
    }
  }
  return %sum : index
}

func.func @main() {
  %yes = arith.constant true
  %builders = memref.alloc() : memref<!string.builder>
  affine.for %i = 0 to 200 {
    %s = func.call @through_buffers(%i, %yes) : (index, i1) -> !string.str
    func.call @remember(%s) : (!string.str) -> ()
    func.call @in_reduction(%i) : (index) -> index
    %scratch = memref.alloca() : memref<!string.builder>
    %b = string.builder %s
    memref.store %b, %scratch[] : memref<!string.builder>
    memref.store %b, %builders[] : memref<!string.builder>
  }
  // CHECK: 199199
  %cell = memref.get_global @last : memref<!string.str>
  %last = memref.load %cell[] : memref<!string.str>
  string.print %last
  // CHECK-NEXT: 199199199199
  %b = memref.load %builders[] : memref<!string.builder>
  memref.dealloc %builders : memref<!string.builder>
  %longer = string.append %b, %last
  %text = string.to_string %longer
  string.print %text
  return
}
