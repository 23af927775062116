// RUN: not laminir run --native %s 2>&1 | FileCheck %s
// RUN: not laminir build %s -o - 2>&1 | FileCheck %s

// CHECK: narrow-index.mlir:5:1: error: 'builtin.module' op has an index of 32 bits
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  func.func @main() {
    return
  }
}
