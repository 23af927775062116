//! The calls and globals that a lowering has put inside an unregistered op.

use laminir::prelude::*;

use crate::{Call, CallIndirect, Constant};

/// Makes each `func.call` and each use of a global valid that an unregistered op hides from its
/// symbol. See [`Rewriter::hoist_hidden_references`].
pub fn reach_hidden_symbols(rw: &mut Rewriter) -> Result {
    rw.hoist_hidden_references(reference_of)
}

fn reference_of(op: Op, rw: &mut Rewriter) -> Option<Op> {
    if rw.implements::<dyn GlobalReference>(op) && rw.operands(op).is_empty() {
        return Some(op);
    }
    let call = rw.cast::<Call>(op)?;
    let results = rw.types_of(&call.results);
    let signature = Type::function(rw.types_of(&call.arguments), &results[..]);
    let reference = rw.build(Constant::new(call.callee, signature));
    let function = rw.result(reference);
    rw.replace(op, CallIndirect::new(function, &call.arguments));
    Some(reference)
}
