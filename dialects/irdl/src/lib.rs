//! The `irdl` dialect: dialects, written as IR.
//!
//! `load` turns such IR into the tables that the derives emit, and [`export`] does the reverse.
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

#[cfg(feature = "load")]
mod dialect;
mod export;
mod extensions;
#[cfg(feature = "load")]
mod load;
mod names;
#[cfg(feature = "load")]
mod ops;
#[cfg(feature = "load")]
mod types;

pub use export::export;
#[cfg(feature = "load")]
pub use {
    dialect::IrdlDialect,
    load::{Loaded, load},
    ops::*,
    types::*,
};
