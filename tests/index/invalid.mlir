// RUN: laminir-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: index) {
  // expected-error @below {{needs index on exactly one of its sides}}
  %0 = index.casts %x : index to index
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{found 'less'}}
  %0 = index.cmp less(%x, %x)
  return
}
