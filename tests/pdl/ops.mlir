// RUN: laminir-opt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: pdl.pattern @leaves : benefit(3) attributes {my.note} {
pdl.pattern @leaves : benefit(3) attributes {my.note} {
  // CHECK: %0 = type : i32
  %i32 = type : i32
  // CHECK: %1 = types : [i32, f32]
  %pair = types : [i32, f32]
  // CHECK: %2 = operand : %0
  %one = operand : %i32
  // CHECK: %3 = operands : %1
  %many = operands : %pair
  // CHECK: %4 = attribute : %0
  %any = attribute : %i32
  // CHECK: %5 = attribute = 7 : i8 attributes {my.note}
  %seven = attribute = 7 : i8 attributes {my.note}
  // CHECK: %6 = operation "my.op"(%2, %3 : !pdl.value, !pdl.range<value>) {"a" = %4, "b" = %5} -> (%1 : !pdl.range<type>)
  %op = operation "my.op"(%one, %many : !pdl.value, !pdl.range<value>) {"a" = %any, "b" = %seven} -> (%pair : !pdl.range<type>)
  // CHECK: rewrite %6 with "host"(%2 : !pdl.value)
  rewrite %op with "host"(%one : !pdl.value)
}

// CHECK-LABEL: pdl.pattern : benefit(0) {
pdl.pattern : benefit(0) {
  %types = pdl.types
  %inner = pdl.operation -> (%types : !pdl.range<type>)
  // CHECK: %2 = result 1 of %1
  %second = pdl.result 1 of %inner
  // CHECK: %3 = results of %1
  %all = pdl.results of %inner
  // CHECK: %4 = results 0 of %1 -> !pdl.value
  %field = pdl.results 0 of %inner -> !pdl.value
  %outer = pdl.operation(%second, %all, %field : !pdl.value, !pdl.range<value>, !pdl.value)
  // CHECK: apply_native_constraint "small"(%5 : !pdl.operation) : !pdl.attribute {isNegated = true}
  %size = pdl.apply_native_constraint "small"(%outer : !pdl.operation) : !pdl.attribute {isNegated = true}
  // CHECK: rewrite {
  pdl.rewrite {
    // CHECK: range %2, %3 : !pdl.value, !pdl.range<value>
    %joined = pdl.range %second, %all : !pdl.value, !pdl.range<value>
    // CHECK: range : !pdl.range<type>
    %none = pdl.range : !pdl.range<type>
    // CHECK: apply_native_rewrite "make"(%6 : !pdl.attribute) : !pdl.operation
    %made = pdl.apply_native_rewrite "make"(%size : !pdl.attribute) : !pdl.operation
    // CHECK: replace %5 with(%7 : !pdl.range<value>)
    pdl.replace %outer with (%joined : !pdl.range<value>)
    // CHECK: replace %1 with %9
    pdl.replace %inner with %made
    // CHECK: erase %9
    pdl.erase %made
  }
}

// Each way in which a rewrite can know the result types of what it builds.
// CHECK-LABEL: pdl.pattern @result_types
pdl.pattern @result_types : benefit(1) {
  %matched = type
  %x = operand : %matched
  %root = operation "my.op"(%x : !pdl.value)
  rewrite %root {
    %given = type : i64
    %open = type
    %computed = apply_native_rewrite "wider" : !pdl.type
    %inferred = operation "arith.addi"(%x, %x : !pdl.value, !pdl.value)
    %none = operation "func.return"
    %unknown = operation "my.other" -> (%open : !pdl.type)
    %a = operation "arith.extsi"(%x : !pdl.value) -> (%given : !pdl.type)
    %b = operation "arith.extsi"(%x : !pdl.value) -> (%matched : !pdl.type)
    %c = operation "arith.extsi"(%x : !pdl.value) -> (%computed : !pdl.type)
    %d = operation "arith.extsi"(%x : !pdl.value) -> (%open : !pdl.type)
    replace %root with %d
  }
}

// CHECK-LABEL: pdl.pattern @any_op
pdl.pattern @any_op : benefit(1) {
  %root = operation
  // CHECK: rewrite %0 {
  // CHECK-NEXT: erase %0
  rewrite %root { erase %root }
}
