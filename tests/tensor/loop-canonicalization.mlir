// RUN: laminir-opt %s --scf-for-loop-canonicalization | FileCheck %s --check-prefix=IR
// RUN: not laminir-opt %s --scf-forall-to-for 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --scf-for-loop-canonicalization | laminir run | FileCheck %s

// IR-LABEL: func @tiles
// IR: scf.for
// IR-NOT: affine.min
// IR: vector.print
// IR-NEXT: affine.min
func.func @tiles() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  scf.for %i = %c0 to %c7 step %c4 {
    %whole = affine.min affine_map<(i) -> (4, 8 - i)>(%i)
    vector.print %whole : index
    %partial = affine.min affine_map<(i) -> (4, 7 - i)>(%i)
    vector.print %partial : index
  }
  return
}

// IR-LABEL: func @sizes
// IR: scf.for {{.*}} iter_args(%{{.*}} = %arg0, %[[GROWING:.*]] = %arg0)
// IR-NEXT: tensor.dim %arg0
// IR-NEXT: tensor.dim %[[GROWING]]
// IR: }
// IR-NEXT: tensor.dim %arg0
func.func @sizes(%t: tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%same = %t, %growing = %t) -> (tensor<?xindex>, tensor<?xindex>) {
    %a = tensor.dim %same, %c0 : tensor<?xindex>
    %b = tensor.dim %growing, %c0 : tensor<?xindex>
    %sum = arith.addi %a, %b : index
    vector.print %sum : index
    %next = tensor.insert %i into %same[%c0] : tensor<?xindex>
    %longer = tensor.concat dim(0) %growing, %t : (tensor<?xindex>, tensor<?xindex>) -> tensor<?xindex>
    scf.yield %next, %longer : tensor<?xindex>, tensor<?xindex>
  }
  %size = tensor.dim %r#0, %c0 : tensor<?xindex>
  vector.print %size : index
  return
}

// SHARED: error: 'scf.forall' op shares tensors, so it must be bufferized first
func.func @shared(%t: tensor<2xindex>) -> tensor<2xindex> {
  %r = scf.forall (%i) in (2) shared_outs(%s = %t) -> tensor<2xindex> {
    scf.forall.in_parallel {}
  }
  return %r : tensor<2xindex>
}

func.func @main() {
  // CHECK-COUNT-3: 4
  // CHECK-NEXT: 3
  call @tiles() : () -> ()
  // CHECK-NEXT: 6
  // CHECK-NEXT: 9
  // CHECK-NEXT: 3
  %three = arith.constant dense<0> : tensor<3xindex>
  %t = tensor.cast %three : tensor<3xindex> to tensor<?xindex>
  call @sizes(%t) : (tensor<?xindex>) -> ()
  return
}
