// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --inline | laminir run | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --inline | FileCheck %s
// RUN: laminir-opt %s --inline | laminir translate --mlir-to-llvmir | FileCheck %s --check-prefix=IR

#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>

llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @show(%p: !llvm.ptr) attributes {no_inline} {
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

llvm.func @doubles_a_copy(%p: !llvm.ptr {llvm.byval = i64}) {
  %x = llvm.load %p : !llvm.ptr -> i64
  %y = llvm.add %x, %x : i64
  llvm.store %y, %p : i64, !llvm.ptr
  llvm.call @show(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @fixed_stack(%x: i64) {
  %one = llvm.mlir.constant(1) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %x, %p : i64, !llvm.ptr
  llvm.switch %x : i64, ^show [2: ^skip]
^show:
  llvm.call @show(%p) : (!llvm.ptr) -> ()
  llvm.return
^skip:
  llvm.return
}

llvm.func @growing_stack(%n: i64) {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.store %n, %p : i64, !llvm.ptr
  llvm.return
}

// Stack memory of a fixed size moves out of the loop. With any other, the call stays.
// CHECK-LABEL: llvm.func @main
// CHECK-COUNT-3: llvm.alloca
// CHECK:       ^bb1
// CHECK-NOT:     {{alloca|@doubles_a_copy|@fixed_stack}}
// CHECK:         llvm.intr.memcpy
// CHECK-NOT:     {{alloca|@doubles_a_copy|@fixed_stack}}
// CHECK:         llvm.call @growing_stack
// IR: define void @main
// OUT:      20
// OUT-NEXT: 20
// OUT-NEXT: 1
// OUT-NEXT: 10
llvm.func @main() {
  %one = llvm.mlir.constant(1) : i64
  %two = llvm.mlir.constant(2) : i64
  %ten = llvm.mlir.constant(10) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %ten, %p : i64, !llvm.ptr
  llvm.br ^again(%two : i64)
^again(%i: i64):
  llvm.call @doubles_a_copy(%p) : (!llvm.ptr) -> ()
  llvm.call @fixed_stack(%i) : (i64) -> ()
  llvm.call @growing_stack(%i) : (i64) -> ()
  %next = llvm.sub %i, %one : i64
  llvm.switch %next : i64, ^again(%next : i64) [0: ^done]
^done:
  llvm.call @show(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @promises(%from: !llvm.ptr, %to: !llvm.ptr) {
  %x = llvm.load %from {alias_scopes = [#scope]} : !llvm.ptr -> i64
  llvm.store %x, %to {noalias_scopes = [#scope]} : i64, !llvm.ptr
  llvm.call tail @show(%to) : (!llvm.ptr) -> ()
  llvm.return
}

// Each copy has its own scopes, and no call promises to leave the new frame alone.
// CHECK-LABEL: llvm.func @twice
// CHECK-NEXT:    alias_scopes = [#alias_scope1]
// CHECK-NEXT:    noalias_scopes = [#alias_scope1]
// CHECK-NEXT:    llvm.call @show
// CHECK-NEXT:    alias_scopes = [#alias_scope2]
// CHECK-NEXT:    noalias_scopes = [#alias_scope2]
llvm.func @twice(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @promises(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.call @promises(%b, %a) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @empty() { llvm.return }
llvm.func weak @replaceable() { llvm.return }
llvm.func @variadic(...) { llvm.return }
llvm.func @marked() attributes {passthrough = ["returns_twice"]} { llvm.return }
llvm.func @needs_feature() attributes {target_features = #llvm.target_features<["+avx2"]>} { llvm.return }
llvm.func @has_address() {
  llvm.br ^tagged
^tagged:
  llvm.blocktag <id = 0>
  llvm.return
}

// CHECK-LABEL: llvm.func @stay
// CHECK-COUNT-8: llvm.call
llvm.func @stay(%x: i32) {
  llvm.call @replaceable() : () -> ()
  llvm.call @variadic() vararg(!llvm.func<void (...)>) : () -> ()
  llvm.call @marked() : () -> ()
  llvm.call @needs_feature() : () -> ()
  llvm.call @has_address() : () -> ()
  llvm.call @empty() {no_inline} : () -> ()
  llvm.call @empty() ["deopt"(%x : i32)] : () -> ()
  llvm.call musttail @empty() : () -> ()
  llvm.return
}
