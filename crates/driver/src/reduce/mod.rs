//! `reduce`: shrink a module while a command still finds it interesting.

mod edits;
mod judge;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser};
use edits::{EDITS, Edit, Size};
use judge::Judge;
use laminir_core::{Body, ContextBuilder, PrintOptions};

use crate::command::{conclude, tell, with_flags};
use crate::irdl_files::IrdlFiles;
use crate::{Command, files, overwrite};

/// Shrinks a module while a command still finds it interesting.
pub const REDUCE: Command = Command {
    name: "reduce",
    summary: "Shrink a module while it still shows a fault",
    flags: |_| Flags::command(),
    run,
};

/// Shrinks a module while a command still finds it interesting. Every module that the command sees
/// is valid.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The file to write, which always holds the smallest module so far
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Accept ops, types and attributes of unknown dialects
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    irdl: IrdlFiles,
    #[command(flatten)]
    test: judge::Test,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let outputs = [("-o", &*flags.output)];
        overwrite::spare_input(&flags.input, &outputs)?;
        overwrite::spare_input(flags.test.program(), &outputs)?;
        overwrite::keep_apart(&outputs)?;
        flags.irdl.spare(&outputs)?;

        let Some(builder) = flags.irdl.load(builder, Some(&flags.input))? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = &builder
            .allow_unregistered(flags.allow_unregistered_dialect)
            .build();
        match files::load(context, &flags.input)? {
            Ok(module) => context
                .run(|| Reduction::start(module, &flags)?.finish())
                .map(|()| ExitCode::SUCCESS),
            Err(errors) => Ok(conclude(context, &errors)),
        }
    })
}

struct Reduction<'a> {
    flags: &'a Flags,
    judge: Judge<'a>,
    print: PrintOptions,
    best: Body,
    text: String,
}

impl<'a> Reduction<'a> {
    fn start(module: Body, flags: &'a Flags) -> Result<Self> {
        let mut judge = Judge::new(&flags.test)?;
        let mut print = PrintOptions::default();
        if judge.objection(&module.to_text(print))?.is_some() {
            // The fault may need the locations.
            print.locations = true;
            if let Some(objection) = judge.objection(&module.to_text(print))? {
                bail!("the input is not interesting to begin with: {objection}");
            }
        }
        judge.settle_timeout();
        let reduction = Self {
            flags,
            judge,
            print,
            text: module.to_text(print),
            best: module,
        };
        reduction.announce("the input").map(|()| reduction)
    }

    fn finish(mut self) -> Result<()> {
        while EDITS.iter().try_fold(false, |shrank, edit| {
            self.sweep(edit).map(|now| shrank | now)
        })? {}
        self.announce("done")?;
        if files::is_standard(&self.flags.output) {
            files::write(&self.flags.output, &self.text)
        } else {
            Ok(())
        }
    }

    /// Tries `edit` at all its sites at once, then at halves of them, and so on down to single
    /// ones. It goes from the end, so that users leave before what they use.
    fn sweep(&mut self, edit: &Edit) -> Result<bool> {
        let mut shrank = false;
        let mut chunk = usize::MAX;
        loop {
            let sites = edit.sites(&self.best);
            chunk = chunk.min(sites.len()).max(1);
            for sites in sites.rchunks(chunk) {
                let mut candidate = self.best.clone();
                let edited = sites
                    .iter()
                    .rev()
                    .filter(|site| edit.apply(&mut candidate, site))
                    .count();
                shrank |= edited > 0 && self.consider(candidate, edit.name)?;
            }
            if chunk == 1 {
                return Ok(shrank);
            }
            chunk = chunk.div_ceil(2);
        }
    }

    fn consider(&mut self, candidate: Body, reason: &str) -> Result<bool> {
        if candidate.verify(None).is_err() {
            return Ok(false);
        }
        let text = candidate.to_text(self.print);
        let is_smaller = (Size::of(&candidate).weight, text.len())
            < (Size::of(&self.best).weight, self.text.len());
        if !is_smaller || !self.judge.accepts(&text)? {
            return Ok(false);
        }
        self.best = candidate;
        self.text = text;
        self.announce(reason).map(|()| true)
    }

    fn announce(&self, reason: &str) -> Result<()> {
        if !self.flags.quiet {
            let ops = Size::of(&self.best).ops;
            let bytes = self.text.len();
            let runs = self.judge.runs;
            tell(&format!(
                "{ops:>7} ops {bytes:>9} bytes {runs:>6} runs  {reason}\n"
            ));
        }
        if files::is_standard(&self.flags.output) {
            Ok(())
        } else {
            files::write(&self.flags.output, &self.text)
        }
    }
}
