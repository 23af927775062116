//! `prove BEFORE AFTER`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use laminir_core::Context;
use laminir_prove::{Conclusion, Counterexample, Prover, Replay, Verdict};

use crate::command::conclude;
use crate::irdl_files::IrdlFiles;
use crate::{arguments, files};

pub(super) fn prove(
    prover: &Prover,
    context: &Context,
    paths: [&Path; 2],
    irdl: &IrdlFiles,
) -> Result<ExitCode> {
    let modules = [
        files::load(context, paths[0])?,
        files::load(context, paths[1])?,
    ];
    let mut conclusions = match modules {
        [Ok(before), Ok(after)] => context.run(|| prover.prove(&before, &after)),
        [Err(errors), _] | [_, Err(errors)] => return Ok(conclude(context, &errors)),
    };
    // The worst comes first, so that the first word is the verdict on all.
    conclusions.sort_by_key(|it| match it.verdict {
        Verdict::Refuted(_) => 0,
        Verdict::Unknown(_) => 1,
        Verdict::Proved => 2,
    });

    let mut text = String::new();
    for Conclusion {
        name,
        verdict,
        lowerings,
        ..
    } in &conclusions
    {
        let name = name.escape_debug();
        let meaning = match &lowerings[..] {
            [] => String::new(),
            _ => format!(", as lowered by {}", lowerings.join(" and ")),
        };
        text += &match verdict {
            Verdict::Proved => format!("proved: @{name}{meaning}\n"),
            Verdict::Unknown(reason) => format!("unknown: @{name}{meaning}: {reason}\n"),
            Verdict::Refuted(example) => {
                let are_files_enough =
                    lowerings.is_empty() && !paths.iter().any(|it| files::is_standard(it));
                let commands = replay(example, context, are_files_enough.then_some(paths), irdl)
                    .context("cannot write the modules that replay it")?;
                let lines = example
                    .to_string()
                    .lines()
                    .map(|line| format!("  {line}\n"))
                    .collect::<String>();
                format!("refuted: @{name}{meaning}\n{lines}{commands}")
            }
        };
    }
    if conclusions.is_empty() {
        text += "unknown: the modules have no function to compare\n";
    }
    io::stdout().write_all(text.as_bytes())?;
    let is_proved = matches!(
        conclusions.first(),
        Some(Conclusion {
            verdict: Verdict::Proved,
            ..
        })
    );
    Ok(if is_proved {
        conclude(context, &[])
    } else {
        ExitCode::FAILURE
    })
}

/// The commands that run both modules on `example`. Where the files at `paths` will not do, it writes
/// others.
fn replay(
    example: &Counterexample,
    context: &Context,
    paths: Option<[&Path; 2]>,
    irdl: &IrdlFiles,
) -> Result<String> {
    let (entry, inputs, paths) = match (example.replay(context), paths) {
        (None, _) => return Ok(String::new()),
        (Some(Replay::Call(entry, inputs)), Some(paths)) => {
            (entry, inputs, paths.map(Path::to_owned))
        }
        (Some(Replay::Call(entry, inputs)), None) => (entry, inputs, keep(example.modules())?),
        (Some(Replay::Modules(entry, modules)), _) => (entry, Vec::new(), keep(&modules)?),
    };
    let mut text = String::from("  to replay it:\n");
    for path in paths {
        let mut words = vec![
            arguments::program(),
            "run".to_owned(),
            path.display().to_string(),
        ];
        words.extend(irdl.arguments());
        words.extend(["--entry".to_owned(), entry.clone()]);
        words.extend(
            inputs
                .iter()
                .flat_map(|input| ["--input".to_owned(), input.clone()]),
        );
        text += &format!(
            "    {}\n",
            shlex::try_join(words.iter().map(String::as_str))?
        );
    }
    Ok(text)
}

/// Writes two modules to a new temporary folder, which stays.
fn keep(modules: &[String; 2]) -> io::Result<[PathBuf; 2]> {
    let folder = tempfile::Builder::new()
        .prefix("laminir-replay-")
        .tempdir()?
        .keep();
    let paths = ["before.mlir", "after.mlir"].map(|name| folder.join(name));
    paths
        .iter()
        .zip(modules)
        .try_for_each(|(path, text)| std::fs::write(path, text))?;
    Ok(paths)
}
