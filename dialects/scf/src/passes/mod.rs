//! The lowering to branches.

mod stack;
mod to_cf;

pub use stack::{free_on_exit, move_to_heap};
pub(crate) use to_cf::lower_execute_region;
pub use to_cf::{ConvertToCf, TO_CF, make_sequential};
