//! Native code: running a module, writing it to a file, or calling its functions from Rust.
//!
//! The feature `cranelift` gives a code generator that needs nothing installed, and the feature
//! `native` gives LLVM.

use std::io::{self, Write};

pub use laminir_framework::backend::{Backend, Completion, Invocation, Product};
use laminir_framework::{Body, ContextBuilder, Diagnostic, Location, Result};
#[cfg(feature = "native")]
pub use laminir_llvm_codegen::Llvm;
#[cfg(feature = "cranelift")]
pub use laminir_native::Cranelift;
pub use laminir_native::{
    Argument, Arguments, Array, Buffer, Code, CodeGenerator, Compiled, Format, HostFunction,
    Imports, Jit, NativeBackend, Passed, Results, Scalar, Shaped,
};

/// The code generators of this build, the default first.
const GENERATORS: &[&dyn CodeGenerator] = &[
    #[cfg(feature = "native")]
    &Llvm,
    #[cfg(feature = "cranelift")]
    &Cranelift,
];

/// Gives a tool `run --native` and `build` with each code generator of this build, and with LLVM
/// also the pass `upstream`.
pub fn register(builder: ContextBuilder) -> ContextBuilder {
    #[cfg(feature = "cranelift")]
    let builder = laminir_native::register(builder, &Cranelift);
    #[cfg(feature = "native")]
    let builder = laminir_llvm_codegen::register(builder);
    builder
}

/// Compiles with the code generator that `LAMINIR_BACKEND` names, or else with LLVM if this build
/// has it. The module's context needs the dialects of [`Driver::standard`](crate::Driver::standard),
/// or those that [`register`] adds.
///
/// ```
/// let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", r#"func.func @main() { vector.print str "hello" return }"#)?;
/// assert_eq!(laminir::native::Native.output_of(module)?, "hello");
/// # Ok::<(), laminir::Diagnostic>(())
/// ```
pub struct Native;

impl Native {
    /// Runs `@main` in a process of its own, and returns what it prints.
    pub fn output_of(&self, module: Body) -> Result<String> {
        NativeBackend(chosen()?).output_of(module)
    }

    /// A compiler for functions that are to be called in this process.
    pub fn jit(&self) -> Result<Jit> {
        Ok(Jit::new(chosen()?))
    }
}

fn chosen() -> Result<&'static dyn CodeGenerator> {
    let Some(name) = std::env::var("LAMINIR_BACKEND")
        .ok()
        .filter(|name| !name.is_empty())
    else {
        return Ok(GENERATORS[0]);
    };
    let missing = || {
        Diagnostic::error(
            Location::UNKNOWN,
            format!("LAMINIR_BACKEND is '{name}', which this program does not have"),
        )
    };
    GENERATORS
        .iter()
        .copied()
        .find(|it| it.name() == name)
        .ok_or_else(missing)
}

impl Backend for Native {
    fn name(&self) -> &'static str {
        chosen().unwrap_or(GENERATORS[0]).name()
    }

    fn run(
        &self,
        module: Body,
        call: Invocation,
        output: &mut dyn Write,
    ) -> io::Result<Result<Completion>> {
        match chosen() {
            Ok(generator) => NativeBackend(generator).run(module, call, output),
            Err(error) => Ok(Err(error)),
        }
    }

    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
        NativeBackend(chosen()?).build(module, product, cpu)
    }
}
