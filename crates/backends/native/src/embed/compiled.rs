//! Calling the functions of a compiled module.

use std::any::type_name;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Arc, OnceLock};

use laminir::prelude::*;
use laminir::{Interrupt, OwnedLocation, did_you_mean};
use laminir_to_llvm::backend::Failures;

use super::dynamic::{self, Passed};
use super::guard::{Failure, Gate, Guarded, HostCall, Task};
use super::heap::{self, Heap};
use super::values::{Arguments, Results};
use super::wrappers;
use crate::generator::Code;
use crate::runtime;

/// The exported functions that run the module's constructors, and its destructors.
pub(super) const CONSTRUCT: &str = "laminir.construct";
pub(super) const DESTROY: &str = "laminir.destroy";

/// A public function, as the source has it.
pub(super) struct Function {
    pub signature: &'static FunctionType,
    pub location: OwnedLocation,
}

/// A module as machine code, which several threads may call at once. Dropping it frees the code and
/// the globals.
pub struct Compiled {
    pub(super) functions: HashMap<&'static str, Function>,
    pub(super) guarded: Guarded,
    pub(super) context: Context,
    /// How the module's constructors have ended, once the first call has run them.
    pub(super) construction: OnceLock<Result>,
    pub(super) failures: Failures,
    pub(super) location: OwnedLocation,
    /// Whether it writes to the C library's buffer for the standard output.
    pub(super) prints: bool,
    /// Whether a global or foreign code could hold on to a buffer after a call.
    pub(super) may_keep_buffers: bool,
    pub(super) code: Box<dyn Code>,
    // The code holds the addresses of these.
    pub(super) _hosts: Vec<Arc<HostCall>>,
    pub(super) _interrupt: Option<Interrupt>,
}

impl Compiled {
    /// Calls the public function `name` with a tuple of [`Argument`](super::Argument)s. It is an error
    /// if those or the results do not fit its signature, if a `cf.assert` fails, or if memory runs out.
    ///
    /// The buffers that a call leaves behind are freed, unless it could have kept their addresses: in
    /// a global, through a pointer in its signature, or in a function that the module only declares.
    ///
    /// # Safety
    ///
    /// Nothing checks the code for undefined behaviour, such as an access out of bounds, so it must
    /// have none for these arguments. It must not write to a slice that is not `mut`, free a slice,
    /// or keep one after the call. It must not hand out the address of a buffer as a number.
    pub unsafe fn call<R: Results>(&self, name: &str, arguments: impl Arguments) -> Result<R> {
        let function = self.function(name)?;
        let FunctionType { inputs, results } = function.signature;
        let words = arguments.to_words(inputs);
        let mut words = words.map_err(|problem| function.error(name, problem))?;
        if !R::fit(results) {
            let problem = format!("returns {results:?}, which is no {}", type_name::<R>());
            return Err(function.error(name, problem));
        }
        words.resize(words.len().max(results.len()), 0);
        // SAFETY: the words fit the signature, and the caller vouches for the code.
        unsafe {
            self.invoke(&self.context, name, &mut words, |words, _| {
                R::from_words(words)
            })
        }
    }

    /// As [`call`](Self::call), for a signature that is not known in Rust. Arrays may have any layout
    /// that [fits](super::Array::fits), and may be results. Parallel loops run on the threads of `context`.
    ///
    /// # Safety
    ///
    /// As for `call`. Each array must also lie in valid memory, and have the elements of its parameter.
    pub unsafe fn call_dynamic(
        &self,
        context: &Context,
        name: &str,
        arguments: &[Passed],
    ) -> Result<Vec<Passed>> {
        let function = self.function(name)?;
        let FunctionType { inputs, results } = function.signature;
        if arguments.len() != inputs.len() {
            let problem = format!(
                "takes {} arguments, but is given {}",
                inputs.len(),
                arguments.len()
            );
            return Err(function.error(name, problem));
        }
        let mut words = Vec::new();
        for (position, (argument, &ty)) in arguments.iter().zip(inputs).enumerate() {
            let problem =
                || format!("takes {ty} as argument {position}, but is given {argument:?}");
            words.extend(
                argument
                    .to_words(ty)
                    .ok_or_else(|| function.error(name, problem()))?,
            );
        }

        let mut result_words = 0;
        for &ty in results {
            let problem = || format!("returns {ty}, which cannot be passed to the host");
            result_words +=
                dynamic::word_count(ty).ok_or_else(|| function.error(name, problem()))?;
        }
        words.resize(words.len().max(result_words), 0);
        let read = |words: &[u64], heap: &Heap| dynamic::results(results, words, heap);
        // SAFETY: the words fit the signature, and the caller vouches for the arrays and the code.
        unsafe { self.invoke(context, name, &mut words, read) }
    }

    fn function(&self, name: &str) -> Result<&Function> {
        self.functions.get(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.functions.keys().copied());
            let message = format_args!("the module has no public function '{name}'{hint}");
            Diagnostic::error(*self.location, message)
        })
    }

    /// Calls the function `name` on `words`, and lets `read` take the results from those.
    unsafe fn invoke<R>(
        &self,
        context: &Context,
        name: &str,
        words: &mut [u64],
        read: impl FnOnce(&[u64], &Heap) -> R,
    ) -> Result<R> {
        let function = self.function(name)?;
        let heap = &Heap::default();
        // SAFETY: the caller vouches for the words and the code.
        let outcome = unsafe {
            self.construction
                .get_or_init(|| self.run_hooks(context, CONSTRUCT))
                .clone()?;
            let wrapper = wrappers::wrapper_name(name);
            self.enter(
                self.gate(context, heap),
                &wrapper,
                words,
                *function.location,
            )
        };
        let results = outcome.map(|()| read(words, heap));
        if !self.may_keep_buffers && heap::passes_only_numbers(function.signature) {
            // SAFETY: the call has ended, and had nowhere to leave an address.
            unsafe { heap.free_all() };
        }
        results
    }

    unsafe fn run_hooks(&self, context: &Context, wrapper: &str) -> Result {
        let heap = &Heap::default();
        // SAFETY: the wrapper takes no words, and the caller vouches for the code.
        unsafe { self.enter(self.gate(context, heap), wrapper, &mut [], *self.location) }
    }

    fn gate<'a>(&self, context: &'a Context, heap: &'a Heap) -> Gate<'a> {
        Gate {
            guarded: self.guarded,
            context,
            heap,
        }
    }

    /// Calls an exported wrapper on `words`. A failure with no place of its own is at `location`.
    unsafe fn enter(
        &self,
        gate: Gate,
        wrapper: &str,
        words: &mut [u64],
        location: Location,
    ) -> Result {
        let Some(address) = self.code.address(wrapper) else {
            return Err(Diagnostic::error(
                location,
                "this function cannot be called from the host",
            ));
        };
        // SAFETY: each wrapper is a task, and the caller vouches for its words.
        let outcome = unsafe {
            let task = std::mem::transmute::<*const c_void, Task>(address);
            let outcome = gate.enter(task, words.as_mut_ptr().cast(), None);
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

impl Function {
    fn error(&self, name: &str, problem: String) -> Diagnostic {
        Diagnostic::error(*self.location, format_args!("@{name} {problem}"))
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if matches!(self.construction.get(), Some(Ok(()))) {
            // SAFETY: a call has run the constructors, and its caller has vouched for the code.
            _ = unsafe { self.run_hooks(&self.context, DESTROY) };
        }
    }
}
