//! Splits integers of more than 128 bits into limbs of 64, the lowest first.
//!
//! Arithmetic comes here only in whole limbs: [`expand`](super::expand) has widened the rest, and
//! has turned divisions and conversions into simpler ops. Bits beyond the width are kept zero.

use laminir_framework::{Body, Int, Result, Type, Value};
use laminir_llvm::{self as llvm, IntPredicate};
use smallvec::smallvec;

use super::emit::{Emitter, Values};
use super::sweep::{Instruction, Stage};
use crate::code::{self, Code, refuse_op};
use crate::image::Image;
use crate::shapes::{LIMB_BITS, WIDEST_INTEGER, lane_bits, limb_count};

/// The code of a product grows with the square of its width.
const WIDEST_PRODUCT: u32 = 8192;

pub struct Limbs;

pub fn are_needed(body: &Body) -> bool {
    body.values_in(body.root())
        .any(|value| Limbs.handles(body.type_of(value)))
}

impl Stage for Limbs {
    fn handles(&self, ty: Type) -> bool {
        limb_count(ty).is_some()
    }

    fn part_types(&self, ty: Type) -> Option<Vec<Type>> {
        Some(vec![Type::I64; limb_count(ty)?])
    }

    fn lower(&self, e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>> {
        use Code::*;
        let &Instruction {
            op,
            code,
            ref operands,
            ty,
        } = instruction;
        let [lhs, rhs] = [0, 1].map(|index| {
            operands
                .get(index)
                .map(|&operand| e.parts(operand))
                .unwrap_or_default()
        });
        Ok(Some(match code {
            Constant => {
                let value = e.view::<llvm::Constant>(op).value;
                let image = Image::of(value, ty).map_err(|_| refuse_op(e.body, op, ""))?;
                offsets(ty)
                    .map(|offset| e.constant(Type::I64, &image.lanes(offset, Type::I64)))
                    .collect()
            }
            Load => {
                let is_volatile = code::is_volatile(e.body, op);
                offsets(ty)
                    .map(|offset| e.load(Type::I64, operands[0], offset, is_volatile))
                    .collect()
            }
            Store => {
                let is_volatile = code::is_volatile(e.body, op);
                for (limb, offset) in lhs.into_iter().zip(offsets(ty)) {
                    e.store(limb, operands[1], offset, is_volatile);
                }
                Values::new()
            }
            Bitcast => lhs,
            Trunc | ZExt | SExt => resize(e, operands[0], lane_bits(ty), code == SExt),
            And | Or | Xor => lhs
                .into_iter()
                .zip(rhs)
                .map(|(lhs, rhs)| e.binary(code, lhs, rhs))
                .collect(),
            Add | Sub => add_or_subtract(e, code, &lhs, &rhs),
            Mul if lane_bits(ty) > WIDEST_PRODUCT => {
                return Err(refuse_op(
                    e.body,
                    op,
                    format_args!(" on more than {WIDEST_PRODUCT} bits"),
                ));
            }
            Mul => multiply(e, &lhs, &rhs),
            Shl | LShr | AShr => shift(e, code, lhs, rhs[0]),
            ICmp => {
                let predicate = e.view::<llvm::ICmp>(op).predicate;
                smallvec![compare(e, predicate, &lhs, &rhs)]
            }
            Ctlz | Cttz | Ctpop => count_bits(e, code, lhs),
            ByteSwap | BitReverse => lhs
                .into_iter()
                .rev()
                .map(|limb| e.unary(code, limb))
                .collect(),
            _ => return Ok(None),
        }))
    }
}

fn offsets(ty: Type) -> impl Iterator<Item = u64> {
    (0..u64::from(lane_bits(ty).div_ceil(LIMB_BITS))).map(|index| 8 * index)
}

/// The limbs of an `i128`.
fn halves(e: &mut Emitter, pair: Value) -> (Value, Value) {
    let high = e.lshr(pair, LIMB_BITS);
    (
        e.resize(pair, LIMB_BITS, false),
        e.resize(high, LIMB_BITS, false),
    )
}

/// Either width may be that of a single value.
fn resize(e: &mut Emitter, value: Value, width: u32, is_signed: bool) -> Values {
    let old_width = e.bits(value);
    let mut limbs = e.parts(value);
    if old_width <= WIDEST_INTEGER {
        let pair = e.resize(value, WIDEST_INTEGER, is_signed);
        let (low, high) = halves(e, pair);
        limbs = smallvec![low, high];
    } else if is_signed && !old_width.is_multiple_of(LIMB_BITS) {
        let top = limbs.len() - 1;
        let used = e.resize(limbs[top], old_width % LIMB_BITS, true);
        limbs[top] = e.resize(used, LIMB_BITS, true);
    }

    if width <= LIMB_BITS {
        return smallvec![e.resize(limbs[0], width, false)];
    }
    if width <= WIDEST_INTEGER {
        let [low, high] = [0, 1].map(|index| e.resize(limbs[index], WIDEST_INTEGER, false));
        let high = e.shl(high, LIMB_BITS);
        let pair = e.or(low, high);
        return smallvec![e.resize(pair, width, false)];
    }

    let fill = if is_signed {
        e.ashr(limbs[limbs.len() - 1], LIMB_BITS - 1)
    } else {
        e.zero(Type::I64)
    };
    limbs.resize(width.div_ceil(LIMB_BITS) as usize, fill);
    if !width.is_multiple_of(LIMB_BITS) {
        let top = limbs.len() - 1;
        limbs[top] = e.and(limbs[top], Int::all_ones(width % LIMB_BITS).zext(LIMB_BITS));
    }
    limbs
}

fn add_or_subtract(e: &mut Emitter, code: Code, lhs: &[Value], rhs: &[Value]) -> Values {
    let wraps = if code == Code::Add {
        IntPredicate::Ult
    } else {
        IntPredicate::Ugt
    };
    let mut carry = e.zero(Type::I64);
    let mut results = Values::new();
    for (&lhs, &rhs) in lhs.iter().zip(rhs) {
        let partial = e.binary(code, lhs, rhs);
        let result = e.binary(code, partial, carry);
        let first_wraps = e.icmp(wraps, partial, lhs);
        let second_wraps = e.icmp(wraps, result, partial);
        let either_wraps = e.or(first_wraps, second_wraps);
        carry = e.resize(either_wraps, LIMB_BITS, false);
        results.push(result);
    }
    results
}

fn multiply(e: &mut Emitter, lhs: &[Value], rhs: &[Value]) -> Values {
    let zero = e.zero(Type::I64);
    let mut product: Values = smallvec![zero; lhs.len()];
    for (row, &multiplier) in rhs.iter().enumerate() {
        let mut carry = zero;
        for (limb, &multiplicand) in product[row..].iter_mut().zip(lhs) {
            let [multiplicand, multiplier, old, carried] = [multiplicand, multiplier, *limb, carry]
                .map(|word| e.resize(word, WIDEST_INTEGER, false));
            let term = e.mul(multiplicand, multiplier);
            let sum = e.add(term, old);
            let sum = e.add(sum, carried);
            (*limb, carry) = halves(e, sum);
        }
    }
    product
}

/// Moves whole limbs by each power of two in turn, and then the bits.
fn shift(e: &mut Emitter, code: Code, mut limbs: Values, amount: Value) -> Values {
    let count = limbs.len();
    let fill = if code == Code::AShr {
        e.ashr(limbs[count - 1], LIMB_BITS - 1)
    } else {
        e.zero(Type::I64)
    };
    let moved = |limbs: &Values, index: usize, distance: usize| {
        let source = if code == Code::Shl {
            index.checked_sub(distance)
        } else {
            index.checked_add(distance)
        };
        source
            .and_then(|source| limbs.get(source).copied())
            .unwrap_or(fill)
    };

    if let Some(amount) = e.known_bits(amount) {
        let distance = (amount.low_u64() / u64::from(LIMB_BITS)) as usize;
        limbs = (0..count)
            .map(|index| moved(&limbs, index, distance))
            .collect();
    } else {
        for distance in (0..)
            .map(|log| 1 << log)
            .take_while(|&distance| distance < count)
        {
            let bit = e.and(amount, distance as u32 * LIMB_BITS);
            let moves = e.icmp(IntPredicate::Ne, bit, 0);
            limbs = (0..count)
                .map(|index| e.select(moves, moved(&limbs, index, distance), limbs[index]))
                .collect();
        }
    }

    let (forward, backward) = if code == Code::Shl {
        (Code::Shl, Code::LShr)
    } else {
        (Code::LShr, Code::Shl)
    };
    let bits = e.and(amount, LIMB_BITS - 1);
    let complement = e.xor(bits, LIMB_BITS - 1);
    let shifted = |index: usize| {
        let own = e.binary(forward, limbs[index], bits);
        // In two steps, since one of 64 bits would be poison.
        let neighbour = e.binary(backward, moved(&limbs, index, 1), 1);
        let neighbour = e.binary(backward, neighbour, complement);
        e.or(own, neighbour)
    };
    (0..count).map(shifted).collect()
}

/// The highest limbs that differ decide, and only the top one has a sign.
fn compare(e: &mut Emitter, predicate: IntPredicate, lhs: &[Value], rhs: &[Value]) -> Value {
    let unsigned = match predicate {
        IntPredicate::Slt => IntPredicate::Ult,
        IntPredicate::Sle => IntPredicate::Ule,
        IntPredicate::Sgt => IntPredicate::Ugt,
        IntPredicate::Sge => IntPredicate::Uge,
        other => other,
    };
    let mut holds = e.icmp(unsigned, lhs[0], rhs[0]);
    for index in 1..lhs.len() {
        let here = e.icmp(
            if index + 1 == lhs.len() {
                predicate
            } else {
                unsigned
            },
            lhs[index],
            rhs[index],
        );
        let differs = e.icmp(IntPredicate::Ne, lhs[index], rhs[index]);
        holds = e.select(differs, here, holds);
    }
    holds
}

fn count_bits(e: &mut Emitter, code: Code, mut limbs: Values) -> Values {
    if code == Code::Cttz {
        limbs.reverse();
    }
    let zero = e.zero(Type::I64);
    let mut result: Values = smallvec![zero; limbs.len()];
    for limb in limbs {
        result[0] = if code == Code::Ctpop {
            let ones = e.unary(code, limb);
            e.add(result[0], ones)
        } else {
            // The zeros of the limbs before count only if this one has no ones.
            let zeros = e.count_zeros(code, limb);
            let has_ones = e.icmp(IntPredicate::Ne, limb, 0);
            let before = e.select(has_ones, 0, result[0]);
            e.add(before, zeros)
        };
    }
    result
}
