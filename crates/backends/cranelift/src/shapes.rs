//! How the types that no register holds are split: aggregates into leaves, vectors into pieces, and
//! wide integers into limbs.

use laminir_framework::{Type, VectorType};
use laminir_llvm::{self as llvm, Layout};

/// The width of a vector register.
pub const VECTOR_BITS: u32 = 128;

/// The widest integer that Cranelift computes with.
pub const WIDEST_INTEGER: u32 = 128;

pub const LIMB_BITS: u32 = 64;

/// The layout of a type that is known to have one.
pub fn layout(ty: Type) -> &'static Layout {
    Layout::of(ty).expect("types without a size are refused first")
}

pub fn is_aggregate(ty: Type) -> bool {
    llvm::part_count(ty).is_some()
}

/// The scalars and vectors that `ty` consists of, each with its offset in bytes.
pub fn leaves(ty: Type) -> Vec<(Type, u64)> {
    let mut leaves = Vec::new();
    add_leaves(ty, 0, &mut leaves);
    leaves
}

fn add_leaves(ty: Type, start: u64, leaves: &mut Vec<(Type, u64)>) {
    let Some(count) = llvm::part_count(ty) else {
        return leaves.push((ty, start));
    };
    if layout(ty).size == 0 {
        return;
    }
    for index in 0..count {
        let (part, offset) = part(ty, index);
        add_leaves(part, start + offset, leaves);
    }
}

/// The type and offset of a part that `aggregate` has.
pub fn part(aggregate: Type, index: u64) -> (Type, u64) {
    let part = llvm::part_type(aggregate, index).zip(Layout::offset_of(aggregate, index));
    part.expect("the verifier has checked the position")
}

/// 1 for a scalar.
pub fn lane_count(ty: Type) -> usize {
    ty.as_vector().map_or(1, |vector| vector.shape[0] as usize)
}

/// The bits of a scalar, or of each lane of a vector.
pub fn lane_bits(ty: Type) -> u32 {
    ty.element().width().unwrap_or(64)
}

pub fn vector_of(lanes: usize, element: Type) -> Type {
    VectorType::new([lanes as i64], element).into()
}

pub fn is_vector(ty: Type) -> bool {
    ty.as_vector().is_some()
}

/// A vector of `i1`. In a register its lanes are as wide as their number allows, and all ones or
/// all zeros.
pub fn is_mask(ty: Type) -> bool {
    is_vector(ty) && ty.element() == Type::I1
}

/// How many of these elements fill a register, if registers hold such lanes.
pub fn lanes_per_piece(element: Type) -> Option<usize> {
    let is_lane = [
        Type::I8,
        Type::I16,
        Type::I32,
        Type::I64,
        Type::F32,
        Type::F64,
    ]
    .contains(&element);
    is_lane.then(|| (VECTOR_BITS / lane_bits(element)) as usize)
}

/// The vectors of one register each, and then the scalars, that the vector `ty` is split into.
pub fn pieces(ty: Type) -> Vec<Type> {
    let element = ty.element();
    let sizes = match lanes_per_piece(element) {
        Some(lanes) => vec![lanes],
        None if element == Type::I1 => vec![16, 8, 4, 2],
        None => Vec::new(),
    };

    let mut pieces = Vec::new();
    let mut left = lane_count(ty);
    for size in sizes {
        if left >= size {
            pieces.extend(std::iter::repeat_n(vector_of(size, element), left / size));
        }
        left %= size;
    }
    pieces.extend(std::iter::repeat_n(element, left));
    pieces
}

/// The number of limbs of an integer that is wider than a pair of registers.
pub fn limb_count(ty: Type) -> Option<usize> {
    let width = ty
        .width()
        .filter(|&width| ty.is_integer() && width > WIDEST_INTEGER)?;
    Some(width.div_ceil(LIMB_BITS) as usize)
}

/// The width that an integer is computed in. Outside of a computation, its further bits are zero.
pub fn container_bits(width: u32) -> u32 {
    if width > WIDEST_INTEGER {
        width.next_multiple_of(LIMB_BITS)
    } else {
        width.next_power_of_two().max(8)
    }
}
