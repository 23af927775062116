//! Runs the RUN and CHECK lines of `.mlir` files under `cargo test`, with no shell and no LLVM.
//!
//! Declare a test with `harness = false`, and give it this `main`:
//!
//! ```no_run
//! # macro_rules! env { ($name:literal) => { "my-opt" } }
//! fn main() -> std::process::ExitCode {
//!     laminir_testing::Suite::new("tests/ir").tool("my-opt", env!("CARGO_BIN_EXE_my-opt")).run()
//! }
//! ```
//!
//! Each `.mlir` file below the folder is then one test:
//!
//! ```mlir
//! // RUN: my-opt %s --canonicalize | FileCheck %s
//! // CHECK-LABEL: func @twice(
//! // CHECK-SAME:    %[[X:.*]]: i32
//! // CHECK-NEXT:    return %[[X]]
//! ```
//!
//! # RUN lines
//!
//! Words are quoted as in a shell. Operators are words of their own, and any not listed here is an
//! error.
//!
//! | Syntax | Meaning |
//! |---|---|
//! | `%s`, `%S`, `%t`, `%%` | The file, its folder, a temporary path shared by its RUN lines, a percent sign. |
//! | `a \| b` | `b` reads the output of `a`. Both must succeed. |
//! | `a 2>&1` | The errors of `a` join its output. |
//! | `not a` | `a` must end with status 1 exactly, so a crash is still a failure. |
//! | `\` at the end | The next RUN line continues this one. |
//! | `FileCheck FILE` | Matches its input as [`check`] does. Takes `--check-prefix=P`, `--check-prefixes=P,Q` and `--input-file=FILE`. |
//!
//! A file fails if it has no RUN line, or has `CHECK` lines that no RUN line uses.
//!
//! [`assert_registered`] is for a unit test: it finds what a crate declares and forgets to register.

mod check;
mod registration;
mod rules;
mod run;
mod script;
mod suite;

pub use check::{CheckError, check};
pub use registration::{assert_registered, unregistered};
pub use rules::assert_rules_hold;
pub use suite::Suite;
