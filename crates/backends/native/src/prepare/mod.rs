//! From a module of any dialects to one of `llvm` that needs only the C library.

pub(crate) mod functions;
pub(crate) mod harness;
mod library;
mod parallel;
mod symbols;

use laminir::DataLayout;
use laminir::prelude::*;
use laminir_to_llvm::backend::{Failures, Lowerer};

use self::harness::Harness;
use crate::c_library;
use crate::runtime::{self, Pool, START};

/// What the code is for.
pub(crate) enum Goal<'a> {
    /// To run the function `entry` in a child process.
    Run {
        entry: &'a str,
        harness: Option<&'a Harness>,
        threads: usize,
    },
    /// To run the function `entry` as a program of its own.
    Executable { entry: &'a str },
    /// To export the public symbols to C.
    Library,
    /// To be called in this process. `connect` joins the lowered module to its host.
    Embedded {
        connect: &'a dyn Fn(&mut Body, &Failures),
    },
}

pub(crate) struct Prepared {
    pub module: Body,
    /// Where to report what has no place of its own.
    pub location: Location,
    pub failures: Failures,
}

pub(crate) fn prepare(mut module: Body, goal: Goal) -> Result<Prepared> {
    require_dialects(&module)?;
    require_host_index(&module)?;
    let entry = match goal {
        Goal::Run { entry, .. } | Goal::Executable { entry } => Some(entry),
        Goal::Library | Goal::Embedded { .. } => None,
    };
    if let Goal::Executable { entry } = goal {
        symbols::require_no_parameters(&module, entry)?;
    }
    let location = symbols::keep_what_is_needed(&mut module, entry)?;
    if let Some(entry) = entry {
        symbols::make_public(&mut module, entry)?;
    }
    let lowerer = Lowerer::new(module.context());
    let is_threaded = !matches!(goal, Goal::Run { threads: 1, .. });
    let harness = match goal {
        Goal::Run { harness, .. } => harness,
        _ => None,
    };
    match harness {
        Some(harness) => harness.lower_and_add(&mut module)?,
        None => Lowering::apply_all(&mut module)?,
    }
    // Cranelift lacks these intrinsics, and LLVM has some of them on few processors.
    for function in module.nested_ops() {
        module.edit_nested(function, laminir_llvm::expand_predicated);
    }
    lower(&mut module, &lowerer, is_threaded)?;

    let failures = lowerer.failures().clone();
    library::use_for_declarations(&mut module);
    match goal {
        Goal::Run {
            harness: Some(_), ..
        } => symbols::add_entry(&mut module, harness::CALL)?,
        Goal::Run { entry, .. } | Goal::Executable { entry } => {
            symbols::add_entry(&mut module, entry)?
        }
        Goal::Embedded { connect } => connect(&mut module, &failures),
        Goal::Library => {}
    }
    if matches!(goal, Goal::Run { .. } | Goal::Embedded { .. }) {
        library::fail_where_undefined(&mut module, &failures, |name| {
            c_library::address(name).is_some()
        })?;
        runtime::import_stop(&mut module);
    }
    symbols::hide_definitions(&mut module, matches!(goal, Goal::Library))?;

    let pool = match goal {
        Goal::Run { threads, .. } => Pool::Own {
            threads: Some(threads),
        },
        Goal::Executable { .. } | Goal::Library => Pool::Own { threads: None },
        Goal::Embedded { .. } => Pool::Host,
    };
    let roots: &[&str] = match goal {
        Goal::Run { .. } | Goal::Executable { .. } => &[START],
        Goal::Embedded { .. } => &[runtime::GUARDED],
        Goal::Library => &[],
    };
    let text = runtime::text(pool) + &library::text();
    lowerer.link(&mut module, None, &text, roots)?;
    match goal {
        Goal::Executable { .. } => symbols::rename(&mut module, START, "main"),
        Goal::Library => runtime::stop_pool_when_unloaded(&mut module, &lowerer, &text)?,
        Goal::Run { .. } | Goal::Embedded { .. } => {}
    }

    module.verify(None).map_err(|mut errors| errors.remove(0))?;
    Ok(Prepared {
        module,
        location,
        failures,
    })
}

fn lower(module: &mut Body, lowerer: &Lowerer, is_threaded: bool) -> Result {
    library::adapt_memref_printers(module, lowerer.failures());
    if is_threaded {
        parallel::distribute_loops(module);
    }
    reject_nested_symbols(module)?;
    lowerer.convert(module, None)?;
    reject_leftovers(module)?;
    parallel::fork::fork_loops(module);
    Ok(())
}

/// The runtime is written in these.
fn require_dialects(module: &Body) -> Result {
    let is_missing = |name: &&str| module.context().dialects().all(|known| known != *name);
    match ["func", "llvm", "vector"].into_iter().find(is_missing) {
        Some(name) => Err(module.error_at(
            module.root(),
            format_args!("cannot be compiled in a context without the dialect '{name}'; `Driver::native` adds all that is needed"),
        )),
        None => Ok(()),
    }
}

/// Even a module with no `index` needs one, for the sizes in its memrefs.
fn require_host_index(module: &Body) -> Result {
    let width = DataLayout::of(module, None).index_width();
    if width != 64 {
        let message = format_args!(
            "has an index of {width} bits by its data layout, but native code needs 64"
        );
        return Err(module.error_at(module.root(), message));
    }
    let mut nested = module
        .nested_ops()
        .into_iter()
        .filter_map(|op| module.nested(op));
    nested.try_for_each(require_host_index)
}

fn reject_nested_symbols(module: &Body) -> Result {
    for op in module.nested_ops() {
        if module.is::<Module>(op) {
            return Err(module.error_at(
                op,
                "cannot be compiled to native code: it is no function or global",
            ));
        }
        let body = module.nested(op).expect("the op has a body");
        if let Some(&inner) = body.nested_ops().first() {
            return Err(body.error_at(inner, "cannot be compiled to native code inside a function"));
        }
    }
    Ok(())
}

/// Fails at an op that the lowering has left. The casts around such an op are only its traces.
fn reject_leftovers(module: &Body) -> Result {
    let mut first_cast = None;
    let nested = module
        .nested_ops()
        .into_iter()
        .filter_map(|op| module.nested(op));
    for body in std::iter::once(module).chain(nested) {
        for op in body
            .walk(body.root())
            .skip(1)
            .filter(|&op| body.kind(op).dialect() != "llvm")
        {
            if !body.is::<UnrealizedCast>(op) {
                return Err(body.error_at(
                    op,
                    "cannot be compiled to native code: its dialect gives it no lowering",
                ));
            }
            first_cast.get_or_insert_with(|| {
                body.error_at(op, "is between types that differ in native code")
            });
        }
    }
    first_cast.map_or(Ok(()), Err)
}
