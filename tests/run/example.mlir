// The README's example, as written and after the README's passes.
// RUN: laminir run %S/../../docs/examples/matmul.mlir | FileCheck %s
// RUN: laminir opt %S/../../docs/examples/matmul.mlir --lower-affine --canonicalize --cse | laminir run - | FileCheck %s

// CHECK: {{^}}20{{$}}
