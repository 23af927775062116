//! Compares the matcher with LLVM's FileCheck on random checks and inputs.
//!
//! `cargo xtask test` names that program in `LAMINIR_FILECHECK` where it is installed.
//! `LAMINIR_SEEDS` is the number of cases.

use std::process::Command;
use std::{env, fs};

use fastrand::Rng;

const WORDS: &[&str] = &[
    "a", "b", "ab", "a", "b", " ", " ", "\n", "\n", "\n\n", "1", "2", "10", "<", "[", "é", "\t",
    "\r\n",
];
const ATOMS: &[&str] = &[
    "a",
    "b",
    "a",
    "b",
    "ab",
    ".",
    " ",
    "1",
    "[ab]",
    "[^a]",
    "[0-9]",
    "[[]",
    "[]a]",
    "[a-]",
    r"[\a]",
    r"\<",
    r"\[",
    r"\b",
    "[[:space:]]",
    "[[:alpha:]]",
    "[^[:digit:]]",
];
const REPETITIONS: &[&str] = &[
    "", "", "", "", "", "*", "*", "+", "?", "{2}b?", "{0,2}a?", "{1,}1?",
];
const NUMBERS: &[&str] = &[
    "[[#]]",
    "[[#N]]",
    "[[#N+1]]",
    "[[#N - 1]]",
    "[[#M:N+1]]",
    "[[#%x,H:]]",
    "[[#%.2u,]]",
    "[[#%x,N+9]]",
    "[[#%d,sub(N,1)]]",
    "[[#max(N,2)]]",
    "[[#@LINE]]",
    "[[@LINE-1]]",
];
const DIRECTIVES: &[&str] = &[
    "CHECK",
    "CHECK",
    "CHECK-NEXT",
    "CHECK-SAME",
    "CHECK-NOT",
    "CHECK-NOT",
    "CHECK-DAG",
    "CHECK-DAG",
    "CHECK-COUNT-2",
    "CHECK-LABEL",
    "CHECK-EMPTY",
    "CHECK{LITERAL}",
    "COM: CHECK",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn regex(rng: &mut Rng, depth: u32) -> String {
    let mut text = String::new();
    for index in 0..rng.usize(1..=3) {
        if index > 0 && rng.bool() {
            text += "|";
        }
        if rng.u8(..10) == 0 {
            text += pick(rng, &["^", "$", "^", "$", "[[:<:]]a", "b[[:>:]] "]);
            continue;
        }
        if depth > 0 && rng.u8(..5) == 0 {
            text += &format!("({})", regex(rng, depth - 1));
            text += pick(rng, &["", "*", "+", "?"]);
        } else {
            text += pick(rng, ATOMS);
            text += pick(rng, REPETITIONS);
        }
    }
    text
}

fn piece(rng: &mut Rng) -> String {
    match rng.u8(..12) {
        0..4 => pick(rng, &["a", "b", "1", "a b", "<"]).into(),
        4..8 => format!("{{{{{}}}}}", regex(rng, 1)),
        8 => format!(
            "[[X:{}|{}{}]]",
            pick(rng, ATOMS),
            pick(rng, ATOMS),
            pick(rng, REPETITIONS)
        ),
        9 => "[[X]]".into(),
        10 => "[[Y:[ab]+]]{{.*}}[[Y]]".into(),
        _ => pick(rng, NUMBERS).into(),
    }
}

/// Checks, and an input for them. The first line of each defines `X` and `N`.
fn case(rng: &mut Rng) -> (String, String) {
    let mut checks = String::from("// CHECK: [[X:a]][[#N:]];\n");
    for _ in 0..rng.usize(1..=3) {
        let directive = pick(rng, DIRECTIVES);
        let pattern: String = match directive {
            "CHECK-EMPTY" => String::new(),
            "CHECK-LABEL" => format!("{{{{{}}}}}", regex(rng, 0)),
            _ => (0..rng.usize(1..=2)).map(|_| piece(rng)).collect(),
        };
        checks += &format!("// {directive}: {pattern}\n");
    }
    let input: String = (0..rng.usize(..30)).map(|_| pick(rng, WORDS)).collect();
    (checks, format!("a1;{input}"))
}

#[test]
fn verdicts_are_those_of_file_check() {
    let Some(file_check) = env::var_os("LAMINIR_FILECHECK") else {
        return eprintln!("skipped: LAMINIR_FILECHECK is not set");
    };
    let count = env::var("LAMINIR_SEEDS").map_or(1000, |text| text.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();

    let mut passes = 0;
    let mut differences = Vec::new();
    for seed in 0..count {
        let (checks, input) = case(&mut Rng::with_seed(seed));
        fs::write(folder.path().join("checks"), &checks).unwrap();
        fs::write(folder.path().join("input"), &input).unwrap();
        let mut command = Command::new(&file_check);
        let theirs = command
            .args(["checks", "--input-file=input"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let ours = laminir_testing::check(&checks, &input);
        passes += u64::from(ours.is_ok());
        if ours.is_ok() != theirs.status.success() {
            let said = String::from_utf8_lossy(&theirs.stderr);
            differences.push(format!(
                "seed {seed}, on {input:?}:\n{checks}{ours:?}\nFileCheck: {said:.300}"
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
    assert!(
        (count / 10..count - count / 10).contains(&passes),
        "{passes} of {count} cases pass"
    );
}
