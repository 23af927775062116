//! Identities: rules that build no op, and so run whenever an op is folded.

mod choices;
mod floats;
mod integers;

use laminir::prelude::*;

patterns! {
    /// The identities of `arith`.
    pub IDENTITIES;
    ..integers::SUMS;
    ..integers::QUOTIENTS;
    ..integers::BITS;
    ..floats::FLOATS;
    ..choices::COMPARISONS;
    ..choices::SELECTS;
}
