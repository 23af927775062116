//! Reductions with nothing to reduce, sums that a contraction can make, and comparisons of
//! `vector.step`.

use laminir::prelude::*;
use laminir_arith::{AddF, AddI, CmpI, FastMath, Select};

use crate::movement::uniform_lane;
use crate::shape::{Dim, dims, is_vector, lane_count};
use crate::*;

patterns! {
    pub PATTERNS;
    /// The reduction of one lane is that lane, combined with the accumulator.
    reduce_one_lane;
    /// A reduction over dimensions of size 1 only combines with the accumulator.
    reduce_unit_dimensions;
    /// What is added to a contraction that starts from zero becomes its accumulator.
    add_to_contraction: AddI(sum @ Contract { .. }, other) => either_accumulated(sum.result, other, rw)?;
    /// What is added to a contraction that starts from zero becomes its accumulator, if the flags
    /// allow it.
    add_floats_to_contraction: op @ AddF(sum @ Contract { .. }, other)
        where has(op.fastmath, FastMath::Reassoc) && has(op.fastmath, FastMath::Nsz)
        => either_accumulated(sum.result, other, rw)?;
    /// A comparison of `vector.step` with a constant may be the same in every lane.
    compare_step;
}

fn reduce_one_lane(op: &View<Reduction>, rw: &mut Rewriter) -> Option<()> {
    require(
        dims(rw.type_of(op.source))
            .iter()
            .all(|&dim| dim == Dim::UNIT),
    )?;
    combine_once(op.id, op.kind, op.source, op.acc, rw)
}

fn reduce_unit_dimensions(op: &View<MultiReduction>, rw: &mut Rewriter) -> Option<()> {
    let all = dims(rw.type_of(op.source));
    require(
        op.reduction_dims
            .iter()
            .all(|&dimension| all[dimension as usize] == Dim::UNIT),
    )?;
    combine_once(op.id, op.kind, op.source, Some(op.acc), rw)
}

/// Replaces a reduction, with the mask around it, in which each result has one lane of `source`.
fn combine_once(
    op: Op,
    kind: CombiningKind,
    source: Value,
    acc: Option<Value>,
    rw: &mut Rewriter,
) -> Option<()> {
    let ty = rw.type_of(rw.result(op));
    let around = Mask::around(op, rw);
    let has_arithmetic = !ty.element().is_integer() || ty.element().is_signless_integer();
    require(has_arithmetic && (acc.is_some() || around.is_none()))?;
    let root = around.as_ref().map_or(op, |around| around.id);
    let flags = rw.attribute(op, "fastmath");
    rw.focus(root);
    let reshaped = |vector: Value, rw: &mut Rewriter| match rw.type_of(vector) {
        from if is_vector(ty) => rw.folded(ShapeCast::new(vector, ty.with_element(from.element()))),
        from => rw.folded(Extract::at(
            vector,
            &vec![Mixed::Static(0); dims(from).len()],
            rw,
        )),
    };
    let mut result = reshaped(source, rw);
    if let Some(acc) = acc {
        let flags = flags
            .filter(|_| ty.element().is_float())
            .map(|flags| (Ident::new("fastmath"), flags));
        result = rw.value(
            kind.on(ty)?
                .op(acc, result)?
                .with_attributes(flags.as_slice()),
        );
        if let Some(around) = around {
            let mask = reshaped(around.mask, rw);
            result = rw.value(Select::new(mask, result, acc));
        }
    }
    rw.replace(root, result)
}

fn either_accumulated(a: Value, b: Value, rw: &mut Rewriter) -> Option<Value> {
    accumulated(a, b, rw).or_else(|| accumulated(b, a, rw))
}

/// The contraction behind `sum`, which starts from zero, starting from `addend` instead.
fn accumulated(sum: Value, addend: Value, rw: &mut Rewriter) -> Option<Value> {
    let op = rw
        .producer::<Contract>(sum)
        .filter(|op| op.kind == CombiningKind::Add && rw.has_one_use(sum))?;
    rw.constant(op.acc)
        .filter(|&acc| Some(acc) == Attribute::zero(rw.type_of(sum)))?;
    Some(rw.value(rw.copy_of(&op).with(Contract::ACC, addend)))
}

/// A comparison with a constant changes only at that constant, so three lanes speak for all.
fn compare_step(op: &View<CmpI>, rw: &mut Rewriter) -> Option<()> {
    let ty =
        Some(rw.type_of(rw.producer::<Iota>(op.lhs)?.result)).filter(|&ty| Fixed::admits(ty))?;
    let bound = uniform_lane(rw.constant(op.rhs)?)?;
    let last = lane_count(ty) - 1;
    let holds = |lane| op.predicate.holds(&Int::new(64, lane), bound.int());
    let is_uniform =
        holds(last) == holds(0) && holds(bound.int().to_i64()?.clamp(0, last)) == holds(0);
    is_uniform.then(|| {
        rw.replace(
            op,
            Attribute::int(rw.type_of(op.result), Int::from_bool(holds(0))),
        )
    })?
}
