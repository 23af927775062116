//! A module's way to upstream and back.

use std::sync::Arc;

use laminir::{
    Body, Context, Diagnostic, Location, LocationKind, ParseOptions, PrintOptions, Result, Severity,
};
use melior::StringRef;
use melior::dialect::DialectRegistry;
use melior::ir::Module;
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use melior::pass::PassManager;
use melior::utility::{register_all_dialects, register_all_llvm_translations, register_all_passes};
use mlir_sys::{mlirOpPassManagerAddPipeline, mlirOperationPrintWithFlags};

use crate::diagnostics::{self, Reports};
use crate::{binary, text};

/// An upstream context that knows all of upstream's dialects and passes, and keeps what they
/// report.
///
/// Bridges share nothing but upstream's table of passes, which the first one fills, so each thread
/// may have its own. Upstream recurses over nested IR on the caller's stack: deep modules need that
/// of [`Context::run`].
pub struct Bridge {
    context: melior::Context,
    reported: Arc<Reports>,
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
        // The context copies the registry.
        let context = melior::Context::new_with_registry(&registry, false);
        register_all_llvm_translations(&context);
        context.set_allow_unregistered_dialects(true);
        Self {
            reported: Reports::of(&context),
            context,
        }
    }

    /// The context of the modules that [`export`](Self::export) gives.
    pub fn context(&self) -> &melior::Context {
        &self.context
    }

    /// A copy of `module` for upstream, which verifies it. Ops that upstream does not know stay
    /// opaque.
    pub fn export(&self, module: &Body) -> Result<Module<'_>> {
        match self.export_bytecode(module) {
            Some(theirs) => Ok(theirs),
            None => self.read(&module.to_text(crossing_form()), module),
        }
    }

    /// What upstream's `passes` make of `module`. Unlike an [`export`](Self::export) and an
    /// [`import`](Self::import), this keeps external resources, and what the types and attributes
    /// that upstream does not know refer to.
    pub fn transform(&self, module: &Body, passes: &str) -> Result<Body> {
        if let Some(mut theirs) = self.export_bytecode(module) {
            self.run_passes(&mut theirs, passes)?;
            return self.import(&theirs, module.context());
        }

        let (text, loan) = module.lend(crossing_form());
        let mut theirs = self.read(&text, module)?;
        self.run_passes(&mut theirs, passes)?;
        let mut options = ParseOptions::default();
        options.loan = loan;
        take_back(&theirs, module.context(), &options)
    }

    /// If that fails, it reports nothing: the text then gives the better error.
    fn export_bytecode(&self, module: &Body) -> Option<Module<'_>> {
        let earlier = self.reported.lock().len();
        let theirs = binary::export(module, &self.context);
        if theirs.is_none() {
            self.reported.lock().truncate(earlier);
        }
        theirs
    }

    /// Has upstream read the `text` of `module`.
    fn read(&self, text: &str, module: &Body) -> Result<Module<'_>> {
        let root = module.location(module.root());
        if text.contains('\0') {
            // Strings are escaped, but the body of an unknown type or attribute is not. Melior
            // would panic.
            return Err(Diagnostic::error(
                root,
                "upstream MLIR cannot read a module with a null character",
            ));
        }
        // Melior does not tie the module to its context. This function's signature does.
        let parse = || {
            let earlier = self.reported.lock().len();
            let parsed = Module::parse(&self.context, text);
            for report in &mut self.reported.lock()[earlier..] {
                // The verifier points at ops' own locations, but the parser into the text, which it
                // calls `-`.
                let place = module.context().location_attribute(report.location());
                if matches!(place.as_location(), Some(LocationKind::File { file, .. }) if file.as_str() == "-")
                {
                    let message = format_args!("upstream MLIR says: {}", report.message());
                    *report = Diagnostic::new(report.severity(), root, message);
                }
            }
            parsed
        };
        self.attempt(parse, root, "upstream MLIR cannot read the module")
    }

    /// A verified copy of upstream's `module`. Unless `context` [allows unregistered
    /// dialects](laminir::ContextBuilder::allow_unregistered), it must know every op.
    pub fn import(&self, module: &Module, context: &Context) -> Result<Body> {
        match binary::import(module, context) {
            Some(ours) => Ok(ours),
            None => take_back(module, context, &ParseOptions::default()),
        }
    }

    /// Runs upstream's passes, written as inside `builtin.module(...)`: `func.func(cse),inline`.
    /// The module must be of this bridge's context. After an error it may be invalid.
    pub fn run_passes(&self, module: &mut Module, passes: &str) -> Result {
        let root = root_location(module);
        self.check_owner(module)?;
        let manager = self
            .pass_manager(passes)
            .map_err(|problem| Diagnostic::error(root, problem))?;
        self.attempt(
            || manager.run(module).ok(),
            root,
            "one of upstream's passes failed",
        )
    }

    /// Takes the warnings, remarks and further errors that upstream has reported.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.reported.lock())
    }

    /// Neither melior nor upstream checks this, and passes would leave the types of one context in
    /// the other's IR.
    fn check_owner(&self, module: &Module) -> Result {
        if module.context() == self.context {
            return Ok(());
        }
        Err(Diagnostic::error(
            root_location(module),
            "the module belongs to another context of upstream MLIR",
        ))
    }

    /// If `work` fails, takes the first error that it has reported. Where there is none, the error
    /// is `otherwise`, and where it has no place, that is `near`.
    fn attempt<T>(
        &self,
        work: impl FnOnce() -> Option<T>,
        near: Location,
        otherwise: &str,
    ) -> Result<T> {
        let earlier = self.reported.lock().len();
        if let Some(result) = work() {
            return Ok(result);
        }
        let mut reported = self.reported.lock();
        let first =
            (earlier..reported.len()).find(|&index| reported[index].severity() == Severity::Error);
        Err(match first.map(|index| reported.remove(index)) {
            Some(error) if error.location() != LocationKind::Unknown.into() => error,
            Some(error) => Diagnostic::error(near, error.message()),
            None => Diagnostic::error(near, otherwise),
        })
    }

    pub(crate) fn pass_manager(&self, passes: &str) -> Result<PassManager<'_>, String> {
        let manager = PassManager::new(&self.context);
        let raw = manager.as_operation_pass_manager().to_raw();
        let text = StringRef::new(passes).to_raw();
        // SAFETY: all that is passed outlives the call. Melior wraps only the form that needs an
        // anchor.
        let (parsed, problem) = text::printed(|callback, data| unsafe {
            mlirOpPassManagerAddPipeline(raw, text, callback, data)
        });
        if parsed.value == 0 {
            // What is wrong with the value of an option goes to the standard error, and leaves a
            // blank line here.
            let first = problem.trim_start().lines().next().unwrap_or_default();
            return Err(format!(
                "upstream MLIR says: {}",
                first.rsplit("error: ").next().unwrap_or(first)
            ));
        }
        Ok(manager)
    }
}

fn crossing_form() -> PrintOptions {
    let mut options = PrintOptions::default();
    options.generic = true;
    options.locations = true;
    options
}

fn take_back(module: &Module, context: &Context, options: &ParseOptions) -> Result<Body> {
    let flags = OperationPrintingFlags::new()
        .print_generic_operation_form()
        .enable_debug_info(true, false);
    // SAFETY: the module and the flags outlive the call.
    let ((), text) = text::printed(|callback, data| unsafe {
        mlirOperationPrintWithFlags(
            module.as_operation().to_raw(),
            flags.to_raw(),
            callback,
            data,
        )
    });
    let read = || -> Result<Body> {
        let body = context.parse_source(&*context.add_source("<from upstream>", text)?, options)?;
        body.verify(None)
            .map_err(|mut errors| errors.swap_remove(0))?;
        Ok(body)
    };
    read().map_err(|error| {
        let message = format_args!(
            "cannot take the module from upstream MLIR: {}",
            error.message()
        );
        Diagnostic::error(root_location(module), message).note(error.location(), "here")
    })
}

fn root_location(module: &Module) -> Location {
    diagnostics::location(module.as_operation().location()).into()
}
