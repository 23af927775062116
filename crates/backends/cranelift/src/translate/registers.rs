//! The types of Cranelift that hold those of the llvm dialect.

use cranelift_codegen::ir::{self, types};
use laminir_framework::Type;

use crate::shapes::{
    VECTOR_BITS, container_bits, is_mask, is_vector, lane_bits, lane_count, leaves, limb_count,
    pieces,
};

/// For a type that is not split.
pub fn register(ty: Type) -> ir::Type {
    let lanes = lane_count(ty) as u32;
    let lane = match ty.element() {
        Type::F32 => types::F32,
        Type::F64 => types::F64,
        _ if is_mask(ty) => integer(VECTOR_BITS / lanes),
        _ => integer(container_bits(lane_bits(ty))),
    };
    lane.by(lanes).expect("a piece fills a register")
}

fn integer(bits: u32) -> ir::Type {
    ir::Type::int(bits as u16).expect("wider integers have been split")
}

/// The types that `ty` is split into in the end, one for each register.
pub fn registers(ty: Type) -> Vec<Type> {
    let mut parts = Vec::new();
    for (leaf, _) in leaves(ty) {
        for piece in if is_vector(leaf) {
            pieces(leaf)
        } else {
            vec![leaf]
        } {
            match limb_count(piece) {
                Some(count) => parts.extend(vec![Type::I64; count]),
                None => parts.push(piece),
            }
        }
    }
    parts
}
