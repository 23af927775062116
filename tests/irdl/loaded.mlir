// RUN: laminir-opt %s --irdl-file=%S/boxes.irdl --verify-roundtrip --cse | FileCheck %s
// RUN: laminir doc --irdl-file=%S/boxes.irdl box | FileCheck %s --check-prefix=DOC
// RUN: laminir run %s --irdl-file=%S/boxes.irdl
// RUN: not laminir-opt %s 2>&1 | FileCheck %s --check-prefix=MISSING

// MISSING: the dialect 'box', which is not registered

// CHECK-LABEL: func @valid(%arg0: !box.of<!box.of<i32>>, %arg1: !post.stamp)
func.func @valid(%box: !box<of<!box.of<i32>>>, %stamp: !post.stamp<>) {
  // A pure op is merged with its twin.
  // CHECK-NEXT: %0 = "box.open"(%arg0)
  // CHECK-NEXT: "box.keep"(%0, %0, %arg1)
  %a = "box.open"(%box) : (!box.of<!box.of<i32>>) -> !box.of<i32>
  %b = "box.open"(%box) : (!box.of<!box.of<i32>>) -> !box.of<i32>
  "box.keep"(%a, %b, %stamp) : (!box.of<i32>, !box.of<i32>, !post.stamp) -> ()

  // CHECK-NEXT: {operandSegmentSizes = array<i32: 2, 1>, other, size = #box.square<2 : i64, 2 : i64>}
  "box.ship"(%a, %b, %stamp) {size = #box.square<2, 2>, other, operandSegmentSizes = array<i32: 2, 1>}
    : (!box.of<i32>, !box.of<i32>, !post.stamp) -> ()

  // CHECK-NEXT: "box.with"(%0)
  "box.with"(%a) ({
  ^entry(%content: i32):
    "box.done"() : () -> ()
  }) : (!box.of<i32>) -> ()
  return
}

func.func @main() {
  return
}

// DOC: Values in boxes.
// DOC: A box around one value.
// DOC: | `content` | i32 or f32 or a !box.of |
// DOC: Takes the value out.
// DOC: | `box` | operand | a !box.of whose 'content' is anything (call it %content) |
// DOC: Traits and interfaces: `Pure`.
// DOC: | `body` | region | blocks: 1; arguments: (anything (call it %content)) |
// DOC: Its regions end in: `box.done`.
