//! Random programs on vectors, run before and after each pass.

use std::collections::HashSet;

use laminir::prelude::*;

use crate::{context, optimized, seeds};

#[test]
fn random_programs_print_the_same_after_each_pass() {
    const LOWER: &str = "vector-fix-scale,vector-lower-shift,vector-legalize";
    const TWICE: &str = "vector-fix-scale{scale=2}";
    let context = context();
    let interpreter = Interpreter::default();
    let mut before = 0;
    let mut after = 0;
    let mut drawn = HashSet::new();
    for seed in seeds(60) {
        let text = laminir_programs::vectors(seed, true);
        let output = |passes: &str| {
            let module = optimized(&context, &text, passes);
            interpreter
                .output_of(&module)
                .unwrap_or_else(|error| panic!("seed {seed}, {passes}: {error}\n{text}"))
        };
        let once = output("");
        let twice = output(TWICE);
        for (passes, expected) in [
            ("canonicalize".into(), &once),
            ("cse,canonicalize,vector-replace-shift".into(), &once),
            (LOWER.into(), &once),
            (format!("{LOWER},canonicalize"), &once),
            (format!("canonicalize,{TWICE}"), &twice),
        ] {
            assert_eq!(&output(&passes), expected, "seed {seed}, {passes}:\n{text}");
        }
        let vector_ops = |passes| {
            let module = optimized(&context, &text, passes);
            let main = module.nested(*module.nested_ops().last().unwrap()).unwrap();
            main.walk(main.root())
                .map(|op| main.kind(op))
                .filter(|kind| kind.dialect() == "vector")
                .collect::<Vec<_>>()
        };
        let ops = vector_ops("");
        (before, after) = (before + ops.len(), after + vector_ops("canonicalize").len());
        drawn.extend(ops);
    }
    assert!(
        4 * after < 3 * before,
        "canonicalization left {after} of {before} ops"
    );
    let missing = context
        .op_kinds()
        .filter(|kind| kind.dialect() == "vector" && !drawn.contains(kind));
    assert_eq!(
        missing.map(OpKind::name).collect::<Vec<_>>(),
        ["vector.type_cast"]
    );
}

#[test]
fn an_empty_mask_chooses_a_value_of_another_shape_as_a_whole() {
    let masks = [
        ("false", "vector<1xi1>", false),
        ("true", "vector<4xi1>", true),
        ("[[true, true], [false, true]]", "vector<2x2xi1>", false),
    ];
    let values = [
        ("i32", "1", "2"),
        ("vector<2x3xi32>", "dense<1>", "dense<2>"),
    ];
    let context = context();
    for (mask, mask_type, is_full) in masks {
        for (ty, yielded, passthru) in values {
            let text = format!(
                "func.func @choose(%mask: {mask_type}, %yielded: {ty}, %passthru: {ty}) {{
                   %r = vector.mask %mask, %passthru {{ vector.yield %yielded : {ty} }} : {mask_type} -> {ty}
                   vector.print %r : {ty}
                   return
                 }}
                 func.func @main() {{
                   %mask = arith.constant dense<{mask}> : {mask_type}
                   %yielded = arith.constant {yielded} : {ty}
                   %passthru = arith.constant {passthru} : {ty}
                   call @choose(%mask, %yielded, %passthru) : ({mask_type}, {ty}, {ty}) -> ()
                   return
                 }}"
            );
            for passes in ["", "canonicalize", "vector-legalize"] {
                let output = crate::printed(&optimized(&context, &text, passes)).unwrap();
                let shown = (output.contains('1'), output.contains('2'));
                assert_eq!(shown, (is_full, !is_full), "{passes}:\n{text}");
            }
        }
    }
}
