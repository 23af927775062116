//! Arithmetic on pointers.

use std::any::Any;

use laminir::interpreter::{Object, Poison, window};
use laminir::prelude::*;

use crate::{self as llvm, GepIndex, NoWrap, is_pointer, lane_count};

/// A pointer that has been moved so far that its address no longer tells its buffer. It may be moved
/// back, but not used.
struct Stray {
    address: u64,
    home: u64,
}

impl Object for Stray {}

/// The address of a pointer, and the window of the buffer that it was made from.
#[inline]
fn located(pointer: &Datum) -> Result<(u64, u64), Fault> {
    match pointer {
        &Datum::Bits(address) => Ok((address, window(address))),
        Datum::Object(object)
            if let Some(stray) = (&**object as &dyn Any).downcast_ref::<Stray>() =>
        {
            Ok((stray.address, stray.home))
        }
        other => Err(other.unusable("an address")),
    }
}

pub fn address(pointer: &Datum) -> Result<u64, Fault> {
    located(pointer).map(|found| found.0)
}

/// The address of a pointer through which memory is to be reached.
#[inline]
pub fn target(pointer: &Datum) -> Result<u64, Fault> {
    match located(pointer)? {
        (address, home) if window(address) == home => Ok(address),
        _ => Err(Fault::new(
            "is out of bounds: its pointer is far outside the buffer that it was made from",
        )),
    }
}

fn pointer(address: u64, home: u64) -> Datum {
    // Null is made from no buffer, and so may lead to any, as an integer may.
    if window(address) == home || home == 0 {
        Datum::Bits(address)
    } else {
        Datum::object(Stray { address, home })
    }
}

/// A step that gives each lane of the result from that lane of the operands, unless one is poison.
fn lanewise(
    d: &mut Decoder,
    compute: impl Fn(&Machine, &[Datum]) -> Result<Datum, Fault> + 'static,
) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let slots = d.slots(&operands);
    let lanes = lane_count(d.type_of(d.result(d.op())));
    let lane = move |m: &Machine, index| {
        let operands: smallvec::SmallVec<[_; 4]> =
            slots.iter().map(|&slot| m.get(slot).lane(index)).collect();
        match operands
            .iter()
            .find(|operand| matches!(operand, Datum::Poison(_)))
        {
            Some(poison) => Ok(poison.clone()),
            None => compute(m, &operands),
        }
    };
    Step::set(d.result_slots()[0], move |m| match lanes {
        None => lane(m, 0),
        Some(count) => {
            m.check_room(count.saturating_mul(size_of::<Datum>()))?;
            (0..count).map(|index| lane(m, index)).collect()
        }
    })
}

/// An integer of type `ty` as a signed one of 64 bits.
fn signed(index: &Datum, ty: Type) -> Result<i64, Fault> {
    match (index, ty) {
        (&Datum::Bits(bits), Type::I64) => Ok(bits as i64),
        _ => Ok(index.number(ty, "an index")?.int().sext(64).low_u64() as i64),
    }
}

pub fn offset(op: &llvm::Gep, d: &mut Decoder) -> Step {
    let lanes = lane_count(d.type_of(op.result));
    let fits =
        |&operand: &Value| lane_count(d.type_of(operand)).is_none_or(|count| Some(count) == lanes);
    let Some(steps) = op.steps().filter(|_| d.operands(d.op()).iter().all(fits)) else {
        return Step::unsupported(format_args!(
            "cannot be interpreted on a {} with these operands",
            op.element_type
        ));
    };
    let types: Vec<_> = op
        .dynamic_indices
        .iter()
        .map(|&index| d.type_of(index).element())
        .collect();
    let promise = op.no_wrap;
    let origin = d.here();
    lanewise(d, move |m, operands| {
        let (start, home) = located(&operands[0])?;
        let mut dynamic = operands[1..].iter().zip(&types);
        let mut offset = 0i128;
        let mut has_negative = false;
        for &(index, stride) in &steps {
            let index = match index {
                GepIndex::Constant(constant) => constant.into(),
                GepIndex::Dynamic(_) => dynamic
                    .next()
                    .map_or(Ok(0), |(index, &ty)| signed(index, ty))?,
            };
            has_negative |= index < 0 && stride > 0;
            offset = offset.wrapping_add(i128::from(index) * i128::from(stride));
        }
        match broken_promise(m, promise, start, offset, has_negative) {
            Some(reason) => Ok(Datum::Poison(Poison::because(origin, reason))),
            None => Ok(pointer(start.wrapping_add(offset as u64), home)),
        }
    })
}

fn broken_promise(
    m: &Machine,
    promise: NoWrap,
    start: u64,
    offset: i128,
    has_negative: bool,
) -> Option<String> {
    require(promise != NoWrap::NONE && offset != 0)?;
    let end = u64::try_from(i128::from(start).wrapping_add(offset));
    let Some(end) = end
        .ok()
        .filter(|_| !(has_negative && promise.contains(NoWrap::NUW)))
    else {
        return Some("wraps, although it promises not to".into());
    };
    require(promise.contains(NoWrap::INBOUNDS))?;
    match m.extent(start) {
        Some(buffer) if start.min(end) < buffer.start || start.max(end) > buffer.end => {
            Some(format!(
                "is 'inbounds', but goes to offset {} of a buffer of {} bytes",
                end.wrapping_sub(buffer.start) as i64,
                buffer.end - buffer.start
            ))
        }
        None if start == 0 => Some("is 'inbounds', but starts at null".into()),
        _ => None,
    }
}

pub fn compare(op: &llvm::ICmp, d: &mut Decoder) -> Step {
    if !is_pointer(d.type_of(op.lhs).element()) {
        return d.arithmetic().expect("the op states its arithmetic");
    }
    let predicate = op.predicate;
    lanewise(d, move |_, operands| {
        let number = |at: usize| address(&operands[at]).map(|address| Int::from_u64(64, address));
        Ok(Datum::Bits(
            predicate.holds(&number(0)?, &number(1)?).into(),
        ))
    })
}

pub fn to_integer(op: &llvm::PtrToInt, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.output).element();
    lanewise(d, move |_, operands| {
        Ok(Number::from(Int::from_u64(64, address(&operands[0])?))
            .zext(ty)
            .into())
    })
}

fn unsigned(integer: &Datum, ty: Type) -> Result<u64, Fault> {
    Ok(integer.number(ty, "an address")?.int().low_u64())
}

pub fn of_integer(op: &llvm::IntToPtr, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.input).element();
    lanewise(d, move |_, operands| {
        unsigned(&operands[0], ty).map(Datum::Bits)
    })
}

pub fn mask(op: &llvm::PtrMask, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.mask).element();
    lanewise(d, move |_, operands| {
        let (address, home) = located(&operands[0])?;
        Ok(pointer(address & unsigned(&operands[1], ty)?, home))
    })
}
