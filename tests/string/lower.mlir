// RUN: laminir-opt %s --lower-string --split-input-file --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// CHECK-NOT: !string.
// CHECK: %[[BYTES:.*]] = memref.get_global @string.constant.0
// CHECK: %[[TEXT:.*]] = memref.cast %[[BYTES]]
// CHECK: call @string.print(%[[TEXT]])
// CHECK: func private @pair(tuple<memref<?xi8>, tuple<memref<memref<?xi8>>>>) attributes {my.types = [memref<?xi8>]}
%text = string.constant "outside any function"
string.print %text
func.func private @pair(tuple<!string.str, tuple<!string.builder>>) attributes {my.types = [!string.str]}

// -----

// expected-error @below {{the strings in the type !my.list<!string.str> cannot be lowered}}
%list = "my.empty"() : () -> !my.list<!string.str>

// -----

// expected-error @below {{has strings in a property or an attribute that cannot be lowered}}
func.func private @tensors(tensor<2x!string.str>)

// -----

func.func @raw(%bytes: memref<64xi8>, %at: index) {
  // expected-error @below {{strings in raw bytes have no owner}}
  %strings = memref.view %bytes[%at][] : memref<64xi8> to memref<1x!string.str>
  return
}

// -----

// CHECK-LABEL: func @unreachable
// CHECK-NOT: ^bb
func.func @unreachable(%s: !string.str) {
  return
^dead:
  %a = string.append %b, %s
  %b = string.append %a, %s
  cf.br ^dead
}
