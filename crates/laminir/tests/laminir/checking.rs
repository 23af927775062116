//! The inputs of the rewrite check, on rewrites that are wrong for few of them.

use std::sync::Arc;

use laminir::RewriteCheck;
use laminir::observer::{Observer, Work};

use crate::context;

/// What `check` reports of a pass that turns `old` in `text` into `new`.
fn report_of(check: RewriteCheck, text: &str, old: &str, new: &str) -> Option<String> {
    assert!(text.contains(old));
    let context = context();
    let [before, after] =
        [text, &text.replace(old, new)].map(|text| context.parse("in.mlir", text).unwrap());
    let check = Arc::new(check);
    let work = Work::Pass {
        name: "rewrite",
        includes_nested: true,
    };
    let errors = check
        .clone()
        .watch(work, &before, None)
        .unwrap()
        .finish(true, &after, None);
    assert_eq!(check.total().compared, 1);
    errors.first().map(|error| context.render(error, false))
}

#[track_caller]
fn assert_blamed(text: &str, old: &str, new: &str, words: &str) {
    let report =
        report_of(RewriteCheck::default(), text, old, new).expect("the check finds a difference");
    assert!(report.contains(words), "{report}");
}

#[test]
fn a_new_affine_expression_that_overflows_is_blamed() {
    let text = "func.func @f(%m: memref<8xi8>, %at: index, %q: index) {
      %one = arith.constant 1 : i8
      %d = affine.apply affine_map<()[s0] -> (-s0 mod 4 - 8)>()[%at]
      %c = arith.cmpi slt, %d, %q : index
      scf.if %c { memref.store %one, %m[%at] : memref<8xi8> }
      return
    }";
    let raised = "affine.if affine_set<()[d, q] : (q - d - 1 >= 0)>()[%d, %q]";
    assert_blamed(text, "scf.if %c", raised, "9223372036854775807)");
}

#[test]
fn a_counter_that_wraps_is_blamed() {
    let counted = "scf.for %i = %from to %to step %c2 iter_args(%n = %c0) -> index {
        %m = arith.addi %n, %c2 : index  scf.yield %m : index }";
    let wrapping = "scf.execute_region -> index {
        cf.br ^head(%from, %c0 : index, index)
      ^head(%i: index, %n: index):
        %more = arith.cmpi slt, %i, %to : index
        %next = arith.addi %i, %c2 : index  %m = arith.addi %n, %c2 : index
        cf.cond_br %more, ^head(%next, %m : index, index), ^end
      ^end:
        scf.yield %n : index }";
    let text = format!(
        "func.func @f(%unused: i32, %from: index, %to: index) -> index {{
           %c0 = arith.constant 0 : index  %c2 = arith.constant 2 : index
           %r = {counted}  return %r : index }}"
    );
    assert_blamed(&text, counted, wrapping, "the code after does not end");
}

/// Returns `%a[0]` after it has written `%b[1]`.
const FORWARDING: &str = "func.func @f(%a: memref<4xi32>, %b: memref<?xi32>, %x: i32) -> i32 {
      %early = affine.load %a[0] : memref<4xi32>
      affine.store %x, %b[1] : memref<?xi32>
      %late = affine.load %a[0] : memref<4xi32>
      return %late : i32
    }";

#[test]
fn arguments_overlap_unless_they_are_said_not_to() {
    assert_blamed(
        FORWARDING,
        "return %late",
        "return %early",
        "#0 at element 1, #1 at element 0",
    );
    let same_place = FORWARDING.replace("%b[1]", "%b[0]");
    assert_blamed(
        &same_place,
        "return %late",
        "return %early",
        "#0 at element 0, #1 at element 0",
    );

    let marked = FORWARDING.replace("%a: memref<4xi32>", "%a: memref<4xi32> {llvm.noalias}");
    assert_eq!(
        report_of(
            RewriteCheck::default(),
            &marked,
            "return %late",
            "return %early"
        ),
        None
    );
    let trusting = RewriteCheck::default().assume_distinct_arguments(true);
    assert_eq!(
        report_of(trusting, FORWARDING, "return %late", "return %early"),
        None
    );
}

#[test]
fn globals_vary_are_compared_and_may_be_arguments() {
    let text = "memref.global @g : memref<4xi32> = dense<7>
    func.func @f(%b: memref<?xi32>, %x: i32) -> i32 {
      %seven = arith.constant 7 : i32
      %g = memref.get_global @g : memref<4xi32>
      %early = affine.load %g[0] : memref<4xi32>
      affine.store %x, %b[0] : memref<?xi32>
      %late = affine.load %g[0] : memref<4xi32>
      affine.store %x, %g[3] : memref<4xi32>
      return %late : i32
    }";
    assert_blamed(
        text,
        "return %late",
        "return %early",
        "argument #0 lies in @g",
    );
    assert_blamed(
        text,
        "return %late",
        "return %seven",
        "returns 7 as result #0",
    );
    assert_blamed(
        text,
        "%x, %g[3]",
        "%x, %g[2]",
        "the code after leaves memref[4]",
    );
}

#[test]
fn a_pass_may_rely_on_what_a_callee_does() {
    let (context, check) = RewriteCheck::default().install(laminir::Driver::standard().context());
    let text = "func.func @square(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
    func.func @f(%m: memref<8xi32>) {
      affine.for %i = 0 to 8 {
        %x = affine.load %m[%i] : memref<8xi32>
        %y = func.call @square(%x) : (i32) -> i32
        affine.store %y, %m[%i] : memref<8xi32>
      }
      return
    }";
    let module = crate::optimized(&context.build(), text, "func.func(affine-parallelize)");
    assert!(module.to_string().contains("affine.parallel"));
    assert_eq!(
        check.coverage("func.func", "affine-parallelize").compared,
        1
    );
}
