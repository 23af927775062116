//! The passes and transforms of `linalg` keep the bits that random programs compute.

mod programs;

use fastrand::Rng;
use laminir::linalg::{self, LinalgOp, TileLoops};
use laminir::prelude::*;
use laminir::tensor::Tiling;

use crate::{context, optimized, printed, seeds};

fn parse(context: &Context, text: &str) -> Body {
    let module = context.parse("in.mlir", text);
    module.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn output(module: &Body) -> String {
    printed(module).unwrap_or_else(|error| panic!("{error}\n{module}"))
}

/// Edits the kernel of a program, and checks that the program stays valid, reads back and prints
/// the same.
fn check_edit<R>(context: &Context, text: &str, edit: impl FnOnce(&mut Rewriter) -> R) -> R {
    let mut module = parse(context, text);
    let expected = output(&module);
    let kernel = module.symbol_in(module.root(), "kernel").unwrap();
    let outcome = module.edit_nested(kernel, |body| edit(&mut Rewriter::new(body, None)));
    if let Err(errors) = module.verify(None) {
        panic!("{}\n{text}", errors[0]);
    }
    let module = parse(context, &module.to_string());
    assert!(output(&module) == expected, "{text}\nbecame\n{module}");
    outcome.unwrap()
}

fn tileable_ops(body: &Body) -> Vec<Op> {
    let ops = body.walk(body.root());
    ops.filter(|&op| body.implements::<dyn Tiling>(op))
        .collect()
}

fn random_tiling(rw: &mut Rewriter, op: Op, rng: &mut Rng) -> Option<linalg::Tiled> {
    let nest = rw.ask::<dyn Tiling, _>(op, |it| it.loops(op, rw))??;
    let sizes: Vec<i64> = nest.loops.iter().map(|_| rng.i64(0..4)).collect();
    let loops = if rng.u8(..4) == 0 {
        TileLoops::Forall
    } else {
        TileLoops::For
    };
    linalg::tile(rw, op, &sizes, loops).filter(|tiled| !tiled.loops.is_empty())
}

/// On tensors the interpreter runs whole rows, on memrefs single iterations, and loops not linalg at all.
#[test]
fn tensors_memrefs_and_loops_agree() {
    let context = context();
    for seed in seeds(100) {
        let expected = output(&parse(&context, &programs::structured(seed, true)));
        let text = programs::structured(seed, false);
        assert!(output(&parse(&context, &text)) == expected, "{text}");
        for style in ["", "affine-", "parallel-"] {
            let module = optimized(&context, &text, &format!("convert-linalg-to-{style}loops"));
            assert!(!module.to_string().contains("linalg."));
            assert!(output(&module) == expected, "{text}\nbecame\n{module}");
        }
    }
}

#[test]
fn each_pass_keeps_the_results() {
    let context = context();
    let pipelines = [
        "linalg-fuse-elementwise-ops",
        "linalg-generalize-named-ops, linalg-fuse-elementwise-ops",
        "linalg-fold-unit-extent-dims",
        "linalg-fold-unit-extent-dims{use-rank-reducing-slices}",
        "linalg-inline-scalar-operands",
        "linalg-generalize-named-ops, linalg-specialize-generic-ops",
        "inline, canonicalize",
        "inline, sccp, int-range-optimizations, cse, remove-dead-stores, remove-dead-values",
    ];
    let mut fused = 0;
    for seed in seeds(80) {
        let text = programs::structured(seed, seed % 5 > 0);
        let expected = output(&parse(&context, &text));
        for passes in pipelines {
            let module = optimized(&context, &text, passes).to_string();
            assert!(
                output(&parse(&context, &module)) == expected,
                "{passes}\n{text}\nbecame\n{module}"
            );
            let count = |text: &str| text.matches("linalg.generic").count();
            fused += usize::from(passes == pipelines[0] && count(&module) < count(&text));
        }
    }
    assert!(fused > 15, "only {fused} programs were fused");
}

#[test]
fn tiling_and_fusing_keep_the_results() {
    let context = context();
    let mut tiled_ops = 0;
    let mut fused_ops = 0;
    for seed in seeds(250) {
        let mut rng = Rng::with_seed(seed);
        check_edit(&context, &programs::structured(seed, seed % 5 > 0), |rw| {
            let last = *tileable_ops(rw).last()?;
            let tiled = random_tiling(rw, last, &mut rng)?;
            tiled_ops += 1;
            fused_ops += tiled.fuse_producers(rw, |_, _| true).len();
            random_tiling(rw, tiled.op, &mut rng)
        });
    }
    assert!(
        tiled_ops > 80 && fused_ops > 40,
        "{tiled_ops} and {fused_ops}"
    );
}

#[test]
fn vectorizing_keeps_the_results() {
    let context = context();
    let mut vectorized = 0;
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        check_edit(&context, &programs::structured(seed, seed % 3 > 0), |rw| {
            for op in tileable_ops(rw) {
                let tiled = rng.bool().then(|| random_tiling(rw, op, &mut rng));
                let op = tiled.flatten().map_or(op, |tiled| tiled.op);
                let is_fill = rw.is::<linalg::Fill>(op);
                vectorized += usize::from(linalg::vectorize(rw, op).is_some() && !is_fill);
            }
        });
    }
    assert!(vectorized > 100, "only {vectorized} ops were vectorized");
}

#[test]
fn softmax_and_packing_are_tiled_fused_and_decomposed_exactly() {
    let context = context();
    let mut tiled_ops = 0;
    for seed in seeds(150) {
        let mut rng = Rng::with_seed(seed);
        let text = programs::unstructured(seed);
        check_edit(&context, &text, |rw| {
            let op = rng.choice(tileable_ops(rw))?;
            let tiled = random_tiling(rw, op, &mut rng)?;
            tiled_ops += 1;
            Some(tiled.fuse_producers(rw, |_, _| true))
        });
        check_edit(&context, &text, |rw| {
            for op in tileable_ops(rw) {
                linalg::decompose(rw, op).unwrap();
            }
            assert!(tileable_ops(rw).iter().all(|&op| rw.is::<LinalgOp>(op)));
        });
        let simplified = optimized(&context, &text, "inline, canonicalize");
        assert!(
            output(&simplified) == output(&parse(&context, &text)),
            "{text}"
        );
    }
    assert!(tiled_ops > 25, "only {tiled_ops} ops were tiled");
}

#[test]
fn a_reduction_of_floats_is_never_reordered() {
    let context = laminir::Driver::standard().context().remarks(true).build();
    let remark = |element: &str, sizes: &[i64], loops| {
        let text = format!(
            "func.func @sum(%m: tensor<4x4x{element}>, %s: tensor<{element}>) {{
               %r = linalg.reduce {{ arith.add{} }} ins(%m : tensor<4x4x{element}>) outs(%s : tensor<{element}>) dimensions = [0, 1]
               return }}",
            &element[..1]
        );
        let mut module = parse(&context, &text);
        let remarks = module.edit_nested(module.nested_ops()[0], |body| {
            let op = tileable_ops(body)[0];
            let mut rw = Rewriter::new(body, None);
            let tiled = linalg::tile(&mut rw, op, sizes, loops);
            assert_eq!(tiled.is_some(), rw.has_edited());
            rw.finish()
        });
        remarks.unwrap().first().map(|it| it.message().to_owned())
    };
    assert!(
        remark("f32", &[2, 2], TileLoops::For)
            .unwrap()
            .contains("would reorder")
    );
    assert!(
        remark("f32", &[0, 2], TileLoops::For)
            .unwrap()
            .contains("would reorder")
    );
    assert!(
        remark("i32", &[2], TileLoops::Forall)
            .unwrap()
            .contains("not parallel")
    );
    assert!(
        remark("i32", &[1, 1, 1], TileLoops::For)
            .unwrap()
            .contains("at most 2")
    );
    assert_eq!(remark("f32", &[1, 2], TileLoops::For), None);
    assert_eq!(remark("f32", &[2, 0], TileLoops::For), None);
    assert_eq!(remark("i32", &[2, 2], TileLoops::For), None);
}
