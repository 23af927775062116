//! The analyses that passes and patterns can ask for by type.

use std::any::Any;

use laminir_core::{Body, Dominance};

use crate::{Flow, Loops};

/// Facts about a body that `analysis::<A>()` of a pass or a rewriter computes once, and keeps until the body
/// changes.
pub trait Analysis: Any {
    /// Analyzes `body`.
    fn compute(body: &Body) -> Self;
}

impl Analysis for Dominance {
    fn compute(body: &Body) -> Self {
        Self::new(body)
    }
}

impl Analysis for Flow {
    fn compute(body: &Body) -> Self {
        Self::new(body)
    }
}

impl Analysis for Loops {
    fn compute(body: &Body) -> Self {
        Self::new(body, &Dominance::new(body))
    }
}
