//! The prover against the interpreter, on random programs with planted mutations.

use std::time::Duration;

use fastrand::Rng;
use laminir::prelude::*;
use laminir::prove::{Prover, Verdict};

use crate::{context, optimized, printed, seeds};

/// Each keeps most programs valid.
const MUTATIONS: [(&str, &str); 14] = [
    ("arith.addi", "arith.subi"),
    ("arith.subi", "arith.xori"),
    ("arith.muli", "arith.addi"),
    ("arith.andi", "arith.ori"),
    ("arith.extsi", "arith.extui"),
    ("arith.addf", "arith.subf"),
    ("arith.mulf", "arith.addf"),
    ("index.add", "index.sub"),
    ("slt,", "sge,"),
    ("eq,", "ne,"),
    ("<add>", "<mul>"),
    ("[0", "[1"),
    ("constant 1 ", "constant 2 "),
    ("constant 0 ", "constant 1 "),
];

fn mutated(text: &str, random: &mut Rng) -> String {
    let places = |&(old, new): &(&'static str, &'static str)| {
        text.match_indices(old).map(move |(at, _)| (at, old, new))
    };
    let places: Vec<_> = MUTATIONS.iter().flat_map(places).collect();
    let (at, old, new) = random.choice(places).unwrap();
    format!("{}{new}{}", &text[..at], &text[at + old.len()..])
}

fn verdict_on_main(before: &Body, after: &Body) -> Verdict {
    let mut prover = Prover::default();
    // It only has to follow one run, so no verdict depends on the speed of the machine.
    prover.solver.time = Duration::from_secs(60);
    prover.prove_function([before, after], "main")
}

/// `@main` has no inputs, so one run of each tells the right verdict.
fn check_family(count: u64, generate: impl Fn(u64) -> String) {
    let context = context();
    let mut proved = 0;
    let mut refuted = 0;
    for seed in seeds(count) {
        let text = generate(seed);
        let original = optimized(&context, &text, "");
        let Ok(expected) = printed(&original) else {
            continue;
        };
        let random = &mut Rng::with_seed(seed);
        let mutants =
            (0..4).filter_map(|_| context.parse("mutant.mlir", mutated(&text, random)).ok());
        for other in mutants.chain([optimized(&context, &text, "canonicalize")]) {
            let unsigned_nan = |output: &str| output.replace("-nan", "nan");
            let is_same =
                printed(&other).is_ok_and(|it| unsigned_nan(&it) == unsigned_nan(&expected));
            match verdict_on_main(&original, &other) {
                Verdict::Proved => {
                    assert!(
                        is_same,
                        "seed {seed} has a false proof:\n{original}\n{other}"
                    );
                    proved += 1;
                }
                Verdict::Refuted(example) => {
                    assert!(!is_same, "seed {seed} has a false refutation: {example}");
                    refuted += 1;
                }
                Verdict::Unknown(reason) => println!("seed {seed} is undecided: {reason}"),
            }
        }
    }
    assert!(
        proved > 0 && refuted > 0,
        "{proved} proved, {refuted} refuted"
    );
}

#[test]
fn integers() {
    check_family(6, laminir_programs::integers);
}

#[test]
fn slots() {
    check_family(6, laminir_programs::slots);
}

/// `text`, with a constant for the clock and a local buffer for each global.
fn self_contained(text: &str) -> String {
    let mut text = text.replace("call @rtclock() : () -> f64", "arith.constant 1.0 : f64");
    while let Some((before, rest)) = text.split_once(" = memref.get_global ") {
        let name = &before[before.rfind('%').unwrap()..];
        let (global, after) = rest.split_once('\n').unwrap();
        let ty = global.split_once(" : ").unwrap().1;
        let numbers = text
            .split_once(&format!("{global} = "))
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        let vector = ty.replace("memref", "vector");
        let origin =
            vec![format!("{name}_0"); ty.matches('x').count() - ty.matches("index").count()]
                .join(", ");
        text = format!(
            "{before} = memref.alloca() : {ty}
            {name}_0 = arith.constant 0 : index
            {name}_all = arith.constant {numbers} : {vector}
            vector.store {name}_all, {name}[{origin}] : {ty}, {vector}
            {after}"
        );
    }
    text
}

#[test]
fn views() {
    check_family(6, |seed| self_contained(&laminir_programs::views(seed)));
}

#[test]
fn vectors() {
    let context = context();
    let generate = |seed| self_contained(&laminir_programs::vectors(seed, false));
    check_family(6, |seed| {
        optimized(
            &context,
            &generate(seed),
            "vector-fix-scale,vector-legalize",
        )
        .to_string()
    });
}

#[test]
#[cfg(feature = "tensors")]
fn tensors() {
    check_family(25, laminir_programs::tensors);
}

#[test]
#[cfg(feature = "tensors")]
fn shared_tensors() {
    check_family(3, laminir_programs::shared_tensors);
}
