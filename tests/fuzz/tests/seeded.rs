//! Each target on seeded mutants of the project's tests.
//!
//! The mutants of a file follow from its name and its text alone, so no other file changes them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use laminir_fuzz::{Fuzzer, Outcome, Target, sample_files};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Checks `count` mutants of each test file, or as many as `LAMINIR_SEEDS` says. A target with samples
/// of its own gets that many in all. At least one in `valid` must pass every check.
fn run(target: Target, count: u64, valid: u64) {
    let count = std::env::var("LAMINIR_SEEDS").map_or(count, |text| text.parse().unwrap());
    let mut fuzzer = Fuzzer::new(target);
    let files = match target.reads_samples() {
        true => sample_files(&[TESTS.into()]).unwrap(),
        false => vec![PathBuf::from(TESTS)],
    };

    let mut outcomes = Vec::new();
    for file in files {
        fuzzer.read_samples(std::slice::from_ref(&file)).unwrap();
        let name = file.strip_prefix(TESTS).unwrap();
        for number in 0..count {
            let random = &mut fastrand::Rng::with_seed(seed_of(name).wrapping_add(number));
            let Some(sample) = random.choice(fuzzer.samples()) else {
                break;
            };
            let input = fuzzer.mutate(sample, random);
            match catch_unwind(AssertUnwindSafe(|| fuzzer.check(&input)))
                .unwrap_or(Err("it panics".into()))
            {
                Ok(outcome) => outcomes.push(outcome),
                Err(fault) => panic!("mutant {number} of {name:?}: {fault}\nThe input:\n{input}"),
            }
        }
    }

    let checked = outcomes
        .iter()
        .filter(|&&it| it == Outcome::Checked)
        .count();
    assert!(
        checked > 0 && checked as u64 * valid >= outcomes.len() as u64,
        "only {checked} of {} inputs get far",
        outcomes.len()
    );
}

fn seed_of(name: &Path) -> u64 {
    let bytes = name.iter().flat_map(|part| part.as_encoded_bytes());
    bytes.fold(0, |seed, &byte| {
        seed.wrapping_mul(1_000_003).wrapping_add(byte.into())
    })
}

#[test]
fn parser() {
    run(Target::Parser, 24, 20);
}

#[test]
fn pipeline() {
    run(Target::Pipeline, 1500, 10);
}

#[test]
fn round_trip() {
    run(Target::RoundTrip, 16, 10);
}

#[test]
fn bytecode() {
    run(Target::Bytecode, 50, 10);
}

#[test]
fn irdl() {
    run(Target::Irdl, 60, 20);
}

#[test]
fn pdl() {
    run(Target::Pdl, 100, 20);
}

#[test]
fn input() {
    run(Target::Input, 2000, 20);
}

#[test]
fn passes() {
    run(Target::Passes, 8, 10);
}

#[test]
fn programs() {
    run(Target::Programs, 30, 2);
}
