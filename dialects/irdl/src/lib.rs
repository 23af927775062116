//! The `irdl` dialect: dialects, written as IR.
//!
//! [`load`] turns such IR into the tables that the derives emit, and [`export`] does the reverse.
//!
//! ```mlir
//! irdl.dialect @box {
//!   irdl.type @of {
//!     %content = irdl.any
//!     irdl.parameters(content: %content)
//!   }
//!   irdl.operation @open {
//!     %content = irdl.any
//!     %box = irdl.parametric @box::@of<%content>
//!     irdl.operands(box: %box)
//!     irdl.results(content: %content)
//!   }
//! }
//! ```

extern crate laminir_framework as laminir;

mod export;
mod extensions;
mod load;
mod names;
mod ops;
mod types;

pub use export::export;
use laminir::Dialect;
pub use load::{Loaded, load};
pub use ops::*;
pub use types::*;

/// Dialects as IR.
#[derive(Dialect)]
#[dialect(name = "irdl")]
#[dialect(
    types(ConstraintHandle, RegionHandle),
    attributes(Variadicity, Variadicities)
)]
#[dialect(ops(DialectOp, Definition))]
#[dialect(ops(Parameters, ValueList, Attributes, Regions))]
#[dialect(ops(Any, Is, Base, ParametricOp, Combination, CPred, RegionOp))]
pub struct IrdlDialect;
