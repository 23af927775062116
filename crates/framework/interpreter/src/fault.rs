//! Why a run ended early.

use std::fmt::Display;

use laminir_core::{Diagnostic, Location, OpKind};

/// The most calls that an error lists.
const SHOWN_CALLS: usize = 12;

/// Undefined behaviour, a limit that was reached, or a failure of the program's own. The
/// interpreter adds the op and the call stack.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func private @read()
///     func.func @main() {
///       call @read() : () -> ()
///       return
///     }")?;
/// let interpreter = Interpreter::default().external("read", |_, _| Err(Fault::new("has no input")));
/// let report = context.render(&interpreter.output_of(&module).unwrap_err(), false);
/// assert!(report.starts_with("in.mlir:3:") && report.contains("has no input"));
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Fault(Box<Fields>);

#[derive(Debug)]
struct Fields {
    message: String,
    at: Option<(OpKind, Location)>,
    notes: Vec<(Location, String)>,
    calls: usize,
    io: Option<std::io::Error>,
    is_undecided: bool,
    /// If the program has ended itself, whether it is still to clean up.
    exit: Option<bool>,
}

impl Fault {
    /// The message follows the op's name: "divides by zero".
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self(Box::new(Fields {
            message: message.to_string(),
            at: None,
            notes: Vec::new(),
            calls: 0,
            io: None,
            is_undecided: false,
            exit: None,
        }))
    }

    /// A fault that is not the program's: a limit was reached, or an op cannot be interpreted.
    #[cold]
    pub fn undecided(message: impl Display) -> Self {
        let mut fault = Self::new(message);
        fault.0.is_undecided = true;
        fault
    }

    /// Ends the run early and well, as C's `exit(0)` does. If it `cleans_up`, the functions that are
    /// to run [after `main`](crate::AroundMain) still do.
    pub fn exit(cleans_up: bool) -> Self {
        let mut fault = Self::undecided("ends the program");
        fault.0.exit = Some(cleans_up);
        fault
    }

    pub(crate) fn as_exit(&self) -> Option<bool> {
        self.0.exit
    }

    pub(crate) fn is_undecided(&self) -> bool {
        self.0.is_undecided
    }

    /// Fails unless `value`, which is the op's `what`, is positive.
    #[inline]
    pub fn unless_positive(value: i64, what: &str) -> Result<(), Self> {
        if value > 0 {
            Ok(())
        } else {
            Err(Self::new(format_args!(
                "needs a positive {what}, but has {value}"
            )))
        }
    }

    /// Adds a note about another place.
    #[must_use]
    pub fn note(mut self, location: Location, message: impl Display) -> Self {
        self.0.notes.push((location, message.to_string()));
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// The innermost op that sees the fault is the one at fault.
    #[cold]
    pub(crate) fn at(mut self, op: (OpKind, Location)) -> Self {
        self.0.at.get_or_insert(op);
        self
    }

    /// Records that the fault came out of a call, unless it is the call's own.
    #[cold]
    pub(crate) fn called_from(mut self, location: Location, callee: &str) -> Self {
        if self.0.at.is_none() {
            return self;
        }
        self.0.calls += 1;
        if self.0.calls > SHOWN_CALLS {
            self
        } else {
            self.note(location, format_args!("in @{callee}, called from here"))
        }
    }

    pub(crate) fn take_io_error(&mut self) -> Option<std::io::Error> {
        self.0.io.take()
    }

    pub(crate) fn into_diagnostic(self, entry: Location) -> Diagnostic {
        let Fields {
            message,
            at,
            notes,
            calls,
            ..
        } = *self.0;
        let error = match at {
            Some((kind, location)) => {
                Diagnostic::error(location, format_args!("'{kind}' op {message}"))
            }
            None => Diagnostic::error(entry, format_args!("the function {message}")),
        };
        let error = notes
            .into_iter()
            .fold(error, |error, (location, note)| error.note(location, note));
        if calls > SHOWN_CALLS {
            error.note(
                entry,
                format_args!("and {} more calls from here", calls - SHOWN_CALLS),
            )
        } else {
            error
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        let mut fault = Self::new(format_args!("cannot write its output: {error}"));
        fault.0.io = Some(error);
        fault
    }
}
