//! What an op does to memory.

use laminir_core::Value;

/// What an op touches.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Memory {
    /// Some of what this value refers to.
    Of(Value),
    /// The program's output.
    Output,
    /// Anything but the allocations that the function keeps to itself.
    Any,
}

/// One way in which an op touches memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Touch {
    /// What it touches.
    pub memory: Memory,
    /// Whether it changes or frees that. If not, it reads.
    pub is_write: bool,
}
