//! Each target on seeded mutants of the project's tests.

use std::panic::{AssertUnwindSafe, catch_unwind};

use laminir_fuzz::{Fuzzer, Outcome, Target};

/// Checks `count` mutants, or as many as `LAMINIR_SEEDS` says. At least one in `valid` must pass
/// every check.
fn run(target: Target, count: u64, valid: u64) {
    let count = std::env::var("LAMINIR_SEEDS").map_or(count, |text| text.parse().unwrap());
    let mut fuzzer =
        Fuzzer::new(target, &[concat!(env!("CARGO_MANIFEST_DIR"), "/..").into()]).unwrap();
    let mut checked = 0;
    for seed in 0..count {
        let random = &mut fastrand::Rng::with_seed(seed);
        let input = fuzzer.mutate(random.choice(fuzzer.samples()).unwrap(), random);
        match catch_unwind(AssertUnwindSafe(|| fuzzer.check(&input)))
            .unwrap_or(Err("it panics".into()))
        {
            Ok(outcome) => checked += u64::from(outcome == Outcome::Checked),
            Err(fault) => panic!("seed {seed}: {fault}\nThe input:\n{input}"),
        }
    }
    assert!(
        checked * valid >= count,
        "only {checked} of {count} inputs get far"
    );
}

#[test]
fn parser() {
    run(Target::Parser, 5000, 20);
}

#[test]
fn pipeline() {
    run(Target::Pipeline, 1500, 10);
}

#[test]
fn round_trip() {
    run(Target::RoundTrip, 3000, 10);
}

#[test]
fn bytecode() {
    run(Target::Bytecode, 10_000, 10);
}

#[test]
fn passes() {
    run(Target::Passes, 1500, 10);
}

#[test]
fn programs() {
    run(Target::Programs, 30, 2);
}
