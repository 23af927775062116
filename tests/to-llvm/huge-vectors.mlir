// A part of the lowering refuses what it would have to write out for billions of rows.
// RUN: laminir-opt %s --convert-arith-to-llvm --verify-diagnostics

func.func @rows(%v: vector<2147483648x4xf16>) -> vector<2147483648x4xf32> {
  // expected-error @below {{works on more than 1048576 lanes}}
  %wide = arith.extf %v : vector<2147483648x4xf16> to vector<2147483648x4xf32>
  return %wide : vector<2147483648x4xf32>
}
