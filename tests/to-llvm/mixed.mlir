// Passes on a module that is lowered in part, or that mixes `llvm` with the other dialects.
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --mem2reg --canonicalize=region-simplify=aggressive | laminir run | FileCheck %s
// RUN: laminir-opt %s --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --convert-vector-to-llvm --lower-string --convert-to-llvm | laminir run | FileCheck %s
// RUN: laminir-opt %s --finalize-memref-to-llvm --convert-scf-to-cf --convert-to-llvm -o %t
// RUN: laminir run %t --max-memory 1 | FileCheck %s

// The branches of `llvm` take neither an `index` nor a memref.
func.func @slot(%c: i1, %x: index) {
  %zero = arith.constant 0 : index
  %slot = memref.alloca() : memref<index>
  %heap = memref.alloc() : memref<index>
  memref.store %zero, %slot[] : memref<index>
  memref.store %x, %heap[] : memref<index>
  llvm.cond_br %c, ^set, ^show
^set:
  %y = memref.load %heap[] : memref<index>
  memref.store %y, %slot[] : memref<index>
  llvm.br ^show
^show:
  %z = memref.load %slot[] : memref<index>
  vector.print %z : index
  return
}

func.func @twins(%c: i1, %x: index, %y: index) {
  llvm.cond_br %c, ^first, ^second
^first:
  vector.print %x : index
  return
^second:
  vector.print %y : index
  return
}

// The buffers of all iterations together would pass the limit on memory.
func.func @stack(%count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant 8000 : index
  %sum = scf.for %i = %zero to %count step %one iter_args(%before = %zero) -> index {
    %m = memref.alloca(%size) : memref<?xindex>
    memref.store %before, %m[%i] : memref<?xindex>
    %x = memref.load %m[%i] : memref<?xindex>
    %after = arith.addi %x, %one : index
    scf.yield %after : index
  }
  vector.print %sum : index
  return
}

// The vector is aligned only as its lanes are.
func.func @unaligned(%x: i64) {
  %bytes = memref.alloca() {alignment = 32} : memref<40xi8>
  %eight = arith.constant 8 : index
  %lanes = memref.view %bytes[%eight] [] : memref<40xi8> to memref<4xi64>
  %whole = vector.type_cast %lanes : memref<4xi64> to memref<vector<4xi64>>
  %all = vector.broadcast %x : i64 to vector<4xi64>
  memref.store %all, %whole[] : memref<vector<4xi64>>
  %again = memref.load %whole[] : memref<vector<4xi64>>
  vector.print %again : vector<4xi64>
  return
}

func.func @main() {
  %yes = arith.constant true
  %seven = arith.constant 7 : index
  %count = arith.constant 100 : index
  // CHECK: 7
  call @slot(%yes, %seven) : (i1, index) -> ()
  // CHECK-NEXT: 7
  call @twins(%yes, %seven, %count) : (i1, index, index) -> ()
  // CHECK-NEXT: 100
  call @stack(%count) : (index) -> ()
  // CHECK-NEXT: ( 5, 5, 5, 5 )
  %five = arith.constant 5 : i64
  call @unaligned(%five) : (i64) -> ()
  // CHECK-NEXT: done
  %done = string.constant "done"
  string.print %done
  return
}
