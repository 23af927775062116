//! Which values matter.

use laminir_core::{Body, Op, Value};

use super::{Backward, Lattice};

/// The fact that an effect, a choice of path or a result of the program may depend on a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Live;

impl Lattice for Live {
    fn join(&self, _: &Self) -> Self {
        Self
    }
}

/// Finds the [`Live`] values.
pub struct LivenessAnalysis;

impl Backward for LivenessAnalysis {
    type Fact = Live;

    fn anything(&self, _: Value, _: &Body) -> Live {
        Live
    }

    fn operands(&self, op: Op, results: &[Option<&Live>], body: &Body) -> Vec<Option<Live>> {
        let is_needed = results.iter().any(Option::is_some) || !body.is_removable(op);
        vec![is_needed.then_some(Live); body.operands(op).len()]
    }
}
