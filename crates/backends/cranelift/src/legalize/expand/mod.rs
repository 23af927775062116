//! Replaces each op that Cranelift lacks by several simpler ones, on the same types.
//!
//! An odd integer or a small float stays a value of its own type, but only casts, selections and
//! bitwise ops take it from then on:
//!
//! ```mlir
//! %sum = llvm.add %a, %b : i24
//! ```
//!
//! becomes the `trunc` of an `add` on `i32`.

mod conversions;
mod division;
mod floats;
mod integers;
mod memory;
mod small_floats;

use laminir_framework::{InsertPoint, Result, Type};
use laminir_llvm::{self as llvm, IntPredicate};
use smallvec::smallvec;

use super::emit::{Emitter, Values};
use super::sweep::{Instruction, Stage};
use crate::code::Code;

pub struct Expand;

impl Stage for Expand {
    fn handles(&self, _: Type) -> bool {
        true
    }

    fn lower(&self, e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>> {
        use Code::*;
        let result = match instruction.code {
            Constant | Undef | Poison | Zero | AddressOf | Gep | Select | Cast | Call | Return
            | Br | CondBr => None,
            Load | Store | AtomicRmw | CmpXchg => return memory::expand(e, instruction),
            Switch => return Ok(wide_switch(e, instruction)),
            _ => small_floats::expand(e, instruction)
                .or_else(|| conversions::expand(e, instruction))
                .or_else(|| floats::expand(e, instruction))
                .or_else(|| integers::expand(e, instruction)),
        };
        Ok(result.map(|value| smallvec![value]))
    }
}

/// A switch on more than 64 bits compares with each case in turn.
fn wide_switch(e: &mut Emitter, instruction: &Instruction) -> Option<Values> {
    let &Instruction {
        op, ref operands, ..
    } = instruction;
    if e.bits(operands[0]) <= 64 {
        return None;
    }
    let switch = e.view::<llvm::Switch>(op);
    for (case, destination, arguments) in switch.cases() {
        let matches = e.icmp(IntPredicate::Eq, operands[0], case);
        let rest = e.new_block(&[]);
        e.build(llvm::CondBr::new(
            matches,
            destination,
            &arguments,
            rest,
            &[],
        ));
        e.point = InsertPoint::End(rest);
    }
    e.build(llvm::Br::new(
        switch.default_dest,
        &switch.default_arguments,
    ));
    Some(Values::new())
}
