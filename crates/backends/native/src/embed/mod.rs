//! Compiling a module in this process, and calling its functions.

mod guard;
mod values;
mod wrappers;

use std::any::type_name;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Arc;

use guard::{Failure, Gate, Guarded, HostCall, Task};
use laminir::OwnedLocation;
use laminir::did_you_mean;
use laminir::prelude::*;
use laminir_to_llvm::backend::{C_INTERFACE, Failures, top_block};
pub use values::{Argument, Arguments, HostFunction, Results, Scalar, Shaped};

use crate::generator::{Code, CodeGenerator};
use crate::prepare::functions::{has_code, signature_of};
use crate::prepare::{Goal, prepare};
use crate::runtime::{self, GUARDED};
use crate::{c_library, weights};

const CONSTRUCT: &str = "laminir.construct";
const DESTROY: &str = "laminir.destroy";

struct Host {
    /// Compiled code holds its address.
    call: Arc<HostCall>,
    fits: fn(&FunctionType) -> bool,
    /// Its Rust types, for an error.
    description: String,
}

/// Compiles modules in this process, with the functions of the host that they may call.
#[must_use]
pub struct Jit {
    generator: &'static dyn CodeGenerator,
    hosts: Vec<(String, Host)>,
}

impl Jit {
    /// One that uses `generator`, and has no host functions yet.
    pub fn new(generator: &'static dyn CodeGenerator) -> Self {
        Self {
            generator,
            hosts: Vec::new(),
        }
    }

    /// Makes `function` the body of the function `name`, where a module only declares that. If it
    /// panics, so does the [call](Compiled::call) that has led to it.
    pub fn host<P: Results, R: Results>(
        mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Self {
        let host = Host {
            call: Arc::new(Box::new(move |words| function.call_on(words))),
            fits: |signature| P::fit(&signature.inputs) && R::fit(&signature.results),
            description: format!("{} -> {}", type_name::<P>(), type_name::<R>()),
        };
        self.hosts.retain(|(other, _)| other != name);
        self.hosts.push((name.to_owned(), host));
        self
    }

    /// Compiles the public functions of a [verified](Body::verify) module. No code of it runs yet.
    pub fn compile(&self, mut module: Body) -> Result<Compiled> {
        let context = module.context().clone();
        let location = module.location(module.root()).into();
        self.check_hosts(&mut module)?;
        let functions = public_functions(&module);
        let mut names: Vec<&str> = functions.keys().copied().collect();
        names.sort_unstable();

        let (code, failures, prints) = context.run(|| {
            let connect = |lowered: &mut Body| self.connect(lowered, &names);
            let prepared = prepare(module, Goal::Embedded { connect: &connect })?;
            let is_used = |name| {
                prepared
                    .module
                    .symbol_in(prepared.module.root(), name)
                    .is_some()
            };
            let prints = ["printf", "putchar", "puts"].into_iter().any(is_used);
            let imports = |name: &str| guard::import(name).or_else(|| c_library::address(name));
            Ok((
                weights::load(self.generator, prepared.module, &imports)?,
                prepared.failures,
                prints,
            ))
        })?;

        let guarded = code.address(GUARDED).expect("the runtime exports it");
        // SAFETY: the runtime defines it with this signature.
        let guarded = unsafe { std::mem::transmute::<*const c_void, Guarded>(guarded) };
        Ok(Compiled {
            functions,
            gate: Gate { guarded, context },
            construction: Default::default(),
            failures,
            location,
            prints,
            code,
            _hosts: self
                .hosts
                .iter()
                .map(|(_, host)| host.call.clone())
                .collect(),
        })
    }

    fn check_hosts(&self, module: &mut Body) -> Result {
        for (name, host) in &self.hosts {
            let Some(op) = module.symbol_in(module.root(), name) else {
                continue;
            };
            if !module.implements::<dyn FunctionLike>(op) || module.nested(op).is_none_or(has_code)
            {
                return Err(
                    module.error_at(op, format_args!("defines @{name}, and so does the host"))
                );
            }
            let signature = signature_of(op, module);
            if !(host.fits)(signature) {
                let declared = Type::function(signature.inputs.clone(), signature.results.clone());
                let message = format_args!(
                    "declares @{name} as {declared}, but the host's is {}",
                    host.description
                );
                return Err(module.error_at(op, message));
            }
            module.edit_nested(op, |own| {
                own.update(
                    own.root(),
                    own.blueprint(own.root()).without_attribute(C_INTERFACE),
                )
            });
        }
        Ok(())
    }

    fn connect(&self, lowered: &mut Body, exported: &[&str]) {
        wrappers::declare_call_host(lowered);
        for (name, host) in &self.hosts {
            if let Some(declaration) = lowered.symbol_in(lowered.root(), name) {
                wrappers::forward(declaration, &host.call, lowered);
            }
        }
        exported
            .iter()
            .for_each(|name| wrappers::wrap(name, lowered));
        let [constructors, destructors] = runtime::take_hooks(lowered);
        wrappers::add_hooks(CONSTRUCT, constructors, lowered);
        wrappers::add_hooks(DESTROY, destructors, lowered);
    }
}

/// The signature and the location of each.
fn public_functions(
    module: &Body,
) -> HashMap<&'static str, (&'static FunctionType, OwnedLocation)> {
    let is_callable = |&op: &Op| {
        module.implements::<dyn FunctionLike>(op)
            && module.visibility(op) == Visibility::Public
            && module.nested(op).is_some_and(has_code)
    };
    let describe = |op| {
        Some((
            module.symbol_name(op)?,
            (signature_of(op, module), module.location(op).into()),
        ))
    };
    module
        .ops(top_block(module))
        .filter(is_callable)
        .filter_map(describe)
        .collect()
}

/// A module as machine code, which several threads may call at once. Dropping it frees the code and
/// the globals.
pub struct Compiled {
    functions: HashMap<&'static str, (&'static FunctionType, OwnedLocation)>,
    gate: Gate,
    /// How the module's constructors have ended, once the first call has run them.
    construction: std::sync::OnceLock<Result>,
    failures: Failures,
    location: OwnedLocation,
    /// Whether it writes to the C library's buffer for the standard output.
    prints: bool,
    code: Box<dyn Code>,
    _hosts: Vec<Arc<HostCall>>,
}

impl Compiled {
    /// Calls the public function `name` with a tuple of [`Argument`]s. It is an error if those or
    /// the results do not fit its signature, if a `cf.assert` fails, or if memory runs out. The
    /// buffers that it has allocated by then are not freed.
    ///
    /// # Safety
    ///
    /// Nothing checks the code for undefined behaviour, such as an access out of bounds, so it must
    /// have none for these arguments. It must not write to a slice that is not `mut`, free a slice,
    /// or keep one after the call.
    pub unsafe fn call<R: Results>(&self, name: &str, arguments: impl Arguments) -> Result<R> {
        let Some((signature, location)) = self.functions.get(name) else {
            let hint = did_you_mean(name, self.functions.keys().copied());
            return Err(Diagnostic::error(
                *self.location,
                format_args!("the module has no public function '{name}'{hint}"),
            ));
        };
        let error =
            |problem: String| Diagnostic::error(**location, format_args!("@{name} {problem}"));
        let mut words = arguments.to_words(&signature.inputs).map_err(error)?;
        if !R::fit(&signature.results) {
            return Err(error(format!(
                "returns {:?}, which is no {}",
                signature.results,
                type_name::<R>()
            )));
        }
        words.resize(words.len().max(signature.results.len()), 0);

        // SAFETY: the words fit the signature, and the caller vouches for the code.
        unsafe {
            self.construction
                .get_or_init(|| self.enter(CONSTRUCT, &mut [], *self.location))
                .clone()?;
            self.enter(&wrappers::wrapper_name(name), &mut words, **location)?;
        }
        Ok(R::from_words(&words))
    }

    /// Calls an exported wrapper on `words`. A failure with no place of its own is at `location`.
    unsafe fn enter(&self, wrapper: &str, words: &mut [u64], location: Location) -> Result {
        let Some(address) = self.code.address(wrapper) else {
            return Err(Diagnostic::error(
                location,
                "this function cannot be called from Rust",
            ));
        };
        // SAFETY: each wrapper is a task, and the caller vouches for its words.
        let outcome = unsafe {
            let task = std::mem::transmute::<*const c_void, Task>(address);
            let outcome = self.gate.enter(task, words.as_mut_ptr().cast(), None);
            if self.prints {
                libc::fflush(std::ptr::null_mut());
            }
            outcome
        };
        outcome.map_err(|failure| match failure {
            Failure::Stopped(text) => runtime::error_for(&text, &self.failures, location),
            Failure::Panicked(payload) => std::panic::resume_unwind(payload),
        })
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if matches!(self.construction.get(), Some(Ok(()))) {
            // SAFETY: a call has run the constructors, and its caller has vouched for the code.
            _ = unsafe { self.enter(DESTROY, &mut [], *self.location) };
        }
    }
}
