//! Identities, canonicalizations, and the way to `arith`.

use laminir::prelude::*;
use laminir_arith as arith;

use crate::attributes::Predicate::{self, *};
use crate::ops::{Or, *};

patterns! {
    /// The folds that need no constant on both sides.
    pub IDENTITIES;
    /// Adding zero changes nothing.
    index_add_zero: Add(x, 0) => x;
    /// Subtracting zero changes nothing.
    index_sub_zero: Sub(x, 0) => x;
    /// A number less itself is zero.
    index_sub_itself: Sub(x, x) => const { 0 };
    /// Multiplying by one changes nothing.
    index_mul_one: Mul(x, 1) => x;
    /// A product with zero is zero.
    index_mul_zero: Mul(_, zero @ 0) => zero;
    /// A number equals itself.
    index_cmp_itself_holds: Cmp(Eq | Sle | Sge | Ule | Uge, x, x) => const { true };
    /// A number does not differ from itself.
    index_cmp_itself_fails: Cmp(Ne | Slt | Sgt | Ult | Ugt, x, x) => const { false };
}

patterns! {
    /// What `--canonicalize` applies.
    pub CANONICALIZE;
    /// Two constants of a sum become one.
    index_add_constants: Add(Add(x, a), b) where is_constant(a) && is_constant(b) => Add(x, Add(a, b));
    /// Two constants of a product become one.
    index_mul_constants: Mul(Mul(x, a), b) where is_constant(a) && is_constant(b) => Mul(x, Mul(a, b));
    /// Two constants of a conjunction become one.
    index_and_constants: And(And(x, a), b) where is_constant(a) && is_constant(b) => And(x, And(a, b));
    /// Two constants of a disjunction become one.
    index_or_constants: Or(Or(x, a), b) where is_constant(a) && is_constant(b) => Or(x, Or(a, b));
    /// Two constants of an exclusive or become one.
    index_xor_constants: XOr(XOr(x, a), b) where is_constant(a) && is_constant(b) => XOr(x, XOr(a, b));
    /// Two constants of a signed maximum become one.
    index_maxs_constants: MaxS(MaxS(x, a), b) where is_constant(a) && is_constant(b) => MaxS(x, MaxS(a, b));
    /// Two constants of an unsigned maximum become one.
    index_maxu_constants: MaxU(MaxU(x, a), b) where is_constant(a) && is_constant(b) => MaxU(x, MaxU(a, b));
    /// Two constants of a signed minimum become one.
    index_mins_constants: MinS(MinS(x, a), b) where is_constant(a) && is_constant(b) => MinS(x, MinS(a, b));
    /// Two constants of an unsigned minimum become one.
    index_minu_constants: MinU(MinU(x, a), b) where is_constant(a) && is_constant(b) => MinU(x, MinU(a, b));
    /// A difference is zero if its sides are equal. Since it wraps, its sign does not tell their order.
    index_cmp_difference: op @ Cmp(Eq | Ne, Sub(x, y), 0) => Cmp(op.predicate, x, y);
    /// The same, with the zero first.
    index_cmp_zero_to_difference: op @ Cmp(Eq | Ne, 0, Sub(x, y)) => Cmp(op.predicate, x, y);
    /// A maximum or minimum with a constant may decide a comparison with another.
    compare_extremum;
}

/// A maximum with a constant is at least that, and a minimum at most, which may decide a comparison
/// with another constant.
fn compare_extremum(op: &View<Cmp>, rw: &mut Rewriter) -> Option<()> {
    let (predicate, extremum, other) = match rw.constant_int(op.rhs) {
        Some(other) => (op.predicate.in_arith(), op.lhs, other),
        None => (
            op.predicate.in_arith().swapped(),
            op.rhs,
            rw.constant_int(op.lhs)?,
        ),
    };
    let extremum = rw.producer::<BinaryOp>(extremum)?;
    let bound = rw.constant_int(extremum.rhs)?;
    let (far_end, is_signed) = match rw.kind(extremum.id) {
        kind if kind == MaxS::kind() => (i64::MAX, true),
        kind if kind == MinS::kind() => (i64::MIN, true),
        kind if kind == MaxU::kind() => (-1, false),
        kind if kind == MinU::kind() => (0, false),
        _ => return None,
    };
    let [bound, far_end, other] = [bound, far_end, other].map(|it| Int::from_u64(64, it as u64));

    // An order that gives one answer at both ends of the range gives it in between.
    let less = if is_signed { Slt } else { Ult }.in_arith();
    let holds = if matches!(op.predicate, Eq | Ne) {
        let is_beyond = |order: arith::IntPredicate| {
            order.holds(&bound, &other) && order.holds(&far_end, &other)
        };
        require(is_beyond(less) || is_beyond(less.swapped()))?;
        op.predicate == Ne
    } else {
        require(is_signed == is_signed_order(op.predicate))?;
        require(predicate.holds(&bound, &other) == predicate.holds(&far_end, &other))?;
        predicate.holds(&bound, &other)
    };
    rw.replace(op, BoolConstant::new(holds))
}

fn is_signed_order(predicate: Predicate) -> bool {
    matches!(predicate, Slt | Sle | Sgt | Sge)
}

patterns! {
    /// Replaces each op by its counterpart in `arith`, but for the casts, which take integers that
    /// `arith` does not.
    pub TO_ARITH;
    lower_index_add: Add(x, y) => arith::AddI(x, y);
    lower_index_sub: Sub(x, y) => arith::SubI(x, y);
    lower_index_mul: Mul(x, y) => arith::MulI(x, y);
    lower_index_maxs: MaxS(x, y) => arith::MaxSI(x, y);
    lower_index_maxu: MaxU(x, y) => arith::MaxUI(x, y);
    lower_index_mins: MinS(x, y) => arith::MinSI(x, y);
    lower_index_minu: MinU(x, y) => arith::MinUI(x, y);
    lower_index_shl: Shl(x, y) => arith::ShLI(x, y);
    lower_index_shrs: ShrS(x, y) => arith::ShRSI(x, y);
    lower_index_shru: ShrU(x, y) => arith::ShRUI(x, y);
    lower_index_and: And(x, y) => arith::AndI(x, y);
    lower_index_or: Or(x, y) => arith::OrI(x, y);
    lower_index_xor: XOr(x, y) => arith::XOrI(x, y);
    lower_index_divs: DivS(x, y) => arith::DivSI(x, y);
    lower_index_divu: DivU(x, y) => arith::DivUI(x, y);
    lower_index_ceildivs: CeilDivS(x, y) => arith::CeilDivSI(x, y);
    lower_index_ceildivu: CeilDivU(x, y) => arith::CeilDivUI(x, y);
    lower_index_floordivs: FloorDivS(x, y) => arith::FloorDivSI(x, y);
    lower_index_rems: RemS(x, y) => arith::RemSI(x, y);
    lower_index_remu: RemU(x, y) => arith::RemUI(x, y);
    lower_index_cmp: op @ Cmp(_, x, y) => arith::CmpI(op.predicate.in_arith(), x, y);
    lower_index_sizeof: SizeOf() => arith::Constant::new(Attribute::index(index_bits()));
    lower_index_constant: op @ Constant { .. } => arith::Constant::new(Attribute::index(op.value));
    lower_index_bool: op @ BoolConstant { .. } => arith::Constant::new(Attribute::bool(op.value));
}
