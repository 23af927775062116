// What the interpreter reports.

// RUN: not laminir run %s --entry uninitialized --input 1 2>&1 | FileCheck %s --check-prefix=UNINITIALIZED
// UNINITIALIZED: error: {{.*}}uninitialized
func.func @uninitialized(%n: index) {
  %e = tensor.empty() : tensor<2xi32>
  %x = tensor.extract %e[%n] : tensor<2xi32>
  vector.print %x : i32
  return
}

// RUN: not laminir run %s --entry negative --input -1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: error: {{.*}}has the negative size -1
func.func @negative(%n: index) {
  %e = tensor.empty(%n) : tensor<?xi32>
  return
}

// RUN: not laminir run %s --entry index --input 2 2>&1 | FileCheck %s --check-prefix=INDEX
// INDEX: error: {{.*}}has the index 2 in dimension 0, whose size is 2
func.func @index(%n: index) {
  %t = arith.constant dense<1> : tensor<2xi32>
  %x = tensor.extract %t[%n] : tensor<2xi32>
  return
}

// RUN: not laminir run %s --entry slice --input 1 2>&1 | FileCheck %s --check-prefix=SLICE
// SLICE: error: {{.*}}reaches from 1 to 2 in dimension 0, whose size is 2
func.func @slice(%n: index) {
  %t = arith.constant dense<1> : tensor<2xi32>
  %s = tensor.extract_slice %t[%n] [2] [1] : tensor<2xi32> to tensor<2xi32>
  return
}

// RUN: not laminir run %s --entry claim --input 3 2>&1 | FileCheck %s --check-prefix=CLAIM
// CLAIM: error: {{.*}}gives the shape [3], which is not that of tensor<2xi32>
func.func @claim(%n: index) {
  %e = tensor.empty(%n) : tensor<?xi32>
  %t = tensor.cast %e : tensor<?xi32> to tensor<2xi32>
  return
}

// RUN: not laminir run %s --entry split --input 3 2>&1 | FileCheck %s --check-prefix=SPLIT
// SPLIT: error: {{.*}}cannot split the shape [3] into [2, 3]
func.func @split(%n: index) {
  %e = tensor.empty(%n) : tensor<?xi32>
  %t = tensor.expand_shape %e [[0, 1]] output_shape [2, %n] : tensor<?xi32> into tensor<2x?xi32>
  return
}

// RUN: not laminir run %s --entry source --input 3 2>&1 | FileCheck %s --check-prefix=SOURCE
// SOURCE: error: {{.*}}needs a source of the shape [1], not [3]
func.func @source(%n: index) {
  %c1 = arith.constant 1 : index
  %e = tensor.empty(%n) : tensor<?xi32>
  %t = tensor.insert_slice %e into %e[0] [%c1] [1] : tensor<?xi32> into tensor<?xi32>
  return
}

// RUN: not laminir run %s --entry padding --input -1 2>&1 | FileCheck %s --check-prefix=PADDING
// PADDING: error: {{.*}}pads by the negative amount -1
func.func @padding(%n: index) {
  %t = arith.constant dense<1> : tensor<2xindex>
  %p = tensor.pad %t low[%n] high[0] { ^bb0(%i: index): tensor.yield %i : index } : tensor<2xindex> to tensor<?xindex>
  return
}
