//! Comparing and choosing.

use laminir::prelude::*;

use super::{ExtSI, ExtUI, FloatLike, IntLike, bool_like, integer_like, poison};
use crate::{FastMath, FloatPredicate, IntPredicate};

/// Compares two integers.
#[derive(Op)]
#[op(
    name = "arith.cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"
)]
#[op(traits(Pure, SameOperandType, Elementwise), implements(Arithmetic), fold = fold_cmpi)]
pub struct CmpI {
    /// The test.
    pub predicate: Prop<IntPredicate>,
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<Like<I1>>,
}

impl Arithmetic for CmpI {
    #[inline(always)]
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        self.predicate
            .holds(operands[0].int(), operands[1].int())
            .into()
    }
}

fn fold_cmpi(op: &View<CmpI>, f: &Folder) -> Option<Fold> {
    if op.lhs == op.rhs {
        return integer_like(
            op.result,
            op.predicate.holds(&Int::zero(1), &Int::zero(1)).into(),
            f,
        )
        .map(Fold::from);
    }
    poison([op.lhs, op.rhs], f).or_else(|| {
        // A truth value, perhaps widened, is itself when it is tested for being true.
        let rhs = f.constant(op.rhs)?;
        let widened = || {
            f.producer::<ExtUI>(op.lhs)
                .map(|ext| ext.input)
                .or_else(|| Some(f.producer::<ExtSI>(op.lhs)?.input))
        };
        let tested = match op.predicate {
            IntPredicate::Ne if rhs.is_zero() => widened().unwrap_or(op.lhs),
            IntPredicate::Eq if rhs.is_one() => op.lhs,
            _ => return None,
        };
        (f.type_of(tested).element() == Type::I1).then_some(tested.into())
    })
}

/// Compares two floats.
#[derive(Op)]
#[op(
    name = "arith.cmpf",
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"
)]
#[op(traits(Pure, SameOperandType, Elementwise), implements(Arithmetic), fold = fold_cmpf)]
pub struct CmpF {
    /// The test.
    pub predicate: Prop<FloatPredicate>,
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<Like<I1>>,
}

impl Arithmetic for CmpF {
    #[inline(always)]
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        self.predicate
            .holds(operands[0].float().compare(operands[1].float()))
            .into()
    }
}

fn fold_cmpf(op: &View<CmpF>, f: &Folder) -> Option<Attribute> {
    let is_nan = |value| {
        f.constant(value)
            .and_then(Attribute::as_float)
            .is_some_and(Float::is_nan)
    };
    (is_nan(op.lhs) || is_nan(op.rhs))
        .then(|| integer_like(op.result, op.predicate.holds(None).into(), f))?
}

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

fn fold_select(op: &View<Select>, f: &Folder) -> Option<Fold> {
    let [condition, if_true, if_false] =
        [op.condition, op.if_true, op.if_false].map(|value| f.constant(value));
    let decided = condition.and_then(Attribute::as_bool);
    if op.if_true == op.if_false || decided == Some(true) {
        return Some(op.if_true.into());
    }
    if decided == Some(false) || if_true.is_some_and(laminir_ub::is_poison) {
        return Some(op.if_false.into());
    }
    if if_false.is_some_and(laminir_ub::is_poison) {
        return Some(op.if_true.into());
    }
    if let Some(test) = f.producer::<CmpI>(op.condition)
        && ([test.lhs, test.rhs] == [op.if_true, op.if_false]
            || [test.rhs, test.lhs] == [op.if_true, op.if_false])
    {
        match test.predicate {
            IntPredicate::Eq => return Some(op.if_false.into()),
            IntPredicate::Ne => return Some(op.if_true.into()),
            _ => {}
        }
    }
    // Where the condition is chosen as `if_false`, it is false.
    if let Some(truth) = if_true
        .and_then(Attribute::as_bool)
        .filter(|_| op.if_false == op.condition)
    {
        return Some(if truth { op.condition } else { op.if_true }.into());
    }
    let if_true = if_true?;
    let if_false = if_false?;
    if (if_true.as_bool(), if_false.as_bool()) == (Some(true), Some(false)) {
        return Some(op.condition.into());
    }
    let mask = condition?
        .as_dense()
        .filter(|_| f.type_of(op.result).is_foldable_by_lane())?;
    let lane = |index| {
        if mask.int(index)?.is_zero() {
            if_false
        } else {
            if_true
        }
        .as_dense()?
        .element(index)
    };
    let lanes = (0..mask.len()).map(lane).collect::<Option<Vec<_>>>()?;
    Some(Attribute::from(DenseElements::from_attributes(f.type_of(op.result), lanes)?).into())
}
