//! A guard tests sizes that the loops might never have read, and a branch on poison is undefined.

use laminir::prelude::*;

use crate::CallFacts;

/// Whether the bounds, conditions and addresses of `nest` may be tested before it. Where only a flag
/// such as `nsw` could make one poison, that flag is dropped.
pub(crate) fn make_testable(rw: &mut Rewriter, facts: &CallFacts, nest: Op) -> bool {
    let Some(flagged) = facts.flags_that_steer(rw, nest) else {
        return false;
    };
    flagged
        .into_iter()
        .all(|op| rw.drop_poison_flags(op).is_some())
}
