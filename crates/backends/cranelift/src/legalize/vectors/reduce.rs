//! Reductions. Floats are combined from the first lane to the last, whatever their flags allow.

use laminir_framework::{Type, Value};
use laminir_llvm::IntPredicate;

use super::lanes::{lanes_in, scalars};
use crate::code::Code;
use crate::legalize::emit::{Emitter, Values};
use crate::legalize::sweep::Instruction;
use crate::shapes::{is_mask, is_vector, lane_bits, lane_count};

pub fn lower(e: &mut Emitter, instruction: &Instruction) -> Value {
    use Code::*;
    let step = match instruction.code {
        ReduceAdd => Add,
        ReduceMul => Mul,
        ReduceAnd => And,
        ReduceOr => Or,
        ReduceXor => Xor,
        ReduceSMax => SMax,
        ReduceSMin => SMin,
        ReduceUMax => UMax,
        ReduceUMin => UMin,
        ReduceFAdd => FAdd,
        ReduceFMul => FMul,
        ReduceFMax => MaxNum,
        ReduceFMin => MinNum,
        ReduceFMaximum => Maximum,
        ReduceFMinimum => Minimum,
        other => unreachable!("{other:?} does not make a scalar of a vector"),
    };
    let ty = instruction.ty;
    let vector = instruction.operands[0];
    let terms: Values = if ty == Type::I1 && matches!(step, And | Or) {
        return all_or_any(e, step, vector);
    } else if ty.is_float() || ty == Type::I1 || step == Mul && lane_bits(ty) == 8 {
        instruction
            .operands
            .iter()
            .flat_map(|&operand| scalars(e, operand))
            .collect()
    } else {
        let parts = combine_pieces(e, step, vector);
        lanes_in(e, &parts)
            .into_iter()
            .map(|lane| lane.scalar(e))
            .collect()
    };
    combine(e, step, terms)
}

fn combine(e: &mut Emitter, step: Code, terms: Values) -> Value {
    terms
        .into_iter()
        .reduce(|sum, term| e.binary(step, sum, term))
        .expect("a vector has a lane")
}

/// Combines the neighbouring parts of `vector` that are of the same type.
fn combine_pieces(e: &mut Emitter, step: Code, vector: Value) -> Values {
    let mut parts = e.parts(vector);
    parts.dedup_by(|later, earlier| {
        let is_alike = is_vector(e.ty(*later)) && e.ty(*later) == e.ty(*earlier);
        if is_alike {
            *earlier = e.binary(step, *earlier, *later);
        }
        is_alike
    });
    parts
}

/// Whether all lanes of `mask` are true, for `And`, or any, for `Or`.
pub fn all_or_any(e: &mut Emitter, step: Code, mask: Value) -> Value {
    let mut terms = combine_pieces(e, step, mask);
    for term in &mut terms {
        let ty = e.ty(*term);
        if is_mask(ty) {
            let bits = e.cast(Code::Bitcast, *term, Type::integer(lane_count(ty) as u32));
            *term = if step == Code::And {
                e.icmp(IntPredicate::Eq, bits, -1)
            } else {
                e.icmp(IntPredicate::Ne, bits, 0)
            };
        }
    }
    combine(e, step, terms)
}
