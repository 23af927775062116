//! Rewrites of one op, as functions that a pass can call.

mod decompose;
mod morph;
mod tile;
mod vectorize;

pub use decompose::decompose;
pub use morph::{categorize, generalize, specialize};
pub use tile::{TileLoops, Tiled, fuse_producer, tile};
pub use vectorize::vectorize;
