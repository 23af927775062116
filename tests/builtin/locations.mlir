// RUN: laminir-opt %s --mlir-print-debuginfo | FileCheck %s
// RUN: laminir-opt %s --mlir-print-debuginfo | laminir-opt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL

// CHECK:      #[[ARGUMENT:loc.*]] = loc("argument")
// CHECK:      func.func @f(%arg0: i32 loc("argument"))
// CHECK-NEXT:   return loc(#[[RETURN:loc.*]])
// CHECK:      #[[RETURN]] = loc(callsite(
// LOCAL:      return loc(callsite("inner" at "outer.c":3:4))
// LOCAL-NEXT: } loc("{{.*}}locations.mlir":10:1)
func.func @f(%a: i32 loc("argument")) {
  return loc(#later)
}
#later = loc(callsite("inner" at "outer.c":3:4))
