//! MLIR's bytecode, in its versions 0 to 6.
//!
//! A dialect needs no code for it. The properties of an op are laid out by its declaration, and a
//! type or attribute is stored as its text unless its dialect has an [`Encoding`].
//!
//! ```
//! # use laminir_bytecode as bytecode;
//! # use laminir_core::Context;
//! let context = Context::default();
//! let module = context.parse("in.mlir", "module @empty {}")?;
//! let bytes = bytecode::encode(&module, &Default::default())?.to_vec();
//! let copy = bytecode::read(&context, "in.mlirbc", bytes)?;
//! assert_eq!(copy.to_string(), module.to_string());
//! # Ok::<(), laminir_core::Diagnostic>(())
//! ```

extern crate laminir_core as laminir;

mod format;
mod hooks;
mod layout;
mod read;
mod write;

pub use format::{MAGIC, VERSION};
pub use hooks::{Encoding, Versioned};
pub use layout::RequiredProperty;
pub use read::{EntityReader, ReadError, ReadOptions, read, read_with};
pub use write::{Encoded, EntityWriter, WriteOptions, encode};
