//! Tests that run programs before and after passes.

mod affine_maps;
#[cfg(feature = "tensors")]
mod bufferize;
mod building;
mod bytecode;
mod checking;
mod conversions;
mod corners;
mod data_layout;
mod dense;
mod derives;
mod effects;
mod formulas;
mod general_passes;
mod hooks;
mod inlining;
mod interpreter;
#[cfg(feature = "tensors")]
mod linalg;
#[cfg(feature = "llvm")]
mod llvm;
mod loops;
mod mistakes;
mod own_ops;
mod polyhedral;
#[cfg(feature = "prove")]
mod proofs;
#[cfg(feature = "tensors")]
mod random_tensors;
mod rules;
#[cfg(feature = "saturate")]
mod saturation;
mod slots;
mod strings;
mod symbols;
#[cfg(feature = "tensors")]
mod tensor_optimize;
mod vectors;
mod views;

use laminir::prelude::*;

fn context() -> Context {
    laminir::Driver::standard().context().threads(1).build()
}

/// What `module` prints, or why it fails.
fn printed(module: &Body) -> Result<String, String> {
    let interpreter = Interpreter::default().max_steps(10_000_000);
    interpreter
        .output_of(module)
        .map_err(|error| error.to_string())
}

/// The seeds of a random test: `count` of them, or as many as `LAMINIR_SEEDS` says.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("LAMINIR_SEEDS").map_or(count, |text| text.parse().unwrap())
}

/// `text` after `passes`, which are written as in a pipeline.
fn optimized(context: &Context, text: &str, passes: &str) -> Body {
    let mut module = context
        .parse("in.mlir", text)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    let pipeline = Pipeline::parse(context, &format!("builtin.module({passes})")).unwrap();
    pipeline
        .run(&mut module)
        .into_result()
        .unwrap_or_else(|error| panic!("{passes}: {error}\n{text}"));
    module
}
