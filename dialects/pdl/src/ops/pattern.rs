//! A whole pattern, and the rules that its matched ops obey together.

use std::collections::HashSet;

use laminir::prelude::*;

use super::{OperandOp, OperandsOp, Operation, ResultOp, ResultsOp, Rewrite, is_in};

/// A rewrite pattern: what it matches, and last a `pdl.rewrite`.
#[derive(Op)]
#[op(name = "pdl.pattern", default_dialect = "pdl", verify = verify_pattern)]
#[op(format = "($name^)? `:` `benefit` `(` $benefit `)` attr-dict-with-keyword $body")]
#[op(traits(IsolatedFromAbove, SingleBlock, Symbol))]
pub struct Pattern {
    /// Of several patterns that match an op, the one with the greatest benefit applies.
    pub benefit: Prop<Benefit>,
    /// Its name, if it has one.
    #[op(name = "sym_name")]
    pub name: Option<Prop<SymbolName>>,
    /// The ops that describe the match, and the rewrite.
    #[op(needs_block)]
    pub body: Region,
}

/// The class of `i16` integers that are not negative.
pub struct Benefit;

impl Benefit {
    fn ty() -> Type {
        Type::integer(16)
    }
}

impl Property for Benefit {
    type Value<'a> = i16;

    fn describe() -> String {
        "an i16 that is not negative".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<i16> {
        require(attribute.ty() == Some(Self::ty()))?;
        let benefit = i16::try_from(attribute.as_int()?.to_i64()?).ok()?;
        (benefit >= 0).then_some(benefit)
    }

    fn encode(benefit: i16) -> Attribute {
        Attribute::integer(Self::ty(), benefit.into())
    }

    fn parse(parser: &mut Parser) -> Result<Attribute> {
        parser.attribute_of_type(Self::ty())
    }

    fn print(printer: &mut Printer, attribute: Attribute) {
        printer.untyped_attribute(attribute);
    }
}

fn verify_pattern(op: &View<Pattern>, v: &Verifier) -> Result {
    let ops: Vec<Op> = v.blocks(op.body).flat_map(|block| v.ops(block)).collect();
    ensure!(
        v,
        ops.last().is_some_and(|&last| v.is::<Rewrite>(last)),
        "must end in 'pdl.rewrite'"
    );
    if let Some(stranger) = v.walk(op.id).find(|&it| v.kind(it).dialect() != "pdl") {
        let error = v.error("may hold only ops of the pdl dialect");
        return Err(error.note(v.location(stranger), "this op is of another"));
    }
    ensure!(
        v,
        ops.iter().any(|&it| v.is::<Operation>(it)),
        "must match at least one 'pdl.operation'"
    );
    verify_connected(&ops, v)
}

/// Checks that a match can get from any op or value that the rewrite uses to any other, by
/// following operands and users.
fn verify_connected(ops: &[Op], v: &Verifier) -> Result {
    let is_op_or_value = |op: Op| {
        v.is::<Operation>(op)
            || v.is::<OperandOp>(op)
            || v.is::<OperandsOp>(op)
            || v.is::<ResultOp>(op)
            || v.is::<ResultsOp>(op)
    };
    let is_rewriting = |user: Op| v.is::<Rewrite>(user) || is_in::<Rewrite>(v, user);
    let mut needed = ops
        .iter()
        .copied()
        .filter(|&op| is_op_or_value(op) && v.users(v.result(op)).any(is_rewriting));

    let Some(first) = needed.next() else {
        return Ok(());
    };
    let reached = reachable_from(first, v);
    match needed.find(|op| !reached.contains(op)) {
        Some(apart) => {
            let error = v.error("must match ops and values that are all connected");
            Err(error.note(v.location(apart), "nothing leads to this one"))
        }
        None => Ok(()),
    }
}

/// The ops of the match that are connected to `start`. A shared type or attribute connects nothing.
fn reachable_from(start: Op, body: &Body) -> HashSet<Op> {
    let mut reached = HashSet::new();
    let mut pending = vec![start];
    while let Some(op) = pending.pop() {
        let is_matching = is_in::<Pattern>(body, op) && !body.is::<Rewrite>(op);
        if !is_matching || !reached.insert(op) {
            continue;
        }
        let sources = match body.cast::<Operation>(op) {
            Some(operation) => operation.into_fields().operands,
            None if body.is::<ResultOp>(op) || body.is::<ResultsOp>(op) => {
                body.operands(op).to_vec()
            }
            None => Vec::new(),
        };
        pending.extend(sources.iter().filter_map(|&value| body.defining_op(value)));
        pending.extend(body.results(op).iter().flat_map(|&value| body.users(value)));
    }
    reached
}
