//! Rewrites a function of the llvm dialect until Cranelift has an instruction for each op.
//!
//! | Stage | Leaves |
//! |---|---|
//! | [`survey`] | No hints, no unreachable blocks, and nothing that must be refused. |
//! | [`aggregates`] | No op on structs or arrays. |
//! | [`vectors`] | Only vectors of 128 bits and their masks, and only ops that both processors have. |
//! | [`expand`] | No arithmetic on odd integers or small floats, and only simple intrinsics. |
//! | [`limbs`] | No integer of more than 128 bits. |
//!
//! Signatures stay as they are, since they decide how arguments are passed. An argument or a result
//! is joined to its parts by a `builtin.unrealized_conversion_cast`, which costs no instruction.

mod aggregates;
mod emit;
mod expand;
mod limbs;
mod overflow;
mod survey;
mod sweep;
mod vectors;

use laminir_framework::{Body, Result};

pub use survey::check_value_type;

pub fn function(body: &mut Body) -> Result {
    let found = survey::run(body)?;
    if found.has_aggregates {
        sweep::run(body, &aggregates::Aggregates::default())?;
    }
    if found.has_vectors {
        sweep::run(body, &vectors::Vectors)?;
    }
    // An expansion may use ops that need one too.
    while sweep::run(body, &expand::Expand)? {}
    if limbs::are_needed(body) {
        sweep::run(body, &limbs::Limbs)?;
    }
    Ok(())
}
