//! Stack memory that code can free before its scope ends.

use laminir_core::{Value, interface};

use crate::Rewriter;

/// A [stack allocation](laminir_core::Trait::StackAllocation) whose dialect can save and restore the
/// stack. A loop that holds one can then become branches, without its memory piling up.
#[interface]
pub trait RestoresStack {
    /// Builds a value that says how far the stack is filled.
    fn save(&self, rw: &mut Rewriter) -> Value;

    /// Builds the code that frees what has been put on the stack since `saved`.
    fn restore(&self, saved: Value, rw: &mut Rewriter);
}
