//! What a module tells the linker and the loader.

use laminir::prelude::*;

use crate::metadata::{ListOf, ModuleFlag};
use crate::{ComdatKind, ZeroValue};

/// The functions to call before `main`, lowest priority first.
#[derive(Op)]
#[op(name = "llvm.mlir.global_ctors", verify = |op, v| verify_list(&op.functions, op.priorities, op.data, v))]
#[op(
    format = "`ctors` `=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"
)]
pub struct GlobalCtors {
    /// The functions.
    #[op(name = "ctors")]
    pub functions: Prop<Vec<SymbolRef>>,
    /// An `i32` for each.
    pub priorities: Prop<ListOf<i32>>,
    /// For each, a global that it is dropped with, or `#llvm.zero`.
    pub data: Prop<[Attribute]>,
}

/// The functions to call after `main`, highest priority first.
#[derive(Op)]
#[op(name = "llvm.mlir.global_dtors", verify = |op, v| verify_list(&op.functions, op.priorities, op.data, v))]
#[op(
    format = "`dtors` `=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"
)]
pub struct GlobalDtors {
    /// The functions.
    #[op(name = "dtors")]
    pub functions: Prop<Vec<SymbolRef>>,
    /// An `i32` for each.
    pub priorities: Prop<ListOf<i32>>,
    /// For each, a global that it is dropped with, or `#llvm.zero`.
    pub data: Prop<[Attribute]>,
}

/// The priority that C gives a constructor or a destructor which names none.
fn usual_entry() -> ([Attribute; 1], [Attribute; 1]) {
    ([i32::encode(65535)], [ZeroValue.into()])
}

impl GlobalCtors {
    /// One function, of the usual priority.
    pub fn of(function: impl Into<Ident>) -> NewOp<Self> {
        let (priorities, data) = usual_entry();
        Self::new(vec![function.into()], &priorities, &data)
    }
}

impl GlobalDtors {
    /// One function, of the usual priority.
    pub fn of(function: impl Into<Ident>) -> NewOp<Self> {
        let (priorities, data) = usual_entry();
        Self::new(vec![function.into()], &priorities, &data)
    }
}

fn verify_list(
    functions: &[Ident],
    priorities: &[Attribute],
    data: &[Attribute],
    v: &Verifier,
) -> Result {
    let count = functions.len();
    ensure!(
        v,
        priorities.len() == count && data.len() == count,
        "needs a priority and data for each of its {count} functions"
    );
    let is_data =
        |&item: &Attribute| SymbolRef::decode(item).is_some() || item.get::<ZeroValue>().is_some();
    ensure!(
        v,
        data.iter().all(is_data),
        "needs each item of its data to be a symbol or #llvm.zero"
    );
    for &name in functions {
        let is_function = v
            .symbol(name)
            .is_some_and(|(body, op)| body.is::<super::Func>(op));
        ensure!(
            v,
            is_function,
            "refers to @{name}, which is no function of the llvm dialect"
        );
    }
    Ok(())
}

/// A table of `llvm.comdat_selector`s.
#[derive(Op)]
#[op(name = "llvm.comdat", format = "$name $body attr-dict", verify = verify_comdat)]
#[op(traits(Symbol, SymbolTable, NoTerminator, NoRegionArguments, SingleBlock))]
pub struct Comdat {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// The selectors.
    #[op(needs_block)]
    pub body: Region,
}

fn verify_comdat(op: &View<Comdat>, v: &Verifier) -> Result {
    match v
        .walk(op.id)
        .skip(1)
        .find(|&inner| !v.is::<ComdatSelector>(inner))
    {
        Some(other) => Err(v.error_at(
            other,
            "cannot be in an 'llvm.comdat', which holds only selectors",
        )),
        None => Ok(()),
    }
}

/// A group of sections that the linker keeps or drops together.
#[derive(Op)]
#[op(
    name = "llvm.comdat_selector",
    format = "$name $kind attr-dict",
    traits(Symbol)
)]
pub struct ComdatSelector {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// Which of the groups of that name is kept.
    #[op(name = "comdat")]
    pub kind: Prop<ComdatKind>,
}

/// Arguments for the linker.
#[derive(Op)]
#[op(name = "llvm.linker_options", format = "$options attr-dict", verify = |_, v| verify_is_in_module(v))]
pub struct LinkerOptions {
    /// The arguments.
    pub options: Prop<Vec<String>>,
}

/// Facts about the module, which the linker merges.
#[derive(Op)]
#[op(name = "llvm.module_flags", format = "$flags attr-dict", verify = |_, v| verify_is_in_module(v))]
pub struct ModuleFlags {
    /// The facts.
    pub flags: Prop<ListOf<ModuleFlag>>,
}

fn verify_is_in_module(v: &Verifier) -> Result {
    let is_in_table = v
        .parent_op(v.op())
        .is_none_or(|parent| v.kind(parent).has(Trait::SymbolTable));
    ensure!(v, is_in_table, "must be directly inside a module");
    Ok(())
}
