//! Vectorizes a counted loop that maps consecutive elements to consecutive elements.
//!
//! A vector loop goes in front, and the scalar loop finishes what it leaves. If the accesses are so
//! close that the order of the iterations matters, which is tested at run time, the vector loop does
//! not run at all.
//!
//! ```text
//! for i in start..n { b[i] = 2 * a[i] }
//! ```
//!
//! becomes
//!
//! ```text
//! last = if 0 < b - a < 16 bytes { start } else { n - 1 }
//! for i in start..last step 2 { b[i..i + 2] = 2 * a[i..i + 2] }
//! for i in i..n { b[i] = 2 * a[i] }
//! ```

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F16, I8, I64};
use cranelift_codegen::ir::{
    Endianness, Function, Inst, InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value,
};
use foldhash::{HashMap, HashSet};

use super::counted::CountedLoop;
use super::edit::{
    Access, Values, at_end, binary, constant, copy, definition, edit_edges, is_pure, terminator,
};

const VECTOR_BYTES: u32 = 16;

/// Pairs of accesses are compared, and each test costs time whenever the loop starts.
const MOST_ACCESSES: usize = 64;
const MOST_TESTS: usize = 16;

/// An access at `base + counter * size`, or at `base` alone if it does not move.
#[derive(Clone, Copy)]
struct Stream {
    base: Value,
    moves: bool,
    access: Access,
}

/// The vector loop is wrong if `later - earlier` is one of the distances from `least` to `greatest`.
/// With `sweeps`, `later` stays in place, and the bytes that `earlier` moves over count too.
#[derive(Clone, Copy)]
struct Hazard {
    earlier: Value,
    later: Value,
    sweeps: bool,
    least: i64,
    greatest: i64,
}

struct Plan {
    /// The bytes of each element.
    size: u32,
    /// The values that become vectors.
    widened: HashSet<Value>,
    hazards: Vec<Hazard>,
}

pub fn run(function: &mut Function, mut counted: CountedLoop) {
    let Some(plan) = plan(function, &counted) else {
        return;
    };
    let lanes = i64::from(VECTOR_BYTES / plan.size);
    let start = counted.initial_values(function)[0];
    let work = counted.work(function);

    let cursor = &mut at_end(function, counted.preheader);
    let is_unsafe = test_hazards(cursor, &plan, start, counted.bound);
    let lowest = cursor.ins().iconst(I64, i64::MIN + lanes);
    let bound = cursor.ins().smax(counted.bound, lowest);
    let last = cursor.ins().iadd_imm_s(bound, 1 - lanes);
    let last = cursor.ins().select(is_unsafe, start, last);

    let counter = counted.counter;
    let reached = counted.prepend_loop(function, &[start], last, lanes, |cursor, parameters| {
        let mut copies = HashMap::from_iter([(counter, parameters[0])]);
        for inst in work {
            widen(cursor, &plan, inst, &mut copies);
        }
        Values::new()
    });
    let entry = terminator(function, counted.preheader);
    edit_edges(function, entry, counted.header, |edge, pool| {
        edge.update_args(pool, |_| reached[0].into())
    });
}

fn plan(function: &Function, counted: &CountedLoop) -> Option<Plan> {
    if counted.step != 1 || function.dfg.num_block_params(counted.header) != 1 {
        return None;
    }
    let work = counted.work(function);
    let mut accesses = work.iter().filter_map(|&inst| Access::of(function, inst));
    let size = accesses.find(|access| access.is_store)?.ty.bytes();
    let is_element = |ty: Type| ty.bytes() == size && size < VECTOR_BYTES && ty != F16;

    let mut widened = HashSet::default();
    let mut streams = Vec::new();
    for inst in work {
        let is_ready = |value: &Value| {
            is_element(function.dfg.value_type(*value))
                && (widened.contains(value) || counted.is_invariant(function, *value))
        };
        if let Some(access) = Access::of(function, inst) {
            let stream = stream(function, counted, access)?;
            if !is_element(access.ty)
                || access.is_store && !(stream.moves && is_ready(&access.value))
            {
                return None;
            }
            streams.push(stream);
            if !access.is_store {
                widened.insert(access.value);
            }
        } else if !is_pure(function, inst) {
            return None;
        } else if lane_operands(function, inst)
            .is_some_and(|operands| operands.iter().all(is_ready))
        {
            widened.insert(function.dfg.first_result(inst));
        }
    }
    if streams.len() > MOST_ACCESSES {
        return None;
    }
    Some(Plan {
        size,
        widened,
        hazards: hazards(&streams, size.into())?,
    })
}

fn stream(function: &Function, counted: &CountedLoop, access: Access) -> Option<Stream> {
    if counted.is_invariant(function, access.address) {
        return Some(Stream {
            base: access.address,
            moves: false,
            access,
        });
    }
    let [base, scaled] = binary(function, access.address, Opcode::Iadd)?;
    let (index, shift) = match binary(function, scaled, Opcode::Ishl) {
        Some([index, amount]) => (index, constant(function, amount)?),
        None => (scaled, 0),
    };
    let is_consecutive = index == counted.counter && shift == i64::from(access.ty.bytes().ilog2());
    (is_consecutive && counted.is_invariant(function, base)).then_some(Stream {
        base,
        moves: true,
        access,
    })
}

/// The values that `inst` combines lane by lane, if vectors have such an instruction.
fn lane_operands(function: &Function, inst: Inst) -> Option<Values> {
    use Opcode::*;
    let operands = Values::from_slice(function.dfg.inst_args(inst));
    let bits = function
        .dfg
        .value_type(function.dfg.first_result(inst))
        .bits();
    match function.dfg.insts[inst].opcode() {
        Fadd | Fsub | Fmul | Fdiv | Fneg | Fabs | Sqrt => Some(operands),
        Iadd | Isub | Ineg | Band | Bor | Bxor | Smin | Smax | Umin | Umax => Some(operands),
        Imul if bits == 16 || bits == 32 => Some(operands),
        Select => {
            use FloatCC::*;
            let (InstructionData::IntCompare { args, .. }
            | InstructionData::FloatCompare {
                args,
                cond:
                    Equal | NotEqual | LessThan | LessThanOrEqual | GreaterThan | GreaterThanOrEqual,
                ..
            }) = definition(function, operands[0])?
            else {
                return None;
            };
            Some(Values::from_slice(&[
                args[0],
                args[1],
                operands[1],
                operands[2],
            ]))
        }
        _ => None,
    }
}

/// What to test at run time, or `None` if the loop must stay scalar.
fn hazards(streams: &[Stream], size: i64) -> Option<Vec<Hazard>> {
    let mut hazards: Vec<Hazard> = Vec::new();
    for (position, second) in streams.iter().enumerate() {
        for first in streams[..position]
            .iter()
            .filter(|first| first.access.is_store || second.access.is_store)
        {
            let (earlier, later) = if first.moves {
                (first, second)
            } else {
                (second, first)
            };
            let sweeps = !later.moves;
            // The vector loop does `earlier` for the next few iterations before `later` for this one.
            let (least, greatest) = if sweeps {
                (1 - size, -1)
            } else {
                (1, i64::from(VECTOR_BYTES) - 1)
            };
            let skew = i64::from(later.access.offset) - i64::from(earlier.access.offset);
            let new = Hazard {
                earlier: earlier.base,
                later: later.base,
                sweeps,
                least: least - skew,
                greatest: greatest - skew,
            };

            let pair = |hazard: &Hazard| (hazard.earlier, hazard.later, hazard.sweeps);
            if new.earlier == new.later && !sweeps {
                if (new.least..=new.greatest).contains(&0) {
                    return None;
                }
            } else if let Some(known) = hazards.iter_mut().find(|known| pair(known) == pair(&new)) {
                known.least = known.least.min(new.least);
                known.greatest = known.greatest.max(new.greatest);
            } else {
                hazards.push(new);
            }
        }
    }
    (hazards.len() <= MOST_TESTS).then_some(hazards)
}

fn test_hazards(cursor: &mut FuncCursor, plan: &Plan, start: Value, bound: Value) -> Value {
    let mut any = cursor.ins().iconst(I8, 0);
    for hazard in &plan.hazards {
        let distance = cursor.ins().isub(hazard.later, hazard.earlier);
        let mut excess = cursor.ins().iadd_imm_s(distance, -hazard.least);
        let mut range = cursor.ins().iconst(I64, hazard.greatest - hazard.least);
        if hazard.sweeps {
            let skipped = cursor.ins().imul_imm_s(start, i64::from(plan.size));
            excess = cursor.ins().isub(excess, skipped);
            let iterations = cursor.ins().isub(bound, start);
            let swept = cursor.ins().imul_imm_s(iterations, i64::from(plan.size));
            range = cursor.ins().iadd(range, swept);
        }
        let occurs = cursor
            .ins()
            .icmp(IntCC::UnsignedLessThanOrEqual, excess, range);
        any = cursor.ins().bor(any, occurs);
    }
    any
}

/// Builds the vector form of `inst`, or a copy of it if it takes part in an address.
fn widen(cursor: &mut FuncCursor, plan: &Plan, inst: Inst, copies: &mut HashMap<Value, Value>) {
    let plain = MemFlagsData::new().with_notrap();
    let vector_of = |ty: Type| {
        ty.by(VECTOR_BYTES / plan.size)
            .expect("an element fills a lane")
    };
    let vector = |cursor: &mut FuncCursor, value: Value| match copies.get(&value) {
        Some(&vector) => vector,
        None => {
            let ty = vector_of(cursor.func.dfg.value_type(value));
            cursor.ins().splat(ty, value)
        }
    };

    if let Some(access) = Access::of(cursor.func, inst) {
        let loaded = match copies.get(&access.address) {
            Some(&address) if access.is_store => {
                let stored = vector(cursor, access.value);
                cursor.ins().store(plain, stored, address, access.offset);
                return;
            }
            Some(&address) => {
                cursor
                    .ins()
                    .load(vector_of(access.ty), plain, address, access.offset)
            }
            None => {
                let scalar = cursor
                    .ins()
                    .load(access.ty, plain, access.address, access.offset);
                cursor.ins().splat(vector_of(access.ty), scalar)
            }
        };
        copies.insert(access.value, loaded);
        return;
    }

    let result = cursor.func.dfg.first_result(inst);
    if !plan.widened.contains(&result) {
        // No store needs the scalar form of what depends on a vector, and no address does.
        let operands = cursor.func.dfg.inst_args(inst);
        if !operands
            .iter()
            .any(|operand| plan.widened.contains(operand))
        {
            copy(cursor, inst, copies);
        }
        return;
    }
    let operands = lane_operands(cursor.func, inst).expect("the plan has checked it");
    let operands: Values = operands
        .into_iter()
        .map(|operand| vector(cursor, operand))
        .collect();
    let ty = vector_of(cursor.func.dfg.value_type(result));
    let opcode = cursor.func.dfg.insts[inst].opcode();
    let (built, _) = match operands[..] {
        [operand] => cursor.ins().Unary(opcode, ty, operand),
        [lhs, rhs] => cursor.ins().Binary(opcode, ty, lhs, rhs),
        _ => {
            let comparison = definition(cursor.func, cursor.func.dfg.inst_args(inst)[0]);
            let mut mask = match comparison.expect("the plan has checked it") {
                InstructionData::FloatCompare { cond, .. } => {
                    cursor.ins().fcmp(cond, operands[0], operands[1])
                }
                InstructionData::IntCompare { cond, .. } => {
                    cursor.ins().icmp(cond, operands[0], operands[1])
                }
                _ => unreachable!("the plan has checked it"),
            };
            if cursor.func.dfg.value_type(mask) != ty {
                mask = cursor.ins().bitcast(
                    ty,
                    MemFlagsData::new().with_endianness(Endianness::Little),
                    mask,
                );
            }
            cursor
                .ins()
                .Ternary(Opcode::Bitselect, ty, mask, operands[2], operands[3])
        }
    };
    copies.insert(result, cursor.func.dfg.first_result(built));
}
