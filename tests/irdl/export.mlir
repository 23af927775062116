// RUN: laminir doc --irdl affine arith cf func irdl math memref pdl scf string ub vector -o %t
// RUN: laminir-opt %t
// RUN: FileCheck %s --input-file=%t

// Fields of one type share a variable, and a constraint that is widened keeps its words.
// CHECK-LABEL: irdl.operation @addi
// CHECK: %[[T:.*]] = irdl.any_of({{.*}}) {laminir.narrowed = "a signless integer or index, or a vector or tensor of that"}
// CHECK-NEXT: irdl.base @arith::@overflow {laminir.optional = "overflowFlags"}
// CHECK-NEXT: irdl.operands(lhs: %[[T]], rhs: %[[T]])

// CHECK: cf.br is left out: IRDL cannot declare successors.
// CHECK: scf.index_switch is left out: IRDL cannot declare a list of regions.
