//! Machine code for a module of the `llvm` dialect, through Cranelift: in this process with
//! [`load`], or as an object file with [`object`].
//!
//! Each function takes three steps, in parallel with the others:
//!
//! 1. `legalize` rewrites it, within the dialect, to the types and ops that Cranelift has.
//! 2. `translate` turns it into Cranelift IR, and passes arguments as LLVM would.
//! 3. `optimize` inlines, and does for loops and addresses what Cranelift does not.
//!
//! The crate's README lists what is refused.

mod code;
mod compile;
mod globals;
mod image;
mod legalize;
mod load;
mod object;
mod optimize;
mod pressure;
mod program;
mod reference;
mod shapes;
mod symbols;
mod target;
mod translate;

use laminir_framework::{Body, Result, with_temporary_attributes};

pub use load::{Imports, Loaded};
use target::{Destination, Target};

/// Compiles a verified module for this processor, and puts it into this process.
///
/// A symbol that the module declares and uses is first asked of `imports`, and then looked up in the
/// process. The functions of the C library that instructions need, such as `memcpy` or `fmod`, come
/// only from the process. Constructors and destructors are not run.
pub fn load(module: Body, imports: Imports) -> Result<Loaded> {
    let target = Target::new(Destination::ThisProcess, None)?;
    // Errors point into the module after it is gone.
    with_temporary_attributes(|| Loaded::new(compile::program(module, &target)?, &target, imports))
}

/// Compiles a verified module to an object file for this system, which links into executables and
/// shared libraries. `cpu` is LLVM's name of a processor, such as `x86-64-v3`, or `None` for this one.
pub fn object(module: Body, cpu: Option<&str>) -> Result<Vec<u8>> {
    let target = Target::new(Destination::ObjectFile, cpu)?;
    with_temporary_attributes(|| object::write(compile::program(module, &target)?, &target))
}
