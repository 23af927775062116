//! The front end: from source text to a syntax tree, and from that to IR.

pub mod ast;
mod emit;
mod lexer;
mod parser;

pub use emit::emit;
pub use parser::parse;
