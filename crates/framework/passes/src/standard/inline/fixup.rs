//! What a dialect does to the code that the inliner has copied.

use laminir_core::{Body, InlineSite, Op, Region, Value, interface};
use laminir_rewrite::Rewriter;

/// A dialect whose ops or functions need more than to be copied. Each such dialect is asked at every
/// call that is inlined.
#[interface]
pub trait InlineFixup {
    /// Whether [`fix`](Self::fix) moves the copy of `op`, a stack allocation of `site.callee`, out of
    /// every loop. A call in a loop stays if the function has another.
    fn hoists(&self, _op: Op, _site: InlineSite) -> bool {
        false
    }

    /// Edits `copy`, the code of `callee` in a region of its own, before it takes the place of `call`.
    /// It may replace the `arguments`. The insertion point is before the call.
    fn fix(
        &self,
        call: Op,
        callee: &Body,
        copy: Region,
        arguments: &mut [Value],
        rw: &mut Rewriter,
    );
}
