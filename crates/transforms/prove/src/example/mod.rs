//! Inputs on which the interpreter shows two functions to differ.

mod input;
mod outcome;
mod replay;

use std::fmt;

pub(crate) use input::{Input, Numbers, constant};
use laminir::prelude::*;
pub(crate) use outcome::Outcome;
pub use replay::Replay;

/// An input on which new code does what the old code does not allow. It displays as three lines: the
/// input, and what each does.
pub struct Counterexample {
    function: String,
    input: Input,
    before: Outcome,
    after: Outcome,
    /// The two modules, as text.
    modules: [String; 2],
}

impl Counterexample {
    /// Runs the function `name` of both `modules`. The old one may fail only if it is known to `abort`.
    pub(crate) fn confirm(
        modules: [&Body; 2],
        name: &str,
        input: Input,
        aborts: bool,
    ) -> Option<Self> {
        let before = Outcome::of(modules[0], name, &input, true)?;
        let after = Outcome::of(modules[1], name, &input, false)?;
        require(before.has_failed() == aborts && !before.allows(&after))?;
        Some(Self {
            function: name.to_owned(),
            input,
            before,
            after,
            modules: modules.map(Body::to_string),
        })
    }

    /// Whether the interpreter can run the function `name` of `module` on `input` to its end.
    pub(crate) fn can_run(module: &Body, name: &str, input: &Input) -> bool {
        Outcome::of(module, name, input, true).is_some_and(|it| !it.has_failed())
    }

    /// The old module and the new one, after any lowerings.
    pub fn modules(&self) -> &[String; 2] {
        &self.modules
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "on the input {}", self.input)?;
        writeln!(f, "the code before {}", self.before)?;
        write!(f, "the code after {}", self.after)
    }
}
