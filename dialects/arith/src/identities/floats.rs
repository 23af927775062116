//! Identities of floating-point arithmetic. Each holds for NaN and for both zeros.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) FLOATS;
    /// Adding the negative zero changes nothing. The positive one would change a negative zero.
    addf_zero: AddF(x, -0.0) => x;
    /// Subtracting the positive zero changes nothing.
    subf_zero: SubF(x, 0.0) => x;
    /// Multiplying by one changes nothing.
    mulf_one: MulF(x, 1.0) => x;
    /// Dividing by one changes nothing.
    divf_one: DivF(x, 1.0) => x;
    /// No float is below minus infinity.
    maximumf_least: MaximumF(x, y) where is_infinite(y) && is_negative(y) => x;
    /// No float is above infinity.
    minimumf_greatest: MinimumF(x, y) where is_infinite(y) && !is_negative(y) => x;
    /// A NaN is passed over.
    maxnumf_nan: MaxNumF(x, y) where is_nan(y) => x;
    /// A NaN is passed over.
    minnumf_nan: MinNumF(x, y) where is_nan(y) => x;
}
