//! `arith.select`.

use laminir::prelude::*;

use super::bool_like;

/// One of two values. A vector or tensor of conditions chooses lane by lane.
#[derive(Op)]
#[op(
    name = "arith.select",
    format = "$condition `,` $if_true `,` $if_false attr-dict `:` custom<SelectTypes>(type($condition), type($result))"
)]
#[op(traits(Pure, Elementwise), verify = verify_select, fold = fold_select, implements(Semantics))]
#[op(implements(ViewLike))]
pub struct Select {
    /// What decides.
    pub condition: Operand<Like<I1>>,
    /// The outcome where it is true.
    pub if_true: Operand,
    /// The outcome where it is false.
    #[op(ty = if_true)]
    pub if_false: Operand,
    /// The outcome.
    #[op(ty = if_true)]
    pub result: Output,
}

impl ViewLike for Select {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.if_true, self.if_false]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Same
    }
}

/// The condition's type is written only if it is not `i1`.
struct SelectTypes;

impl SelectTypes {
    fn parse(p: &mut OpParser) -> Result<(Type, Type)> {
        let first = p.ty()?;
        Ok(if p.eat(",") {
            (first, p.ty()?)
        } else {
            (Type::I1, first)
        })
    }

    fn print(p: &mut OpPrinter, condition: Type, result: Type) {
        p.types(
            (condition != Type::I1)
                .then_some(condition)
                .into_iter()
                .chain([result]),
        );
    }
}

fn verify_select(op: &View<Select>, v: &Verifier) -> Result {
    let condition = v.type_of(op.condition);
    let lanes = bool_like(v.type_of(op.result));
    ensure!(
        v,
        condition == Type::I1 || condition == lanes,
        "needs its condition to be i1 or {lanes}, not {condition}"
    );
    Ok(())
}

/// What the identities cannot say: a side that is poison, and a mask whose lanes differ.
fn fold_select(op: &View<Select>, f: &Folder) -> Option<Fold> {
    let condition = f.constant(op.condition);
    if condition.and_then(Attribute::as_bool).is_some() {
        return None;
    }
    let if_true = f.constant(op.if_true);
    let if_false = f.constant(op.if_false);
    if if_true.is_some_and(laminir_ub::is_poison) {
        return Some(op.if_false.into());
    }
    if if_false.is_some_and(laminir_ub::is_poison) {
        return Some(op.if_true.into());
    }

    let mask = condition?.as_dense()?;
    let ty = f.type_of(op.result);
    require(ty.is_foldable_by_lane())?;
    let mut lanes = Vec::new();
    for index in 0..mask.len() {
        let chosen = if mask.int(index)?.is_zero() {
            if_false
        } else {
            if_true
        };
        lanes.push(chosen?.as_dense()?.element(index)?);
    }
    Some(Attribute::from(DenseElements::from_attributes(ty, lanes)?).into())
}
