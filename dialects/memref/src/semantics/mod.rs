//! What allocations, accesses and views do in the interpreter.

mod access;
mod allocation;
mod views;

pub use access::run_transfer;
