//! Cranelift as a [`CodeGenerator`].

use std::ffi::c_void;

use laminir::{Body, Diagnostic, Location, Result};
use laminir_cranelift::Loaded;

use crate::generator::{Code, CodeGenerator, Format, Imports};

/// The code generator that needs nothing installed. It compiles many times faster than LLVM, to
/// slower code.
pub struct Cranelift;

impl CodeGenerator for Cranelift {
    fn name(&self) -> &'static str {
        "cranelift"
    }

    fn usable(&self, target: laminir::Target) -> laminir::Target {
        target.narrowed()
    }

    fn load(&self, module: Body, imports: Imports) -> Result<Box<dyn Code>> {
        Ok(Box::new(laminir_cranelift::load(module, imports)?))
    }

    fn write(&self, module: Body, format: Format, cpu: Option<&str>) -> Result<Vec<u8>> {
        let problem = match format {
            Format::Object => return laminir_cranelift::object(module, cpu),
            Format::LlvmIr if cpu.is_none() => {
                return Ok(laminir_llvm_ir::translate(&module, &Default::default())?.into());
            }
            Format::LlvmIr => {
                "without LLVM, the IR is for no particular processor: give the --cpu to clang instead"
            }
            Format::Assembly => {
                "Cranelift writes no assembly: write an object file, or use --backend llvm"
            }
        };
        Err(Diagnostic::error(Location::UNKNOWN, problem))
    }
}

impl Code for Loaded {
    fn address(&self, name: &str) -> Option<*const c_void> {
        Loaded::address(self, name)
    }
}
