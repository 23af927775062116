//! Refuses what no later stage can compile, and removes what needs no code.

use foldhash::HashSet;
use laminir_framework::{Block, Body, Dominance, InsertPoint, Op, Result, Type};
use laminir_llvm::{self as llvm, Layout};

use super::emit::Emitter;
use crate::code::{Code, refusal, refuse_op, unknown_op};
use crate::shapes::{is_aggregate, is_vector, lane_bits, leaves};

/// A value is held in registers and spill slots, one for each of its parts.
const LARGEST_VALUE_BYTES: u64 = 1 << 16;

/// x86 gives the address spaces from here on a meaning. The others are all ordinary memory.
const FIRST_SPECIAL_SPACE: u32 = 256;

#[derive(Default)]
pub struct Survey {
    pub has_aggregates: bool,
    pub has_vectors: bool,
    checked: HashSet<Type>,
}

pub fn run(body: &mut Body) -> Result<Survey> {
    let region = body.regions(body.root())[0];
    let dominance = Dominance::new(body);
    let (blocks, unreachable): (Vec<Block>, Vec<Block>) = body
        .blocks(region)
        .partition(|&block| dominance.is_reachable(body, block));
    body.erase_blocks(&unreachable);

    let mut survey = Survey::default();
    let mut removed = Vec::new();
    for block in blocks {
        for &argument in body.arguments(block) {
            let checked = survey.check(body.type_of(argument));
            checked.map_err(|what| refusal(body.value_location(argument), what))?;
        }
        for op in body.ops(block).collect::<Vec<Op>>() {
            let code = Code::of(body, op).filter(|&code| code != Code::Cast);
            let code = code.ok_or_else(|| unknown_op(body, op))?;
            if remove_hint(body, op, code) {
                removed.push(op);
                continue;
            }
            for &result in body.results(op) {
                let checked = survey.check(body.type_of(result));
                checked.map_err(|what| refusal(body.location(op), what))?;
            }
            check_floats(body, op, code)?;
        }
    }
    body.erase_ops(&removed);
    Ok(survey)
}

impl Survey {
    fn check(&mut self, ty: Type) -> Result<(), String> {
        if self.checked.insert(ty) {
            check_value_type(ty)?;
            self.has_aggregates |= is_aggregate(ty);
            self.has_vectors |= leaves(ty).iter().any(|&(leaf, _)| is_vector(leaf));
        }
        Ok(())
    }
}

/// Whether registers can hold a `ty`. The error says what they cannot.
pub fn check_value_type(ty: Type) -> Result<(), String> {
    let Some(layout) = Layout::of(ty) else {
        return Err(format!("a value of type {ty}"));
    };
    if layout.size > LARGEST_VALUE_BYTES {
        return Err(format!(
            "a value of more than {LARGEST_VALUE_BYTES} bytes, as {ty} has"
        ));
    }
    for (leaf, _) in leaves(ty) {
        let element = leaf.element();
        let is_known = match element.get::<llvm::PointerType>() {
            Some(pointer) => pointer.address_space < FIRST_SPECIAL_SPACE,
            None if element.is_float() => {
                lane_bits(element) >= 16 && lane_bits(element).is_multiple_of(16)
            }
            None => element.is_signless_integer() && lane_bits(element) > 0,
        };
        if !is_known {
            return Err(format!("a value of type {leaf}"));
        }
    }
    Ok(())
}

/// Floats of more than 64 bits can only be moved.
fn check_floats(body: &Body, op: Op, code: Code) -> Result {
    use Code::*;
    let values = body.operands(op).iter().chain(body.results(op));
    let mut elements = values.map(|&value| body.type_of(value).element());
    let Some(float) = elements.find(|&element| element.is_float() && lane_bits(element) > 64)
    else {
        return Ok(());
    };
    match code {
        Constant | Undef | Poison | Zero | Select | Freeze | Bitcast | Load | Store => Ok(()),
        ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector => Ok(()),
        MaskedLoad | MaskedStore | Gather | Scatter | ExpandLoad | CompressStore => Ok(()),
        Br | CondBr | Switch | Call | Return => Ok(()),
        _ => Err(refuse_op(body, op, format_args!(" on {float}"))),
    }
}

/// Gives the users of an op that only informs an optimizer another value, and says if it is one.
fn remove_hint(body: &mut Body, op: Op, code: Code) -> bool {
    use Code::*;
    let replacement = match code {
        Assume | Prefetch | LifetimeStart | LifetimeEnd | InvariantEnd | NoAliasScope => {
            return true;
        }
        VarAnnotation | DbgDeclare | DbgValue | DbgLabel => return true,
        // No instruction here gives a value that differs from one use to the next.
        Freeze => body.operands(op)[0],
        Expect
        | ExpectWithProbability
        | SsaCopy
        | LaunderGroup
        | StripGroup
        | Annotation
        | PtrAnnotation => body.operands(op)[0],
        IsConstant | InvariantStart => {
            let ty = body.type_of(body.result(op));
            Emitter::new(body, InsertPoint::Before(op)).zero(ty)
        }
        _ => return false,
    };
    body.replace_all_uses(body.result(op), replacement);
    true
}
