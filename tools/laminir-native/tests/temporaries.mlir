// Each of ten million iterations makes a builder and several strings, and hands some across a call or a scope.
func.func private @twice(%s: !string.str) -> !string.str {
  %b = string.builder %s
  %c = string.append %b, %s
  %r = string.to_string %c
  return %r : !string.str
}

func.func @main() {
  %zero = arith.constant 0 : index
  %total = affine.for %i = 0 to 10000000 iter_args(%sum = %zero) -> index {
    %digits = string.from_int %i : index
    %twice = func.call @twice(%digits) : (!string.str) -> !string.str
    %thrice = memref.alloca_scope -> !string.str {
      %more = string.concat %twice, %digits
      memref.alloca_scope.return %more : !string.str
    }
    %length = string.length %thrice
    %next = arith.addi %sum, %length : index
    affine.yield %next : index
  }
  vector.print %total : index
  return
}
