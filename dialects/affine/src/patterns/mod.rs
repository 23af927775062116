//! What `--canonicalize` does with affine ops.

mod control;
mod digits;
mod maps;
mod memory;

use laminir::prelude::*;

patterns! {
    /// The canonicalizations of `affine`.
    pub CANONICALIZE;
    ..maps::PATTERNS;
    ..memory::PATTERNS;
    ..control::PATTERNS;
    ..digits::PATTERNS;
}
