// RUN: laminir-opt %s --no-implicit-module --verify-diagnostics

func.func private @f()
// expected-error @below {{must hold exactly one op}}
func.func private @g() loc("elsewhere")
