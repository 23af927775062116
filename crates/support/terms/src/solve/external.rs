//! Asking an installed SMT solver.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::str::FromStr;

use laminir_number::Int;

use super::deadline::Deadline;
use super::text::{name, script};
use super::{Assignment, observed};
use crate::Term;

/// A program on the `PATH`. It parses from its name.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum External {
    /// `z3`
    Z3,
    /// `cvc5`
    Cvc5,
    /// `bitwuzla`
    Bitwuzla,
}

impl FromStr for External {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = [Self::Z3, Self::Cvc5, Self::Bitwuzla]
            .into_iter()
            .find(|it| it.name() == name);
        found.ok_or_else(|| "it must be z3, cvc5 or bitwuzla".to_owned())
    }
}

impl External {
    /// That of the program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Z3 => "z3",
            Self::Cvc5 => "cvc5",
            Self::Bitwuzla => "bitwuzla",
        }
    }

    /// Fails if it cannot be started.
    pub fn check(self) -> io::Result<()> {
        Command::new(self.name())
            .arg("--version")
            .output()
            .map(drop)
    }

    /// The error has no reason if the time has run out.
    pub(super) fn solve(
        self,
        query: Term,
        deadline: &Deadline,
    ) -> Result<Assignment, Option<String>> {
        let wanted = observed(query);
        let requests: String = wanted
            .iter()
            .map(|&id| format!("(get-value ({}))\n", name(id)))
            .collect();
        let program = self.name();
        let output = self.run(&(script(query) + &requests), deadline);
        let output = output.map_err(|error| format!("{program} cannot be run: {error}"))?;
        let text = String::from_utf8_lossy(&output.stdout);

        let mut words = text.split(|it: char| it.is_whitespace() || it == '(' || it == ')');
        match words.next() {
            Some("unsat") => return Ok(None),
            Some("sat") => {}
            _ if deadline.has_passed() => return Err(None),
            _ => {
                let said = text.to_string() + &String::from_utf8_lossy(&output.stderr);
                return Err(Some(format!(
                    "{program} says {:?}",
                    said.lines().next().unwrap_or_default()
                )));
            }
        }
        let values: Vec<Int> = words.filter_map(number).collect();
        if values.len() != wanted.len() {
            return Err(Some(format!("{program} gives no values for its example")));
        }
        Ok(Some(wanted.into_iter().zip(values).collect()))
    }

    fn run(self, script: &str, deadline: &Deadline) -> io::Result<Output> {
        let milliseconds = deadline.time_left().as_millis() + 1;
        let mut command = Command::new(self.name());
        match self {
            Self::Z3 => command.args(["-in", &format!("-T:{}", milliseconds.div_ceil(1000))]),
            Self::Cvc5 => command.args(["--lang=smt2", &format!("--tlimit={milliseconds}")]),
            Self::Bitwuzla => command.args(["--time-limit", &milliseconds.to_string()]),
        };
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut input = child.stdin.take().expect("it is a pipe");
        std::thread::scope(|scope| {
            // It may answer, or end, before it has read everything.
            scope.spawn(move || input.write_all(script.as_bytes()));
            child.wait_with_output()
        })
    }
}

/// A literal such as `#b0101` or `#x1f`.
fn number(word: &str) -> Option<Int> {
    let (digit_bits, digits) = word
        .strip_prefix("#b")
        .map(|it| (1, it))
        .or(word.strip_prefix("#x").map(|it| (4, it)))?;
    let width = digit_bits * digits.len() as u32;
    let base = Int::from_u64(width, 1 << digit_bits);
    digits.chars().try_fold(Int::zero(width), |value, digit| {
        Some(value.mul(&base).add(&Int::from_u64(
            width,
            digit.to_digit(1 << digit_bits)?.into(),
        )))
    })
}
