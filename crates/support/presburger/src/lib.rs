//! Sets of integer points that are described by linear constraints, floor divisions and existential
//! variables.
//!
//! Every answer is exact. A query that would overflow, or use up its [`Budget`], answers
//! [`Unknown`] instead.
//!
//! ```
//! use laminir_presburger::{Budget, Linear, Polyhedron};
//!
//! // No even number lies strictly between 2 and 4.
//! let x = Linear::variable(0);
//! let mut set = Polyhedron::universe(1);
//! let half = set.floor_div(&x, 2);
//! set.require_zero(&x - &half * 2);
//! set.require_non_negative(&x - 3);
//! set.require_non_negative(-&x + 3);
//! assert_eq!(set.is_empty(&Budget::default()), Ok(true));
//! ```

mod elimination;
mod generators;
mod linear;
mod polyhedron;
mod program;
mod relation;
mod set;

use std::cell::Cell;
use std::fmt;

pub use generators::Generator;
pub use linear::Linear;
pub use polyhedron::{Optimum, Polyhedron};
pub use program::{IntegerProgram, Relaxation};
pub use relation::Relation;
pub use set::Set;

/// Why a query has no answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Unknown {
    /// It needs more work than its budget has left.
    OutOfBudget,
    /// It needs a coefficient that does not fit in 64 bits.
    Overflow,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfBudget => "the analysis ran out of its budget",
            Self::Overflow => "the analysis met a number that is too large",
        })
    }
}

impl std::error::Error for Unknown {}

/// The outcome of a query.
pub type Answer<T> = Result<T, Unknown>;

/// The work that queries may still do, counted in constraints handled.
#[derive(Debug)]
pub struct Budget(Cell<u64>);

impl Default for Budget {
    fn default() -> Self {
        Self::new(1_000_000)
    }
}

impl Budget {
    /// A budget of so many steps.
    pub fn new(steps: u64) -> Self {
        Self(Cell::new(steps))
    }

    /// The steps that are left.
    pub fn left(&self) -> u64 {
        self.0.get()
    }

    /// Takes `steps`, or else all that is left.
    pub fn spend(&self, steps: usize) -> Answer<()> {
        let left = self.0.get().checked_sub(steps as u64);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(Unknown::OutOfBudget)
    }
}
