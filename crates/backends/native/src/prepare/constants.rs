//! Spelling out `sparse` and `dense_resource` constants, which upstream translates only for some
//! types.

use laminir::prelude::*;
use laminir_arith::Constant;
use laminir_memref::Global;

pub(super) fn make_dense(body: &mut Body) -> Result {
    for op in body.walk(body.root()).collect::<Vec<_>>() {
        if let Some(constant) = body.cast::<Constant>(op)
            && let Some(value) = dense(body, op, Some(constant.value))?
        {
            body.update(op, body.copy_of(&constant).with(Constant::VALUE, value));
        } else if let Some(global) = body.cast::<Global>(op)
            && let Some(value) = dense(body, op, global.initial_value)?
        {
            body.update(
                op,
                body.copy_of(&global)
                    .with(Global::INITIAL_VALUE, Some(value)),
            );
        }
    }
    body.nested_ops()
        .into_iter()
        .try_for_each(|op| body.edit_nested(op, make_dense).unwrap_or(Ok(())))
}

/// What takes the place of the `value` of `op`, if anything does.
fn dense(body: &Body, op: Op, value: Option<Attribute>) -> Result<Option<Attribute>> {
    let Some(value) = value.filter(|value| value.has_indirect_elements()) else {
        return Ok(None);
    };
    match value.elements() {
        Ok(elements) => Ok(Some(elements.into_owned().into())),
        Err(problem) => Err(body.error_at(op, format_args!("has no value: {problem}"))),
    }
}
