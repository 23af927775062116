//! An interpreter that checks for undefined behaviour.
//!
//! Each function is decoded once into closures over numbered slots. Constants, [`Arithmetic`],
//! calls, branches and returns are known from their traits and interfaces; any other op says what
//! it means by implementing [`Semantics`].
//!
//! [`Arithmetic`]: laminir_core::Arithmetic

extern crate laminir_core as laminir;

mod addresses;
mod arithmetic;
mod code;
mod datum;
mod decode;
mod fault;
mod lanes;
mod library;
mod machine;
mod memory;
mod parallel;
mod place;
mod resources;
mod run;
mod session;

pub use addresses::{Bytes, window};
pub use code::{Code, External, Step};
pub use datum::{Datum, Object, Poison};
pub use decode::{Decoder, Semantics};
pub use fault::Fault;
pub use lanes::Lanes;
#[doc(hidden)]
pub use library::scalar_named;
pub use library::{Library, is_library_function, write_memref, write_number};
pub use machine::{Machine, Room, Slot};
pub use memory::{Element, Lifetime, MemRef};
pub use place::{Place, Subscript};
pub use run::{AroundMain, Interpreter, Returned, find_function, fits_parameter};
pub use session::{Failure, GlobalBuffer, KnownFunctions, Opaque, Sampler, Session};
