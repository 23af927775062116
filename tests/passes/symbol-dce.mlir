// RUN: laminir-opt %s --allow-unregistered-dialect --symbol-dce | FileCheck %s
// RUN: laminir-opt %s --allow-unregistered-dialect "-pass-pipeline=builtin.module(builtin.module(symbol-dce))" \
// RUN:   | FileCheck %s --check-prefix=INNER
// RUN: not laminir-opt %s --allow-unregistered-dialect "-pass-pipeline=any(func.func(symbol-dce))" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NOT-A-TABLE
// NOT-A-TABLE: error: 'func.func' op is not a symbol table

// CHECK-NOT: @dead
func.func private @dead_cycle() {
  call @dead_partner() : () -> ()
  return
}
func.func private @dead_partner() {
  call @dead_cycle() : () -> ()
  return
}
func.func nested @dead_nested()

// CHECK:      func.func private @leaf()
// CHECK-NEXT: func.func private @called()
// CHECK:      func.func @main()
func.func private @leaf()
func.func private @called() {
  call @leaf() : () -> ()
  return
}
func.func @main() {
  call @called() : () -> ()
  "other.use"() {deep = [{path = @hidden::@reached}]} : () -> ()
  return
}

// A path keeps each table on its way, but not the rest of what is in it.
// CHECK:      module @hidden
// CHECK-NEXT:   func.func nested @reached()
// CHECK-NEXT: }
// CHECK-NOT:  @dead
module @hidden attributes {sym_visibility = "private"} {
  func.func nested @reached()
  func.func private @leaf()
}
module @dead_table attributes {sym_visibility = "private"} {
  func.func @dead_public() { return }
}

// A nested symbol is dead only to a pass that sees all the IR.
// CHECK:      module @open
// CHECK-NEXT:   func.func private @own()
// CHECK-NEXT: }
// INNER:      module @open
// INNER-NEXT:   func.func private @own()
// INNER-NEXT:   func.func nested @exported()
// INNER-NEXT: }
module @open attributes {other.uses = [@own, @sibling]} {
  func.func private @own()
  func.func nested @exported()
  func.func private @unused()
}
// CHECK-NEXT: func.func private @sibling()
func.func private @sibling()

// An unknown op may be a table, or not.
// CHECK-NEXT: func.func private @outside()
// CHECK:      func.func private @inside()
func.func private @outside()
"other.region"() ({
  "other.use"() {uses = [@outside, @table::@inside]} : () -> ()
  builtin.module @table {
    func.func private @inside()
  }
}) : () -> ()
