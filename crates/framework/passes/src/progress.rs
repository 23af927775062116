//! Telling someone who waits what is being done.

use std::fmt::Display;

use laminir_core::Context;

/// Shows the steps of long work. [Provide](laminir_core::ContextBuilder::provide) it as a
/// `Box<dyn Progress>`.
pub trait Progress: Send + Sync {
    /// Starts a step, which lasts until the result is dropped.
    fn start(&self, description: String) -> Box<dyn Send>;
}

/// Tells the [`Progress`] of `context`, if it has one, of a step that lasts until the result is
/// dropped. Nothing may be printed in that time.
#[must_use]
pub fn start_step(context: &Context, description: impl Display) -> Option<Box<dyn Send>> {
    let progress = context.provided::<Box<dyn Progress>>().last()?;
    Some(progress.start(description.to_string()))
}
