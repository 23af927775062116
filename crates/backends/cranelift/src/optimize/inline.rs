//! Decides which calls Cranelift's inliner replaces.

use std::borrow::Cow;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::inline::{Inline, InlineCommand};
use cranelift_codegen::ir::{
    Block, ExternalName, FuncRef, Function, Inst, InstBuilder, Opcode, UserExternalName, Value,
};
use cranelift_codegen::{CodegenResult, Context};

use super::edit::instructions;

/// In instructions, without constants.
const LARGEST_CALLEE: usize = 48;

/// In bytes. A larger frame would make a recursive caller run out of stack much sooner.
const LARGEST_FRAME: u32 = 256;

/// A caller may grow by its own size and this many instructions. That also ends a recursion.
const FREE_GROWTH: usize = 512;

const CALLS_PER_BLOCK: usize = 16;

fn size(function: &Function) -> usize {
    let all = function
        .layout
        .blocks()
        .flat_map(|block| function.layout.block_insts(block));
    all.filter(|&inst| function.dfg.insts[inst].opcode() != Opcode::Iconst)
        .count()
}

/// Whether a simplified function is small enough to copy into its callers.
pub fn is_worth_inlining(function: &Function) -> bool {
    size(function) <= LARGEST_CALLEE && function.fixed_stack_size() <= LARGEST_FRAME
}

struct Inliner<'a, 'b> {
    callee_named: &'a dyn Fn(&UserExternalName) -> Option<&'b Function>,
    budget: usize,
}

impl Inline for Inliner<'_, '_> {
    fn inline(
        &mut self,
        caller: &Function,
        call: Inst,
        _: Opcode,
        callee: FuncRef,
        _: &[Value],
    ) -> InlineCommand<'_> {
        let declaration = &caller.dfg.ext_funcs[callee];
        let block = caller.layout.inst_block(call);
        if let ExternalName::User(name) = declaration.name
            && let Some(callee) = (self.callee_named)(&caller.params.user_named_funcs()[name])
            && callee.signature == caller.dfg.signatures[declaration.signature]
            && !block.is_some_and(|block| caller.is_effectively_cold(block))
            && let Some(left) = self.budget.checked_sub(size(callee))
        {
            self.budget = left;
            return InlineCommand::Inline {
                callee: Cow::Borrowed(callee),
                visit_callee: true,
            };
        }
        InlineCommand::KeepCall
    }
}

/// Inlines the callees that `callee_named` gives, and returns whether there were any to consider.
pub fn inline_calls<'b>(
    function: &mut Function,
    callee_named: &dyn Fn(&UserExternalName) -> Option<&'b Function>,
) -> CodegenResult<bool> {
    if !function
        .params
        .user_named_funcs()
        .values()
        .any(|name| callee_named(name).is_some())
    {
        return Ok(false);
    }
    let budget = size(function) + FREE_GROWTH;
    split_long_blocks(function);
    let mut context = Context::for_function(std::mem::replace(function, Function::new()));
    let outcome = context.inline(Inliner {
        callee_named,
        budget,
    });
    *function = context.func;
    outcome.map(|_| true)
}

/// The inliner moves all that follows a call to a new block, which for many calls in one block would
/// take quadratic time.
fn split_long_blocks(function: &mut Function) {
    let blocks: Vec<Block> = function.layout.blocks().collect();
    for block in blocks {
        let mut calls = instructions(function, block);
        calls.retain(|&inst| function.dfg.insts[inst].opcode() == Opcode::Call);
        for &call in calls
            .iter()
            .rev()
            .skip(CALLS_PER_BLOCK)
            .step_by(CALLS_PER_BLOCK)
        {
            let rest = function.dfg.make_block();
            function.layout.split_block(rest, call);
            FuncCursor::new(function)
                .at_bottom(block)
                .ins()
                .jump(rest, &[]);
        }
    }
}
