//! The project's toolchain.

fn main() {}
