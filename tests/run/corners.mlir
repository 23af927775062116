// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf | laminir run - | FileCheck %s
// RUN: laminir-opt %s --inline --sccp --canonicalize --loop-invariant-code-motion | laminir run - | FileCheck %s

func.func @count(%from: index, %to: index, %by: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = scf.parallel (%i) = (%from) to (%to) step (%by) init (%c0) -> index {
    scf.reduce(%c1 : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %trips : index
  return
}

func.func private @maybe(%runs: i1, %by: index) {
  scf.if %runs {
    %c4 = arith.constant 4 : index
    scf.parallel (%i) = (%by) to (%c4) step (%by) {
      vector.print %i : index
    }
    %quotient = affine.apply affine_map<()[s0] -> (4 floordiv s0)>()[%by]
    vector.print %quotient : index
  }
  return
}

func.func @outer(%runs: i1) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  call @maybe(%runs, %c0) : (i1, index) -> ()
  return
}

func.func @main() {
  %min = arith.constant -9223372036854775808 : index
  %near = arith.constant 9223372036854775804 : index
  %max = arith.constant 9223372036854775807 : index
  %c2 = arith.constant 2 : index
  // CHECK: {{^}}2{{$}}
  call @count(%near, %max, %c2) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}3{{$}}
  call @count(%min, %max, %max) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}0{{$}}
  call @count(%max, %min, %c2) : (index, index, index) -> ()

  // A step or a divisor of zero is valid where it is not reached, and so is a block that nothing leads to.
  %no = arith.constant false
  call @outer(%no) : (i1) -> ()
  %seven = scf.execute_region -> i32 {
    %c7 = arith.constant 7 : i32
    cf.br ^end
  ^dead:
    cf.br ^end
  ^end:
    scf.yield %c7 : i32
  }
  // CHECK-NEXT: {{^}}7{{$}}
  vector.print %seven : i32
  return
}
