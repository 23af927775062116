//! Reading the [extensions](crate::extensions) that a file puts on its ops.

use laminir::*;

use crate::extensions::{
    DOC, EACH, NARROWED, NEEDS_BLOCK, OPTIONAL, PARENTS, PROPERTIES, TERMINATOR, TRAITS,
};
use crate::{
    Any, Base, Combination, Definition, DialectOp, Is, OperationOp, ParametricOp, RegionOp,
};

/// Refuses an extension that means nothing on `op`.
pub fn check_names(body: &Body, op: Op) -> Result {
    let is_constraint = body.is::<Any>(op)
        || body.is::<Is>(op)
        || body.is::<Base>(op)
        || body.is::<ParametricOp>(op)
        || body.is::<Combination>(op);
    let known: &[&str] = if body.is::<OperationOp>(op) {
        &[DOC, TRAITS, PARENTS, TERMINATOR, PROPERTIES]
    } else if body.is::<DialectOp>(op) || body.is::<Definition>(op) {
        &[DOC]
    } else if body.is::<RegionOp>(op) {
        &[NEEDS_BLOCK]
    } else if is_constraint && body.parent::<OperationOp>(op).is_some() {
        &[NARROWED, EACH, OPTIONAL]
    } else if is_constraint {
        &[NARROWED, EACH]
    } else {
        &[]
    };
    for (name, _) in body.attributes(op) {
        let name = name.as_str();
        if name.starts_with("laminir.") && !known.contains(&name) {
            let hint = did_you_mean(name, known.iter().copied());
            return Err(body.error_at(op, format_args!("cannot have '{name}'{hint}")));
        }
    }
    Ok(())
}

/// The value of the extension `name`, which must be of class `P` if it is there.
pub fn read<P: Property + ?Sized>(
    body: &Body,
    op: Op,
    name: &str,
) -> Result<Option<P::Value<'static>>> {
    let Some(value) = body.attribute(op, name) else {
        return Ok(None);
    };
    match P::decode(value) {
        Some(value) => Ok(Some(value)),
        None => {
            let message = format_args!("needs '{name}' to be {}, not {value}", P::describe());
            Err(body.error_at(op, message))
        }
    }
}

/// Whether `op` has the extension `name`, which takes no value.
pub fn has(body: &Body, op: Op, name: &str) -> Result<bool> {
    Ok(read::<Unit>(body, op, name)?.is_some())
}

/// The text of the reference page of `op`.
pub fn docs(body: &Body, op: Op) -> Result<&'static str> {
    Ok(read::<str>(body, op, DOC)?.unwrap_or_default())
}
