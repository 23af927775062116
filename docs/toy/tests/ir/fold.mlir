// RUN: toy-opt %s --verify-roundtrip --canonicalize | FileCheck %s

!t = tensor<2xf64>
!pair = !toy.struct<Pair: [!t, !t]>

// CHECK-LABEL: @field_of_constant
// CHECK-NEXT:    %[[C:.*]] = toy.constant dense<2.000000e+00> : tensor<2xf64>
// CHECK-NEXT:    toy.return %[[C]]
toy.func @field_of_constant() -> !t {
  %pair = toy.struct_constant [dense<1.0> : !t, dense<2.0> : !t] : !pair
  %second = toy.field %pair[1] : !pair -> !t
  toy.return %second : !t
}

// CHECK-LABEL: @field_of_pack
// CHECK-NEXT:    toy.return %arg1
toy.func @field_of_pack(%a: !t, %b: !t) -> !t {
  %pair = toy.pack(%a, %b) : (!t, !t) -> !pair
  %second = toy.field %pair[1] : !pair -> !t
  toy.return %second : !t
}

// CHECK-LABEL: @pack_of_constants
// CHECK-NEXT:    toy.struct_constant
// CHECK-NEXT:    toy.return
toy.func @pack_of_constants() -> !pair {
  %a = toy.constant dense<1.0> : !t
  %pair = toy.pack(%a, %a) : (!t, !t) -> !pair
  toy.return %pair : !pair
}

// CHECK-LABEL: @transposes
// CHECK-NEXT:    toy.return %arg0
toy.func @transposes(%a: tensor<2x3xf64>) -> tensor<2x3xf64> {
  %b = toy.transpose %a : tensor<2x3xf64> to tensor<3x2xf64>
  %c = toy.transpose %b : tensor<3x2xf64> to tensor<2x3xf64>
  toy.return %c : tensor<2x3xf64>
}
