//! Many runs of code that was decoded once, even of one function whose module is being rewritten.

use std::io::Write;

use laminir_core::{
    Attribute, Body, Diagnostic, Enclosing, FunctionType, Location, Op, Type, interface,
};

use crate::decode::{Decoded, Program};
use crate::resources::{affordable_bytes, with_deep_stack};
use crate::{Datum, Fault, Interpreter, Machine};

/// Makes up values of a dialect's own types, so that `--check-rewrites` can pass them to functions.
/// It gives `None` for any other type, and draws integers from its second argument.
///
/// [Provide](laminir_core::ContextBuilder::provide) it from the dialect's `setup`.
#[derive(Clone, Copy)]
pub struct Sampler(pub fn(Type, &mut dyn FnMut() -> i64) -> Option<Datum>);

/// A symbol whose [cell](crate::Decoder::symbol_cell) holds a memref. `--check-rewrites` varies its
/// contents, and compares what a function leaves in it.
#[interface]
pub trait GlobalBuffer {
    /// The type of the memref, unless it is a constant.
    fn mutable_type(&self) -> Option<Type>;

    /// The elements that it starts with.
    fn initial_elements(&self) -> Option<Attribute>;
}

/// Tells the names of functions that a pass knows the meaning of, although the module only declares
/// them. `--check-rewrites` makes up no results for those.
/// [Provide](laminir_core::ContextBuilder::provide) it from the dialect's `setup`.
#[derive(Clone, Copy)]
pub struct KnownFunctions(pub fn(&str) -> bool);

/// A use of something whose meaning is not known. See [`Interpreter::opaque`].
#[non_exhaustive]
pub struct Opaque<'a> {
    /// `@function`, or the name of an op.
    pub name: &'a str,
    /// The types that it takes and gives.
    pub signature: &'a FunctionType,
    /// What it is given.
    pub arguments: &'a [Datum],
}

/// Why a run of a [`Session`] ended early.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What happened, and where.
    pub diagnostic: Diagnostic,
    /// Whether it says nothing about the program, as when a limit was reached or an op has no
    /// semantics.
    pub is_undecided: bool,
}

/// Calls a function of the body of a session.
pub(crate) type Caller<'a> = dyn Fn(&mut Machine, Op, Vec<Datum>) -> Result<Vec<Datum>, Fault> + 'a;

/// Decoded functions. See [`Interpreter::session`].
pub struct Session<'a> {
    interpreter: &'a Interpreter,
    body: &'a Body,
    enclosing: Option<&'a Enclosing<'a>>,
    decoded: Option<Decoded>,
    stack_bytes: usize,
    max_bytes: usize,
}

impl Interpreter {
    /// Lets `work` run the functions of the verified `body`, which is a module or one function, on
    /// a thread with a deep stack. Functions outside `body` count as only declared.
    pub fn session<R: Send>(
        &self,
        body: &Body,
        enclosing: Option<&Enclosing>,
        work: impl FnOnce(&mut Session) -> R + Send,
    ) -> std::io::Result<R> {
        let max_bytes = self.max_bytes.min(affordable_bytes());
        with_deep_stack(|stack_bytes| {
            work(&mut Session {
                interpreter: self,
                body,
                enclosing,
                decoded: None,
                stack_bytes,
                max_bytes,
            })
        })
    }
}

impl Session<'_> {
    /// Gives `work` a fresh machine that prints to `output`, and the means to call `function`, an
    /// op of the body.
    pub fn run<R>(
        &mut self,
        function: Op,
        output: &mut dyn Write,
        work: impl FnOnce(
            &mut Machine,
            &dyn Fn(&mut Machine, Vec<Datum>) -> Result<Vec<Datum>, Fault>,
        ) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        self.run_any(output, |machine, call| {
            work(machine, &|machine, arguments| {
                call(machine, function, arguments)
            })
        })
    }

    /// As `run`, with the means to call any function of the body.
    pub(crate) fn run_any<R>(
        &mut self,
        output: &mut dyn Write,
        work: impl FnOnce(&mut Machine, &Caller) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        // Globals keep their values in the decoded code.
        let reusable = self
            .decoded
            .take()
            .filter(|decoded| decoded.globals.is_empty());
        let decoded = self.decoded.insert(
            reusable
                .unwrap_or_else(|| Program::decode(self.interpreter, self.body, self.enclosing)),
        );
        let max_steps = self.interpreter.max_steps;
        let mut machine = Machine::new(
            &decoded.functions,
            output,
            max_steps,
            self.max_bytes,
            self.stack_bytes,
        );
        machine.interrupt = self.body.context().interrupt().clone();
        machine.is_comparing = self.interpreter.opaque.is_some();
        machine.globals.clone_from(&decoded.globals);
        work(&mut machine, &|machine, function, arguments| {
            machine.run_function(decoded.function(self.body, function), arguments)
        })
    }
}

impl Fault {
    /// The report of a run of the function at `entry`.
    pub fn into_failure(self, entry: Location) -> Failure {
        Failure {
            is_undecided: self.is_undecided(),
            diagnostic: self.into_diagnostic(entry),
        }
    }
}
