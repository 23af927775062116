//! Canonicalizations.

mod arithmetic;
mod elements;
mod insertions;
pub(crate) mod masks;
mod memory;
mod positions;
mod selections;
pub(crate) mod shuffles;
mod transfers;

use laminir::prelude::*;

use crate::Mask;

patterns! {
    /// The canonicalizations of `vector`.
    pub CANONICALIZE;
    ..positions::PATTERNS;
    ..selections::PATTERNS;
    ..elements::PATTERNS;
    ..insertions::PATTERNS;
    ..shuffles::PATTERNS;
    ..masks::PATTERNS;
    ..memory::PATTERNS;
    ..transfers::PATTERNS;
    ..arithmetic::PATTERNS;
}

/// `None` for an op in a `vector.mask`, which computes something else there and must stay alone.
fn unmasked(op: impl Into<Op>, body: &Body) -> Option<()> {
    require(Mask::around(op, body).is_none())
}

/// Whether a mask is set, if it is a constant that is the same in all lanes.
fn uniform_mask(mask: Value, body: &Body) -> Option<bool> {
    Some(
        !crate::movement::uniform_lane(body.constant(mask)?)?
            .int()
            .is_zero(),
    )
}
