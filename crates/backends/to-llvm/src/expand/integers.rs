//! The integer ops of `arith` that LLVM has no instruction for.

use laminir::prelude::*;
use laminir_arith::*;

patterns! {
    pub PATTERNS;
    add_with_carry;
    wide_product;
    rounded_division;
}

fn add_with_carry(op: &View<AddUIExtended>, rw: &mut Rewriter) -> Option<()> {
    let sum = rw.value(AddI::new(op.lhs, op.rhs));
    let carry = rw.value(CmpI::new(IntPredicate::Ult, sum, op.lhs));
    rw.replace(op, [sum, carry])
}

fn wide_product(op: &View<WideProductOp>, rw: &mut Rewriter) -> Option<()> {
    // An `index` cannot be extended, but the integer that it becomes can.
    let operands = [op.lhs, op.rhs].map(|operand| rw.converted(operand));
    let narrow = rw.type_of(operands[0]);
    let width = narrow.element().width()?;
    let wide = narrow.with_element(Type::integer(2 * width));
    let [lhs, rhs] = operands.map(|operand| match rw.is::<MulSIExtended>(op.id) {
        true => rw.value(ExtSI::new(operand, wide)),
        false => rw.value(ExtUI::new(operand, wide)),
    });

    let product = rw.value(MulI::new(lhs, rhs));
    let half = rw.integer(wide, width.into());
    let shifted = rw.value(ShRUI::new(product, half));
    let halves = [product, shifted].map(|bits| rw.value(TruncI::new(bits, narrow)));
    rw.replace(op, halves)
}

/// The quotient is moved by one if there is a remainder, which is right up to the ends of the range.
fn rounded_division(op: &View<DivisionOp>, rw: &mut Rewriter) -> Option<()> {
    let is_signed = !rw.is::<CeilDivUI>(op.id);
    let is_floor = rw.is::<FloorDivSI>(op.id);
    require(!is_signed || is_floor || rw.is::<CeilDivSI>(op.id))?;
    let [lhs, rhs] = [op.lhs, op.rhs];
    let (quotient, remainder) = if is_signed {
        (
            rw.value(DivSI::new(lhs, rhs)),
            rw.value(RemSI::new(lhs, rhs)),
        )
    } else {
        (
            rw.value(DivUI::new(lhs, rhs)),
            rw.value(RemUI::new(lhs, rhs)),
        )
    };
    let [zero, step] =
        [0, if is_floor { -1 } else { 1 }].map(|number| rw.integer(rw.type_of(lhs), number));
    let mut needs_step = rw.value(CmpI::new(IntPredicate::Ne, remainder, zero));
    if is_signed {
        let signs = rw.value(XOrI::new(lhs, rhs));
        let is_on_that_side = rw.value(CmpI::new(
            if is_floor {
                IntPredicate::Slt
            } else {
                IntPredicate::Sge
            },
            signs,
            zero,
        ));
        needs_step = rw.value(AndI::new(needs_step, is_on_that_side));
    }
    let stepped = rw.value(AddI::new(quotient, step));
    rw.replace(op, Select::new(needs_step, stepped, quotient))
}
