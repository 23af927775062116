// RUN: laminir-opt %s --canonicalize --check-rewrites | FileCheck %s

// CHECK-LABEL: @constants_merge
// CHECK-NEXT:    %idx7 = index.constant 7
// CHECK-NEXT:    index.add %arg0, %idx7
// CHECK-NEXT:    return
func.func @constants_merge(%x: index) -> index {
  %zero = index.sub %x, %x
  %three = index.constant 3
  %four = index.constant 4
  %0 = index.add %three, %x
  %1 = index.add %0, %four
  %2 = index.add %1, %zero
  return %2 : index
}

// A difference wraps, so only a test for equality may drop it.
// CHECK-LABEL: @differences
// CHECK:         index.cmp ne(%arg0, %arg1)
// CHECK:         index.cmp slt(%0, %idx0)
func.func @differences(%x: index, %y: index) -> (i1, i1) {
  %zero = index.constant 0
  %difference = index.sub %x, %y
  %differs = index.cmp ne(%zero, %difference)
  %is_negative = index.cmp slt(%difference, %zero)
  return %differs, %is_negative : i1, i1
}

// CHECK-LABEL: @extrema
// CHECK:         %[[OPEN:.*]] = index.cmp slt(
// CHECK:         %[[UNSIGNED:.*]] = index.cmp ult(
// CHECK:         %[[EQUAL:.*]] = index.cmp eq(
// CHECK:         return %false, %true, %false, %[[OPEN]], %[[UNSIGNED]], %[[EQUAL]]
func.func @extrema(%x: index) -> (i1, i1, i1, i1, i1, i1) {
  %two = index.constant 2
  %five = index.constant 5
  %nine = index.constant 9
  %at_least_five = index.maxs %x, %five
  %at_most_five = index.mins %x, %five
  %0 = index.cmp slt(%at_least_five, %two)
  %1 = index.cmp sgt(%nine, %at_most_five)
  %2 = index.cmp eq(%at_least_five, %two)
  %3 = index.cmp slt(%at_least_five, %nine)
  %4 = index.cmp ult(%at_most_five, %nine)
  %5 = index.cmp eq(%at_least_five, %nine)
  return %0, %1, %2, %3, %4, %5 : i1, i1, i1, i1, i1, i1
}

// CHECK-LABEL: @division_by_zero_stays
// CHECK:         index.divu
func.func @division_by_zero_stays() -> index {
  %zero = index.constant 0
  %0 = index.divu %zero, %zero
  return %0 : index
}
