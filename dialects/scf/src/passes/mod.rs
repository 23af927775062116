mod to_cf;

pub use to_cf::{ConvertToCf, TO_CF};
