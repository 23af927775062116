//! Identities and canonicalizations.

use laminir::prelude::*;

use crate::{
    AShr, Add, AddrSpaceCast, AddressOf, And, Br, Call, CondBr, Func, LShr, Mul, Or, SDiv, Select,
    Shl, Sub, Switch, UDiv, XOr,
};

patterns! {
    /// The identities of `llvm`.
    pub IDENTITIES;
    /// Adding zero changes nothing.
    add_zero: Add(x, 0) => x;
    /// Subtracting zero changes nothing.
    sub_zero: Sub(x, 0) => x;
    /// A number less itself is zero.
    sub_itself: Sub(x, x) => const { 0 };
    /// Multiplying by one changes nothing.
    mul_one: Mul(x, 1) => x;
    /// A product with zero is zero.
    mul_zero: Mul(_, zero @ 0) => zero;
    /// Dividing by one changes nothing.
    sdiv_one: SDiv(x, 1) => x;
    /// Dividing by one changes nothing.
    udiv_one: UDiv(x, 1) => x;
    /// A shift by zero changes nothing.
    shl_zero: Shl(x, 0) => x;
    /// A shift by zero changes nothing.
    lshr_zero: LShr(x, 0) => x;
    /// A shift by zero changes nothing.
    ashr_zero: AShr(x, 0) => x;
    /// No bit is set in zero.
    and_zero: And(_, zero @ 0) => zero;
    /// Every bit is set in -1.
    and_ones: And(x, -1) => x;
    /// No bit is set in zero.
    or_zero: Or(x, 0) => x;
    /// No bit is set in zero.
    xor_zero: XOr(x, 0) => x;
    /// A choice of one value is that value.
    select_same: Select(_, x, x) => x;
    /// A constant decides a choice.
    select_true: Select(1, x, _) => x;
    /// A constant decides a choice.
    select_false: Select(0, _, x) => x;
}

patterns! {
    /// The canonicalizations of `llvm`.
    pub CANONICALIZE;
    /// A constant decides which edge is taken.
    decide::<CondBr>;
    /// A constant decides which edge is taken.
    decide::<Switch>;
    /// A block that only one branch reaches joins the block of that.
    merge_blocks;
    /// A call through the address of a function is a call of that function.
    call_directly;
    /// A cast to the same address space changes nothing.
    same_address_space;
}

fn decide<T: Branch + OpFamily>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let successor = op.taken(&Folder::new(rw))?;
    let arguments = rw.operands(op.id)[op.forwarded(successor)].to_vec();
    require(
        arguments
            .iter()
            .all(|&argument| crate::Compatible::admits(rw.type_of(argument))),
    )?;
    let branch = Br::new(rw.successors(op.id)[successor], &arguments);
    rw.replace(
        op,
        branch.with(
            Br::LOOP_ANNOTATION,
            rw.attribute(op.id, "loop_annotation")
                .and_then(crate::metadata::LoopAnnotation::decode),
        ),
    )
}

fn merge_blocks(op: &View<Br>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.block_of(op.id)?;
    require(op.dest != block && rw.block_uses(op.dest).nth(1).is_none())?;
    // Only in an unreachable cycle can a block pass on the arguments of its successor.
    require(
        op.arguments
            .iter()
            .all(|&argument| rw.defining_block(argument) != Some(op.dest)),
    )?;
    // A block whose address may be taken must stay one.
    require(
        !rw.first_op(op.dest)
            .is_some_and(|first| rw.is::<crate::BlockTag>(first)),
    )?;
    rw.erase(op);
    rw.inline_block(op.dest, InsertPoint::End(block), &op.arguments);
    Some(())
}

fn call_directly(op: &View<Call>, rw: &mut Rewriter) -> Option<()> {
    require(op.callee.is_none())?;
    let name = rw.producer::<AddressOf>(op.operands[0])?.symbol;
    let (body, symbol) = rw.symbol(op, name)?;
    require(body.cast::<Func>(symbol)?.function_type == op.function_type(rw))?;
    let direct = rw
        .copy_of(op)
        .with(Call::CALLEE, Some(name))
        .with(Call::OPERANDS, &op.operands[1..]);
    rw.update(op, direct)
}

fn same_address_space(op: &View<AddrSpaceCast>, rw: &mut Rewriter) -> Option<()> {
    let earlier = rw
        .producer::<AddrSpaceCast>(op.input)
        .map(|inner| inner.input);
    let mut sources = [op.input].into_iter().chain(earlier);
    let source = sources.find(|&source| rw.type_of(source) == rw.type_of(op.output))?;
    rw.replace(op, source)
}
