// RUN: laminir-opt %s --split-input-file --verify-diagnostics

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = operand
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = operands
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = type
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = types
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = attribute
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %unused = operation
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{is never used}}
  %op = operation
  %unused = result 0 of %op
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  %type = type
  // expected-error @+1 {{either a type or a value}}
  %both = attribute : %type = 1
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{in a rewrite, so it needs a value}}
    %open = attribute
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{needs the name of the op to build}}
    %op = operation
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{needs result types}}
    %op = operation "arith.extsi"
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-note @+1 {{it is this type}}
    %open = type
    // expected-error @+1 {{neither given nor matched}}
    %op = operation "arith.extsi" -> (%open : !pdl.type)
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{needs result types}}
    %op = operation "arith.extsi"
    %later = operation "my.op"
    replace %later with %op
  }
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{has 0 attributes, but names for 1}}
  %root = "pdl.operation"() <{attributeValueNames = ["a"], operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> !pdl.operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{its result must be a range}}
    %all = "pdl.results"(%root) : (!pdl.operation) -> !pdl.value
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %x = result 0 of %root
    // expected-error @+1 {{either an op or values}}
    replace %root with (%x : !pdl.value) %root
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    %x = result 0 of %root
    %type = type : i1
    // expected-error @+1 {{joins !pdl.value, but is given !pdl.type}}
    %range = range %x, %type : !pdl.value, !pdl.type
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  rewrite %root {
    // expected-error @+1 {{at least one argument or result}}
    apply_native_rewrite "host"
  }
}

// -----

pdl.pattern : benefit(1) {
  // expected-error @+1 {{at least one argument}}
  "pdl.apply_native_constraint"() <{name = "host"}> : () -> ()
  %root = operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{cannot return an op}}
  %op = apply_native_constraint "host"(%root : !pdl.operation) : !pdl.operation
  rewrite %root with "host"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{needs a body, or the name of a function}}
  rewrite %root
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{takes no body}}
  rewrite %root with "host" { erase %root }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "my.op"
  // expected-error @+1 {{takes no arguments}}
  "pdl.rewrite"(%root) <{operandSegmentSizes = array<i32: 0, 1>}> ({ pdl.erase %root }) : (!pdl.operation) -> ()
}

// -----

pdl.pattern : benefit(1) {
  %root = operation
  // expected-error @+1 {{directly inside 'pdl.rewrite'}}
  erase %root
  rewrite %root with "host"
}

// -----

// expected-error @+1 {{must end in 'pdl.rewrite'}}
pdl.pattern : benefit(1) {
  ub.unreachable
}

// -----

// expected-error @+1 {{only ops of the pdl dialect}}
pdl.pattern : benefit(1) {
  // expected-note @+1 {{this op is of another}}
  %one = arith.constant 1 : i32
  %root = operation
  rewrite %root with "host"
}

// -----

// expected-error @+1 {{at least one 'pdl.operation'}}
pdl.pattern : benefit(1) {
  rewrite with "host"
}

// -----

// expected-error @+1 {{all connected}}
pdl.pattern : benefit(1) {
  %type = type
  %a = operation -> (%type : !pdl.type)
  // expected-note @+1 {{nothing leads to this one}}
  %b = operation -> (%type : !pdl.type)
  rewrite %a with "host"(%b : !pdl.operation)
}

// -----

// expected-error @+1 {{not negative}}
pdl.pattern : benefit(-1) {
  %root = operation
  rewrite %root with "host"
}

// -----

// expected-error @+1 {{expected 'attribute', 'operation', 'type' or 'value'}}
func.func private @f(!pdl.range<range<value>>)

// -----

// expected-error @+1 {{expected 'attribute', 'operation', 'type' or 'value'}}
func.func private @f(!pdl.range<i32>)
