//! Integer ops that upstream folds or expands wrongly at the ends of their range, or lacks for
//! `index`.

use laminir::prelude::*;
use laminir_arith::*;

use super::{Rule, Runtime};

pub(super) const RULES: &[Rule] = &[rounded_division, add_with_carry];

fn add_with_carry(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    require(rw.is::<AddUIExtended>(op))?;
    let [lhs, rhs] = *rw.operands(op) else {
        return None;
    };
    let sum = rw.value(AddI::new(lhs, rhs));
    let carry = rw.value(CmpI::new(IntPredicate::Ult, sum, lhs));
    rw.replace(op, vec![sum, carry])
}

fn rounded_division(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let is_signed = !rw.is::<CeilDivUI>(op);
    let is_floor = rw.is::<FloorDivSI>(op);
    require(!is_signed || is_floor || rw.is::<CeilDivSI>(op))?;
    let [lhs, rhs] = *rw.operands(op) else {
        return None;
    };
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
