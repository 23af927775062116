//! Patterns from standard ops to those of `llvm`. Each finds its op with the old types.

pub(crate) mod access;
pub(crate) mod allocation;
pub(crate) mod atomic;
pub(crate) mod complex;
pub(crate) mod control;
pub(crate) mod elementwise;
pub(crate) mod functions;
pub(crate) mod globals;
pub(crate) mod lanes;
pub(crate) mod print;
mod signature;
pub(crate) mod vector_access;
pub(crate) mod views;
