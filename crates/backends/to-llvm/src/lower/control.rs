//! Branches, and the ops that end a program.

use laminir::prelude::*;
use laminir_cf::{Assert, Br, CondBr, Switch};
use laminir_llvm as llvm;
use laminir_ub::Unreachable;

use crate::build::Build;
use crate::runtime::Failures;
use crate::unranked::convert_block;

patterns! {
    pub PATTERNS;
    branch;
    conditional_branch;
    switch;
    assertion;
    unreachable;
}

/// Converts the arguments of all successors. That may change the operands of `op`, so it is read again.
fn with_successors<T: OpClass>(op: &View<T>, rw: &mut Rewriter) -> Option<View<T>> {
    for successor in rw.successors(op.id).to_vec() {
        convert_block(successor, rw);
    }
    rw.cast(op.id)
}

fn all_parts(values: &[Value], rw: &mut Rewriter) -> Vec<Value> {
    values.iter().flat_map(|&value| rw.parts(value)).collect()
}

/// A loop's hints for LLVM are on the branch that repeats it.
fn replace<T>(op: Op, branch: NewOp<T>, rw: &mut Rewriter) -> Option<()> {
    let hints = rw
        .attributes(op)
        .iter()
        .filter(|(name, _)| name.as_str().ends_with("loop_annotation"));
    let hints: Vec<NamedAttribute> = hints
        .map(|&(_, value)| ("loop_annotation".into(), value))
        .collect();
    rw.replace(op, branch.with_attributes(&hints))
}

fn branch(op: &View<Br>, rw: &mut Rewriter) -> Option<()> {
    let op = with_successors(op, rw)?;
    let arguments = all_parts(&op.arguments, rw);
    replace(op.id, llvm::Br::new(op.dest, &arguments), rw)
}

fn conditional_branch(op: &View<CondBr>, rw: &mut Rewriter) -> Option<()> {
    let op = with_successors(op, rw)?;
    let if_true = all_parts(&op.true_arguments, rw);
    let if_false = all_parts(&op.false_arguments, rw);
    let branch = llvm::CondBr::new(
        op.condition,
        op.true_dest,
        &if_true,
        op.false_dest,
        &if_false,
    );
    replace(op.id, branch.with(llvm::CondBr::WEIGHTS, op.weights), rw)
}

fn switch(op: &View<Switch>, rw: &mut Rewriter) -> Option<()> {
    let op = with_successors(op, rw)?;
    let flag = rw.converted(op.flag);
    let default_arguments = all_parts(&op.default_arguments, rw);
    let mut cases = op.cases();
    for (_, _, arguments) in &mut cases {
        *arguments = all_parts(arguments, rw);
    }
    let ty = rw.type_of(flag);
    rw.replace(
        &op,
        llvm::Switch::with_cases(flag, ty, (op.default_dest, &default_arguments), &cases),
    )
}

fn assertion(op: &View<Assert>, rw: &mut Rewriter) -> Option<()> {
    let error = rw.error_at(
        op,
        format_args!("fails: {}", String::from_utf8_lossy(op.message)),
    );
    rw.held::<Failures>().check(rw, op.condition, error);
    rw.erase(op)
}

fn unreachable(op: &View<Unreachable>, rw: &mut Rewriter) -> Option<()> {
    let never = rw.constant_of(Attribute::bool(false));
    let error = rw.error_at(op, "is reached");
    rw.held::<Failures>().check(rw, never, error);
    rw.replace(op, llvm::Unreachable::new())
}
