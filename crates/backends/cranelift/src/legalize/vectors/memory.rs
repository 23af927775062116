//! Loads and stores of vectors, and the lanes whose index is known only at run time.
//!
//! A masked access first tests whether all lanes are on, and is then a plain one. Otherwise it goes
//! lane by lane with no branch: a lane that is off accesses a scratch slot instead.

use laminir_framework::{Type, Value};

use super::lanes::{from_integer, group, lanes_in, regroup, scalars, to_integer};
use super::reduce::all_or_any;
use crate::code::{self, Code};
use crate::legalize::emit::{Emitter, Values};
use crate::legalize::sweep::Instruction;
use crate::shapes::{is_vector, lane_bits, lane_count, layout, pieces};

pub fn lower(e: &mut Emitter, instruction: &Instruction) -> Values {
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let is_volatile = code::is_volatile(e.body, op);
    match code {
        Code::Load => load(e, ty, operands[0], is_volatile),
        Code::Store => store(e, operands[0], operands[1], is_volatile),
        Code::MaskedLoad | Code::Gather | Code::ExpandLoad => {
            let access = Masked {
                code,
                ty,
                pointer: operands[0],
                mask: operands[1],
                data: operands.get(2).copied(),
            };
            access.lower(e, &pieces(ty))
        }
        _ => Masked {
            code,
            ty,
            pointer: operands[1],
            mask: operands[2],
            data: Some(operands[0]),
        }
        .lower(e, &[]),
    }
}

fn has_whole_bytes(ty: Type) -> bool {
    lane_bits(ty).is_multiple_of(8)
}

/// Pairs each of `types` with its offset, where a lane takes `stride` bytes.
fn with_offsets(types: Vec<Type>, stride: u64) -> impl Iterator<Item = (Type, u64)> {
    types.into_iter().scan(0, move |next, ty| {
        let offset = *next;
        *next += stride * lane_count(ty) as u64;
        Some((ty, offset))
    })
}

fn load_parts(
    e: &mut Emitter,
    types: Vec<Type>,
    pointer: Value,
    stride: u64,
    is_volatile: bool,
) -> Values {
    with_offsets(types, stride)
        .map(|(ty, offset)| e.load(ty, pointer, offset, is_volatile))
        .collect()
}

fn store_parts(e: &mut Emitter, parts: &[Value], pointer: Value, stride: u64, is_volatile: bool) {
    for (&part, (_, offset)) in parts
        .iter()
        .zip(with_offsets(e.body.types_of(parts), stride))
    {
        e.store(part, pointer, offset, is_volatile);
    }
}

fn load(e: &mut Emitter, ty: Type, pointer: Value, is_volatile: bool) -> Values {
    if has_whole_bytes(ty) {
        return load_parts(
            e,
            pieces(ty),
            pointer,
            u64::from(lane_bits(ty) / 8),
            is_volatile,
        );
    }
    let bits = e.load(
        Type::integer(lane_count(ty) as u32 * lane_bits(ty)),
        pointer,
        0,
        is_volatile,
    );
    from_integer(e, bits, ty)
}

fn store(e: &mut Emitter, vector: Value, pointer: Value, is_volatile: bool) -> Values {
    let ty = e.ty(vector);
    if has_whole_bytes(ty) {
        let parts = regroup(e, vector, &pieces(ty));
        store_parts(
            e,
            &parts,
            pointer,
            u64::from(lane_bits(ty) / 8),
            is_volatile,
        );
    } else {
        let bits = to_integer(e, vector);
        e.store(bits, pointer, 0, is_volatile);
    }
    Values::new()
}

struct Masked {
    code: Code,
    ty: Type,
    /// For a gather or a scatter, a vector of them.
    pointer: Value,
    mask: Value,
    /// What is stored, or what a load gives where the mask is off.
    data: Option<Value>,
}

impl Masked {
    /// A store has no `results`.
    fn lower(&self, e: &mut Emitter, results: &[Type]) -> Values {
        let is_load = !results.is_empty();
        let is_dense = layout(self.ty.element()).size * 8 == u64::from(lane_bits(self.ty));
        let access = |e: &mut Emitter, is_full: bool| match (is_load, is_full, self.data) {
            (true, true, _) => load(e, self.ty, self.pointer, false),
            (false, true, Some(data)) => store(e, data, self.pointer, false),
            (true, false, _) => self.load_lanes(e, results),
            (false, ..) => self.store_lanes(e),
        };
        if is_vector(e.ty(self.pointer)) || !is_dense {
            return access(e, false);
        }
        if e.parts(self.mask)
            .iter()
            .all(|&part| e.known_bits(part).is_some_and(|bits| bits.is_one()))
        {
            return access(e, true);
        }
        let is_full = all_or_any(e, Code::And, self.mask);
        e.choose(is_full, results, access)
    }

    /// Where each lane goes.
    fn addresses(&self, e: &mut Emitter) -> Values {
        let stride = layout(self.ty.element()).size;
        let scratch = e.scratch(stride);
        let scratch = e.cast(Code::AddrSpaceCast, scratch, e.ty(self.pointer).element());
        let pointers = scalars(e, self.pointer);

        let mut next = pointers[0];
        let mut addresses = Values::new();
        for (lane, is_on) in scalars(e, self.mask).into_iter().enumerate() {
            let wanted = match self.code {
                Code::Gather | Code::Scatter => pointers[lane],
                Code::MaskedLoad | Code::MaskedStore => {
                    e.offset(self.pointer, (lane as u64 * stride) as i64)
                }
                _ => {
                    let following = e.offset(next, stride as i64);
                    let advanced = e.select(is_on, following, next);
                    std::mem::replace(&mut next, advanced)
                }
            };
            addresses.push(e.select(is_on, wanted, scratch));
        }
        addresses
    }

    fn load_lanes(&self, e: &mut Emitter, types: &[Type]) -> Values {
        let addresses = self.addresses(e);
        let loaded: Values = addresses
            .into_iter()
            .map(|address| e.load(self.ty.element(), address, 0, false))
            .collect();
        let mut parts = group(e, &lanes_in(e, &loaded), types);
        if let Some(data) = self.data {
            let mask_types: Vec<Type> = types.iter().map(|ty| ty.with_element(Type::I1)).collect();
            let masks = regroup(e, self.mask, &mask_types);
            for (index, fallback) in regroup(e, data, types).into_iter().enumerate() {
                parts[index] = e.select(masks[index], parts[index], fallback);
            }
        }
        parts
    }

    fn store_lanes(&self, e: &mut Emitter) -> Values {
        let data = self.data.expect("a store has data");
        for (address, lane) in self.addresses(e).into_iter().zip(scalars(e, data)) {
            e.store(lane, address, 0, false);
        }
        Values::new()
    }
}

/// A vector in a scratch slot, where each lane has an address.
struct Spilled {
    types: Vec<Type>,
    start: Value,
    stride: u64,
    /// The address of the indexed lane, or of the last if the index is out of range.
    lane: Value,
}

fn spill(e: &mut Emitter, vector: Value, index: Value) -> Spilled {
    let ty = e.ty(vector);
    let count = lane_count(ty);
    let stride = layout(ty.element()).size;
    let types = if has_whole_bytes(ty) {
        pieces(ty)
    } else {
        vec![ty.element(); count]
    };
    let start = e.scratch(stride * count as u64);
    let parts = regroup(e, vector, &types);
    store_parts(e, &parts, start, stride, false);

    let index = e.resize(index, 64, false);
    let index = e.binary(Code::UMin, index, count as i64 - 1);
    let offset = e.mul(index, stride as i64);
    let lane = e.offset(start, offset);
    Spilled {
        types,
        start,
        stride,
        lane,
    }
}

pub fn extract(e: &mut Emitter, vector: Value, index: Value) -> Value {
    let spilled = spill(e, vector, index);
    e.load(e.ty(vector).element(), spilled.lane, 0, false)
}

pub fn insert(e: &mut Emitter, vector: Value, element: Value, index: Value) -> Values {
    let spilled = spill(e, vector, index);
    e.store(element, spilled.lane, 0, false);
    load_parts(e, spilled.types, spilled.start, spilled.stride, false)
}
