//! What the interpreter does for each op.

mod array;
mod others;
mod rows;
mod structured;
