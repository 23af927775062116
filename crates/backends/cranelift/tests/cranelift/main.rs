//! Compiles modules of the llvm dialect, runs them, and compares with arithmetic done in Rust.

mod calls;
mod floats;
mod harness;
mod integers;
mod large;
mod loops;
mod memory;
mod objects;
mod refusals;
mod vectors;
