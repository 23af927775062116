//! A module's way to upstream and back.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use laminir::{Body, Context, Diagnostic, Location, LocationKind, PrintOptions, Result, Severity};
use melior::StringRef;
use melior::dialect::DialectRegistry;
use melior::ir::Module;
use melior::ir::operation::{OperationLike, OperationPrintingFlags, WalkOrder, WalkResult};
use melior::pass::PassManager;
use melior::utility::{register_all_dialects, register_all_llvm_translations, register_all_passes};
use mlir_sys::{MlirStringRef, mlirOpPassManagerAddPipeline, mlirTranslateModuleToLLVMIR};

use crate::diagnostics;

/// An upstream context that knows all of upstream's dialects and passes, and keeps what they report.
pub struct Bridge {
    context: melior::Context,
    reported: Rc<RefCell<Vec<Diagnostic>>>,
}

impl Default for Bridge {
    fn default() -> Self {
        Self::new()
    }
}

impl Bridge {
    /// Starts upstream MLIR. It works on the calling thread alone.
    pub fn new() -> Self {
        let registry = DialectRegistry::new();
        register_all_dialects(&registry);
        register_all_passes();
        let context = melior::Context::new_with_registry(&registry, false);
        register_all_llvm_translations(&context);
        context.set_allow_unregistered_dialects(true);
        let reported = Rc::new(RefCell::new(Vec::new()));
        let sink = reported.clone();
        context.attach_diagnostic_handler(move |theirs| {
            sink.borrow_mut().push(diagnostics::diagnostic(&theirs));
            true
        });
        Self { context, reported }
    }

    /// The context of the modules that [`export`](Self::export) gives.
    pub fn context(&self) -> &melior::Context {
        &self.context
    }

    /// A copy of `module` for upstream, which verifies it. Ops that upstream does not know stay opaque.
    pub fn export(&self, module: &Body) -> Result<Module<'_>> {
        let mut options = PrintOptions::default();
        (options.generic, options.locations) = (true, true);
        let (text, root) = (module.to_text(options), module.location(module.root()));
        Module::parse(&self.context, &text).ok_or_else(|| {
            let error = self.take_error(root, "upstream MLIR cannot read the module");
            // The verifier points at ops' own locations, but the parser into the text, which it calls `-`.
            match module.context().location_attribute(error.location()).as_location() {
                Some(LocationKind::File { file, .. }) if file.as_str() == "-" => {
                    Diagnostic::error(root, format_args!("upstream MLIR rejects this: {}", error.message()))
                }
                _ => error,
            }
        })
    }

    /// A verified copy of upstream's `module`. Unless `context` [allows unregistered
    /// dialects](laminir::ContextBuilder::allow_unregistered), it must know every op.
    pub fn import(&self, module: &Module, context: &Context) -> Result<Body> {
        const NAME: &str = "<from upstream>";
        let flags =
            OperationPrintingFlags::new().print_generic_operation_form().enable_debug_info(true, false);
        let text = module.as_operation().to_string_with_flags(flags);
        let text = text.map_err(|error| Diagnostic::error(root_location(module), error))?;
        context.parse(NAME, text).map_err(|error| {
            let message = format_args!("cannot take the module from upstream MLIR: {}", error.message());
            Diagnostic::error(root_location(module), message).note(error.location(), "here")
        })
    }

    /// Runs upstream's passes, written as inside `builtin.module(...)`: `func.func(cse),inline`.
    pub fn run_passes(&self, module: &mut Module, passes: &str) -> Result {
        let root = root_location(module);
        let manager = self.pass_manager(passes).map_err(|problem| Diagnostic::error(root, problem))?;
        manager.run(module).map_err(|_| self.take_error(root, "one of upstream's passes failed"))
    }

    /// An `LLVMModuleRef` for `module`, or an error at its first op that is not of the `llvm` dialect.
    ///
    /// # Safety
    ///
    /// `context` must be a live `LLVMContextRef`. It owns the result.
    pub unsafe fn translate(&self, module: &Module, context: *mut c_void) -> Result<*mut c_void> {
        let mut left = None;
        module.as_operation().walk(WalkOrder::PreOrder, |op| {
            let name = op.name().as_string_ref().as_str().unwrap_or_default().to_owned();
            // Casts are left beside each op that is left, and are not the cause.
            if name.starts_with("llvm.") || name.starts_with("builtin.") {
                return WalkResult::Advance;
            }
            let message = format_args!("'{name}' cannot be compiled to native code in this form");
            left = Some(Diagnostic::error(diagnostics::location(op.location()).into(), message));
            WalkResult::Interrupt
        });
        left.map_or(Ok(()), Err)?;
        // SAFETY: the caller vouches for the context.
        let translated =
            unsafe { mlirTranslateModuleToLLVMIR(module.as_operation().to_raw(), context.cast()) };
        if translated.is_null() {
            return Err(self.take_error(root_location(module), "cannot be translated to LLVM IR"));
        }
        Ok(translated.cast())
    }

    /// Takes the warnings, remarks and further errors that upstream has reported.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.reported.take()
    }

    /// Takes the first error that upstream has reported. If it gave none, the error is `otherwise`, and if it
    /// gave no place, that is `near`.
    fn take_error(&self, near: Location, otherwise: &str) -> Diagnostic {
        let mut reported = self.reported.borrow_mut();
        let first = reported.iter().position(|found| found.severity() == Severity::Error);
        match first.map(|index| reported.remove(index)) {
            Some(error) if error.location() != LocationKind::Unknown.into() => error,
            Some(error) => Diagnostic::error(near, error.message()),
            None => Diagnostic::error(near, otherwise),
        }
    }

    pub(crate) fn pass_manager(&self, passes: &str) -> Result<PassManager<'_>, String> {
        unsafe extern "C" fn append(text: MlirStringRef, problem: *mut c_void) {
            // SAFETY: `problem` is the string below, and `text` is alive during the call.
            let (text, problem) = unsafe { (StringRef::from_raw(text), &mut *problem.cast::<String>()) };
            problem.push_str(text.as_str().unwrap_or_default());
        }
        let (manager, mut problem) = (PassManager::new(&self.context), String::new());
        let (raw, text) = (manager.as_operation_pass_manager().to_raw(), StringRef::new(passes).to_raw());
        // SAFETY: all that is passed outlives the call. Melior wraps only the form that needs an anchor.
        let parsed =
            unsafe { mlirOpPassManagerAddPipeline(raw, text, Some(append), (&raw mut problem).cast()) };
        if parsed.value == 0 {
            let first = problem.lines().next().unwrap_or_default();
            return Err(format!("upstream MLIR says: {}", first.rsplit("error: ").next().unwrap_or(first)));
        }
        Ok(manager)
    }
}

fn root_location(module: &Module) -> Location {
    diagnostics::location(module.as_operation().location()).into()
}
