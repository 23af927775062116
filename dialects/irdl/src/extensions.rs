//! What IRDL cannot say, as attributes on its ops. MLIR ignores them, so one file serves both.

use laminir::*;

use crate::{
    Any, Base, Combination, Definition, DialectOp, Is, OperationOp, ParametricOp, RegionOp,
};

/// On a dialect or a definition: the text of its reference page.
pub const DOC: &str = "laminir.doc";
/// On an operation: names from [`KNOWN_TRAITS`].
pub const TRAITS: &str = "laminir.traits";
/// On an operation: the full names of the ops that it may be directly inside.
pub const PARENTS: &str = "laminir.parents";
/// On an operation: the full name of the op that its regions end in.
pub const TERMINATOR: &str = "laminir.terminator";
/// On an operation: its attributes are properties, which the generic form has in `<{...}>`.
pub const PROPERTIES: &str = "laminir.properties";
/// On a constraint: the words of a narrower one that is written in Rust.
pub const NARROWED: &str = "laminir.narrowed";
/// On a constraint: it is no variable, so what it constrains may differ.
pub const EACH: &str = "laminir.each";
/// On a constraint of an operation: the name of an attribute that must fit it, if it is there.
pub const OPTIONAL: &str = "laminir.optional";
/// On an `irdl.region`: it cannot be empty.
pub const NEEDS_BLOCK: &str = "laminir.needs_block";

/// The traits that hold of an op of any shape, and that no variable says as well.
pub const KNOWN_TRAITS: [(&str, Trait); 17] = [
    ("Pure", Trait::Pure),
    ("NoEffects", Trait::NoEffects),
    ("RecursiveEffects", Trait::RecursiveEffects),
    ("RecursivelySpeculatable", Trait::RecursivelySpeculatable),
    ("Commutative", Trait::Commutative),
    ("SameShape", Trait::SameShape),
    ("SameElementType", Trait::SameElementType),
    ("Elementwise", Trait::Elementwise),
    ("Terminator", Trait::Terminator),
    ("ReturnLike", Trait::ReturnLike),
    ("IsolatedFromAbove", Trait::IsolatedFromAbove),
    ("Symbol", Trait::Symbol),
    ("SymbolTable", Trait::SymbolTable),
    ("NoTerminator", Trait::NoTerminator),
    ("SingleBlock", Trait::SingleBlock),
    ("NoRegionArguments", Trait::NoRegionArguments),
    ("GraphRegions", Trait::GraphRegions),
];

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
