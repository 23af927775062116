//! What a pattern does once it has matched.

use laminir::prelude::*;

use super::Pattern;
use crate::types::*;

/// Ends a pattern with its rewrite: the ops of a region, or a function of the host.
#[derive(Op)]
#[op(name = "pdl.rewrite", default_dialect = "pdl", parent(Pattern), verify = verify_rewrite)]
#[op(
    format = "($root^)? (`with` $name^ (`(` $arguments^ `:` type($arguments) `)`)?)? ($body^)?
               attr-dict-with-keyword"
)]
#[op(traits(Terminator, NoTerminator, NoRegionArguments, SingleBlock))]
pub struct Rewrite {
    /// The op that a match starts from.
    pub root: Option<Operand<OperationHandle>>,
    /// The function that rewrites, if there is no body.
    pub name: Option<Prop<str>>,
    /// What that function is given, after the root.
    pub arguments: Vec<Operand<AnyHandle>>,
    /// The steps of the rewrite.
    pub body: Region,
}

fn verify_rewrite(op: &View<Rewrite>, v: &Verifier) -> Result {
    let has_body = v.entry(op.body).is_some();
    if op.name.is_some() {
        ensure!(v, !has_body, "names a function, so it takes no body");
        return Ok(());
    }
    ensure!(v, has_body, "needs a body, or the name of a function");
    ensure!(
        v,
        op.arguments.is_empty(),
        "names no function, so it takes no arguments"
    );
    Ok(())
}

/// Replaces the results of an op, and erases it.
#[derive(Op)]
#[op(name = "pdl.replace", parent(Rewrite), verify = verify_replace)]
#[op(format = "$op `with` (`(` $new_values^ `:` type($new_values) `)`)? ($new_op^)? attr-dict")]
pub struct Replace {
    /// What is replaced.
    pub op: Operand<OperationHandle>,
    /// The op whose results take their place.
    pub new_op: Option<Operand<OperationHandle>>,
    /// Or else, the values that do.
    pub new_values: Vec<Operand<OneOrSeveral<ValueHandle>>>,
}

fn verify_replace(op: &View<Replace>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.new_op.is_none() || op.new_values.is_empty(),
        "takes either an op or values as the replacement, not both"
    );
    Ok(())
}

/// Erases an op.
#[derive(Op)]
#[op(name = "pdl.erase", format = "$op attr-dict", parent(Rewrite))]
pub struct Erase {
    /// What is erased.
    pub op: Operand<OperationHandle>,
}

/// Joins types or values, and ranges of them, into one range.
#[derive(Op)]
#[op(name = "pdl.range", traits(Pure), parent(Rewrite), verify = verify_range)]
#[op(
    format = "($parts^ `:` type($parts))? custom<RangeType>(ref(type($parts)), type($range))
               attr-dict"
)]
pub struct Range {
    /// What is joined.
    pub parts: Vec<Operand<AnyHandle>>,
    /// All of it, in order.
    pub range: Output<Several<Or<TypeHandle, ValueHandle>>>,
}

fn verify_range(op: &View<Range>, v: &Verifier) -> Result {
    let element_of = |handle: Value| RangeHandle::element_or_self(v.type_of(handle));
    let wanted = element_of(op.range);
    for &part in &op.parts {
        let found = element_of(part);
        ensure!(v, found == wanted, "joins {wanted}, but is given {found}");
    }
    Ok(())
}

/// `: type` for a range with no parts. Otherwise the first part tells the type.
struct RangeType;

impl RangeType {
    fn parse(p: &mut OpParser, parts: &[Type]) -> Result<Type> {
        match parts.first() {
            Some(&first) => Ok(RangeHandle::of(RangeHandle::element_or_self(first))),
            None => p.colon_type(),
        }
    }

    fn print(p: &mut OpPrinter, parts: &[Type], range: Type) {
        if parts.is_empty() {
            p.text(": ");
            p.ty(range);
        }
    }
}
