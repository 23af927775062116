//! A code generator as the [`Backend`] of `run --native` and `build`.

use std::io::{self, Write};

use laminir::backend::{Backend, Completion, Invocation, Product};
use laminir::{Body, Context, ContextBuilder, Diagnostic, Location, Result, Target, start_step};

use crate::executable::link;
use crate::generator::{CodeGenerator, Format};
use crate::prepare::harness::Harness;
use crate::prepare::{Goal, prepare};
use crate::process::Program;

/// Gives a tool `run --native` and `build` with `generator`, and the dialects that those build ops of.
pub fn register(builder: ContextBuilder, generator: &'static dyn CodeGenerator) -> ContextBuilder {
    laminir_to_llvm::register(builder)
        .provide::<Box<dyn Backend>>(Box::new(NativeBackend(generator)))
}

/// Compiles a [verified](Body::verify) module with one code generator.
///
/// A program runs in a process of its own, so a crash is an error like any other. Its parallel
/// loops use as many threads as the module's context has.
pub struct NativeBackend(pub &'static dyn CodeGenerator);

impl NativeBackend {
    /// Runs `@main`, and returns what it prints.
    pub fn output_of(&self, module: Body) -> Result<String> {
        let mut output = Vec::new();
        self.run(module, Invocation::of("main"), &mut output)
            .map_err(|error| Diagnostic::error(Location::UNKNOWN, error))??;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn announce(&self, context: &Context) -> Option<Box<dyn Send>> {
        start_step(
            context,
            format_args!("generating code with {}", self.0.name()),
        )
    }

    fn write(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        let (goal, format) = match product {
            Product::LlvmIr => (Goal::Library, Format::LlvmIr),
            Product::Assembly => (Goal::Library, Format::Assembly),
            Product::Object => (Goal::Library, Format::Object),
            Product::Executable(entry) => (Goal::Executable { entry }, Format::Object),
        };
        let prepared = prepare(module, goal)?;
        let _step = self.announce(prepared.module.context());
        let bytes = self.0.write(prepared.module, format, cpu)?;
        if !matches!(product, Product::Executable(_)) {
            return Ok(bytes);
        }
        let cannot_link = |problem| {
            Diagnostic::error(
                prepared.location,
                format!("cannot link the executable: {problem}"),
            )
        };
        link(&bytes).map_err(cannot_link)
    }
}

impl Backend for NativeBackend {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn usable(&self, target: Target) -> Target {
        self.0.usable(target)
    }

    fn run(
        &self,
        module: Body,
        call: Invocation,
        output: &mut dyn Write,
    ) -> io::Result<Result<Completion>> {
        let context = module.context().clone();
        let loaded = context.run(|| {
            let threads = rayon::current_num_threads();
            let harness = Harness::new(&module, call)?;
            let goal = Goal::Run {
                entry: call.entry,
                harness: harness.as_ref(),
                threads,
            };
            let prepared = prepare(module, goal)?;
            let _step = self.announce(&context);
            let program = Program::load(prepared, self.0)?;
            Ok((program, harness))
        });
        let (program, harness) = match loaded {
            Ok(loaded) => loaded,
            Err(error) => return Ok(Err(error)),
        };
        Ok(program.run(output)?.map(|finished| Completion {
            results: harness
                .map(|it| it.results(&finished.sent))
                .unwrap_or_default(),
            best: finished.best,
        }))
    }

    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        let context = module.context().clone();
        context.run(|| self.write(module, product, cpu))
    }
}
