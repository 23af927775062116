//! Random programs on tensors, and on `index` and `complex`, print the same after passes.

use laminir::RewriteCheck;
use laminir::prelude::*;

use crate::{context, optimized, printed, seeds};

fn assert_kept(context: &Context, generate: fn(u64) -> String, pipelines: &[&str], count: u64) {
    for seed in seeds(count) {
        let text = generate(seed);
        let expected = printed(&optimized(context, &text, ""));
        assert!(expected.is_ok(), "seed {seed}: {expected:?}\n{text}");
        for passes in pipelines {
            let module = optimized(context, &text, passes);
            assert_eq!(printed(&module), expected, "seed {seed}, {passes}:\n{text}");
        }
    }
}

#[test]
fn cleaning_up() {
    let pipelines = [
        "canonicalize",
        "inline,cse,loop-invariant-code-motion,canonicalize",
        "fold-tensor-subset-ops",
        "resolve-shaped-type-result-dims",
    ];
    assert_kept(&context(), laminir_programs::tensors, &pipelines, 25);
}

#[test]
fn transforming_linalg() {
    let pipelines = [
        "convert-elementwise-to-linalg,linalg-generalize-named-ops,linalg-fuse-elementwise-ops",
        "linalg-generalize-named-ops,linalg-fold-unit-extent-dims,canonicalize",
        "linalg-decompose,linalg-generalize-named-ops,linalg-specialize-generic-ops",
    ];
    assert_kept(&context(), laminir_programs::tensors, &pipelines, 25);
}

#[test]
fn bufferizing() {
    let pipelines = [
        "tensors-to-buffers",
        "linalg-fuse-elementwise-ops,canonicalize,cse,tensors-to-buffers,convert-linalg-to-loops",
        "convert-elementwise-to-linalg,one-shot-bufferize,canonicalize",
        "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline",
    ];
    assert_kept(&context(), laminir_programs::tensors, &pipelines, 15);
}

#[test]
fn numbers() {
    let pipelines = [
        "canonicalize",
        "inline,convert-complex-to-standard,canonicalize,cse",
    ];
    assert_kept(&context(), laminir_programs::numbers, &pipelines, 25);
}

#[test]
fn each_rewrite_passes_the_check() {
    let builder = laminir::Driver::standard().context().threads(1);
    let (builder, check) = RewriteCheck::default().install(builder);
    let context = builder.build();
    let pipelines = ["linalg-generalize-named-ops,linalg-fuse-elementwise-ops,canonicalize"];
    assert_kept(&context, laminir_programs::tensors, &pipelines, 2);
    let coverage = check.coverage("func.func", "linalg-fuse-elementwise-ops");
    assert!(coverage.compared > 0, "{coverage:?}");
}
