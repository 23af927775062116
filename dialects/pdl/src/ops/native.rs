//! Calls of functions that the host registers by name.

use laminir::prelude::*;

use super::{Pattern, Rewrite};
use crate::types::*;

/// Lets the pattern match only if a function of the host accepts the arguments.
#[derive(Op)]
#[op(name = "pdl.apply_native_constraint", parent(Pattern), verify = verify_constraint)]
#[op(format = "$name `(` $arguments `:` type($arguments) `)` (`:` type($results)^)? attr-dict")]
pub struct ApplyNativeConstraint {
    /// The function.
    pub name: Prop<str>,
    /// What it is given.
    pub arguments: Vec<Operand<AnyHandle>>,
    /// Whether the pattern matches only if the function refuses instead.
    #[op(name = "isNegated", default)]
    pub is_negated: Prop<bool>,
    /// What it computes.
    pub results: Vec<Output<AnyHandle>>,
}

fn verify_constraint(op: &View<ApplyNativeConstraint>, v: &Verifier) -> Result {
    ensure!(v, !op.arguments.is_empty(), "needs at least one argument");
    let is_op = |&result: &Value| OperationHandle::admits(v.type_of(result));
    ensure!(v, !op.results.iter().any(is_op), "cannot return an op");
    Ok(())
}

/// Leaves one step of a rewrite to a function of the host.
#[derive(Op)]
#[op(name = "pdl.apply_native_rewrite", parent(Rewrite), verify = verify_rewrite)]
#[op(format = "$name (`(` $arguments^ `:` type($arguments) `)`)? (`:` type($results)^)? attr-dict")]
pub struct ApplyNativeRewrite {
    /// The function.
    pub name: Prop<str>,
    /// What it is given.
    pub arguments: Vec<Operand<AnyHandle>>,
    /// What it returns.
    pub results: Vec<Output<AnyHandle>>,
}

fn verify_rewrite(op: &View<ApplyNativeRewrite>, v: &Verifier) -> Result {
    ensure!(
        v,
        !op.arguments.is_empty() || !op.results.is_empty(),
        "needs at least one argument or result"
    );
    Ok(())
}
