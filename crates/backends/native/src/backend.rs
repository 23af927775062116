//! A code generator as the [`Backend`] of `run --native` and `build`.

use std::io::{self, Write};

use laminir::backend::{Backend, Product};
use laminir::{Body, ContextBuilder, Diagnostic, Location, Result};

use crate::executable::link;
use crate::generator::{CodeGenerator, Format};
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
        self.run(module, "main", &mut output)
            .map_err(|error| Diagnostic::error(Location::UNKNOWN, error))??;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn write(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        let (goal, format) = match product {
            Product::LlvmIr => (Goal::Library, Format::LlvmIr),
            Product::Assembly => (Goal::Library, Format::Assembly),
            Product::Object => (Goal::Library, Format::Object),
            Product::Executable(entry) => (Goal::Executable { entry }, Format::Object),
        };
        let prepared = prepare(module, goal)?;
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

    fn run(&self, module: Body, entry: &str, output: &mut dyn Write) -> io::Result<Result> {
        let context = module.context().clone();
        let program = context.run(|| {
            let threads = rayon::current_num_threads();
            Program::load(prepare(module, Goal::Run { entry, threads })?, self.0)
        });
        match program {
            Ok(program) => program.run(output),
            Err(error) => Ok(Err(error)),
        }
    }

    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        let context = module.context().clone();
        context.run(|| self.write(module, product, cpu))
    }
}
