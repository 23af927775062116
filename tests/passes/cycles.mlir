// Values that are computed from themselves are valid in graph regions and unreachable blocks. Passes must end.
// RUN: laminir-opt %s --canonicalize=region-simplify=disabled --cse --sccp --int-range-optimizations | FileCheck %s
// RUN: laminir-opt %s --inline --remove-dead-values --canonicalize --mem2reg | FileCheck %s

// CHECK: %[[A:.*]] = arith.addi %[[B:[0-9]+]], %c1
// CHECK: %[[B]] = arith.addi %[[A]], %c1
%one = arith.constant 1 : index
%a = arith.addi %b, %one : index
%b = arith.addi %a, %one : index
vector.print %b : index

// CHECK-LABEL: func @unreachable
// CHECK:         return
func.func @unreachable(%c1: index) {
  return
^dead:
  %two = arith.constant 2 : index
  %x = arith.addi %y, %two : index
  %y = arith.addi %x, %two : index
  vector.print %y : index
  cf.br ^dead
}
