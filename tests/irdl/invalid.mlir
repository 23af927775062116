// RUN: laminir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{may not start with a digit}}
irdl.dialect @"3d"

// -----

irdl.dialect @d {
  // expected-error @+1 {{only lower-case letters}}
  irdl.type @Big
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{only lower-case letters}}
  irdl.operation @"a.b"
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{an underscore only after}}
  irdl.attribute @a__b
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{which is empty}}
  irdl.type @"!"
}

// -----

// expected-error @+1 {{must be directly inside 'irdl.dialect'}}
irdl.type @loose

// -----

irdl.dialect @d {
  // expected-error @+1 {{has more than one 'irdl.parameters'}}
  irdl.type @t {
    irdl.parameters()
    // expected-note @+1 {{this is the second}}
    irdl.parameters()
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{calls both an operand and a result 'a'}}
  irdl.operation @o { %0 = irdl.any irdl.operands(a: %0) irdl.results(a: %0) }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{has the name 'a' twice}}
    irdl.operands(a: %0, a: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{expected a name}}
    irdl.operands(%0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{takes no quotes}}
    irdl.operands("a": %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{did you mean 'variadic'}}
    irdl.operands(a: varidic %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{has 1 constraints, but 0 names}}
    "irdl.attributes"(%0) <{attributeValueNames = []}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{has 1 constraints, but 0 variadicities}}
    "irdl.results"(%0) <{names = ["a"], variadicity = #irdl<variadicity_array[]>}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{must be directly inside}}
    irdl.parameters(a: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{needs at least one operand}}
    %1 = irdl.any_of()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{needs either a reference}}
    %1 = irdl.base
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{start with '!' or '#'}}
    %1 = irdl.base "builtin.f32"
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{names the dialect first}}
    %1 = irdl.base @o
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{but that is an 'irdl.operation'}}
    %1 = irdl.parametric @d::@o<%0>
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{which is not defined}}
    %1 = irdl.base @other::@t
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    %0 = irdl.any
    // expected-error @+1 {{a size of at least 1, not 0}}
    %1 = irdl.region with size 0
  }
}
