mod to_cf;

pub(crate) use to_cf::lower_execute_region;
pub use to_cf::{ConvertToCf, TO_CF};
