//! `--string-simplify-builder`.
//!
//! ```mlir
//! %r = scf.for ... iter_args(%s = %start) {            %b = string.builder %start
//!   %b = string.builder %s                             scf.for ... {
//!   %c = string.append %b, %piece             ==>        %c = string.append %b, %piece
//!   %longer = string.to_string %c                      }
//!   scf.yield %longer : !string.str                    %r = string.to_string %b
//! }
//! ```

use laminir::prelude::*;

/// Applies [`SIMPLIFY_BUILDER`](crate::SIMPLIFY_BUILDER).
pub struct SimplifyBuilder(Greedy);

impl Default for SimplifyBuilder {
    fn default() -> Self {
        Self(Greedy::new(&crate::SIMPLIFY_BUILDER))
    }
}

impl Pass for SimplifyBuilder {
    const NAME: &str = "string-simplify-builder";
    const SUMMARY: &str = "Remove needless string builders, and give each concatenation loop one";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.0)
    }
}
