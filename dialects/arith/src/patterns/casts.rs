//! Chains of casts. Two become one only where the first loses nothing that the second would show.

use std::cmp::Ordering;

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) CASTS;
    extui_extui: op @ ExtUI(ExtUI(x)) => ExtUI(x, rw.type_of(op.output));
    extsi_extsi: op @ ExtSI(ExtSI(x)) => ExtSI(x, rw.type_of(op.output));
    extsi_extui: op @ ExtSI(ExtUI(x)) => ExtUI(x, rw.type_of(op.output));
    trunci_trunci: op @ TruncI(TruncI(x)) => TruncI(x, rw.type_of(op.output));
    trunci_extsi: op @ TruncI(ExtSI(x)) => resize(x, op.output, ExtSI::new, TruncI::new, rw);
    trunci_extui: op @ TruncI(ExtUI(x)) => resize(x, op.output, ExtUI::new, TruncI::new, rw);
    /// The copies of the sign are cut off.
    trunci_shrsi: op @ TruncI(ShRSI(x, amount @ Constant(bits)))
        if bits.as_i64() == Some(i64::from(bits_of(x, rw) - bits_of(op.output, rw)))
        => TruncI(ShRUI(x, amount.result), rw.type_of(op.output));
    signed_high_half: op @ TruncI(ShRUI(product @ MulI(ExtSI(x), ExtSI(y)), Constant(shift)))
        if is_high_half([x, y, op.output], product.result, shift, rw)
        => second_result(MulSIExtended::new(x, y), rw);
    unsigned_high_half: op @ TruncI(ShRUI(product @ MulI(ExtUI(x), ExtUI(y)), Constant(shift)))
        if is_high_half([x, y, op.output], product.result, shift, rw)
        => second_result(MulUIExtended::new(x, y), rw);

    index_round_trip: op @ IndexCast(inner @ IndexCast(x)) if is_round_trip(x, inner.output, op.output, rw) => x;
    unsigned_index_round_trip: op @ IndexCastUI(inner @ IndexCastUI(x)) if is_round_trip(x, inner.output, op.output, rw) => x;
    index_of_extsi: op @ IndexCast(ExtSI(x)) => IndexCast(x, rw.type_of(op.output));
    index_of_extui: op @ IndexCastUI(ExtUI(x)) => IndexCastUI(x, rw.type_of(op.output));
    bitcast_to_itself: op @ Bitcast(x) if rw.type_of(x) == rw.type_of(op.output) => x;
    bitcast_bitcast: op @ Bitcast(Bitcast(x)) => Bitcast(x, rw.type_of(op.output));

    truncf_extf;
    contracted_round_trip: op @ ExtF(inner @ TruncF(x))
        if rw.type_of(x) == rw.type_of(op.output)
            && [op.fastmath, inner.fastmath].iter().all(|flags| flags.unwrap_or_default().contains(FastMath::Contract))
        => x;
    truncf_sitofp: TruncF { input: wide @ SIToFP(x), rounding: None, output, .. }
        if bits_of(x, rw) <= precision(wide.output, rw) + 1 && has_full_range(wide.output, rw) => SIToFP(x, rw.type_of(output));
    truncf_uitofp: TruncF { input: wide @ UIToFP(x), rounding: None, output, .. }
        if bits_of(x, rw) <= precision(wide.output, rw) && has_full_range(wide.output, rw) => UIToFP(x, rw.type_of(output));

    and_of_extui: op @ AndI(ExtUI(x), ExtUI(y)) if are_alike(x, y, rw) => ExtUI(AndI(x, y), rw.type_of(op.result));
    and_of_extsi: op @ AndI(ExtSI(x), ExtSI(y)) if are_alike(x, y, rw) => ExtSI(AndI(x, y), rw.type_of(op.result));
    or_of_extui: op @ OrI(ExtUI(x), ExtUI(y)) if are_alike(x, y, rw) => ExtUI(OrI(x, y), rw.type_of(op.result));
    or_of_extsi: op @ OrI(ExtSI(x), ExtSI(y)) if are_alike(x, y, rw) => ExtSI(OrI(x, y), rw.type_of(op.result));
    xor_of_extui: op @ XOrI(ExtUI(x), ExtUI(y)) if are_alike(x, y, rw) => ExtUI(XOrI(x, y), rw.type_of(op.result));
    xor_of_extsi: op @ XOrI(ExtSI(x), ExtSI(y)) if are_alike(x, y, rw) => ExtSI(XOrI(x, y), rw.type_of(op.result));
    equal_extsi: CmpI(test @ (IntPredicate::Eq | IntPredicate::Ne), ExtSI(x), ExtSI(y)) if are_alike(x, y, rw) => CmpI(test, x, y);
    equal_extui: CmpI(test @ (IntPredicate::Eq | IntPredicate::Ne), ExtUI(x), ExtUI(y)) if are_alike(x, y, rw) => CmpI(test, x, y);
}

pub(super) fn bits_of(value: Value, body: &Body) -> u32 {
    width(body.type_of(value))
}

fn format_of(value: Value, body: &Body) -> FloatFormat {
    body.type_of(value)
        .element()
        .as_float()
        .expect("the op admits only floats")
}

pub(super) fn precision(value: Value, body: &Body) -> u32 {
    format_of(value, body).precision()
}

/// Whether the type holds every integer, of either sign, that its precision is enough for.
pub(super) fn has_full_range(value: Value, body: &Body) -> bool {
    format_of(value, body).width() >= 16
}

fn are_alike(x: Value, y: Value, body: &Body) -> bool {
    body.type_of(x) == body.type_of(y)
}

fn is_round_trip(x: Value, middle: Value, back: Value, body: &Body) -> bool {
    are_alike(x, back, body) && bits_of(middle, body) >= bits_of(x, body)
}

/// Whether shifting `product` by `shift` and narrowing it gives exactly the high half of a full
/// product.
fn is_high_half([x, y, result]: [Value; 3], product: Value, shift: Attribute, body: &Body) -> bool {
    let bits = bits_of(x, body);
    are_alike(x, y, body)
        && are_alike(x, result, body)
        && bits_of(product, body) >= 2 * bits
        && shift.as_i64() == Some(bits.into())
}

fn second_result<T>(op: NewOp<T>, rw: &mut Rewriter) -> Value {
    let op = rw.build(op);
    rw.results(op)[1]
}

/// `x` in the type of `like`.
fn resize<W, N>(
    x: Value,
    like: Value,
    widen: fn(Value, Type) -> NewOp<W>,
    narrow: fn(Value, Type) -> NewOp<N>,
    rw: &mut Rewriter,
) -> Value {
    let ty = rw.type_of(like);
    match bits_of(x, rw).cmp(&width(ty)) {
        Ordering::Less => rw.value(widen(x, ty)),
        Ordering::Equal => x,
        Ordering::Greater => rw.value(narrow(x, ty)),
    }
}

/// A widening that is exact changes nothing about the rounding that follows it.
fn truncf_extf(op: &View<TruncF>, rw: &mut Rewriter) -> Option<()> {
    let x = rw.producer::<ExtF>(op.input)?.input;
    let from = format_of(x, rw);
    let to = format_of(op.output, rw);
    if !format_of(op.input, rw).can_represent(from) {
        None
    } else if from == to {
        rw.replace(op, x)
    } else if from.width() > to.width() {
        rw.set(op, TruncF::INPUT, x)
    } else {
        (from.width() < to.width() && to.can_represent(from))
            .then(|| rw.replace(op, ExtF::new(x, rw.type_of(op.output))))?
    }
}
