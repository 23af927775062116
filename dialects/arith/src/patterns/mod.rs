//! Canonicalizations. A rewritten op never inherits overflow flags: its intermediate values are
//! different ones.

mod casts;
mod choices;
mod sums;

use laminir::prelude::*;

patterns! {
    /// The canonicalizations of `arith`.
    pub CANONICALIZE;
    ..sums::SUMS;
    ..casts::CASTS;
    ..choices::CHOICES;
}
