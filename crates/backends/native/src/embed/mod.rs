//! Compiling a module in this process, and calling its functions.

mod compiled;
mod dynamic;
mod guard;
mod heap;
mod polls;
mod values;
mod wrappers;

use std::any::type_name;
use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Arc;

pub use compiled::Compiled;
use compiled::{CONSTRUCT, DESTROY, Function};
pub use dynamic::{Array, Buffer, Passed};
use guard::{Guarded, HostCall};
use laminir::Interrupt;
use laminir::prelude::*;
use laminir_to_llvm::backend::{C_INTERFACE, Failures, top_block};
pub use values::{Argument, Arguments, HostFunction, Results, Scalar, Shaped};

use crate::generator::CodeGenerator;
use crate::prepare::functions::{has_code, signature_of};
use crate::prepare::{Goal, prepare};
use crate::runtime::{self, GUARDED};
use crate::{c_library, weights};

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
    interrupt: Option<Interrupt>,
}

impl Jit {
    /// One that uses `generator`, and has no host functions yet.
    pub fn new(generator: &'static dyn CodeGenerator) -> Self {
        Self {
            generator,
            hosts: Vec::new(),
            interrupt: None,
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

    /// Makes the code read `interrupt` in each iteration of each loop. While that is raised, all calls
    /// end with an error.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.interrupt = Some(interrupt);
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

        let calls_foreign_code = heap::calls_foreign_code(&module);

        let (code, failures, prints, has_global_for_address) = context.run(|| {
            let has_global_for_address = Cell::new(false);
            let connect = |lowered: &mut Body, failures: &Failures| {
                has_global_for_address.set(heap::has_global_for_address(lowered));
                self.connect(lowered, &names, failures)
            };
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
                has_global_for_address.get(),
            ))
        })?;

        let guarded = code.address(GUARDED).expect("the runtime exports it");
        // SAFETY: the runtime defines it with this signature.
        let guarded = unsafe { std::mem::transmute::<*const c_void, Guarded>(guarded) };
        Ok(Compiled {
            functions,
            guarded,
            context,
            may_keep_buffers: calls_foreign_code || has_global_for_address,
            _interrupt: self.interrupt.clone(),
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

    fn connect(&self, lowered: &mut Body, exported: &[&str], failures: &Failures) {
        if let Some(interrupt) = &self.interrupt {
            polls::add(lowered, interrupt, failures);
        }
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

fn public_functions(module: &Body) -> HashMap<&'static str, Function> {
    let is_callable = |&op: &Op| {
        module.implements::<dyn FunctionLike>(op)
            && module.visibility(op) == Visibility::Public
            && module.nested(op).is_some_and(has_code)
    };
    let describe = |op| {
        let function = Function {
            signature: signature_of(op, module),
            location: module.location(op).into(),
        };
        Some((module.symbol_name(op)?, function))
    };
    module
        .ops(top_block(module))
        .filter(is_callable)
        .filter_map(describe)
        .collect()
}
