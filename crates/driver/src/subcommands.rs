//! A program whose first argument chooses one of several commands.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use laminir_core::{ContextBuilder, did_you_mean};

use crate::command::finish;
use crate::{Command, arguments, completions};

impl Command {
    /// Runs the one of `commands` that the first argument of the process names.
    #[must_use = "return the status from `main`"]
    pub fn dispatch(commands: &[Self], context: ContextBuilder) -> ExitCode {
        finish(Self::choose(commands, context))
    }

    fn choose(commands: &[Self], context: ContextBuilder) -> Result<ExitCode> {
        let program = arguments::program();
        let mut arguments = arguments::words()?;
        let all = || {
            commands
                .iter()
                .map(|it| (it.name, it.summary))
                .chain([(completions::NAME, completions::SUMMARY)])
        };
        let list: String = all()
            .map(|(name, summary)| format!("\n  {name:13}{summary}"))
            .collect();
        let usage = format!("Usage: {program} COMMAND [ARGUMENTS]\n\nCommands:{list}");
        if arguments.is_empty() {
            bail!("a command is needed\n\n{usage}");
        }
        let name = arguments.remove(0).to_string_lossy().into_owned();
        if let Some(command) = commands.iter().find(|command| command.name == name) {
            return command.start(context, &format!("{program} {name}"), arguments);
        }
        match name.trim_start_matches('-') {
            completions::NAME => return completions::run(commands, context, &program, arguments),
            "help" | "h" => writeln!(io::stdout(), "{usage}")?,
            "version" | "V" => writeln!(io::stdout(), "{program} {}", env!("CARGO_PKG_VERSION"))?,
            _ => bail!(
                "there is no command '{name}'{}",
                did_you_mean(&name, all().map(|it| it.0))
            ),
        }
        Ok(ExitCode::SUCCESS)
    }
}
