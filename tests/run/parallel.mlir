// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --lower-affine --canonicalize --cse | laminir run | FileCheck %s

// Each loop has enough work for native code to cut it into chunks, and the counts divide unevenly.

func.func @checksum(%m: memref<?x?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xindex>
  %columns = memref.dim %m, %c1 : memref<?x?xindex>
  %sum = affine.parallel (%i, %j) = (0, 0) to (symbol(%rows), symbol(%columns)) reduce ("addi") -> i64 {
    %x = affine.load %m[%i, %j] : memref<?x?xindex>
    %weight = affine.apply affine_map<(i, j) -> (i * 3 + j + 1)>(%i, %j)
    %term = arith.muli %x, %weight : index
    %bits = arith.index_cast %term : index to i64
    affine.yield %bits : i64
  }
  vector.print %sum : i64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %columns = arith.constant 15013 : index
  %m = memref.alloc(%c3, %columns) : memref<?x?xindex>

  // The first counter alone gives too few chunks.
  scf.forall (%i, %j) in (%c3, %columns) {
    %x = arith.xori %i, %j : index
    memref.store %x, %m[%i, %j] : memref<?x?xindex>
  }
  // CHECK: 3384796787910
  call @checksum(%m) : (memref<?x?xindex>) -> ()

  // An iteration that ran twice, or one between the steps, would show.
  affine.parallel (%i, %j) = (0, -7) to (3, 15006) step (1, 3) {
    %x = affine.load %m[%i, %j + 7] : memref<?x?xindex>
    %y = arith.addi %x, %c3 : index
    affine.store %y, %m[%i, %j + 7] : memref<?x?xindex>
  }
  // CHECK-NEXT: 3385135075860
  call @checksum(%m) : (memref<?x?xindex>) -> ()

  // The initial value counts once.
  %sum, %most = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %columns) step (%c1, %c1)
      init (%columns, %c3) -> (index, index) {
    %x = memref.load %m[%i, %j] : memref<?x?xindex>
    scf.reduce(%x, %x : index, index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: index, %b: index):
      %most = arith.maxsi %a, %b : index
      scf.reduce.return %most : index
    }
  }
  // CHECK-NEXT: 338122795
  // CHECK-NEXT: 15017
  vector.print %sum : index
  vector.print %most : index

  // Floats are added in the order of the iterations: 2^24 absorbs each 1 that comes after it, and none before.
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %large = arith.constant 16777216.0 : f32
  %c8 = arith.constant 8 : index
  %c37 = arith.constant 37 : index
  %c2000 = arith.constant 2000 : index
  %total = scf.parallel (%i) = (%c0) to (%c37) step (%c1) init (%zero) -> f32 {
    %is_large = arith.cmpi eq, %i, %c8 : index
    %start = arith.select %is_large, %large, %one : f32
    %term = scf.for %k = %c0 to %c2000 step %c1 iter_args(%x = %start) -> f32 {
      %negated = arith.negf %x : f32
      scf.yield %negated : f32
    }
    scf.reduce(%term : f32) {
    ^bb0(%a: f32, %b: f32):
      %both = arith.addf %a, %b : f32
      scf.reduce.return %both : f32
    }
  }
  %rest = arith.subf %total, %large : f32
  // CHECK-NEXT: {{^8$}}
  vector.print %rest : f32

  // Atomic updates of one place, from a loop inside a loop.
  %counter = memref.alloca() : memref<i64>
  %none = arith.constant 0 : i64
  %step = arith.constant 1 : i64
  memref.store %none, %counter[] : memref<i64>
  scf.forall (%i) in (%c37) {
    scf.forall (%j) in (%c2000) {
      %old = memref.atomic_rmw addi %step, %counter[] : (i64, memref<i64>) -> i64
    }
  }
  %count = memref.load %counter[] : memref<i64>
  // CHECK-NEXT: 74000
  vector.print %count : i64
  memref.dealloc %m : memref<?x?xindex>
  return
}
