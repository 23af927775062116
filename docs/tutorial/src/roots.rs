//! A rule that passes its tests, and is wrong.

use laminir::arith::{CmpI, IntPredicate::Eq, MulI};
use laminir::prelude::*;

patterns! {
    ROOTS;
    /// The polynomial 3x - 1 has no integer root.
    no_root: CmpI(Eq, MulI(x, 3), 1) where width(type_of(x)) == 32 => const { false };
}

#[derive(Dialect)]
#[dialect(name = "roots", patterns(ROOTS), requires(laminir::arith::ArithDialect))]
struct Roots;

fn main() -> std::process::ExitCode {
    laminir::Driver::standard().dialect(Roots).main_with_subcommands()
}
