//! The analyses that passes and patterns can ask for by type.

use std::any::Any;

use laminir_core::{Body, Dominance};

use crate::{Flow, Loops};

/// Facts about a body that `analysis::<A>()` of a pass or a rewriter computes once, and keeps until the body
/// changes.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// struct CallCount(usize);
///
/// impl Analysis for CallCount {
///     fn compute(body: &Body) -> Self {
///         Self(body.walk(body.root()).filter(|&op| body.implements::<dyn CallLike>(op)).count())
///     }
/// }
///
/// let mut module = context.parse("in.mlir", "func.func private @f()  func.call @f() : () -> ()")?;
/// assert_eq!(Rewriter::new(&mut module, None).analysis::<CallCount>().0, 1);
/// # Ok::<(), Diagnostic>(())
/// ```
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
