//! Values as bytes, in little-endian order.

use std::ops::Range;

use laminir::interpreter::{Bytes, Poison};
use laminir::prelude::*;

use crate::{Content, Layout, Parts, is_pointer, lane_count};

/// The type that the interpreter computes a `scalar` in.
pub fn as_number(scalar: Type) -> Type {
    if is_pointer(scalar) {
        Type::I64
    } else {
        scalar
    }
}

pub fn layout(ty: Type) -> Result<&'static Layout, Fault> {
    let is_computed = ty.element().get::<crate::PpcFp128Type>().is_none();
    let layout = Layout::of(ty).filter(|_| is_computed);
    layout.ok_or_else(|| Fault::undecided(format_args!("cannot be interpreted on a {ty}")))
}

/// The bits of a number, a pointer, or a vector of those. Lanes follow each other with no padding.
pub struct Packed {
    bytes: Vec<u8>,
    /// The runs of bits that are poison, in order.
    poison: Vec<(Range<usize>, Poison)>,
}

/// The type of a lane of `ty`, its bits, and the number of lanes.
fn lanes_of(ty: Type) -> Result<(Type, usize, usize), Fault> {
    let lane = as_number(ty.element());
    let width = lane
        .width()
        .ok_or_else(|| Fault::undecided(format_args!("cannot be interpreted on a {ty}")))?;
    Ok((lane, width as usize, lane_count(ty).unwrap_or(1)))
}

fn copy_bits(to: &mut [u8], to_start: usize, from: &[u8], from_start: usize, count: usize) {
    if (to_start | from_start | count).is_multiple_of(8) {
        return to[to_start / 8..][..count / 8]
            .copy_from_slice(&from[from_start / 8..][..count / 8]);
    }
    for (to_bit, from_bit) in (to_start..).zip(from_start..from_start + count) {
        to[to_bit / 8] |= (from[from_bit / 8] >> (from_bit % 8) & 1) << (to_bit % 8);
    }
}

fn number_of(bytes: &[u8], ty: Type, width: usize) -> Datum {
    match ty.as_float() {
        Some(format) => {
            let bits = bytes
                .iter()
                .rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
            Number::from(Float::from_bits(format, bits)).into()
        }
        None => Number::from(Int::from_le_bytes(width as u32, bytes)).into(),
    }
}

impl Packed {
    pub fn of(datum: &Datum, ty: Type) -> Result<Self, Fault> {
        let (lane_type, width, count) = lanes_of(ty)?;
        let mut packed = Self {
            bytes: vec![0; (width * count).div_ceil(8)],
            poison: Vec::new(),
        };
        let mut bytes = Vec::new();
        for index in 0..count {
            bytes.clear();
            match &datum.lane(index) {
                Datum::Poison(poison) => {
                    packed
                        .poison
                        .push((index * width..(index + 1) * width, poison.clone()));
                    continue;
                }
                lane @ Datum::Object(_) => {
                    bytes.extend(super::pointers::address(lane)?.to_le_bytes())
                }
                lane => match lane.number(lane_type, "a number")? {
                    Number::Int(value) => value.write_le_bytes(&mut bytes),
                    Number::Float(value) => bytes.extend(value.to_bits().to_le_bytes()),
                },
            }
            copy_bits(&mut packed.bytes, index * width, &bytes, 0, width);
        }
        Ok(packed)
    }

    /// These bits as a `ty`, which has as many.
    pub fn unpack(&self, ty: Type) -> Result<Datum, Fault> {
        let (lane_type, width, count) = lanes_of(ty)?;
        let lane = |index: usize| {
            let start = index * width;
            let next = self.poison.partition_point(|run| run.0.end <= start);
            if let Some((_, poison)) = self
                .poison
                .get(next)
                .filter(|run| run.0.start < start + width)
            {
                return Datum::Poison(poison.clone());
            }
            let mut bytes = vec![0; width.div_ceil(8)];
            copy_bits(&mut bytes, 0, &self.bytes, start, width);
            number_of(&bytes, lane_type, width)
        };
        Ok(if ty.is_shaped() {
            (0..count).map(lane).collect()
        } else {
            lane(0)
        })
    }
}

/// Where part number `index` of a `ty` starts, if its parts are whole bytes.
fn part_offset(ty: Type, index: u64) -> Option<usize> {
    let offset = match as_number(ty.element()).width() {
        Some(width) if ty.is_shaped() => width
            .is_multiple_of(8)
            .then(|| u64::from(width / 8) * index),
        _ => Layout::offset_of(ty, index),
    };
    offset.map(|offset| offset as usize)
}

/// The number of parts of a `ty`, if each is stored by itself.
fn separate_parts(ty: Type) -> Option<u64> {
    Parts::count_of(ty).filter(|&count| count == 0 || part_offset(ty, 0).is_some())
}

/// Reads the `ty` at `offset`. Padding is not read, so it need not have been written.
pub fn read(m: &Machine, bytes: &Bytes, offset: usize, ty: Type) -> Result<Datum, Fault> {
    if let Some(count) = separate_parts(ty) {
        m.check_room((count as usize).saturating_mul(size_of::<Datum>()))?;
        let part = |index| {
            read(
                m,
                bytes,
                offset + part_offset(ty, index).unwrap_or(0),
                Parts::type_of(ty, index),
            )
        };
        return (0..count).map(part).collect();
    }
    let mut packed = Packed {
        bytes: vec![0; layout(ty)?.store_size as usize],
        poison: Vec::new(),
    };
    if let Err(poison) = bytes.read(offset, &mut packed.bytes) {
        packed.poison.push((0..usize::MAX, poison));
    }
    packed.unpack(ty)
}

/// Writes a `ty` at `offset`.
pub fn write(bytes: &Bytes, offset: usize, ty: Type, datum: &Datum) -> Result<(), Fault> {
    if let Some(count) = separate_parts(ty).filter(|_| !matches!(datum, Datum::Poison(_))) {
        return (0..count).try_for_each(|index| {
            let offset = offset + part_offset(ty, index).unwrap_or(0);
            write(
                bytes,
                offset,
                Parts::type_of(ty, index),
                &datum.lane(index as usize),
            )
        });
    }
    if let Datum::Poison(poison) = datum {
        bytes.poison(offset, layout(ty)?.store_size as usize, poison);
        return Ok(());
    }
    let packed = Packed::of(datum, ty)?;
    bytes.write(offset, &packed.bytes);
    for (bits, poison) in &packed.poison {
        bytes.poison(
            offset + bits.start / 8,
            bits.end.div_ceil(8) - bits.start / 8,
            poison,
        );
    }
    Ok(())
}

/// Writes a constant over zeros, without making a value of all of it.
pub fn write_content(
    m: &Machine,
    bytes: &Bytes,
    offset: usize,
    ty: Type,
    content: &Content,
    origin: Location,
) -> Result<(), Fault> {
    match content {
        Content::Zero => Ok(()),
        Content::Parts(parts) if let Some(text) = parts.as_bytes() => {
            bytes.write(offset, text);
            Ok(())
        }
        Content::Parts(parts) if separate_parts(ty).is_some() => {
            (0..parts.count()).try_for_each(|index| {
                let (part_type, part) = parts.get(index).map_err(Fault::undecided)?;
                write_content(
                    m,
                    bytes,
                    offset + part_offset(ty, index).unwrap_or(0),
                    part_type,
                    &part,
                    origin,
                )
            })
        }
        _ => write(bytes, offset, ty, &value_of(m, content, ty, origin)?),
    }
}

/// A constant of the op at `origin`, as a value.
pub fn value_of(
    m: &Machine,
    content: &Content,
    ty: Type,
    origin: Location,
) -> Result<Datum, Fault> {
    let count = Parts::count_of(ty);
    let numbers = crate::flat_shape(ty).0 as usize;
    match content {
        Content::Number(number) => Ok(number.clone().into()),
        Content::Undef | Content::Poison => Ok(Datum::Poison(Poison::new(origin))),
        Content::Zero if count.is_none() => Ok(match Attribute::zero(ty) {
            Some(zero) => Datum::of_constant(zero).unwrap_or(Datum::Bits(0)),
            None => Datum::Bits(0),
        }),
        Content::Zero | Content::Parts(_) => {
            m.check_room(numbers.saturating_mul(size_of::<Datum>()))?;
            let part = |index| match content {
                Content::Parts(parts) => {
                    let (part_type, part) = parts.get(index).map_err(Fault::undecided)?;
                    value_of(m, &part, part_type, origin)
                }
                _ => value_of(m, content, Parts::type_of(ty, index), origin),
            };
            (0..count.unwrap_or(0)).map(part).collect()
        }
        Content::Address(name) => Err(Fault::undecided(format_args!(
            "cannot be interpreted with @{name} in its value"
        ))),
    }
}
