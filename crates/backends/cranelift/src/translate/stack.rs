//! `alloca`, `stacksave` and `stackrestore`.
//!
//! Cranelift's frames have a fixed size. An `alloca` gets a slot in it if its size is known, and if
//! each allocation is dead before the next. Any other takes its memory from `malloc`. Those blocks
//! form a list, which `stacksave` marks, and which `stackrestore` and `return` free back to a mark.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use foldhash::{HashMap, HashSet};
use laminir_framework::{Block, Body, Dominance, Op, Result};
use laminir_llvm::{self as llvm, Layout};

use super::translator::{PLAIN, TRAP, Translator};
use crate::code::{Code, refuse_op, view};
use crate::shapes::layout;

/// Offsets in a frame have 32 bits and a sign.
const LARGEST_FRAME: u64 = 1 << 30;

/// The link to the block before, padded to what `malloc` aligns to.
const HEADER_BYTES: u64 = 16;

#[derive(Default)]
pub struct Stack {
    /// The size of each `alloca` that has a slot.
    sizes: HashMap<Op, u64>,
    uses_heap: bool,
    /// Where the address of the newest block is kept.
    newest: Option<ir::Value>,
}

fn alignment(alloca: &llvm::Alloca) -> u64 {
    let wanted = alloca.alignment.unwrap_or(1).max(1) as u64;
    wanted
        .next_power_of_two()
        .max(layout(alloca.element_type).alignment)
}

impl Stack {
    pub fn plan(body: &Body, dominance: &Dominance, blocks: &[Block]) -> Result<Stack> {
        let mut stack = Stack::default();
        let mut room = LARGEST_FRAME;
        for &block in blocks {
            // All those of a block that follow the same `stacksave` get the same answer.
            let mut is_single = (block == blocks[0]).then_some(true);
            for op in body.ops(block) {
                let Some(alloca) = body.cast::<llvm::Alloca>(op) else {
                    if block != blocks[0]
                        && matches!(
                            Code::of(body, op),
                            Some(Code::StackSave | Code::StackRestore)
                        )
                    {
                        is_single = None;
                    }
                    continue;
                };
                let element = Layout::of(alloca.element_type)
                    .ok_or_else(|| refuse_op(body, op, " of a type that has no size"))?;
                let count = body
                    .constant(alloca.count)
                    .and_then(|count| count.as_int()?.to_u64());
                let size = count.and_then(|count| count.checked_mul(element.size));
                let left = size
                    .and_then(|size| room.checked_sub(size)?.checked_sub(2 * alignment(&alloca)));
                match size.zip(left) {
                    Some((size, left))
                        if is_only_accessed(body, op)
                            || *is_single
                                .get_or_insert_with(|| is_freed_in_time(body, dominance, op)) =>
                    {
                        room = left;
                        stack.sizes.insert(op, size);
                    }
                    _ => stack.uses_heap = true,
                }
            }
        }
        Ok(stack)
    }

    /// Builds what the function starts with.
    pub fn open(&mut self, t: &mut Translator) {
        if self.uses_heap {
            let newest = t.slot(8, 8);
            let none = t.number(I64, 0);
            t.cursor.ins().store(PLAIN, none, newest, 0);
            self.newest = Some(newest);
        }
    }

    /// Builds what comes before a `return`.
    pub fn close(&self, t: &mut Translator) {
        if let Some(newest) = self.newest {
            let none = t.number(I64, 0);
            free_back_to(t, newest, none);
        }
    }

    pub fn translate(&self, t: &mut Translator, op: Op, code: Code) {
        let result = match (code, self.newest) {
            (Code::Alloca, newest) => {
                let alloca = view::<llvm::Alloca>(t.body, op);
                match self.sizes.get(&op) {
                    Some(&size) => t.slot(size, alignment(&alloca)),
                    None => allocate(t, newest.expect("the plan has seen it"), &alloca),
                }
            }
            (Code::StackSave, Some(newest)) => t.cursor.ins().load(I64, PLAIN, newest, 0),
            (Code::StackSave, None) => t.number(I64, 0),
            (_, Some(newest)) => return free_back_to(t, newest, t.get(t.body.operands(op)[0])),
            (_, None) => return,
        };
        t.define(t.body.result(op), &[result]);
    }
}

/// Whether the address is only loaded from and stored to, so that none outlives its iteration.
fn is_only_accessed(body: &Body, alloca: Op) -> bool {
    let address = body.result(alloca);
    body.users(address).all(|user| match Code::of(body, user) {
        Some(Code::Store) => body.operands(user)[0] != address,
        code => code == Some(Code::Load),
    })
}

/// Whether every way from `alloca` back to itself restores the stack to the last `stacksave` before.
fn is_freed_in_time(body: &Body, dominance: &Dominance, alloca: Op) -> bool {
    let is = |op, code| Code::of(body, op) == Some(code);
    let block_of = |op| body.block_of(op).expect("the op is in the function");
    let backward = |last| std::iter::successors(last, |&op| body.previous_op(op));
    let home = block_of(alloca);
    let dominators = std::iter::successors(dominance.immediate_dominator(home), |&block| {
        dominance.immediate_dominator(block)
    });
    let mut earlier =
        backward(Some(alloca)).chain(dominators.flat_map(|block| backward(body.last_op(block))));
    let save = earlier.find(|&op| is(op, Code::StackSave));

    let users = save
        .into_iter()
        .flat_map(|save| body.users(body.result(save)));
    let restores: Vec<Op> = users.filter(|&user| is(user, Code::StackRestore)).collect();
    if restores
        .iter()
        .any(|&restore| block_of(restore) == home && body.is_before(alloca, restore))
    {
        return true;
    }
    let mut seen: HashSet<Block> = restores.into_iter().map(block_of).collect();
    let mut pending = body.block_successors(home).to_vec();
    while let Some(block) = pending.pop() {
        if block == home || Some(block) == save.map(block_of) {
            return false;
        }
        if seen.insert(block) {
            pending.extend(body.block_successors(block));
        }
    }
    true
}

/// Traps if there is no memory, as a stack would overflow.
fn allocate(t: &mut Translator, newest: ir::Value, alloca: &llvm::Alloca) -> ir::Value {
    let alignment = alignment(alloca).max(HEADER_BYTES);
    let element_size = layout(alloca.element_type).size;
    let count = t.resized(alloca.count, I64, false);
    let most = (i64::MAX as u64).saturating_sub(alignment) / element_size.max(1);
    let is_too_large = t
        .cursor
        .ins()
        .icmp_imm_s(IntCC::UnsignedGreaterThan, count, most as i64);
    t.cursor.ins().trapnz(is_too_large, TRAP);
    let size = t.cursor.ins().imul_imm_s(count, element_size as i64);
    let size = t.cursor.ins().iadd_imm_s(size, alignment as i64);
    let block = t.call_library("malloc", &[size], &[I64])[0];
    t.cursor.ins().trapz(block, TRAP);

    let previous = t.cursor.ins().load(I64, PLAIN, newest, 0);
    t.cursor.ins().store(PLAIN, previous, block, 0);
    t.cursor.ins().store(PLAIN, block, newest, 0);
    let raised = t.cursor.ins().iadd_imm_s(block, alignment as i64);
    t.cursor
        .ins()
        .band_imm_s(raised, (alignment as i64).wrapping_neg())
}

fn free_back_to(t: &mut Translator, newest: ir::Value, mark: ir::Value) {
    let [test, release, done] = [(); 3].map(|()| t.cursor.func.dfg.make_block());
    t.cursor.ins().jump(test, &[]);

    t.enter(test);
    let block = t.cursor.ins().load(I64, PLAIN, newest, 0);
    let is_newer = t.cursor.ins().icmp(IntCC::NotEqual, block, mark);
    t.cursor.ins().brif(is_newer, release, &[], done, &[]);

    t.enter(release);
    let previous = t.cursor.ins().load(I64, PLAIN, block, 0);
    t.cursor.ins().store(PLAIN, previous, newest, 0);
    t.call_library("free", &[block], &[]);
    t.cursor.ins().jump(test, &[]);

    t.enter(done);
}
