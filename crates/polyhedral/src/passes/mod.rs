//! The passes, and what they share.

mod loops;
mod optimize;
mod print;
mod raise;

use std::sync::Arc;

use laminir::prelude::*;
pub use loops::*;
pub use optimize::PolyhedralOptimize;
pub use print::{PrintDelinearization, PrintDependences};
pub use raise::RaiseToAffine;

use crate::{Arguments, CallFacts};

/// Adds the passes of this crate to a context.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    let passes = [
        PassInfo::of::<PrintDelinearization>(),
        PassInfo::of::<PrintDependences>(),
        PassInfo::of::<RaiseToAffine>(),
        PassInfo::of::<PolyhedralOptimize>(),
    ];
    passes.into_iter().chain(loops::all()).fold(context, ContextBuilder::provide)
}

/// The [`Pass::survey`] of a pass that keeps upstream's convention on arguments.
fn survey(module: &Body) -> Option<Survey> {
    Some(Arc::new(CallFacts::new(module, Arguments::Distinct)))
}

/// What the survey found, or else that nothing is known.
fn facts(cx: &PassContext) -> Arc<CallFacts> {
    cx.survey().unwrap_or_default()
}
