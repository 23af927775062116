// An unregistered op with one region may be a symbol table, so nothing in it can name a symbol.
// RUN: laminir-opt %s --allow-unregistered-dialect --convert-to-llvm | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect --convert-to-llvm --canonicalize --sccp | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect --lower-string --one-shot-bufferize --canonicalize --sccp --inline | FileCheck %s --check-prefix=EARLY

// CHECK-LABEL: llvm.func @runtime
// CHECK-DAG:     %[[ALLOCATE:.*]] = llvm.mlir.addressof @laminir.allocate
// CHECK-DAG:     llvm.mlir.addressof @laminir.bytes
// CHECK-DAG:     llvm.mlir.addressof @tanf
// CHECK:         "other.outer"
// CHECK-NOT:       @
// CHECK:           llvm.call %[[ALLOCATE]]
// CHECK-NOT:       @
// CHECK:           llvm.unreachable
func.func @runtime(%c: i1, %x: f32) {
  "other.outer"() ({
    "other.inner"() ({
      %m = memref.alloc() : memref<4xf32>
      cf.assert %c, "no"
      %y = math.tan %x : f32
      vector.print %y : f32
      "other.use"(%m) : (memref<4xf32>) -> ()
      memref.dealloc %m : memref<4xf32>
      ub.unreachable
    }) : () -> ()
    "other.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: llvm.func @constants
// EARLY-LABEL: func.func @constants
// EARLY-DAG:     constant @string.print
// EARLY-DAG:     memref.get_global @string.constant
// EARLY-DAG:     memref.get_global @__constant
// EARLY:         "other.outer"
// EARLY:           func.call_indirect
func.func @constants(%i: index) {
  "other.outer"() ({
    %text = string.constant "ab"
    string.print %text
    %numbers = arith.constant dense<[1, 2]> : tensor<2xi32>
    %x = tensor.extract %numbers[%i] : tensor<2xi32>
    "other.end"(%x) : (i32) -> ()
  }) : () -> ()
  return
}

// A constant that names a function does not move in.
// EARLY-LABEL: func.func @known_function
// EARLY:         constant @constants
// EARLY:         "other.outer"
// EARLY-NOT:       @
// EARLY:           "other.end"
func.func @known_function(%c: i1) {
  %f = func.constant @constants : (index) -> ()
  "other.outer"() ({
    %same = arith.select %c, %f, %f : (index) -> ()
    "other.end"(%same) : ((index) -> ()) -> ()
  }) : () -> ()
  return
}

// An op with two regions is no symbol table.
// CHECK-LABEL: llvm.func @two_regions
// CHECK:         "other.both"
// CHECK:           llvm.call @laminir.check
func.func @two_regions(%c: i1) {
  "other.both"() ({
    cf.assert %c, "no"
    "other.end"() : () -> ()
  }, {
  }) : () -> ()
  return
}

// A module inside has a runtime of its own.
// CHECK:       "other.group"
// CHECK:         llvm.func @in_module
// CHECK:           llvm.call @laminir.check
"other.group"() ({
  module {
    func.func @in_module(%c: i1) {
      cf.assert %c, "no"
      return
    }
  }
}) : () -> ()
