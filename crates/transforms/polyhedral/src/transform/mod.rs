//! Transformations of affine loops, as library calls.
//!
//! Each either edits the body and keeps what the program does, or leaves it as it was and says why.
//! Those that change the order of iterations take the [`CallFacts`](crate::CallFacts) of the
//! module, and ask [`LoopAnalysis`](crate::LoopAnalysis) whether they may.
//!
//! They use only what is proved. Where buffers may overlap, or a new bound may overflow,
//! [`guarded`] lets them go ahead under a run-time check.

mod coalesce;
mod context;
mod contract;
mod distribute;
mod edit;
mod fuse;
mod guarded;
mod hoist;
mod interchange;
mod legality;
mod loops;
mod normalize;
mod parallelize;
mod reduction;
mod room;
mod scalars;
mod simplify;
mod tile;
mod unroll;
mod vectorize;

use std::fmt;

pub use coalesce::{coalesce, coalesce_scf};
pub use contract::contract;
pub(crate) use contract::sink_into_guard;
pub use distribute::distribute;
pub use fuse::fuse;
pub use guarded::guarded;
pub(crate) use guarded::{hopeful_facts, retry_guarded};
pub use hoist::hoist_invariants;
pub(crate) use interchange::stride_costs;
pub use interchange::{interchange, skew, skew_factor};
use laminir_presburger::Unknown;
pub use loops::{band, trip_count};
pub use normalize::normalize;
pub use parallelize::parallelize;
pub use scalars::replace_scalars;
pub(crate) use scalars::{erase_unread_buffer, has_needless_accesses};
pub use simplify::simplify;
pub use tile::tile;
pub(crate) use tile::tile_size_for_cache;
pub use unroll::{unroll, unroll_and_jam, unroll_fully};
pub use vectorize::{Lanes, vectorize};

/// Why code was left alone.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Refusal {
    reason: String,
    remedy: Option<Remedy>,
}

/// A run-time check that may overcome a [`Refusal`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Remedy {
    /// That buffers do not overlap.
    Apart,
    /// That sizes are far from the ends of `index`.
    Modest,
}

impl Refusal {
    fn new(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            remedy: None,
        }
    }

    /// A refusal that may only be due to buffers which could overlap.
    pub(crate) fn of_memory(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            remedy: Some(Remedy::Apart),
        }
    }

    fn of_overflow() -> Self {
        Self {
            reason: "a new bound could overflow".into(),
            remedy: Some(Remedy::Modest),
        }
    }

    pub(crate) fn has_remedy(&self) -> bool {
        self.remedy.is_some()
    }
}

/// What a transformation gives.
pub type Attempt<T = ()> = Result<T, Refusal>;

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::new(reason)
    }
}

impl From<Unknown> for Refusal {
    fn from(unknown: Unknown) -> Self {
        Self::of_memory(format!("the dependences are not known: {unknown}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Refusal {}

/// Refuses for `reason` unless `condition` holds.
fn refuse_unless(condition: bool, reason: &str) -> Attempt {
    if condition {
        Ok(())
    } else {
        Err(reason.into())
    }
}

const TOO_LARGE: &str = "a bound or a step would be too large";
