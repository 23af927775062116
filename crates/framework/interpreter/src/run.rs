//! Running a module from Rust.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use foldhash::HashMap;
use laminir_core::{
    Attribute, Body, Diagnostic, FunctionLike, FunctionType, Ident, Location, Op, OwnedAttribute,
    Result, Type, did_you_mean, interface,
};

use crate::code::External;
use crate::datum::lanes_of;
use crate::session::Caller;
use crate::{Datum, Element, Fault, Lifetime, Machine, Opaque};

pub(crate) type OpaqueHandler =
    dyn Fn(&mut Machine, Opaque) -> Result<Vec<Datum>, Fault> + Send + Sync;

/// Gets the signature of a call, its arguments once it has returned, and its results.
type Reader<T> = fn(&FunctionType, &[Datum], &[Datum]) -> Result<T, Fault>;

/// Runs functions of a [verified](Body::verify) module.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @main() {
///     %x = arith.constant 6 : i32
///     %y = arith.muli %x, %x : i32
///     vector.print %y : i32
///     return
/// }")?;
/// assert_eq!(Interpreter::default().max_steps(1000).output_of(&module)?, "36\n");
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Interpreter {
    pub(crate) max_steps: u64,
    pub(crate) max_bytes: usize,
    checks_leaks: bool,
    pub(crate) opaque: Option<Arc<OpaqueHandler>>,
    pub(crate) externals: HashMap<String, Arc<External>>,
}

/// What a call gave. A value is `None` if part of it is poison, or if its type has no constants.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "
///     func.func private @host_size() -> index
///     func.func @scale(%x: index) -> index {
///       %size = call @host_size() : () -> index
///       %y = arith.muli %x, %size : index
///       return %y : index
///     }")?;
/// let interpreter = Interpreter::default().external("host_size", |_, _| Ok(vec![Datum::index(8)]));
/// let returned = interpreter.call(&module, "scale", &[OwnedAttribute::index(5)], &mut std::io::sink()).unwrap()?;
/// assert_eq!(returned.results, [Some(OwnedAttribute::index(40))]);
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Returned {
    /// The results. A memref gives a tensor of its elements.
    pub results: Vec<Option<OwnedAttribute>>,
    /// The arguments after the call, which shows what it wrote to memrefs.
    pub arguments: Vec<Option<OwnedAttribute>>,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self {
            max_steps: u64::MAX,
            max_bytes: 2 << 30,
            checks_leaks: false,
            opaque: None,
            externals: HashMap::default(),
        }
    }
}

impl Interpreter {
    /// Ends a run with an error after about this many ops. There is no limit at first.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// Ends a run with an error if it holds more memory than this, 2 GiB at first. The checks take
    /// as much again.
    pub fn max_memory(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Whether a call ends in an error if it leaves a heap buffer that it has neither freed nor returned.
    pub fn check_leaks(self, checks_leaks: bool) -> Self {
        Self {
            checks_leaks,
            ..self
        }
    }

    /// Provides the function that a module declares under `name`.
    pub fn external(
        mut self,
        name: &str,
        function: impl Fn(&mut Machine, &[Datum]) -> Result<Vec<Datum>, Fault> + Send + Sync + 'static,
    ) -> Self {
        self.externals.insert(name.to_owned(), Arc::new(function));
        self
    }

    /// Lets `handler` stand in for each function that is only declared and not
    /// [provided](Self::external), and for each unregistered op that has neither regions nor
    /// successors.
    pub fn opaque(
        self,
        handler: impl Fn(&mut Machine, Opaque) -> Result<Vec<Datum>, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            opaque: Some(Arc::new(handler)),
            ..self
        }
    }

    /// Calls the function `entry` of `module`. An argument is a constant of its type, or for a
    /// memref a tensor to fill a new buffer with.
    ///
    /// All that the program prints goes to `output`, also before a failure. The outer error is that
    /// of writing it.
    pub fn call(
        &self,
        module: &Body,
        entry: &str,
        arguments: &[OwnedAttribute],
        output: &mut (dyn Write + Send),
    ) -> std::io::Result<Result<Returned>> {
        self.call_and_read(
            module,
            entry,
            arguments,
            output,
            |signature, arguments, results| {
                let constants = |data: &[Datum], types: &[Type]| {
                    let typed = data.iter().zip(types);
                    typed
                        .map(|(datum, &ty)| datum.to_constant(ty).map(Into::into))
                        .collect()
                };
                Ok(Returned {
                    results: constants(results, &signature.results),
                    arguments: constants(arguments, &signature.inputs),
                })
            },
        )
    }

    /// As [`call`](Self::call), for the results alone, each as a tensor. That of a number has rank 0,
    /// and an argument may have that form too. Poison in a result is an error.
    pub fn call_for_tensors(
        &self,
        module: &Body,
        entry: &str,
        arguments: &[OwnedAttribute],
        output: &mut (dyn Write + Send),
    ) -> std::io::Result<Result<Vec<OwnedAttribute>>> {
        self.call_and_read(module, entry, arguments, output, |signature, _, results| {
            let typed = results.iter().zip(&signature.results);
            typed
                .map(|(datum, &ty)| datum.to_tensor(ty).map(Into::into))
                .collect()
        })
    }

    fn call_and_read<T: Send>(
        &self,
        module: &Body,
        entry: &str,
        arguments: &[OwnedAttribute],
        output: &mut (dyn Write + Send),
        read: Reader<T>,
    ) -> std::io::Result<Result<T>> {
        let (op, signature) = match find_entry(module, entry, arguments) {
            Ok(found) => found,
            Err(error) => return Ok(Err(error)),
        };
        let outcome = self.session(module, None, |session| {
            let mut output = BufWriter::new(output);
            let location = module.location(op);
            let returned = session.run_any(&mut output, |machine, call| {
                let typed = arguments.iter().zip(&signature.inputs);
                let arguments = typed.map(|(value, &ty)| argument(machine, **value, ty, location));
                let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
                machine.heap_buffers = self.checks_leaks.then(Default::default);
                let results = run_program(module, op, arguments.clone(), machine, call)?;
                machine
                    .check_for_leaks(&results)
                    .and_then(|()| read(signature, &arguments, &results))
                    .map_err(|fault| fault.at((module.kind(op), location)))
            });
            output.flush()?;
            match returned {
                Ok(returned) => Ok(Ok(returned)),
                Err(mut fault) => fault
                    .take_io_error()
                    .map_or_else(|| Ok(Err(fault.into_diagnostic(location))), Err),
            }
        });
        outcome.unwrap_or_else(|error| Ok(Err(Diagnostic::error(module.location(op), error))))
    }

    /// Runs `@main`, and returns what it prints.
    pub fn output_of(&self, module: &Body) -> Result<String> {
        let mut output = Vec::new();
        let failed = |error| Diagnostic::error(Location::UNKNOWN, error);
        self.call(module, "main", &[], &mut output)
            .map_err(failed)??;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

/// An op of a module that names functions to run before and after the one that is called.
#[interface]
pub trait AroundMain {
    /// Those to run before it, each with its priority. The lowest runs first.
    fn before(&self) -> Vec<(i64, Ident)> {
        Vec::new()
    }

    /// Those to run after it, each with its priority. The lowest runs last.
    fn after(&self) -> Vec<(i64, Ident)> {
        Vec::new()
    }
}

/// Calls `entry`, and the functions around it. A program that exits has no results.
fn run_program(
    module: &Body,
    entry: Op,
    arguments: Vec<Datum>,
    machine: &mut Machine,
    call: &Caller,
) -> Result<Vec<Datum>, Fault> {
    let listed = |list: fn(&dyn AroundMain) -> Vec<(i64, Ident)>| {
        let ops = module
            .walk(module.root())
            .filter(|&op| module.parent_op(op) == Some(module.root()));
        let mut all: Vec<_> = ops
            .filter_map(|op| Some(list(&**module.interface::<dyn AroundMain>(op)?)))
            .flatten()
            .collect();
        all.sort_by_key(|&(priority, _)| priority);
        all.into_iter()
            .filter_map(|(_, name)| module.symbol_in(module.root(), name.as_str()))
    };
    let mut run = |function, arguments| call(machine, function, arguments);

    let started =
        listed(|it| it.before()).try_for_each(|function| run(function, Vec::new()).map(drop));
    let results = match started.and_then(|()| run(entry, arguments)) {
        Err(fault) if fault.as_exit() == Some(true) => Vec::new(),
        Err(fault) if fault.as_exit() == Some(false) => return Ok(Vec::new()),
        outcome => outcome?,
    };
    match listed(|it| it.after())
        .rev()
        .try_for_each(|function| run(function, Vec::new()).map(drop))
    {
        Err(fault) if fault.as_exit().is_none() => Err(fault),
        _ => Ok(results),
    }
}

/// The function `name` of `module`, and its signature. The error suggests a similar name.
pub fn find_function(module: &Body, name: &str) -> Result<(Op, &'static FunctionType)> {
    let root = module.root();
    let found = module
        .symbol_in(root, name)
        .and_then(|op| module.interface::<dyn FunctionLike>(op))
        .ok_or_else(|| {
            let hint = did_you_mean(
                name,
                module.walk(root).filter_map(|op| module.symbol_name(op)),
            );
            Diagnostic::error(
                module.location(root),
                format_args!("the module has no function '{name}' to run{hint}"),
            )
        })?;
    Ok((found.id, found.signature()))
}

/// Whether a constant of the type `given` can be the argument for a parameter of the type `expected`:
/// it has that type, or is a tensor of its elements in a shape that it admits.
pub fn fits_parameter(given: Type, expected: Type) -> bool {
    let has_its_shape = if expected.is_shaped() {
        given.has_compatible_shape(expected)
    } else {
        given.rank() == Some(0)
    };
    given == expected || given.is_tensor() && given.element() == expected.element() && has_its_shape
}

fn find_entry(
    module: &Body,
    name: &str,
    arguments: &[OwnedAttribute],
) -> Result<(Op, &'static FunctionType)> {
    let (op, signature) = find_function(module, name)?;
    let inputs = &signature.inputs;
    let fits = |(value, &ty): (&OwnedAttribute, &Type)| {
        value.ty().is_some_and(|given| fits_parameter(given, ty))
    };
    if inputs.len() != arguments.len() || !arguments.iter().zip(inputs).all(fits) {
        let message =
            format_args!("@{name} takes {inputs:?}, but is run with the arguments {arguments:?}");
        return Err(Diagnostic::error(module.location(op), message));
    }
    Ok((op, signature))
}

fn argument(
    machine: &mut Machine,
    value: Attribute,
    ty: Type,
    location: Location,
) -> Result<Datum, Fault> {
    let lanes = lanes_of(value);
    if !ty.is_memref() {
        machine.check_room(lanes.saturating_mul(size_of::<u64>()))?;
        let datum = Datum::try_of_constant(value)?;
        return Ok(match datum {
            Datum::Lanes(lanes) if !ty.is_shaped() => lanes.get(0),
            Datum::Lanes(lanes) if !ty.is_tensor() => lanes.iter().collect(),
            other => other,
        });
    }
    let element = Element::of(ty.element());
    let buffer = machine.allocate(&element, lanes as u64, Lifetime::Heap, location)?;
    buffer.fill(&element, value)?;
    Ok(buffer
        .reshaped(value.ty().and_then(Type::shape).unwrap_or_default())
        .into())
}
