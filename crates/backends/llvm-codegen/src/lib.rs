//! LLVM as a code generator, at -O3. It needs the feature `mlir`, and MLIR 22.
//!
//! The module crosses as the text that `laminir translate` writes.
#![cfg(feature = "mlir")]

extern crate laminir_framework as laminir;

mod jit;
mod machine;
mod messages;
mod unit;
mod unrolling;

use laminir::{Body, ContextBuilder, Diagnostic, Location, OwnedLocation, PassInfo, Result};
use laminir_native::{Code, CodeGenerator, Format, Imports, Weights};
use machine::Machine;
use unit::Unit;

/// Gives a tool `run --native` and `build` through LLVM, and the pass `upstream`.
pub fn register(builder: ContextBuilder) -> ContextBuilder {
    laminir_native::register(builder, &Llvm).provide(PassInfo::of::<laminir_mlir::Upstream>())
}

/// The code generator that makes the fastest code. After an error that LLVM calls fatal, it prints
/// that and ends the process with status 1.
pub struct Llvm;

impl CodeGenerator for Llvm {
    fn name(&self) -> &'static str {
        "llvm"
    }

    fn load(&self, module: Body, imports: Imports) -> Result<Box<dyn Code>> {
        compile(module, None, |machine, unit| {
            let (imported, exported) = unit.linked_names();
            let imported = imported
                .into_iter()
                .filter_map(|name| Some((imports(&name)?, name)))
                .collect();
            Ok(Box::new(jit::Loaded::new(
                &machine.object(unit)?,
                imported,
                exported,
            )?) as _)
        })
    }

    fn write(&self, mut module: Body, format: Format, cpu: Option<&str>) -> Result<Vec<u8>> {
        // They go through neither the text nor the optimizer.
        let weights = Weights::take_from(&mut module);
        compile(module, cpu, |machine, unit| {
            weights.iter().try_for_each(|it| unit.define(it))?;
            match format {
                Format::LlvmIr => Ok(unit.to_text().into()),
                Format::Assembly => machine.assembly(unit),
                Format::Object => machine.object(unit),
            }
        })
    }
}

/// Optimizes `module` for the processor `cpu`, and hands it to `finish`.
fn compile<T>(
    mut module: Body,
    cpu: Option<&str>,
    finish: impl FnOnce(&Machine, Unit) -> Result<T, String>,
) -> Result<T> {
    let machine =
        Machine::new(cpu).map_err(|problem| Diagnostic::error(Location::UNKNOWN, problem))?;
    let location = OwnedLocation::from(module.location(module.root()));
    unrolling::spare_blocked_loops(&mut module);
    // LLVM takes the alignments that the text leaves out from the layout that it has read so far.
    let text = format!("target datalayout = \"{}\"\n", machine.data_layout())
        + &laminir_llvm_ir::translate(&module, &Default::default())?;
    drop(module);

    let optimized = Unit::parse(&text).and_then(|unit| {
        machine.adopt(&unit);
        unit.verify()?;
        machine.run_passes(&unit, c"default<O3>")?;
        Ok(unit)
    });
    optimized
        .and_then(|unit| finish(&machine, unit))
        .map_err(|problem| Diagnostic::error(*location, problem))
}
