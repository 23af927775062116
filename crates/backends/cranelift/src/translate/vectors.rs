//! The ops that differ for vectors: those on lanes and masks.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I32};
use cranelift_codegen::ir::{self, InstBuilder, InstructionData, Opcode};
use laminir_framework::Op;
use laminir_llvm as llvm;

use super::registers::register;
use super::translator::Translator;
use crate::code::{Code, view};
use crate::shapes::{is_mask, is_vector};

/// `None` if the op is translated as it is for scalars.
pub fn translate(t: &mut Translator, op: Op, code: Code) -> Option<ir::Value> {
    let sources = t.body.operands(op);
    let operands = t.all(sources);
    let source_type = t.body.type_of(sources[0]);
    let result_type = t.body.type_of(t.body.result(op));
    let ty = register(result_type);
    Some(match code {
        Code::ExtractElement => {
            let index = known_byte(t, operands[1]);
            let mut lane = t.cursor.ins().extractlane(operands[0], index);
            if t.ty(lane) != ty {
                lane = t.cursor.ins().ireduce(I8, lane);
            }
            if is_mask(source_type) {
                t.keep_low_bits(lane, 1)
            } else {
                lane
            }
        }
        Code::InsertElement => {
            let lane = if is_mask(result_type) {
                t.resized(sources[1], ty.lane_type(), true)
            } else {
                operands[1]
            };
            let source = t
                .body
                .defining_op(sources[0])
                .and_then(|op| Code::of(t.body, op));
            if source == Some(Code::Poison) {
                t.cursor.ins().splat(ty, lane)
            } else {
                let index = known_byte(t, operands[2]);
                t.cursor.ins().insertlane(operands[0], lane, index)
            }
        }
        Code::ShuffleVector => shuffle(
            t,
            operands[0],
            operands[1],
            view::<llvm::ShuffleVector>(t.body, op).mask,
            ty,
        ),
        Code::Select if is_vector(source_type) => {
            let mask = t.bitcast(operands[0], ty);
            t.cursor.ins().bitselect(mask, operands[1], operands[2])
        }
        Code::Shl | Code::LShr | Code::AShr => {
            let amount = t.number(I32, known_byte(t, operands[1]).into());
            match code {
                Code::Shl => t.cursor.ins().ishl(operands[0], amount),
                Code::LShr => t.cursor.ins().ushr(operands[0], amount),
                _ => t.cursor.ins().sshr(operands[0], amount),
            }
        }
        Code::SExt => operands[0],
        Code::ZExt => t.cursor.ins().ineg(operands[0]),
        Code::Trunc => {
            let one = t.number(ty.lane_type(), 1);
            let ones = t.cursor.ins().splat(ty, one);
            let lowest = t.cursor.ins().band(operands[0], ones);
            t.cursor.ins().icmp(IntCC::Equal, lowest, ones)
        }
        Code::Bitcast if is_mask(source_type) => {
            let bits = t.cursor.ins().vhigh_bits(I32, operands[0]);
            t.cursor.ins().ireduce(ty, bits)
        }
        _ => return None,
    })
}

fn definition(t: &Translator, value: ir::Value) -> Option<InstructionData> {
    let dfg = &t.cursor.func.dfg;
    Some(dfg.insts[dfg.value_def(value).inst()?])
}

/// The lowest byte of a lane's index or of a vector's shift.
fn known_byte(t: &Translator, value: ir::Value) -> u8 {
    match definition(t, value) {
        Some(InstructionData::UnaryImm { imm, .. }) => imm.bits() as u8,
        Some(InstructionData::UnaryConst {
            constant_handle, ..
        }) => t.cursor.func.dfg.constants.get(constant_handle).as_slice()[0],
        _ => unreachable!("legalizing has left only constants here"),
    }
}

/// The lanes of a mask may get wider or narrower on the way, since all their bytes are equal.
fn shuffle(
    t: &mut Translator,
    first: ir::Value,
    second: ir::Value,
    mask: &[i32],
    ty: ir::Type,
) -> ir::Value {
    if first == second
        && matches!(
            definition(t, first),
            Some(InstructionData::Unary {
                opcode: Opcode::Splat,
                ..
            })
        )
    {
        return t.bitcast(first, ty);
    }
    let source_bytes = t.ty(first).lane_type().bytes() as i32;
    let result_bytes = ty.lane_type().bytes() as i32;
    let bytes_of = |&lane: &i32| {
        (0..result_bytes).map(move |byte| (lane * source_bytes + byte % source_bytes) as u8)
    };
    let bytes: Vec<u8> = mask.iter().flat_map(bytes_of).collect();

    let [first, second] = [first, second].map(|source| t.bitcast(source, I8X16));
    let mut shuffled = first;
    if t.target.shuffles_bytes {
        let bytes = t.cursor.func.dfg.immediates.push(bytes.into());
        shuffled = t.cursor.ins().shuffle(first, second, bytes);
    } else {
        for (position, source) in (0..).zip(bytes) {
            let byte = t
                .cursor
                .ins()
                .extractlane(if source < 16 { first } else { second }, source % 16);
            shuffled = t.cursor.ins().insertlane(shuffled, byte, position);
        }
    }
    t.bitcast(shuffled, ty)
}
