//! Asking long work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Diagnostic, Location, Result};

/// A flag that another thread raises to end the work in a [context](crate::ContextBuilder::interrupt)
/// with an error. Pipelines look at it before each pass, drivers after each rewrite, and the interpreter
/// in each block. Clones share the flag.
///
/// ```
/// # use laminir_core::{Context, Interrupt, Location};
/// let interrupt = Interrupt::default();
/// let context = Context::builder().interrupt(interrupt.clone()).build();
/// interrupt.raise();
/// assert!(context.interrupt().check(Location::UNKNOWN).is_err());
/// ```
#[derive(Clone, Default, Debug)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks the work to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets new work run.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the work is to stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// An error at `location`, if the work is to stop.
    #[inline]
    pub fn check(&self, location: Location) -> Result {
        if self.is_raised() {
            return Err(Diagnostic::error(location, "the work was interrupted"));
        }
        Ok(())
    }

    /// The flag itself, for code that knows nothing of contexts.
    pub fn flag(&self) -> &Arc<AtomicBool> {
        &self.0
    }
}
