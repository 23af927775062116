//! The loop passes on random nests.

use fastrand::Rng;
use laminir::prelude::*;

use crate::{context, optimized, seeds};

const PASSES: &[&str] = &[
    "affine-parallelize",
    "affine-parallelize{parallel-reductions max-nested=1}",
    "affine-loop-tile{tile-size=2}",
    "affine-loop-tile{tile-sizes=3,2 separate}",
    "affine-loop-unroll{unroll-factor=3 cleanup-unroll}",
    "affine-loop-unroll{unroll-factor=-1 size-limit=200}",
    "affine-loop-unroll-jam{unroll-jam-factor=2}",
    "affine-loop-normalize{promote-single-iter}",
    "affine-loop-fusion",
    "affine-loop-fusion{maximal}",
    "affine-loop-coalescing",
    "affine-loop-invariant-code-motion",
    "affine-loop-interchange",
    "affine-loop-interchange{order=1,0}",
    "affine-loop-skew{factor=2}",
    "affine-loop-skew,affine-loop-tile{tile-size=3}",
    "affine-loop-distribute",
    "affine-scalrep",
    "affine-simplify-structures",
    "affine-super-vectorize{virtual-vector-size=3 vectorize-reductions}",
    "affine-super-vectorize{virtual-vector-size=2,3}",
    "loop-invariant-code-motion,affine-loop-coalescing",
    "raise-to-affine",
    "raise-to-affine,affine-parallelize",
];

type Generator = fn(u64) -> String;

/// Runs each of `pipelines` on the program of `seed`, and says which of them changed it.
fn check(context: &Context, generate: Generator, seed: u64, pipelines: &[String]) -> Vec<bool> {
    let text = generate(seed);
    let original = optimized(context, &text, "");
    let expected = Interpreter::default()
        .output_of(&original)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    let original = original.to_string();
    let changes = |passes: &String| {
        let run = std::panic::AssertUnwindSafe(|| optimized(context, &text, passes).to_string());
        let result = std::panic::catch_unwind(run)
            .unwrap_or_else(|_| panic!("seed {seed}, {passes} fails:\n{text}"));
        if result != original {
            // A bound that has wrapped makes a loop all but endless.
            let output = Interpreter::default()
                .max_steps(5_000_000)
                .output_of(&optimized(context, &result, ""));
            let fault = output
                .as_ref()
                .err()
                .map_or("other output".into(), ToString::to_string);
            assert!(
                output.is_ok_and(|output| output == expected),
                "seed {seed}, {passes}: {fault}\n{text}\n{result}"
            );
        }
        result != original
    };
    pipelines.iter().map(changes).collect()
}

/// The passes, or those whose name holds the text of `LAMINIR_PASSES`.
fn passes() -> Vec<String> {
    let wanted = std::env::var("LAMINIR_PASSES").unwrap_or_default();
    PASSES
        .iter()
        .filter(|pass| pass.contains(&wanted))
        .map(|&pass| pass.to_owned())
        .collect()
}

fn check_each_pass(generate: Generator, count: u64) {
    let context = context();
    let passes = passes();
    let mut changes: Vec<_> = passes.iter().map(|pass| (pass, 0)).collect();
    for seed in seeds(count) {
        for (count, is_changed) in changes
            .iter_mut()
            .zip(check(&context, generate, seed, &passes))
        {
            count.1 += usize::from(is_changed);
        }
    }
    assert!(
        changes.iter().all(|count| count.1 >= 2),
        "some pass hardly fires: {changes:?}"
    );
}

#[test]
fn random_nests_print_the_same_after_each_pass() {
    check_each_pass(laminir_programs::loops, 20);
}

#[test]
fn nests_at_the_ends_of_index_print_the_same_after_each_pass() {
    check_each_pass(laminir_programs::extremes, 40);
}

/// Some of `passes`, as a pipeline.
fn sequence(random: &mut Rng, passes: &[String], most: usize) -> String {
    (0..random.usize(most / 2..=most))
        .map(|_| &*passes[random.usize(..passes.len())])
        .collect::<Vec<_>>()
        .join(",")
}

#[test]
fn random_nests_print_the_same_after_several_passes() {
    let context = context();
    let passes = passes();
    for seed in seeds(20) {
        let mut random = Rng::with_seed(seed);
        for generate in [laminir_programs::loops, laminir_programs::extremes] {
            check(
                &context,
                generate,
                seed + (1 << 32),
                &[(); 2].map(|()| sequence(&mut random, &passes, 4)),
            );
        }
    }
}

/// It is much slower than the other passes, so it gets fewer seeds.
#[test]
fn random_nests_print_the_same_after_the_optimizer() {
    let context = context();
    let passes = passes();
    for seed in seeds(4) {
        let others = sequence(&mut Rng::with_seed(seed), &passes, 2);
        let pipelines = [
            "polyhedral-optimize{any-size}".into(),
            format!("{others},polyhedral-optimize"),
        ];
        for generate in [laminir_programs::loops, laminir_programs::extremes] {
            check(&context, generate, seed, &pipelines);
        }
    }
}
