//! The pass manager and the standard passes, on a dialect of their own.

extern crate laminir_core as laminir;

mod cse;
mod manager;

use laminir::*;

#[derive(Dialect)]
#[dialect(
    name = "t",
    ops(Function, Input, Add, Sub, Load, Store, Group, Jump, Yield)
)]
struct Test;

#[derive(Op)]
#[op(
    name = "t.fn",
    format = "$name $body attr-dict",
    default_dialect = "t",
    traits(IsolatedFromAbove, Symbol)
)]
struct Function {
    #[op(name = "sym_name")]
    name: Prop<SymbolName>,
    body: Region,
}

/// Has unknown effects.
#[derive(Op)]
#[op(name = "t.input", format = "attr-dict")]
struct Input {
    value: Output<Index>,
}

#[derive(Op)]
#[op(
    name = "t.add",
    format = "$lhs $rhs attr-dict",
    traits(Pure, Commutative)
)]
struct Add {
    lhs: Operand<Index>,
    rhs: Operand<Index>,
    value: Output<Index>,
}

#[derive(Op)]
#[op(name = "t.sub", format = "$lhs $rhs attr-dict", traits(Pure))]
struct Sub {
    lhs: Operand<Index>,
    rhs: Operand<Index>,
    value: Output<Index>,
}

#[derive(Op)]
#[op(name = "t.load", format = "$address attr-dict")]
struct Load {
    #[op(reads)]
    address: Operand<Index>,
    value: Output<Index>,
}

#[derive(Op)]
#[op(name = "t.store", format = "$address $value attr-dict")]
struct Store {
    #[op(writes)]
    address: Operand<Index>,
    value: Operand<Index>,
}

/// Runs its region twice, and gives what that yields last.
#[derive(Op)]
#[op(
    name = "t.group",
    format = "$body attr-dict",
    default_dialect = "t",
    traits(RecursiveEffects)
)]
struct Group {
    value: Output<Index>,
    body: Region,
}

#[derive(Op)]
#[op(name = "t.jump", format = "$targets attr-dict", traits(Terminator))]
struct Jump {
    targets: Vec<Block>,
}

#[derive(Op)]
#[op(
    name = "t.yield",
    format = "$values attr-dict",
    traits(Pure, ReturnLike)
)]
struct Yield {
    values: Vec<Operand<Index>>,
}
