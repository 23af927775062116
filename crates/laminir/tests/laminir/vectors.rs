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
