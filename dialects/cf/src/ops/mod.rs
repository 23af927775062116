//! The ops of `cf`: branches, and `cf.assert`.

mod branch;
mod switch;

pub use branch::{Br, CondBr};
use laminir::prelude::*;
pub use switch::Switch;

/// Ends the program with a message unless a condition holds.
#[derive(Op)]
#[op(name = "cf.assert", format = "$condition `,` $message attr-dict")]
#[op(effects = |_, _| vec![Effect::new(EffectKind::Write, None)], implements(Semantics))]
pub struct Assert {
    /// What must be true.
    pub condition: Operand<I1>,
    /// What is said otherwise.
    #[op(name = "msg")]
    pub message: Prop<[u8]>,
}
