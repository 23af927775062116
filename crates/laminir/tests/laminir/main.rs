//! Tests that run programs before and after passes.

mod affine_maps;
mod interpreter;

use laminir::prelude::*;

fn context() -> Context {
    laminir::Driver::standard().context().threads(1).build()
}

/// `text` after `passes`, which are written as in a pipeline.
fn optimized(context: &Context, text: &str, passes: &str) -> Body {
    let mut module = context.parse("in.mlir", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let pipeline = Pipeline::parse(context, &format!("builtin.module({passes})")).unwrap();
    pipeline.run(&mut module).into_result().unwrap_or_else(|error| panic!("{passes}: {error}\n{text}"));
    module
}
