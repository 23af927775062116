// RUN: laminir-opt %s --no-implicit-module --verify-roundtrip "--pass-pipeline=func.func(cse)" | FileCheck %s
// RUN: laminir-opt %s --verify-roundtrip --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=MODULE

// CHECK-NOT:   module
// CHECK:       func.func @f(%arg0: i32) {
// CHECK-NEXT:    return
// MODULE:      module {
// MODULE:        return loc("{{.*}}no-implicit-module.mlir":12:3)
func.func @f(%x: i32) {
  %unused = builtin.unrealized_conversion_cast %x : i32 to i64
  return
}
