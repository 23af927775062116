// No value comes into a function, so one inside an unregistered op cannot reach any symbol.
// RUN: laminir-opt %s --allow-unregistered-dialect --convert-to-llvm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: llvm.func @needs_nothing
"other.module"() ({
  func.func @needs_nothing(%x: i32) -> i32 {
    return %x : i32
  }
}) : () -> ()

// -----

"other.module"() ({
  func.func @needs_runtime(%c: i1) {
    // expected-error @below {{no function inside 'other.module' can name}}
    cf.assert %c, "no"
    return
  }
}) : () -> ()

// -----

"other.module"() ({
  func.func @needs_string() {
    // expected-error @below {{no function inside 'other.module' can name}}
    %text = string.constant "ab"
    string.print %text
    return
  }
}) : () -> ()

// -----

"other.module"() ({
  // expected-error @below {{cannot have a C interface inside 'other.module'}}
  func.func @needs_wrapper() attributes {llvm.emit_c_interface} {
    return
  }
}) : () -> ()
