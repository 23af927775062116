//! Allocating, reading and writing. One thread runs, so an atomic op is like any other.

use laminir::interpreter::{Lifetime, Poison};
use laminir::prelude::*;

use super::pointers::target;
use super::storage::{self, as_number, layout};
use super::values::by_lane;
use crate::{self as llvm, AtomicBinOp, lane_count};

/// How an op reaches a value of one type.
#[derive(Clone, Copy)]
pub struct Access {
    ty: Type,
    size: u64,
    alignment: u64,
    /// Whether the value is just its at most 8 bytes.
    is_word: bool,
}

impl Access {
    pub fn new(ty: Type, alignment: Option<i64>) -> Result<Self, Fault> {
        let layout = layout(ty)?;
        Ok(Self {
            ty,
            size: layout.store_size,
            alignment: alignment
                .filter(|&bytes| bytes > 0)
                .map_or(layout.alignment, |bytes| bytes as u64),
            is_word: matches!(as_number(ty).width(), Some(8 | 16 | 32 | 64)),
        })
    }

    #[inline]
    fn check_alignment(self, address: u64) -> Result<(), Fault> {
        if address.is_multiple_of(self.alignment) {
            return Ok(());
        }
        Err(Fault::new(format_args!(
            "needs an address that is a multiple of {}, but has one that is only a multiple of {}",
            self.alignment,
            1u64 << address.trailing_zeros()
        )))
    }

    #[inline]
    pub fn load(self, m: &Machine, address: u64) -> Result<Datum, Fault> {
        let bytes = m.readable(address, self.size)?;
        self.check_alignment(address)?;
        if !self.is_word {
            return storage::read(m, &bytes, 0, self.ty);
        }
        let mut word = [0; 8];
        let read = bytes.read(0, &mut word[..self.size as usize]);
        Ok(read.map_or_else(Datum::Poison, |()| Datum::Bits(u64::from_le_bytes(word))))
    }

    #[inline]
    pub fn store(self, m: &Machine, address: u64, value: &Datum) -> Result<(), Fault> {
        let bytes = m.writable(address, self.size)?;
        self.check_alignment(address)?;
        match value {
            Datum::Bits(bits) if self.is_word => {
                bytes.write(0, &bits.to_le_bytes()[..self.size as usize])
            }
            _ => storage::write(&bytes, 0, self.ty, value)?,
        }
        Ok(())
    }
}

/// The step that `make` gives for an access to a `ty`, if the interpreter can lay that out.
fn with_access(ty: Type, alignment: Option<i64>, make: impl FnOnce(Access) -> Step) -> Step {
    Access::new(ty, alignment).map_or_else(
        |_| Step::unsupported(format_args!("cannot be interpreted on a {ty}")),
        make,
    )
}

/// A function that reads an unsigned integer of any width. One that is too large is the largest.
fn count(
    value: Value,
    role: &'static str,
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<u64, Fault> + use<> {
    let ty = d.type_of(value);
    let slot = d.slot(value);
    move |m| Ok(m.int(slot, ty, role)?.to_u64().unwrap_or(u64::MAX))
}

pub fn alloca(op: &llvm::Alloca, d: &mut Decoder) -> Step {
    let count = count(op.count, "a size", d);
    let location = d.here();
    let result = d.slot(op.result);
    with_access(op.element_type, op.alignment, |access| {
        let stride = layout(access.ty).map_or(0, |layout| layout.size);
        Step::set(result, move |m| {
            let size = count(m)?.saturating_mul(stride);
            m.allocate_bytes(size, access.alignment, Lifetime::Stack, location)
                .map(Datum::Bits)
        })
    })
}

pub fn load(op: &llvm::Load, d: &mut Decoder) -> Step {
    let [address, result] = [op.address, op.result].map(|value| d.slot(value));
    with_access(d.type_of(op.result), op.alignment, |access| {
        Step::set(result, move |m| access.load(m, target(m.get(address))?))
    })
}

pub fn store(op: &llvm::Store, d: &mut Decoder) -> Step {
    let [address, value] = [op.address, op.value].map(|value| d.slot(value));
    with_access(d.type_of(op.value), op.alignment, |access| {
        Step::new(move |m| access.store(m, target(m.get(address))?, m.get(value)))
    })
}

fn updated(kind: AtomicBinOp, old: &Number, operand: &Number) -> Number {
    match kind {
        AtomicBinOp::Xchg => operand.clone(),
        AtomicBinOp::Add => old.add(operand),
        AtomicBinOp::Sub => old.sub(operand),
        AtomicBinOp::And => old.and(operand),
        AtomicBinOp::Nand => old.and(operand).not(),
        AtomicBinOp::Or => old.or(operand),
        AtomicBinOp::Xor => old.xor(operand),
        AtomicBinOp::Max => old.smax(operand),
        AtomicBinOp::Min => old.smin(operand),
        AtomicBinOp::UMax => old.umax(operand),
        AtomicBinOp::UMin => old.umin(operand),
        AtomicBinOp::FAdd => old.fadd(operand),
        AtomicBinOp::FSub => old.fsub(operand),
        AtomicBinOp::FMax => old.maxnum(operand),
        AtomicBinOp::FMin => old.minnum(operand),
        AtomicBinOp::FMaximum => old.maximum(operand),
        AtomicBinOp::FMinimum => old.minimum(operand),
        AtomicBinOp::UIncWrap => old
            .ult(operand)
            .select(&old.add(&old.integer(1)), &old.integer(0)),
        AtomicBinOp::UDecWrap => old
            .is_zero()
            .or(&operand.ult(old))
            .select(operand, &old.sub(&old.integer(1))),
        AtomicBinOp::USubCond => old.ult(operand).select(old, &old.sub(operand)),
        AtomicBinOp::USubSat => old.sub(&operand.umin(old)),
    }
}

pub fn update(op: &llvm::AtomicRmw, d: &mut Decoder) -> Step {
    let [address, value, result] = [op.address, op.value, op.result].map(|value| d.slot(value));
    let kind = op.kind;
    with_access(d.type_of(op.value), op.alignment, |access| {
        Step::set(result, move |m| {
            let address = target(m.get(address))?;
            let old = access.load(m, address)?;
            let new = by_lane(m, access.ty, |index| {
                match (&old.lane(index), &m.get(value).lane(index)) {
                    (_, operand) if kind == AtomicBinOp::Xchg => Ok(operand.clone()),
                    (poison @ Datum::Poison(_), _) | (_, poison @ Datum::Poison(_)) => {
                        Ok(poison.clone())
                    }
                    (old, operand) => {
                        let number = |lane: &Datum| lane.number(access.ty.element(), "an operand");
                        Ok(updated(kind, &number(old)?, &number(operand)?).into())
                    }
                }
            })?;
            access.store(m, address, &new).map(|()| old)
        })
    })
}

pub fn exchange(op: &llvm::AtomicCmpXchg, d: &mut Decoder) -> Step {
    let [address, expected, value, result] =
        [op.address, op.expected, op.value, op.result].map(|value| d.slot(value));
    with_access(d.type_of(op.value), op.alignment, |access| {
        Step::set(result, move |m| {
            let address = target(m.get(address))?;
            let old = access.load(m, address)?;
            let number = |datum: &Datum| datum.number(as_number(access.ty), "a value to compare");
            let is_expected = number(&old)? == number(m.get(expected))?;
            access.store(m, address, if is_expected { m.get(value) } else { &old })?;
            Ok(Datum::from_iter([old, Datum::Bits(is_expected.into())]))
        })
    })
}

/// A function that reads the length of a copy or a fill: its third operand, or else its property.
fn length(d: &mut Decoder) -> impl Fn(&Machine) -> Result<u64, Fault> + use<> {
    let fixed = d
        .attribute(d.op(), "len")
        .and_then(|it| it.as_int()?.to_u64());
    let operand = d
        .operands(d.op())
        .get(2)
        .copied()
        .map(|value| count(value, "a length", d));
    move |m| {
        operand
            .as_ref()
            .map_or(Ok(fixed.unwrap_or(u64::MAX)), |count| count(m))
    }
}

fn operand_slots(d: &mut Decoder) -> Vec<Slot> {
    let operands = d.operands(d.op()).to_vec();
    d.slots(&operands)
}

/// With no bytes to copy, the pointers may be any.
pub fn copy_bytes(
    m: &Machine,
    to: &Datum,
    from: &Datum,
    size: u64,
    may_overlap: bool,
) -> Result<(), Fault> {
    if size == 0 {
        return Ok(());
    }
    let to = target(to)?;
    let from = target(from)?;
    let destination = m.writable(to, size)?;
    let source = m.readable(from, size)?;
    if !may_overlap && to != from && to.abs_diff(from) < size {
        return Err(Fault::new(format_args!(
            "copies {size} bytes to a place that overlaps them"
        )));
    }
    destination.copy_from(&source, size as usize);
    Ok(())
}

pub fn fill_bytes(m: &Machine, to: &Datum, byte: &Datum, size: u64) -> Result<(), Fault> {
    if size == 0 {
        return Ok(());
    }
    let bytes = m.writable(target(to)?, size)?;
    match byte {
        Datum::Bits(byte) => bytes.fill(0, size as usize, Some(*byte as u8)),
        Datum::Poison(poison) => bytes.poison(0, size as usize, poison),
        other => return Err(other.unusable("a byte")),
    }
    Ok(())
}

pub fn copy<T>(_: &T, d: &mut Decoder) -> Step {
    let may_overlap = d.is::<llvm::Memmove>(d.op());
    let slots = operand_slots(d);
    let length = length(d);
    Step::new(move |m| copy_bytes(m, m.get(slots[0]), m.get(slots[1]), length(m)?, may_overlap))
}

pub fn fill<T>(_: &T, d: &mut Decoder) -> Step {
    let slots = operand_slots(d);
    let length = length(d);
    Step::new(move |m| fill_bytes(m, m.get(slots[0]), m.get(slots[1]), length(m)?))
}

/// A function that gives each active lane of a masked op its address.
fn lane_addresses(
    addresses: Value,
    mask: Value,
    lane_type: Type,
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<Vec<Option<u64>>, Fault> + use<> {
    let op = d.op();
    let is_packed = d.is::<llvm::MaskedExpandLoad>(op) || d.is::<llvm::MaskedCompressStore>(op);
    let is_scattered = d.type_of(addresses).is_shaped();
    let stride = layout(lane_type).map_or(0, |layout| layout.size);
    let count = lane_count(d.type_of(mask)).unwrap_or(0);
    let [addresses, mask] = [addresses, mask].map(|value| d.slot(value));
    move |m| {
        let mut lanes = Vec::new();
        let mut active = 0;
        for index in 0..count {
            if !m.get(mask).lane(index).number(Type::I1, "a mask")?.holds() {
                lanes.push(None);
                continue;
            }
            let position = if is_scattered {
                0
            } else if is_packed {
                active
            } else {
                index as u64
            };
            lanes.push(Some(
                target(&m.get(addresses).lane(index))?.wrapping_add(position * stride),
            ));
            active += 1;
        }
        Ok(lanes)
    }
}

/// A masked load, a gather or an expanding load. Their operands are in one order.
pub fn masked_load<T>(_: &T, d: &mut Decoder) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let ty = d.type_of(d.result(d.op()));
    let addresses = lane_addresses(operands[0], operands[1], ty.element(), d);
    let pass_through = operands.get(2).map(|&value| d.slot(value));
    let poison = Datum::Poison(Poison::because(d.here(), "does not read that lane"));
    let result = d.result_slots()[0];
    with_access(ty.element(), Some(1), |access| {
        Step::set(result, move |m| {
            let addresses = addresses(m)?;
            by_lane(m, ty, |index| match addresses[index] {
                Some(address) => access.load(m, address),
                None => {
                    Ok(pass_through.map_or_else(|| poison.clone(), |slot| m.get(slot).lane(index)))
                }
            })
        })
    })
}

/// A masked store, a scatter or a compressing store. Their operands are in one order.
pub fn masked_store<T>(_: &T, d: &mut Decoder) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let lane_type = d.type_of(operands[0]).element();
    let addresses = lane_addresses(operands[1], operands[2], lane_type, d);
    let value = d.slot(operands[0]);
    with_access(lane_type, Some(1), |access| {
        Step::new(move |m| {
            let mut active = addresses(m)?
                .into_iter()
                .enumerate()
                .filter_map(|(index, address)| Some((index, address?)));
            active.try_for_each(|(index, address)| {
                access.store(m, address, &m.get(value).lane(index))
            })
        })
    })
}

pub fn pointer_use(op: &llvm::PointerUseOp, d: &mut Decoder) -> Step {
    let pointer = d.slot(op.pointer);
    let location = d.here();
    if d.is::<llvm::StackRestore>(d.op()) {
        return Step::new(move |m| {
            m.bits(pointer, "a mark of the stack")
                .map(|mark| m.free_stack(mark as usize, location))
        });
    }
    if d.is::<llvm::VaStart>(d.op()) || d.is::<llvm::VaEnd>(d.op()) {
        return Step::unsupported("cannot be interpreted: a va_list is laid out by the target");
    }
    // At either end of its lifetime, memory loses its content.
    Step::new(move |m| {
        if let &Datum::Bits(address) = m.get(pointer)
            && let Some(buffer) = m.extent(address).filter(|buffer| buffer.start == address)
        {
            let size = buffer.end - buffer.start;
            m.writable(address, size)?.fill(0, size as usize, None);
        }
        Ok(())
    })
}
