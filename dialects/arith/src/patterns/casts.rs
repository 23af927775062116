//! Chains of casts. Two become one only where the first loses nothing that the second would show.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) CASTS;
    /// Widening twice with zeros is widening once.
    extui_extui: ExtUI(ExtUI(x)) => ExtUI(x, _);
    /// Widening twice with the sign is widening once.
    extsi_extsi: ExtSI(ExtSI(x)) => ExtSI(x, _);
    /// After widening with zeros, the sign is a zero.
    extsi_extui: ExtSI(ExtUI(x)) => ExtUI(x, _);
    /// Narrowing twice is narrowing once.
    trunci_trunci: TruncI(TruncI(x)) => TruncI(x, _);
    /// Narrowing to the first width undoes a widening.
    trunci_undoes_extension: op @ TruncI(ExtendOp(x)) where width(op) == width(x) => x;
    /// Narrowing to below the first width makes a widening needless.
    trunci_past_extension: op @ TruncI(ExtendOp(x)) where width(op) < width(x) => TruncI(x, _);
    /// Narrowing that keeps some copies of the sign is a smaller widening.
    trunci_extsi: op @ TruncI(ExtSI(x)) where width(op) > width(x) => ExtSI(x, _);
    /// Narrowing that keeps some of the zeros is a smaller widening.
    trunci_extui: op @ TruncI(ExtUI(x)) where width(op) > width(x) => ExtUI(x, _);
    /// The copies of the sign are cut off, so they may as well be zeros.
    trunci_shrsi: op @ TruncI(ShRSI(x, amount)) where amount == width(x) - width(op)
        => TruncI(ShRUI(x, amount), _);
    /// The high half of a full signed product has an op of its own.
    signed_high_half: op @ TruncI(ShRUI(product @ MulI(ExtSI(x), ExtSI(y)), amount))
        where type_of(x) == type_of(op) && type_of(y) == type_of(op)
            && width(product) >= 2 * width(op) && amount == width(op)
        => MulSIExtended(x, y).high;
    /// The high half of a full unsigned product has an op of its own.
    unsigned_high_half: op @ TruncI(ShRUI(product @ MulI(ExtUI(x), ExtUI(y)), amount))
        where type_of(x) == type_of(op) && type_of(y) == type_of(op)
            && width(product) >= 2 * width(op) && amount == width(op)
        => MulUIExtended(x, y).high;

    /// A cast there and back, through a type that is wide enough, changes nothing.
    index_round_trip: op @ IndexCast(there @ IndexCast(x))
        where type_of(op) == type_of(x) && width(there) >= width(x) => x;
    /// A cast there and back, through a type that is wide enough, changes nothing.
    unsigned_index_round_trip: op @ IndexCastUI(there @ IndexCastUI(x))
        where type_of(op) == type_of(x) && width(there) >= width(x) => x;
    /// The cast to `index` widens with the sign by itself.
    index_of_extsi: IndexCast(ExtSI(x)) => IndexCast(x, _);
    /// The cast to `index` widens with zeros by itself.
    index_of_extui: IndexCastUI(ExtUI(x)) => IndexCastUI(x, _);
    /// A cast to the same type changes nothing.
    bitcast_to_itself: op @ Bitcast(x) where type_of(op) == type_of(x) => x;
    /// Reading bits as one type and then as another is reading them as the second.
    bitcast_bitcast: Bitcast(Bitcast(x)) => Bitcast(x, _);

    /// A widening that is exact changes nothing about the rounding that follows it.
    truncf_extf;
    /// Where both ops allow contraction, narrowing and widening back may skip the rounding.
    contracted_round_trip: op @ ExtF(inner @ TruncF(x))
        where type_of(op) == type_of(x)
            && has(op.fastmath, FastMath::Contract) && has(inner.fastmath, FastMath::Contract)
        => x;
    /// An integer that the wide float holds exactly is rounded only once.
    truncf_sitofp: TruncF { input: wide @ SIToFP(x), rounding: None, .. }
        where width(x) <= precision(wide) + 1 && width(wide) >= 16 => SIToFP(x, _);
    /// An integer that the wide float holds exactly is rounded only once.
    truncf_uitofp: TruncF { input: wide @ UIToFP(x), rounding: None, .. }
        where width(x) <= precision(wide) && width(wide) >= 16 => UIToFP(x, _);

    /// An `and` is done before widening, on fewer bits.
    and_of_extui: AndI(ExtUI(x), ExtUI(y)) where type_of(x) == type_of(y) => ExtUI(AndI(x, y), _);
    /// An `and` is done before widening, on fewer bits.
    and_of_extsi: AndI(ExtSI(x), ExtSI(y)) where type_of(x) == type_of(y) => ExtSI(AndI(x, y), _);
    /// An `or` is done before widening, on fewer bits.
    or_of_extui: OrI(ExtUI(x), ExtUI(y)) where type_of(x) == type_of(y) => ExtUI(OrI(x, y), _);
    /// An `or` is done before widening, on fewer bits.
    or_of_extsi: OrI(ExtSI(x), ExtSI(y)) where type_of(x) == type_of(y) => ExtSI(OrI(x, y), _);
    /// An `xor` is done before widening, on fewer bits.
    xor_of_extui: XOrI(ExtUI(x), ExtUI(y)) where type_of(x) == type_of(y) => ExtUI(XOrI(x, y), _);
    /// An `xor` is done before widening, on fewer bits.
    xor_of_extsi: XOrI(ExtSI(x), ExtSI(y)) where type_of(x) == type_of(y) => ExtSI(XOrI(x, y), _);
    /// Widening both sides does not change whether they are equal.
    equal_extsi: CmpI(test @ (IntPredicate::Eq | IntPredicate::Ne), ExtSI(x), ExtSI(y))
        where type_of(x) == type_of(y) => CmpI(test, x, y);
    /// Widening both sides does not change whether they are equal.
    equal_extui: CmpI(test @ (IntPredicate::Eq | IntPredicate::Ne), ExtUI(x), ExtUI(y))
        where type_of(x) == type_of(y) => CmpI(test, x, y);
}

pub(super) fn format_of(value: Value, body: &Body) -> FloatFormat {
    body.type_of(value)
        .element()
        .as_float()
        .expect("the op admits only floats")
}

fn truncf_extf(op: &View<TruncF>, rw: &mut Rewriter) -> Option<()> {
    let x = rw.producer::<ExtF>(op.input)?.input;
    let from = format_of(x, rw);
    let to = format_of(op.output, rw);
    require(format_of(op.input, rw).can_represent(from))?;
    if from == to {
        return rw.replace(op, x);
    }
    if from.width() > to.width() {
        return rw.set(op, TruncF::INPUT, x);
    }
    require(from.width() < to.width() && to.can_represent(from))?;
    rw.replace(op, ExtF::new(x, rw.type_of(op.output)))
}
