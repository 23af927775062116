//! The intrinsics, `llvm.intr.*`, by family. Each calls the function of LLVM that has its name.

mod debug;
mod float;
mod hints;
mod integer;
mod masked;
mod matrix;
mod memory;
mod predicated;
mod reduce;
mod vector;

pub use debug::*;
pub use float::*;
pub use hints::*;
pub use integer::*;
pub use masked::*;
pub use matrix::*;
pub use memory::*;
pub use predicated::*;
pub use reduce::*;
pub use vector::*;
