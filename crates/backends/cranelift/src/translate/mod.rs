//! Translates a legalized function into Cranelift IR, op by op.
//!
//! An odd integer lives in the next larger register type, extended by zeros. So does a float that is
//! only moved: `f16`, `bf16`, `f80` and `f128` are held as integers. A value of a type that was split
//! appears only in signatures, and is the list of the registers of its parts.

mod abi;
mod arithmetic;
mod branches;
mod calls;
mod memory;
mod registers;
mod stack;
mod translator;
mod vectors;

use cranelift_codegen::ir::{Function, InstBuilder};
use laminir_framework::{Body, Dominance, Op, Result};
use laminir_llvm as llvm;

pub use calls::variadic_stub;

use self::abi::Convention;
use self::registers::{register, registers};
use self::stack::Stack;
use self::translator::{TRAP, Translator};
use crate::code::{Code, refusal, refuse_op, view};
use crate::image::Image;
use crate::program::Linkage;
use crate::reference::Reference;
use crate::shapes::is_vector;
use crate::symbols::{Entry, Symbols};
use crate::target::Target;

pub fn function(
    body: &Body,
    entry: &Entry,
    symbols: &Symbols,
    target: &Target,
) -> Result<Function> {
    let prototype = entry.prototype.as_ref().expect("the symbol is a function");
    let convention =
        Convention::new(prototype, &[], target).map_err(|what| refusal(entry.location, what))?;
    if let Some(mismatch) = convention
        .mismatch
        .as_ref()
        .filter(|_| entry.linkage != Linkage::Local)
    {
        return Err(refusal(
            entry.location,
            format_args!("an exported function {mismatch}"),
        ));
    }

    let mut function = Function::new();
    function.signature = convention.signature.clone();
    let mut t = Translator::new(body, &mut function, symbols, target);
    let dominance = Dominance::new(body);
    let blocks = dominance.pre_order(body, body.regions(body.root())[0]);
    for &block in &blocks {
        t.blocks[block] = Some(t.cursor.func.dfg.make_block());
    }

    let mut stack = Stack::plan(body, &dominance, &blocks)?;
    let mut result_area = None;
    for &block in &blocks {
        let translated = t.block(block);
        t.enter(translated);
        if block == blocks[0] {
            result_area = calls::receive_arguments(&mut t, &convention, body.arguments(block));
            stack.open(&mut t);
        } else {
            for &argument in body.arguments(block) {
                let parameter = t
                    .cursor
                    .func
                    .dfg
                    .append_block_param(translated, register(body.type_of(argument)));
                t.define(argument, &[parameter]);
            }
        }

        for op in body.ops(block) {
            match Code::of(body, op).expect("other ops have been refused") {
                Code::Return => {
                    stack.close(&mut t);
                    calls::return_result(&mut t, &convention, result_area, body.operands(op));
                }
                code @ (Code::Alloca | Code::StackSave | Code::StackRestore) => {
                    stack.translate(&mut t, op, code)
                }
                code => translate(&mut t, op, code)?,
            }
        }
    }
    Ok(function)
}

fn translate(t: &mut Translator, op: Op, code: Code) -> Result {
    use Code::*;
    let body = t.body;
    let result = match code {
        Br | CondBr | Switch => {
            branches::translate(t, op, code);
            None
        }
        Unreachable => {
            t.cursor.ins().trap(TRAP);
            None
        }
        Trap | DebugTrap | UbsanTrap => {
            t.cursor.ins().trap(TRAP);
            let rest = t.cursor.func.dfg.make_block();
            t.enter(rest);
            None
        }
        Call => return calls::call(t, op),
        Cast => {
            let mut parts = &t.all(body.operands(op))[..];
            for &result in body.results(op) {
                let count = registers(body.type_of(result)).len();
                t.define(
                    result,
                    parts
                        .split_off(..count)
                        .expect("a cast keeps the number of registers"),
                );
            }
            None
        }
        Zero | Undef | Poison => Some(t.constant(&Image::default(), body.type_of(body.result(op)))),
        Constant => {
            let ty = body.type_of(body.result(op));
            let image = Image::of(view::<llvm::Constant>(body, op).value, ty);
            Some(t.constant(&image.map_err(|what| refusal(body.location(op), what))?, ty))
        }
        AddressOf => Some(t.address(Reference::Symbol(
            t.symbols.number(view::<llvm::AddressOf>(body, op).symbol),
        ))),
        Load | Store | Gep | AtomicRmw | CmpXchg | Fence => return memory::translate(t, op, code),
        Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => {
            memory::bulk(t, op, code);
            None
        }
        _ => {
            let has_vector = body
                .operands(op)
                .iter()
                .chain(body.results(op))
                .any(|&value| is_vector(body.type_of(value)));
            let special = if has_vector {
                vectors::translate(t, op, code)
            } else {
                None
            };
            let result = special.or_else(|| arithmetic::translate(t, op, code));
            Some(result.ok_or_else(|| refuse_op(body, op, ""))?)
        }
    };
    if let Some(result) = result {
        t.define(body.result(op), &[result]);
    }
    Ok(())
}
