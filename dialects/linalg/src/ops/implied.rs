//! Building any op of the dialect with the parts that its custom form leaves out.

use laminir::prelude::*;

use super::definition::implied_body;
use super::{Broadcast, Named, Transpose};
use crate::ElementwiseKind;
use crate::payload::{Payload, Term};

/// Builds `new`. A named op, a `linalg.elementwise`, a transpose and a broadcast get the body that they
/// imply, and any other op is built as it is. The error follows the name of the op.
pub fn build_with_body(rw: &mut Rewriter, new: NewOp) -> Result<Op, String> {
    let Some((types, term)) = implied(&new, rw)? else {
        return Ok(rw.build(new));
    };
    let op = rw.build(new);
    term.fill(rw, rw.regions(op)[0], &types);
    Ok(op)
}

/// The arguments of the body of `new`, and what that yields.
fn implied(new: &NewOp, body: &Body) -> Result<Option<(Vec<Type>, Term)>, String> {
    let require_inputs = |count: usize| match new.operands().len() == count + 1 {
        true => Ok(()),
        false => Err(format!("needs {count} in 'ins' and 1 in 'outs'")),
    };
    if [Transpose::kind(), Broadcast::kind()].contains(&new.kind()) {
        require_inputs(1)?;
        let types = body.types_of(new.operands());
        let elements: Vec<Type> = types.into_iter().map(Type::element).collect();
        let input = Term::argument(0, elements[0]);
        return Ok(Some((elements, input)));
    }

    let function = new.property("kind").and_then(ElementwiseKind::decode);
    let named = Named::of(new.kind()).map(|named| named.payload);
    let Some(payload) = named.or(function.map(Payload::Function)) else {
        return Ok(None);
    };
    require_inputs(payload.input_count())?;
    implied_body(new, payload, body).map(Some)
}
