//! Moves lanes between the parts of vectors.

use laminir_framework::{Type, Value};
use laminir_llvm as llvm;
use smallvec::smallvec;

use crate::code::Code;
use crate::legalize::emit::{Emitter, Values};
use crate::shapes::{
    is_mask, is_vector, lane_bits, lane_count, lanes_per_piece, pieces, vector_of,
};

/// Where a lane is. A part that is a scalar has only lane 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Lane {
    pub part: Value,
    index: usize,
}

/// Which of the `parts` of a vector of type `ty` holds this lane, and where in that it is.
pub fn locate(e: &Emitter, parts: &[Value], ty: Type, mut lane: usize) -> (usize, usize) {
    if parts.len() == lane_count(ty) {
        return (lane, 0);
    }
    for (number, &part) in parts.iter().enumerate() {
        match lane.checked_sub(lane_count(e.ty(part))) {
            Some(later) => lane = later,
            None => return (number, lane),
        }
    }
    unreachable!("the parts add up to the vector")
}

impl Lane {
    pub fn of(e: &Emitter, vector: Value, lane: usize) -> Lane {
        let whole = [vector];
        let parts = e.split[vector].as_deref().unwrap_or(&whole);
        let (number, index) = locate(e, parts, e.ty(vector), lane);
        Lane {
            part: parts[number],
            index,
        }
    }

    pub fn scalar(self, e: &mut Emitter) -> Value {
        let ty = e.ty(self.part);
        if !is_vector(ty) {
            return self.part;
        }
        let index = e.int(Type::I32, self.index as i64);
        e.op(Code::ExtractElement, &[self.part, index], ty.element())
    }
}

pub fn insert(e: &mut Emitter, piece: Value, element: Value, lane: usize) -> Value {
    let index = e.int(Type::I32, lane as i64);
    e.op(Code::InsertElement, &[piece, element, index], e.ty(piece))
}

pub fn lanes_in(e: &Emitter, parts: &[Value]) -> Vec<Lane> {
    let of_part =
        |&part: &Value| (0..lane_count(e.ty(part))).map(move |index| Lane { part, index });
    parts.iter().flat_map(of_part).collect()
}

pub fn lanes_of(e: &Emitter, value: Value) -> Vec<Lane> {
    lanes_in(e, &e.parts(value))
}

pub fn scalars(e: &mut Emitter, value: Value) -> Values {
    lanes_of(e, value)
        .into_iter()
        .map(|lane| lane.scalar(e))
        .collect()
}

/// The lanes of `value`, in parts of these types.
pub fn regroup(e: &mut Emitter, value: Value, types: &[Type]) -> Values {
    let parts = e.parts(value);
    if parts
        .iter()
        .map(|&part| e.ty(part))
        .eq(types.iter().copied())
    {
        return parts;
    }
    group(e, &lanes_in(e, &parts), types)
}

pub fn group(e: &mut Emitter, mut lanes: &[Lane], types: &[Type]) -> Values {
    let mut parts = Values::new();
    let mut previous: &[Lane] = &[];
    for &ty in types {
        let own = lanes
            .split_off(..lane_count(ty))
            .expect("the parts add up to the vector");
        // All pieces of a broadcast are the same.
        let part = if own == previous {
            parts[parts.len() - 1]
        } else {
            assemble(e, own, ty)
        };
        parts.push(part);
        previous = own;
    }
    parts
}

fn assemble(e: &mut Emitter, lanes: &[Lane], ty: Type) -> Value {
    if !is_vector(ty) {
        return lanes[0].scalar(e);
    }
    let first = lanes[0].part;
    let second = lanes
        .iter()
        .map(|lane| lane.part)
        .find(|&part| part != first)
        .unwrap_or(first);
    let source_type = e.ty(first);
    let has_two_sources = lanes
        .iter()
        .all(|lane| lane.part == first || lane.part == second);
    if is_vector(source_type) && e.ty(second) == source_type && has_two_sources {
        let position = |lane: &Lane| {
            lane.index
                + if lane.part == first {
                    0
                } else {
                    lane_count(source_type)
                }
        };
        let mask: Vec<usize> = lanes.iter().map(position).collect();
        let is_whole = source_type == ty && mask.iter().copied().eq(0..lanes.len());
        return if is_whole {
            first
        } else {
            shuffle(e, first, second, &mask)
        };
    }

    if is_mask(ty) && lanes.len() > 2 && lanes.iter().all(|lane| is_vector(e.ty(lane.part))) {
        let halves = group(e, lanes, &[vector_of(lanes.len() / 2, Type::I1); 2]);
        return shuffle(e, halves[0], halves[1], &Vec::from_iter(0..lanes.len()));
    }

    let is_broadcast = lanes.iter().all(|&lane| lane == lanes[0]);
    let mut piece = e.op(Code::Poison, &[], ty);
    for (index, lane) in lanes.iter().enumerate() {
        let element = lane.scalar(e);
        piece = insert(e, piece, element, index);
        if is_broadcast {
            return shuffle(e, piece, piece, &vec![0; lanes.len()]);
        }
    }
    piece
}

fn shuffle(e: &mut Emitter, first: Value, second: Value, mask: &[usize]) -> Value {
    let mask: Vec<i32> = mask.iter().map(|&source| source as i32).collect();
    e.value(llvm::ShuffleVector::new(first, second, &mask))
}

/// Extends or truncates integer lanes by moving them, if both vectors fill whole registers.
pub fn resize(e: &mut Emitter, value: Value, to: Type, is_signed: bool) -> Option<Values> {
    let from = e.ty(value);
    let [from_lanes, to_lanes] = [
        lanes_per_piece(from.element())?,
        lanes_per_piece(to.element())?,
    ];
    if !lane_count(to).is_multiple_of(from_lanes.max(to_lanes)) {
        return None;
    }
    let wide_pieces = pieces(if from_lanes < to_lanes { from } else { to });
    let narrow_piece = vector_of(
        from_lanes.max(to_lanes),
        if from_lanes < to_lanes { to } else { from }.element(),
    );
    let ratio = from_lanes.max(to_lanes) / from_lanes.min(to_lanes);

    if from_lanes < to_lanes {
        let wide = regroup(e, value, &wide_pieces);
        let mut parts: Values = wide
            .into_iter()
            .map(|piece| e.cast(Code::Bitcast, piece, narrow_piece))
            .collect();
        // Each round halves the number of pieces, so that a shuffle has only two sources.
        for _ in 0..ratio.ilog2() {
            let even: Vec<Lane> = lanes_in(e, &parts).into_iter().step_by(2).collect();
            parts = group(e, &even, &vec![narrow_piece; parts.len() / 2]);
        }
        return Some(parts);
    }

    // Each lane is repeated to the new width, and a shift then leaves the top copy.
    let repeated: Vec<Lane> = lanes_of(e, value)
        .into_iter()
        .flat_map(|lane| vec![lane; ratio])
        .collect();
    let narrow = group(e, &repeated, &vec![narrow_piece; wide_pieces.len()]);
    let extend = |(piece, ty)| {
        let wide = e.cast(Code::Bitcast, piece, ty);
        e.binary(
            if is_signed { Code::AShr } else { Code::LShr },
            wide,
            lane_bits(to) - lane_bits(from),
        )
    };
    Some(narrow.into_iter().zip(wide_pieces).map(extend).collect())
}

/// All the bits of a vector or scalar, as one integer with lane 0 lowest.
pub fn to_integer(e: &mut Emitter, value: Value) -> Value {
    let ty = e.ty(value);
    let width = lane_count(ty) as u32 * lane_bits(ty);
    let fields = if is_mask(ty) {
        e.parts(value)
    } else {
        scalars(e, value)
    };
    let mut integer = e.zero(Type::integer(width));
    let mut position = 0;
    for field in fields {
        let bits = match e.ty(field) {
            mask if is_mask(mask) => {
                e.cast(Code::Bitcast, field, Type::integer(lane_count(mask) as u32))
            }
            _ => e.integer_of(field),
        };
        let extended = e.resize(bits, width, false);
        let placed = e.shl(extended, position);
        integer = e.or(integer, placed);
        position += e.bits(bits);
    }
    integer
}

/// The reverse of [`to_integer`], which gives scalars.
pub fn from_integer(e: &mut Emitter, integer: Value, ty: Type) -> Values {
    let width = lane_bits(ty);
    let mut lanes = smallvec![];
    for lane in 0..lane_count(ty) as u32 {
        let shifted = e.lshr(integer, lane * width);
        let bits = e.resize(shifted, width, false);
        lanes.push(e.reinterpret(bits, ty.element()));
    }
    lanes
}
