//! Addresses, loads and stores, atomics, and copies. Every atomic is sequentially consistent.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I32, I64};
use cranelift_codegen::ir::{self, AtomicRmwOp, InstBuilder, MemFlagsData};
use laminir_framework::{Op, Result};
use laminir_llvm::{self as llvm, AtomicBinOp};

use super::registers::register;
use super::translator::{PLAIN, Translator};
use crate::code::{Code, is_atomic, is_volatile, refuse_op, view};

/// A copy of a known length up to this is done with loads and stores.
const LONGEST_INLINE_COPY: u64 = 64;

/// Without `notrap`, an access is neither moved nor removed.
const VOLATILE: MemFlagsData = MemFlagsData::new();

pub fn translate(t: &mut Translator, op: Op, code: Code) -> Result {
    let body = t.body;
    let operands = t.all(body.operands(op));
    let flags = if is_volatile(body, op) {
        VOLATILE
    } else {
        PLAIN
    };
    let result = body.results(op).first().copied();
    let results: &[ir::Value] = match code {
        Code::Gep => {
            let offset = view::<llvm::Gep>(body, op).offset();
            let (constant, terms) =
                offset.ok_or_else(|| refuse_op(body, op, " on a type that has no size"))?;
            let mut address = operands[0];
            for (index, stride) in terms {
                let index = t.resized(index, I64, true);
                let bytes = t.cursor.ins().imul_imm_s(index, stride as i64);
                address = t.cursor.ins().iadd(address, bytes);
            }
            &[if constant == 0 {
                address
            } else {
                t.cursor.ins().iadd_imm_s(address, constant)
            }]
        }
        Code::Load if is_atomic(body, op) => {
            let ty = register(body.type_of(body.result(op)));
            let bits = t
                .cursor
                .ins()
                .atomic_load(ty.as_int(), VOLATILE, operands[0]);
            &[t.bitcast(bits, ty)]
        }
        Code::Load => &[t.cursor.ins().load(
            register(body.type_of(body.result(op))),
            flags,
            operands[0],
            0,
        )],
        Code::Store if is_atomic(body, op) => {
            let bits = t.bitcast(operands[0], t.ty(operands[0]).as_int());
            t.cursor.ins().atomic_store(VOLATILE, bits, operands[1]);
            &[]
        }
        Code::Store => {
            t.cursor.ins().store(flags, operands[0], operands[1], 0);
            &[]
        }
        Code::AtomicRmw => {
            let ty = t.ty(operands[1]);
            let bits = t.bitcast(operands[1], ty.as_int());
            let kind = update(view::<llvm::AtomicRmw>(body, op).kind);
            let old = t
                .cursor
                .ins()
                .atomic_rmw(ty.as_int(), VOLATILE, kind, operands[0], bits);
            &[t.bitcast(old, ty)]
        }
        Code::CmpXchg => {
            let old = t
                .cursor
                .ins()
                .atomic_cas(VOLATILE, operands[0], operands[1], operands[2]);
            &[old, t.cursor.ins().icmp(IntCC::Equal, old, operands[1])]
        }
        _ => {
            t.cursor.ins().fence();
            &[]
        }
    };
    if let Some(result) = result {
        t.define(result, results);
    }
    Ok(())
}

fn update(kind: AtomicBinOp) -> AtomicRmwOp {
    match kind {
        AtomicBinOp::Xchg => AtomicRmwOp::Xchg,
        AtomicBinOp::Add => AtomicRmwOp::Add,
        AtomicBinOp::Sub => AtomicRmwOp::Sub,
        AtomicBinOp::And => AtomicRmwOp::And,
        AtomicBinOp::Nand => AtomicRmwOp::Nand,
        AtomicBinOp::Or => AtomicRmwOp::Or,
        AtomicBinOp::Xor => AtomicRmwOp::Xor,
        AtomicBinOp::Max => AtomicRmwOp::Smax,
        AtomicBinOp::Min => AtomicRmwOp::Smin,
        AtomicBinOp::UMax => AtomicRmwOp::Umax,
        AtomicBinOp::UMin => AtomicRmwOp::Umin,
        _ => unreachable!("{kind:?} has become a loop"),
    }
}

/// `memcpy`, `memmove` and `memset`.
pub fn bulk(t: &mut Translator, op: Op, code: Code) {
    let body = t.body;
    let operands = body.operands(op);
    let [destination, source] = [0, 1].map(|index| t.get(operands[index]));
    let known_length = match code {
        Code::MemcpyInline => Some(view::<llvm::MemcpyInline>(body, op).length.low_u64()),
        Code::MemsetInline => Some(view::<llvm::MemsetInline>(body, op).length.low_u64()),
        _ => body
            .constant(operands[2])
            .and_then(|length| length.as_int()?.to_u64()),
    };
    let is_plain_copy = body
        .cast::<llvm::MemCopyOp>(op)
        .is_some_and(|copy| !copy.is_volatile);
    let length = match known_length {
        Some(length) if is_plain_copy && length <= LONGEST_INLINE_COPY => {
            return copy(t, destination, source, length as i32);
        }
        Some(length) => t.number(I64, length.into()),
        None => t.resized(operands[2], I64, false),
    };
    let (name, source) = match code {
        Code::Memset | Code::MemsetInline => ("memset", t.resized(operands[1], I32, false)),
        Code::Memmove => ("memmove", source),
        _ => ("memcpy", source),
    };
    t.call_library(name, &[destination, source, length], &[]);
}

/// All loads come first, so the two may overlap.
fn copy(t: &mut Translator, destination: ir::Value, source: ir::Value, length: i32) {
    let mut chunks = Vec::new();
    let mut offset = 0;
    while offset < length {
        let size = 1 << (length - offset).min(16).ilog2();
        let ty = if size == 16 {
            I8X16
        } else {
            ir::Type::int_with_byte_size(size).expect("it is a power of two")
        };
        chunks.push((t.cursor.ins().load(ty, PLAIN, source, offset), offset));
        offset += i32::from(size);
    }
    for (chunk, offset) in chunks {
        t.cursor.ins().store(PLAIN, chunk, destination, offset);
    }
}
