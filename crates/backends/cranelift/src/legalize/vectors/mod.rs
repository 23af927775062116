//! Splits vectors into pieces of 128 bits and scalars.
//!
//! ```mlir
//! %less = llvm.fcmp "olt" %a, %b : vector<5xf64>
//! ```
//!
//! becomes two comparisons of `vector<2xf64>` and one of `f64`. The parts of a value stay in the form
//! that its op gave them, and a user that needs another regroups them. So a mask goes from a
//! comparison to a selection as it is, and a chain of scalar ops builds no vector in between.

mod lanes;
mod memory;
mod reduce;

use laminir_framework::{Int, Result, Type, Value};
use laminir_llvm::{self as llvm, IntPredicate};
use smallvec::smallvec;

use self::lanes::{Lane, from_integer, group, lanes_of, regroup, scalars, to_integer};
use super::emit::{Emitter, Values};
use super::sweep::{Instruction, Stage};
use crate::code::{Code, refusal};
use crate::image::Image;
use crate::shapes::{is_mask, is_vector, lane_bits, lane_count, lanes_per_piece, pieces};

pub struct Vectors;

impl Stage for Vectors {
    fn handles(&self, ty: Type) -> bool {
        is_vector(ty)
    }

    fn part_types(&self, ty: Type) -> Option<Vec<Type>> {
        is_vector(ty)
            .then(|| pieces(ty))
            .filter(|pieces| pieces[..] != [ty])
    }

    fn passed_parts(&self, e: &mut Emitter, value: Value) -> Values {
        let ty = e.ty(value);
        if is_vector(ty) {
            regroup(e, value, &pieces(ty))
        } else {
            smallvec![value]
        }
    }

    fn lower(&self, e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>> {
        use Code::*;
        let &Instruction {
            op,
            code,
            ref operands,
            ty,
        } = instruction;
        Ok(Some(match code {
            Cast | Call | Return | Br | CondBr | Switch | Undef | Poison | Zero => return Ok(None),
            AtomicRmw | CmpXchg => {
                return Err(refusal(e.location, "an atomic operation on a vector"));
            }
            Constant => {
                let value = e.view::<llvm::Constant>(op).value;
                let image = Image::of(value, ty).map_err(|what| refusal(e.location, what))?;
                constant(e, ty, &image.lanes(0, ty))
            }
            StepVector => steps(e, ty),
            ActiveLaneMask => active_lanes(e, operands[0], operands[1], ty),
            ExtractElement => smallvec![extract(e, operands[0], operands[1])],
            InsertElement => insert(e, operands[0], operands[1], operands[2]),
            ShuffleVector | VectorInsert | VectorExtract | Interleave | Transpose => {
                shuffle(e, instruction)
            }
            Bitcast => bitcast(e, instruction),
            Load | Store | MaskedLoad | MaskedStore | Gather | Scatter | ExpandLoad
            | CompressStore => memory::lower(e, instruction),
            _ if !is_vector(ty) => smallvec![reduce::lower(e, instruction)],
            _ => elementwise(e, instruction),
        }))
    }
}

fn constant(e: &mut Emitter, ty: Type, mut lanes: &[Int]) -> Values {
    let piece = |piece| {
        let own = lanes
            .split_off(..lane_count(piece))
            .expect("the pieces add up to the vector");
        e.constant(piece, own)
    };
    pieces(ty).into_iter().map(piece).collect()
}

fn steps(e: &mut Emitter, ty: Type) -> Values {
    let lanes: Vec<Int> = (0..lane_count(ty))
        .map(|lane| Int::new(lane_bits(ty), lane as i64))
        .collect();
    constant(e, ty, &lanes)
}

fn active_lanes(e: &mut Emitter, base: Value, bound: Value, ty: Type) -> Values {
    let left = e.binary(Code::USubSat, bound, base);
    let left = e.resize(left, e.bits(left).max(32), false);
    (0..lane_count(ty) as u32)
        .map(|lane| e.icmp(IntPredicate::Ugt, left, lane))
        .collect()
}

/// The lane that `index` is known to name. Any will do for one that is out of range.
fn known_lane(e: &Emitter, vector: Value, index: Value) -> Option<usize> {
    Some((e.known_bits(index)?.low_u64() as usize).min(lane_count(e.ty(vector)) - 1))
}

fn extract(e: &mut Emitter, vector: Value, index: Value) -> Value {
    match known_lane(e, vector, index) {
        Some(lane) => Lane::of(e, vector, lane).scalar(e),
        None => memory::extract(e, vector, index),
    }
}

fn insert(e: &mut Emitter, vector: Value, element: Value, index: Value) -> Values {
    let Some(lane) = known_lane(e, vector, index) else {
        return memory::insert(e, vector, element, index);
    };
    let source = e
        .body
        .defining_op(vector)
        .and_then(|op| Code::of(e.body, op));
    let mut parts = match source {
        // Most likely all lanes are about to be given, or this one to be broadcast.
        Some(Code::Poison | Code::Undef) => smallvec![element; lane_count(e.ty(vector))],
        _ => e.parts_to_change(vector),
    };
    let (number, lane) = lanes::locate(e, &parts, e.ty(vector), lane);
    parts[number] = if is_vector(e.ty(parts[number])) {
        lanes::insert(e, parts[number], element, lane)
    } else {
        element
    };
    parts
}

/// Lowers the ops that only move lanes.
fn shuffle(e: &mut Emitter, instruction: &Instruction) -> Values {
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let lanes: Vec<Lane> = operands
        .iter()
        .flat_map(|&operand| lanes_of(e, operand))
        .collect();
    let count = lane_count(ty);
    let sources: Vec<usize> = match code {
        Code::VectorExtract => (e.view::<llvm::VectorExtract>(op).position as usize..)
            .take(count)
            .collect(),
        Code::VectorInsert => {
            let start = e.view::<llvm::VectorInsert>(op).position as usize;
            let inserted = start..start + lanes.len() - count;
            (0..count)
                .map(|lane| {
                    if inserted.contains(&lane) {
                        count + lane - start
                    } else {
                        lane
                    }
                })
                .collect()
        }
        Code::Interleave => (0..count)
            .map(|lane| lane / 2 + lane % 2 * count / 2)
            .collect(),
        Code::Transpose => {
            let transpose = e.view::<llvm::MatrixTranspose>(op);
            let [rows, columns] =
                [transpose.rows, transpose.columns].map(|size| size.max(1) as usize);
            (0..count)
                .map(|lane| lane % columns * rows + lane / columns)
                .collect()
        }
        _ => {
            let mask = e.view::<llvm::ShuffleVector>(op).mask;
            mask.iter().map(|&source| source.max(0) as usize).collect()
        }
    };
    let chosen: Vec<Lane> = sources
        .into_iter()
        .map(|source| lanes[source.min(lanes.len() - 1)])
        .collect();
    if chosen.iter().all(|lane| !is_vector(e.ty(lane.part))) && is_mask(ty) {
        return chosen.iter().map(|lane| lane.part).collect();
    }
    group(e, &chosen, &pieces(ty))
}

fn bitcast(e: &mut Emitter, instruction: &Instruction) -> Values {
    let source = instruction.operands[0];
    let [from, to] = [e.ty(source), instruction.ty];
    let fills_registers = |ty: Type| {
        lanes_per_piece(ty.element()).is_some_and(|lanes| lane_count(ty).is_multiple_of(lanes))
    };
    if fills_registers(from) && fills_registers(to) {
        let parts = regroup(e, source, &pieces(from));
        return parts
            .into_iter()
            .zip(pieces(to))
            .map(|(part, piece)| e.cast(Code::Bitcast, part, piece))
            .collect();
    }
    if lane_count(from) == lane_count(to) {
        return scalars(e, source)
            .into_iter()
            .map(|lane| e.cast(Code::Bitcast, lane, to.element()))
            .collect();
    }
    let bits = to_integer(e, source);
    from_integer(e, bits, to)
}

/// Whether Cranelift has `code` for vectors on both processors, or an expansion stays in vectors.
/// `element` is that of the operands, and `result` that of the result.
fn has_vector_form(code: Code, element: Type, result: Type) -> bool {
    use Code::*;
    if element == Type::I1 {
        return matches!(code, And | Or | Xor | Select)
            || matches!(code, ZExt | SExt) && lanes_per_piece(result).is_some();
    }
    let bits = lane_bits(element);
    lanes_per_piece(element).is_some()
        && match code {
            Add | Sub | And | Or | Xor | ICmp | Select | Abs | SMin | SMax | UMin | UMax => true,
            SAddSat | UAddSat | SSubSat | USubSat | Shl | LShr | AShr => true,
            Mul => bits > 8,
            FAdd | FSub | FMul | FDiv | FNeg | FCmp | FAbs | Sqrt | Fma | FMulAdd | CopySign => {
                true
            }
            Floor | Ceil | FTrunc | RoundEven | Rint | NearbyInt | Maximum | Minimum | MaxNum
            | MinNum => true,
            SIToFP | UIToFP => bits >= 32 && lane_bits(result) == bits,
            FPToSI | FPToUI => bits == 32 && lane_bits(result) == bits,
            Trunc => result == Type::I1,
            _ => false,
        }
}

fn elementwise(e: &mut Emitter, instruction: &Instruction) -> Values {
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let data = operands[usize::from(code == Code::Select)];
    let element = e.ty(data).element();
    if matches!(code, Code::ZExt | Code::SExt | Code::Trunc)
        && let Some(parts) = lanes::resize(e, data, ty, code == Code::SExt)
    {
        return parts;
    }

    // A vector shifts all its lanes by the same amount.
    let is_shift = matches!(code, Code::Shl | Code::LShr | Code::AShr);
    let is_even = |part: &Value| e.known_bits(*part).is_some();
    let has_uneven_amounts = is_shift && {
        let amounts = e.parts(operands[1]);
        e.body.types_of(&amounts) != pieces(ty) || !amounts.iter().all(is_even)
    };
    let shapes: Vec<Type> = if !has_vector_form(code, element, ty.element()) || has_uneven_amounts {
        vec![element; lane_count(ty)]
    } else if element != Type::I1 {
        pieces(e.ty(data))
    } else if is_mask(ty) {
        e.body.types_of(&e.parts(data))
    } else {
        pieces(ty)
    };

    let mut split = Vec::new();
    for &operand in operands {
        let own = e.ty(operand);
        let types: Vec<Type> = shapes
            .iter()
            .map(|shape| shape.with_element(own.element()))
            .collect();
        split.push(if is_vector(own) {
            regroup(e, operand, &types)
        } else {
            smallvec![operand; shapes.len()]
        });
    }
    let mut results = Values::new();
    for (index, shape) in shapes.into_iter().enumerate() {
        let operands: Values = split.iter().map(|parts| parts[index]).collect();
        results.push(e.like(op, &operands, shape.with_element(ty.element())));
    }
    results
}
