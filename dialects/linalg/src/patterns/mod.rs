//! The canonicalizations, by the idea that they share.

mod casts;
mod fills;
mod moves;
mod packs;

use laminir::prelude::*;

patterns! {
    /// The canonicalizations of `linalg`.
    pub CANONICALIZE;
    ..casts::PATTERNS;
    ..moves::PATTERNS;
    ..fills::PATTERNS;
    ..packs::PATTERNS;
}
