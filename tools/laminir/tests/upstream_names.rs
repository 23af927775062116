//! The manual's table of passes and flags agrees with the tool, and with `mlir-opt`.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

const MANUAL: &str = include_str!("../../../docs/from-mlir.md");

fn section() -> &'static str {
    let (_, rest) = MANUAL.split_once("## Passes and flags").unwrap();
    rest.split("\n## ").next().unwrap()
}

/// The entries of a column of the table, with one for each option, as in `pass{option}`.
fn column(number: usize) -> BTreeSet<String> {
    let rows = section().lines().filter(|line| line.starts_with("| "));
    let cells = rows.map(|row| row.split('|').nth(number).unwrap());
    let mut entries = BTreeSet::new();
    for entry in cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)) {
        match entry.trim_end_matches('}').split_once('{') {
            Some((pass, options)) => {
                entries.extend(options.split(' ').map(|it| format!("{pass}{{{it}}}")))
            }
            None => _ = entries.insert(entry.to_owned()),
        }
    }
    assert!(entries.len() > 50, "the table has moved");
    entries
}

fn shared() -> BTreeSet<String> {
    column(2)
}

fn only_upstream() -> BTreeSet<String> {
    column(3)
}

/// The flags, passes and options in the `--help` of `mlir-opt` or Laminir, spelt as in the table.
/// `kind_of` is given the indentation of a line, and the rest of it.
fn names_in_help(help: &str, kind_of: impl Fn(usize, &str) -> Option<Kind>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut pass = "";
    for line in help.lines() {
        let text = line.trim_start();
        let bare = text
            .rsplit_once(", --")
            .filter(|it| it.0.len() == 2)
            .map_or(text, |it| it.1);
        let name = bare
            .trim_start_matches('-')
            .split([' ', '=', '['])
            .next()
            .unwrap();
        match kind_of(line.len() - text.len(), text) {
            Some(Kind::Flag) => _ = names.insert(format!("--{name}")),
            Some(Kind::Pass) => {
                pass = name;
                names.insert(name.to_owned());
            }
            Some(Kind::Option) => _ = names.insert(format!("{pass}{{{name}}}")),
            None => {}
        }
    }
    names
}

enum Kind {
    Flag,
    Pass,
    Option,
}

fn opt(argument: &str) -> std::process::Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir"));
    command.args(["opt", argument]).stdin(Stdio::null());
    command.output().unwrap()
}

fn our_names() -> BTreeSet<String> {
    let help = String::from_utf8(opt("--help").stdout).unwrap();
    let (flags, passes) = help.split_once("\nPasses:\n").unwrap();
    let mut names = names_in_help(flags, |depth, text| {
        (depth <= 6 && text.starts_with('-')).then_some(Kind::Flag)
    });
    names.extend(names_in_help(passes, |depth, _| {
        Some(if depth == 2 { Kind::Pass } else { Kind::Option })
    }));
    names
}

#[track_caller]
fn assert_refused(argument: &str, hint: &str) {
    let done = opt(argument);
    let error = String::from_utf8_lossy(&done.stderr);
    assert!(
        done.status.code() == Some(1) && error.contains(hint),
        "{argument}: {error}"
    );
}

#[test]
fn the_tool_has_the_first_column() {
    let missing: Vec<_> = shared().difference(&our_names()).cloned().collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_second_column_gets_a_hint() {
    for entry in only_upstream() {
        if entry.starts_with("--") {
            assert_refused(&entry, "only mlir-opt has it");
        } else if let Some((pass, option)) = entry.trim_end_matches('}').split_once('{') {
            assert_refused(&format!("--{pass}={option}=other"), "--upstream has it");
        } else {
            assert_refused(&format!("--{entry}"), "--upstream has it");
        }
    }
}

#[test]
fn a_hint_shows_what_to_write() {
    for (argument, hint) in [
        (
            "-affine-data-copy-generate",
            "--upstream='passes=func.func(affine-data-copy-generate)'",
        ),
        (
            "-p=builtin.module(cse,tosa-to-linalg)",
            "upstream{passes=func.func(tosa-to-linalg)}",
        ),
        (
            "-p=builtin.module(func.func(arith-expand{include-bf16}))",
            "passes=arith-expand{include-bf16=...}",
        ),
        (
            "--inline=default-pipeline=topological-sort",
            "--upstream has it",
        ),
        (
            "--convert-memref-to-llvm",
            "replaced it by 'finalize-memref-to-llvm'",
        ),
        ("--mlir-pass-statistics", "--pattern-statistics"),
        ("--canonicalise", "did you mean '--canonicalize'?"),
        ("--arith-expand=nonsense", "there is no option 'nonsense'\n"),
    ] {
        assert_refused(argument, hint);
    }
}

#[test]
fn nothing_of_mlir_opt_is_forgotten() {
    let Ok(done) = Command::new("mlir-opt-22").arg("--help").output() else {
        return eprintln!("not checked, as mlir-opt-22 is not installed");
    };
    let help = String::from_utf8_lossy(&done.stdout);
    let theirs = names_in_help(&help, |depth, text| match depth {
        _ if !text.starts_with("--") => None,
        2 => Some(Kind::Flag),
        6 => Some(Kind::Pass),
        8 => Some(Kind::Option),
        _ => None,
    });
    let shared = shared();
    let only_upstream = only_upstream();
    let ours = our_names();
    for entry in shared.union(&only_upstream) {
        assert!(theirs.contains(entry), "mlir-opt has no {entry}");
    }

    let (_, left_out) = section().split_once("in their names:").unwrap();
    let left_out: Vec<&str> = left_out.split([' ', ',', '.', '\n']).collect();
    for name in theirs
        .iter()
        .filter(|&name| !shared.contains(name) && !only_upstream.contains(name))
    {
        let has_word = |word: &str| name.split('-').any(|part| part == word);
        if name.starts_with("--") {
            assert!(
                !name.starts_with("--mlir-") && !ours.contains(name),
                "the table lacks {name}"
            );
        } else if let Some((pass, _)) = name.split_once('{') {
            assert!(
                !shared.contains(pass) || ours.contains(name),
                "the table lacks {name}"
            );
        } else if !has_word("test") {
            assert!(
                left_out.iter().any(|word| has_word(word)),
                "the table lacks {name}"
            );
            assert_refused(&format!("--{name}"), "--upstream has it");
        }
    }
}
