//! `prove`: that one module refines another, or that rules are right.

mod modules;
mod rules;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use clap::{CommandFactory, Parser};
use laminir_core::{Body, ContextBuilder};
use laminir_prove::Prover;
use laminir_prove::terms::External;

use crate::command::with_flags;
use crate::files::Output;
use crate::irdl_files::IrdlFiles;
use crate::{Command, overwrite};

/// What the proof of one rewrite may take, before it is tested instead.
const TIME_OF_REWRITE: Duration = Duration::from_millis(500);

/// Proves that one module refines another, or that rules are right.
pub const PROVE: Command = Command {
    name: "prove",
    summary: "Prove that one module refines another, or that rules are right",
    flags: |_| Flags::command(),
    run,
};

/// Proves that each function of AFTER does what the one of its name in BEFORE allows.
///
/// The output starts with `proved`, `refuted` or `unknown`. Only the first has status 0.
#[derive(Parser)]
struct Flags {
    /// The old module, or - for the standard input
    #[arg(required_unless_present = "rules", conflicts_with = "rules")]
    before: Option<PathBuf>,
    /// The new module
    #[arg(required_unless_present = "rules")]
    after: Option<PathBuf>,
    /// Prove the rules of a dialect, or of a file of PDL [default: those of all dialects]
    #[arg(long, value_name = "DIALECT|FILE", num_args = 0..=1)]
    rules: Option<Option<String>>,
    /// The seconds that each query may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Ask this installed program, and not the built-in solver: z3, cvc5 or bitwuzla
    #[arg(long, value_name = "NAME")]
    solver: Option<External>,
    /// Write each query to this file, as SMT-LIB
    #[arg(long, value_name = "FILE")]
    emit_smtlib: Option<PathBuf>,
    #[command(flatten)]
    irdl: IrdlFiles,
}

fn seconds(text: &str) -> Result<Duration, String> {
    const MOST: f64 = 1e6;
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= MOST => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("it must be a number above 0, and at most {MOST}")),
    }
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let mut prover = Prover::default();
        prover.solver.time = flags.timeout;
        prover.solver.external = flags.solver;
        if let Some(solver) = flags.solver {
            solver
                .check()
                .with_context(|| format!("cannot run the solver {}", solver.name()))?;
        }
        let queries = Arc::new(Mutex::new(Vec::new()));
        if let Some(path) = &flags.emit_smtlib {
            let outputs = [("--emit-smtlib", &**path)];
            let rule_file = flags.rules.clone().flatten().map(PathBuf::from);
            for input in [&flags.before, &flags.after, &rule_file]
                .into_iter()
                .flatten()
            {
                overwrite::spare_input(input, &outputs)?;
            }
            flags.irdl.spare(&outputs)?;
            let queries = queries.clone();
            prover.log = Some(Arc::new(move |query| {
                queries
                    .lock()
                    .expect("a list cannot panic")
                    .push(query.to_owned())
            }));
        }

        let Some(builder) = flags.irdl.load(builder, flags.before.as_deref())? else {
            return Ok(ExitCode::FAILURE);
        };
        #[cfg(feature = "progress")]
        let builder = crate::progress::configure(builder);
        let context = &builder.build();
        let status = match (&flags.rules, &flags.before, &flags.after) {
            (Some(source), ..) => rules::prove(&prover, context, source.as_deref())?,
            (None, Some(before), Some(after)) => {
                modules::prove(&prover, context, [before, after], &flags.irdl)?
            }
            _ => bail!("it needs two modules, or --rules"),
        };

        if let Some(path) = &flags.emit_smtlib {
            let write = || {
                let mut output = Output::open(path)?;
                output.writer.write_all(
                    queries
                        .lock()
                        .expect("a list cannot panic")
                        .join("(reset)\n")
                        .as_bytes(),
                )?;
                Result::<()>::Ok(output.commit(false)?)
            };
            write().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(status)
    })
}

/// The proofs of `--prove-rewrites`.
pub(crate) fn of_rewrites() -> impl Fn(&Body, &Body) -> bool + Send + Sync {
    let mut prover = Prover::default();
    prover.solver.time = TIME_OF_REWRITE;
    move |before, after| {
        let mut prover = prover.clone();
        prover.solver.stop = before.context().interrupt().flag().clone();
        prover.proves_edit(before, after)
    }
}
