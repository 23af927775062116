//! `cargo xtask bench`. Each group of benchmarks is a module that gives a list of [`Case`]s.

mod backends;
mod bytecode;
mod chart;
mod folder;
mod generated;
mod growth;
mod kernel_text;
mod kernels;
mod layers;
mod measure;
mod memory;
mod native;
mod programs;
mod report;
mod strings;
mod threads;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::cargo;
use crate::mlir::Mlir;

#[derive(clap::Args)]
pub struct Options {
    /// Run only these benchmarks, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// About how many operations each generated input has
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1..))]
    ops: u32,
    /// How often each tool runs on each input; the table gives the median
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measure this `laminir` program, and build none
    #[arg(long, value_name = "FILE")]
    tool: Option<PathBuf>,
    /// A folder of further .mlir files, each a benchmark named after its file
    folder: Option<PathBuf>,
}

/// An input, and the flags to time on it.
struct Case {
    name: String,
    input: Input,
    /// Each entry is a row of the table: space-separated flags, or none to only read, verify and
    /// print.
    pipelines: &'static [&'static str],
}

enum Input {
    File(PathBuf),
    Generated(generated::Generator),
}

/// A benchmark with a table of its own. It is given the tool, a scratch folder and the number of
/// runs.
type Table = fn(&Path, &Path, u32) -> Result<()>;

const TABLES: &[(&str, Table)] = &[
    ("threads", threads::table),
    // Before those that make this process large, which would hide the memory that small inputs
    // need.
    ("growth", growth::table),
    ("memory", memory::table),
    ("bytecode", bytecode::table),
    ("interpreter", programs::interpreter),
    ("native", native::table),
    ("backends", backends::table),
    ("kernels", kernels::table),
    ("layers", layers::table),
    ("strings", strings::table),
    ("python", crate::python::benchmark),
];

impl Options {
    fn includes(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == name)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let cases = select(options)?;
    let laminir = match &options.tool {
        Some(tool) => tool.clone(),
        None => cargo::build_tool(cargo::Profile::Release, Mlir::find())?,
    };
    let upstream = find_upstream();
    let scratch = tempfile::tempdir()?;
    let mut failures = 0;
    if !cases.is_empty() {
        report::print_header(upstream);
    }
    for case in cases {
        let file = match case.input {
            Input::File(file) => file,
            Input::Generated(generator) => {
                generated::write(generator, options.ops, scratch.path())?
            }
        };
        for flags in case.pipelines {
            let mut ours = Command::new(&laminir);
            ours.arg("opt");
            let mut commands: Vec<_> = [ours]
                .into_iter()
                .chain(upstream.map(Command::new))
                .collect();
            for command in &mut commands {
                command.arg(&file).args(flags.split_whitespace());
            }
            let outcomes = measure::in_turn(&mut commands, options.runs);
            failures += usize::from(outcomes[0].is_err());
            report::print_row(&case.name, flags, &outcomes);
        }
    }
    for (_, table) in TABLES.iter().filter(|table| options.includes(table.0)) {
        table(&laminir, scratch.path(), options.runs)?;
    }
    ensure!(failures == 0, "laminir failed in {failures} of the rows");
    Ok(())
}

fn select(options: &Options) -> Result<Vec<Case>> {
    let mut cases = generated::cases();
    if let Some(folder) = &options.folder {
        cases.extend(folder::cases(folder)?);
    }
    let names: Vec<_> = cases
        .iter()
        .map(|case| case.name.as_str())
        .chain(TABLES.iter().map(|table| table.0))
        .collect();
    for name in &options.only {
        ensure!(
            names.contains(&name.as_str()),
            "no benchmark is named `{name}`; there are {}",
            names.join(", ")
        );
    }
    cases.retain(|case| options.includes(&case.name));
    Ok(cases)
}

fn find_upstream() -> Option<&'static str> {
    ["mlir-opt-22", "mlir-opt"].into_iter().find(|name| {
        Command::new(name)
            .arg("--version")
            .stdout(Stdio::null())
            .status()
            .is_ok_and(|status| status.success())
    })
}
