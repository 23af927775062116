//! The tools for dialect authors, on a user's tool with faults of its own. This program is that
//! tool too, when [`AS_TOOL`] is set.

mod checking;
mod editing;
mod page;
mod reducing;
#[path = "../../../../crates/driver/src/new/template/lib.rs"]
pub mod sample;
mod starting;
mod toy;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

const AS_TOOL: &str = "RUN_AS_TOY_TOOL";

/// The name and the function of each test.
type Tests = &'static [(&'static str, fn(&Folder))];

/// Lists the tests of a module.
#[macro_export]
macro_rules! tests {
    ($($name:ident),* $(,)?) => { pub const TESTS: $crate::Tests = &[$((stringify!($name), $name)),*]; };
}

/// Where one test runs the tool.
struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    output: String,
    errors: String,
}

impl Folder {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// The word `TOOL` stands for the tool itself.
    fn command(&self, arguments: &str) -> Command {
        let tool = std::env::current_exe().unwrap();
        let mut command = Command::new(&tool);
        command.args(arguments.split(' ').map(|word| {
            if word == "TOOL" {
                tool.as_os_str()
            } else {
                word.as_ref()
            }
        }));
        command
            .env(AS_TOOL, "1")
            .env("TMPDIR", self.0.path())
            .env_remove("RUST_LOG")
            .current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let done = command
            .output()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: done.status.code().unwrap(),
            output: text(done.stdout),
            errors: text(done.stderr),
        }
    }

    /// Checks the status, and that the errors hold `parts` in this order.
    #[track_caller]
    fn ends(self, status: i32, parts: &[&str]) -> Self {
        assert_eq!(self.status, status, "{}", self.errors);
        let mut rest = &self.errors[..];
        for part in parts {
            let Some((_, after)) = rest.split_once(part) else {
                panic!("no `{part}` in:\n{}", self.errors)
            };
            rest = after;
        }
        self
    }
}

fn main() -> ExitCode {
    if std::env::var_os(AS_TOOL).is_some() {
        return laminir::Driver::standard()
            .dialect(toy::Toy)
            .dialect(sample::SampleDialect)
            .main_with_subcommands();
    }
    let trial = |&(name, test): &(&str, fn(&Folder))| {
        Trial::test(name, move || {
            test(&Folder(tempfile::tempdir()?));
            Ok(())
        })
    };
    let in_browser = page::TESTS
        .iter()
        .map(trial)
        .map(|it| it.with_ignored_flag(page::browser().is_none()));
    let others = [
        checking::TESTS,
        editing::TESTS,
        reducing::TESTS,
        starting::TESTS,
    ]
    .into_iter()
    .flatten()
    .map(trial);
    libtest_mimic::run(&Arguments::from_args(), others.chain(in_browser).collect()).exit_code()
}
