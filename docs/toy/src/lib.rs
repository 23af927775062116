//! A compiler for Toy, a small language of tensors, from its source text to affine loops.

pub mod dialect;
pub mod front;
pub mod passes;

use laminir::prelude::*;
use passes::{InferShapes, SplitStructs, ToAffine};

/// A tool that knows the standard dialects, and `toy` with its passes.
pub fn driver() -> laminir::Driver {
    laminir::Driver::standard()
        .dialect(dialect::ToyDialect)
        .pass::<SplitStructs>()
        .pass::<InferShapes>()
        .pass::<ToAffine>()
}

/// How far to compile.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// The IR as the front end builds it.
    Source,
    /// With each struct split into its tensors.
    Structs,
    /// One function, in which every tensor has a shape.
    Shapes,
    /// Affine loops over buffers.
    Loops,
}

const STAGES: [(Stage, &str, &str); 4] = [
    (Stage::Source, "source", ""),
    (Stage::Structs, "structs", "canonicalize, toy-split-structs"),
    (Stage::Shapes, "shapes", "inline{growth-budget=100000}, toy.func(toy-infer-shapes), canonicalize, cse"),
    (Stage::Loops, "loops", "toy-to-affine, canonicalize, cse"),
];

impl Stage {
    pub fn named(name: &str) -> Option<Self> {
        STAGES.iter().find(|stage| stage.1 == name).map(|stage| stage.0)
    }
}

/// The IR of the program `text` after the stage `last`. Errors call the text `name`.
pub fn compile(context: &Context, name: &str, text: &str, last: Stage) -> Result<Body> {
    let source = context.add_source(name, text)?;
    let program = front::parse(&source)?;
    let mut module = front::emit(context, &source, &program)?;
    for (_, _, passes) in STAGES.iter().filter(|stage| stage.0 <= last) {
        let pipeline = Pipeline::parse(context, &format!("builtin.module({passes})"));
        pipeline.map_err(|error| error.to_diagnostic(context))?.run(&mut module).into_result()?;
    }
    Ok(module)
}
