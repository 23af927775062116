//! Compiles modules to native code, and runs them. It needs the feature `mlir`, and MLIR 22.
//!
//! A module takes these steps:
//!
//! 1. Each dialect's `Lowering` runs.
//! 2. `prepare` rewrites what upstream lowers wrongly or not at all, mostly into calls of the
//!    runtime.
//! 3. Upstream's conversions give LLVM IR.
//! 4. The runtime is linked in, and LLVM optimizes the whole.
#![cfg(feature = "mlir")]

extern crate laminir_framework as laminir;

mod compile;
mod executable;
mod llvm;
mod prepare;
mod process;

use std::io::{self, Write};

pub use laminir::backend::{Backend, Product};
use laminir::{Body, ContextBuilder, Diagnostic, Location, PassInfo, Result};
use laminir_func::FuncDialect;
use laminir_math::MathDialect;
use laminir_memref::MemRefDialect;
use laminir_scf::ScfDialect;
use laminir_vector::VectorDialect;

/// Gives a tool `run --native`, `build` and the pass `upstream`, and the dialects that those build
/// ops of.
pub fn register(builder: ContextBuilder) -> ContextBuilder {
    let builder = builder
        .dialect(FuncDialect)
        .dialect(MathDialect)
        .dialect(MemRefDialect);
    let builder = builder.dialect(ScfDialect).dialect(VectorDialect);
    builder
        .provide::<Box<dyn Backend>>(Box::new(Native))
        .provide(PassInfo::of::<laminir_mlir::Upstream>())
}

/// The [`Backend`] that compiles a [verified](Body::verify) module through LLVM at -O3.
///
/// A program runs in a process of its own, so a crash is an error like any other. Its parallel
/// loops use as many threads as the module's context has. That context needs the dialects that
/// [`register`] adds.
///
/// ```
/// # use laminir_framework::Context;
/// let context = laminir_native::register(Context::builder()).build();
/// let module = context.parse("in.mlir", r#"func.func @main() { vector.print str "hello" return }"#)?;
/// assert_eq!(laminir_native::Native.output_of(module)?, "hello");
/// # Ok::<(), laminir_framework::Diagnostic>(())
/// ```
pub struct Native;

impl Native {
    /// Runs `@main`, and returns what it prints.
    pub fn output_of(&self, module: Body) -> Result<String> {
        let mut output = Vec::new();
        self.run(module, "main", &mut output)
            .map_err(|error| Diagnostic::error(Location::UNKNOWN, error))??;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

impl Backend for Native {
    fn run(&self, module: Body, entry: &str, output: &mut dyn Write) -> io::Result<Result> {
        match module
            .context()
            .clone()
            .run(|| compile::program(module, entry))
        {
            Ok(program) => program.run(output),
            Err(error) => Ok(Err(error)),
        }
    }

    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        module
            .context()
            .clone()
            .run(|| compile::file(module, product, cpu))
    }
}
