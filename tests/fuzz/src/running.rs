//! Running passes on a module, and verifying what they leave.

use laminir::{Body, Context, Diagnostic, Pipeline, PipelineOptions};

/// The inner error is the pass's own. The outer one says that it left invalid IR.
pub fn apply(module: &mut Body, pass: &str) -> Result<laminir::Result, String> {
    let context = module.context().clone();
    let pipeline = Pipeline::parse(&context, &format!("builtin.module({pass})"))
        .map_err(|it| it.to_string())?;
    run(module, &pipeline, pass)
}

pub fn run(module: &mut Body, pipeline: &Pipeline, name: &str) -> Result<laminir::Result, String> {
    let mut options = PipelineOptions::default();
    options.skip_verification = true;
    let outcome = pipeline.run_with(module, &options).into_result();
    match outcome.is_ok().then(|| module.verify(None)) {
        Some(Err(errors)) => Err(describe(
            &format!("invalid IR after {name}"),
            &errors[0],
            module.context(),
        )),
        _ => Ok(outcome),
    }
}

pub fn describe(cause: &str, error: &Diagnostic, context: &Context) -> String {
    format!(
        "{cause}: {}\n{}",
        error.message(),
        context.render(error, false)
    )
}
