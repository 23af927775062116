//! The passes of the dialect.

mod fix_scale;
mod legalize;
mod lower_shift;
mod replace_shift;

pub use fix_scale::FixScale;
use laminir::prelude::*;
pub use legalize::{Legalize, lane_alignment, split_into_rows};
pub use lower_shift::LowerShift;
pub use replace_shift::{REPLACE_SHIFT, ReplaceShift};

/// Names the passes that must run before a module is lowered to `llvm`.
pub(crate) fn provide_lowerings(builder: ContextBuilder) -> ContextBuilder {
    builder
        .provide(interpreter::KnownFunctions(replace_shift::is_ispc_shift))
        .provide(Lowering::of_ops::<LowerShift>(&[
            "vector.shift",
            "vector.rotate",
        ]))
        .provide(Lowering::of_ops_where::<Legalize>(legalize::needs_lowering))
        .provide(Lowering::of_ops_where::<FixScale>(
            fix_scale::depends_on_scale,
        ))
}
