//! One walk over a function, which lets a stage replace ops and split values.
//!
//! Definitions are visited before their uses, so the parts of each operand are known and no cast
//! between two rewritten ops is ever built. Block arguments, branches and signatures are handled here.

use laminir_framework::{
    Block, Body, Branch, Dominance, InsertPoint, NewOp, Op, Result, Type, Value,
};

use super::emit::{Emitter, Values};
use crate::code::{Code, successor_arguments};

/// What a stage is told of an op.
pub struct Instruction {
    pub op: Op,
    pub code: Code,
    pub operands: Values,
    /// The type of its result, or else of its first operand.
    pub ty: Type,
}

pub trait Stage {
    /// Whether the stage has to see the ops that take or give a `ty`.
    fn handles(&self, ty: Type) -> bool;

    /// What a `ty` is split into where it is passed on. `None` if it stays whole.
    fn part_types(&self, _ty: Type) -> Option<Vec<Type>> {
        None
    }

    /// The parts of `value`, in the form that [`part_types`](Self::part_types) gives.
    fn passed_parts(&self, e: &mut Emitter, value: Value) -> Values {
        e.parts(value)
    }

    /// Builds the replacement of an op, and returns the parts of its result. `None` keeps the op.
    fn lower(&self, e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>>;
}

/// Returns whether it replaced any op.
pub fn run(body: &mut Body, stage: &dyn Stage) -> Result<bool> {
    let region = body.regions(body.root())[0];
    let blocks = Dominance::new(body).pre_order(body, region);
    let mut e = Emitter::new(body, InsertPoint::End(blocks[0]));
    let mut replaced = Vec::new();
    let mut stale_arguments = Vec::new();
    for &block in &blocks {
        let ops: Vec<Op> = e.body.ops(block).collect();
        e.point = InsertPoint::Before(ops[0]);
        if block == blocks[0] {
            for argument in e.body.arguments(block).to_vec() {
                unpack(&mut e, stage, argument);
            }
        } else {
            stale_arguments
                .extend(split_arguments(&mut e, stage, block).map(|count| (block, count)));
        }

        for op in ops {
            // Once a replacement has branched, the rest of the block moves behind it.
            if let InsertPoint::Before(_) = e.point {
                e.point = InsertPoint::Before(op);
            }
            e.location = e.body.location(op);
            if rewrite(&mut e, stage, op)? {
                replaced.push(op);
            }
        }
    }

    body.erase_ops(&replaced);
    for (block, count) in stale_arguments {
        body.retain_arguments(block, |index| index >= count);
    }
    Ok(!replaced.is_empty())
}

fn set_parts(e: &mut Emitter, value: Value, parts: Values) {
    match parts[..] {
        [whole] if e.ty(whole) == e.ty(value) => e.body.replace_all_uses(value, whole),
        _ => e.split[value] = Some(parts),
    }
}

fn unpack(e: &mut Emitter, stage: &dyn Stage, value: Value) {
    if let Some(types) = stage.part_types(e.ty(value)) {
        e.split[value] = Some(e.unpack(value, &types));
    }
}

/// Appends the new arguments, and returns how many old ones there are.
fn split_arguments(e: &mut Emitter, stage: &dyn Stage, block: Block) -> Option<usize> {
    let arguments = e.body.arguments(block).to_vec();
    arguments
        .iter()
        .find(|&&argument| stage.part_types(e.ty(argument)).is_some())?;
    for &argument in &arguments {
        let ty = e.ty(argument);
        let location = e.body.value_location(argument);
        let types = stage.part_types(ty).unwrap_or_else(|| vec![ty]);
        let parts = types
            .into_iter()
            .map(|part| e.body.add_argument(block, part, location))
            .collect();
        set_parts(e, argument, parts);
    }
    Some(arguments.len())
}

/// Returns whether `op` is to be erased.
fn rewrite(e: &mut Emitter, stage: &dyn Stage, op: Op) -> Result<bool> {
    let mut types = e
        .body
        .results(op)
        .iter()
        .chain(e.body.operands(op))
        .map(|&value| e.ty(value))
        .peekable();
    let first_type = types.peek().copied();
    let is_handled = types.any(|ty| stage.handles(ty));

    if let Some(ty) = first_type.filter(|_| is_handled) {
        let code = Code::of(e.body, op).expect("other ops have been refused");
        let instruction = Instruction {
            op,
            code,
            operands: e.body.operands(op).into(),
            ty,
        };
        let parts = match lower_structure(e, stage, &instruction) {
            None => stage.lower(e, &instruction)?,
            parts => parts,
        };
        if let Some(parts) = parts {
            if let Some(&result) = e.body.results(op).first() {
                set_parts(e, result, parts);
            }
            return Ok(true);
        }
        join_operands(e, stage, &instruction);
    }

    if let InsertPoint::End(_) = e.point {
        e.body.move_op(op, e.point);
    }
    if is_handled {
        let point = std::mem::replace(&mut e.point, InsertPoint::After(op));
        for result in Values::from_slice(e.body.results(op)) {
            unpack(e, stage, result);
        }
        e.point = point;
    }
    Ok(false)
}

fn join_operands(e: &mut Emitter, stage: &dyn Stage, instruction: &Instruction) {
    for (index, &operand) in instruction.operands.iter().enumerate() {
        if e.split[operand].is_none() {
            continue;
        }
        let whole = match stage.passed_parts(e, operand)[..] {
            [whole] if e.ty(whole) == e.ty(operand) => whole,
            ref parts => e.op(Code::Cast, parts, e.ty(operand)),
        };
        e.body.set_operand(instruction.op, index, whole);
    }
}

/// Splits the ops that do not care what the parts are.
fn lower_structure(
    e: &mut Emitter,
    stage: &dyn Stage,
    instruction: &Instruction,
) -> Option<Values> {
    let operands = &instruction.operands;
    match instruction.code {
        Code::Undef | Code::Poison | Code::Zero => {
            let types = stage.part_types(instruction.ty)?;
            Some(
                types
                    .into_iter()
                    .map(|ty| e.op(instruction.code, &[], ty))
                    .collect(),
            )
        }
        Code::Select if e.ty(operands[0]) == Type::I1 => {
            stage.part_types(instruction.ty)?;
            let [yes, no] = [1, 2].map(|index| stage.passed_parts(e, operands[index]));
            Some(
                yes.into_iter()
                    .zip(no)
                    .map(|(yes, no)| e.select(operands[0], yes, no))
                    .collect(),
            )
        }
        Code::Br | Code::CondBr | Code::Switch => {
            operands
                .iter()
                .find(|&&operand| e.split[operand].is_some())?;
            let branch = split_branch(e, stage, instruction);
            e.build(branch);
            Some(Values::new())
        }
        _ => None,
    }
}

fn split_branch(e: &mut Emitter, stage: &dyn Stage, instruction: &Instruction) -> NewOp {
    let op = instruction.op;
    let mut arguments: Vec<Vec<Value>> = Vec::new();
    for passed in successor_arguments(e.body, op) {
        arguments.push(
            passed
                .into_iter()
                .flat_map(|value| stage.passed_parts(e, value))
                .collect(),
        );
    }
    let branch = e
        .body
        .interface::<dyn Branch>(op)
        .expect("the op is a branch");
    branch.with_forwarded(e.body, op, &arguments)
}
