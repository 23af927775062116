// RUN: poly run --native %S/../ir/program.mlir | FileCheck %s
// CHECK: 20262
