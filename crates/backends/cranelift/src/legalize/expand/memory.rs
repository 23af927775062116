//! Accesses of an odd number of bytes, and the atomic updates that need a loop.

use laminir_framework::{Result, Type, Value};
use laminir_llvm::{self as llvm, AtomicBinOp, AtomicOrdering, IntPredicate};
use smallvec::smallvec;

use crate::code::{self, Code, is_atomic, refuse_op};
use crate::legalize::emit::{Emitter, Values};
use crate::legalize::sweep::Instruction;
use crate::shapes::{LIMB_BITS, WIDEST_INTEGER, container_bits, is_vector, lane_bits};

pub fn expand(e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>> {
    let &Instruction {
        op,
        code,
        ref operands,
        mut ty,
    } = instruction;
    if code == Code::CmpXchg {
        ty = e.ty(operands[1]);
    }
    let width = lane_bits(ty);
    let is_whole = container_bits(width) == width;
    if is_atomic(e.body, op) && (!is_whole || width > 64) {
        return Err(refuse_op(e.body, op, format_args!(" on {ty}")));
    }
    Ok(match code {
        Code::AtomicRmw => update_in_loop(e, instruction).map(|old| smallvec![old]),
        _ if is_whole || is_vector(ty) => None,
        Code::Load => Some(smallvec![load(
            e,
            ty,
            operands[0],
            code::is_volatile(e.body, op)
        )]),
        _ => {
            store(e, operands[0], operands[1], code::is_volatile(e.body, op));
            Some(Values::new())
        }
    })
}

/// The accesses that cover `width` bits and touch no further byte: the first bit and width of each.
fn chunks(width: u32) -> Vec<(u32, u32)> {
    let end = width.next_multiple_of(8);
    let mut chunks = Vec::new();
    let mut start = 0;
    while start < end {
        let left = end - start;
        let size = if left > WIDEST_INTEGER {
            left - left % LIMB_BITS
        } else {
            1 << left.ilog2()
        };
        chunks.push((start, size));
        start += size;
    }
    chunks
}

fn load(e: &mut Emitter, ty: Type, pointer: Value, is_volatile: bool) -> Value {
    let container = container_bits(lane_bits(ty));
    let mut bits = e.zero(Type::integer(container));
    for (start, size) in chunks(lane_bits(ty)) {
        let chunk = e.load(
            Type::integer(size),
            pointer,
            (start / 8).into(),
            is_volatile,
        );
        let chunk = e.resize(chunk, container, false);
        let placed = e.shl(chunk, start);
        bits = e.or(bits, placed);
    }
    let bits = e.resize(bits, lane_bits(ty), false);
    e.reinterpret(bits, ty)
}

fn store(e: &mut Emitter, value: Value, pointer: Value, is_volatile: bool) {
    let width = e.bits(value);
    let bits = e.integer_of(value);
    let bits = e.resize(bits, container_bits(width), false);
    for (start, size) in chunks(width) {
        let shifted = e.lshr(bits, start);
        let chunk = e.resize(shifted, size, false);
        e.store(chunk, pointer, (start / 8).into(), is_volatile);
    }
}

/// Computes the new value from the old one, and tries to exchange them until none came between.
fn update_in_loop(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use AtomicBinOp::*;
    let &Instruction {
        op,
        ref operands,
        ty,
        ..
    } = instruction;
    let kind = e.body.cast::<llvm::AtomicRmw>(op)?.kind;
    if matches!(
        kind,
        Xchg | Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin
    ) {
        return None;
    }

    let bits_type = Type::integer(lane_bits(ty));
    let guess = e.load(bits_type, operands[0], 0, true);
    let [found] = e.repeat([guess], |e, [expected]| {
        let old = e.reinterpret(expected, ty);
        let new = updated(e, kind, old, operands[1]);
        let new = e.integer_of(new);
        let order = AtomicOrdering::SeqCst;
        let outcome = e.value(llvm::AtomicCmpXchg::new(
            operands[0],
            expected,
            new,
            order,
            order,
        ));
        let outcome = e.unpack(outcome, &[bits_type, Type::I1]);
        (e.xor(outcome[1], 1), [outcome[0]])
    });
    Some(e.reinterpret(found, ty))
}

fn updated(e: &mut Emitter, kind: AtomicBinOp, old: Value, operand: Value) -> Value {
    match kind {
        AtomicBinOp::FAdd => e.fadd(old, operand),
        AtomicBinOp::FSub => e.fsub(old, operand),
        AtomicBinOp::FMax => e.binary(Code::MaxNum, old, operand),
        AtomicBinOp::FMin => e.binary(Code::MinNum, old, operand),
        AtomicBinOp::FMaximum => e.binary(Code::Maximum, old, operand),
        AtomicBinOp::FMinimum => e.binary(Code::Minimum, old, operand),
        AtomicBinOp::USubSat => e.binary(Code::USubSat, old, operand),
        AtomicBinOp::USubCond => {
            let difference = e.sub(old, operand);
            let fits = e.icmp(IntPredicate::Uge, old, operand);
            e.select(fits, difference, old)
        }
        AtomicBinOp::UIncWrap => {
            let next = e.add(old, 1);
            let wraps = e.icmp(IntPredicate::Uge, old, operand);
            e.select(wraps, 0, next)
        }
        AtomicBinOp::UDecWrap => {
            // Before zero comes the greatest number, which wraps too.
            let previous = e.sub(old, 1);
            e.binary(Code::UMin, previous, operand)
        }
        _ => unreachable!("{kind:?} is an instruction"),
    }
}
