//! What a parallel loop needs to know of the functions that it calls.

use std::collections::{HashMap, HashSet};

use laminir::prelude::*;
use laminir_arith::AtomicKind;
use laminir_cf::Assert;
use laminir_func::{Call, Func};
use laminir_llvm as llvm;
use laminir_memref::{AtomicRmw, GenericAtomicRmw};

use crate::prepare::functions::functions;

/// About how many ops a function of the C library's mathematics runs.
const LIBRARY_CALL_OPS: usize = 20;

#[derive(Default)]
pub(super) struct Callees {
    /// The functions with a body whose calls may overlap without that showing.
    silent: HashSet<&'static str>,
    /// The number of ops in each function that has no loop and no call.
    sizes: HashMap<&'static str, usize>,
}

impl Callees {
    pub fn of(module: &Body) -> Self {
        let mut all = Self::default();
        let mut callers = HashMap::<_, Vec<_>>::new();
        let mut loud = Vec::new();
        for body in functions(module).filter_map(|op| module.nested(op)) {
            let func = body.cast::<Func>(body.root()).expect("it is a function");
            let name = func.name;
            let ops = || body.walk(body.root());
            all.silent.insert(name);
            if body.entry(func.body).is_none() || ops().any(|op| is_ordered(op, body)) {
                loud.push(name);
            }
            let callees = || ops().filter_map(|op| callee(op, body));
            callees().for_each(|callee| callers.entry(callee).or_default().push(name));
            let is_loop = |op| {
                matches!(
                    body.kind(op).name(),
                    "scf.for" | "scf.while" | "scf.parallel"
                )
            };
            if body.only_block(func.body).is_some()
                && !ops().any(is_loop)
                && callees().next().is_none()
            {
                all.sizes
                    .insert(name, ops().map(|op| work_of(op, body)).sum());
            }
        }
        loud.extend(
            callers
                .keys()
                .filter(|callee| !all.silent.contains(*callee)),
        );
        while let Some(name) = loud.pop() {
            all.silent.remove(name);
            loud.extend(callers.remove(name).unwrap_or_default());
        }
        all
    }

    /// Whether the order in which runs of the code in `op` overlap could change what the program
    /// does.
    pub fn shows_order(&self, op: Op, body: &Body) -> bool {
        let is_loud = |name| !self.silent.contains(name);
        body.walk(op)
            .any(|op| is_ordered(op, body) || callee(op, body).is_some_and(is_loud))
    }

    /// About how many ops a call runs, if that has a small bound.
    pub fn size(&self, name: &str) -> Option<usize> {
        self.sizes.get(name).copied()
    }
}

/// About how many ops `op` becomes, if it is no call.
pub(super) fn work_of(op: Op, body: &Body) -> usize {
    if !body.kind(op).has(Trait::LibraryCall) {
        return 1;
    }
    let lanes = body
        .results(op)
        .first()
        .and_then(|&result| body.type_of(result).element_count());
    LIBRARY_CALL_OPS * lanes.unwrap_or(1) as usize
}

pub(super) fn callee(op: Op, body: &Body) -> Option<&'static str> {
    body.cast::<Call>(op).map(|call| call.callee.as_str())
}

/// Whether `op` itself, apart from a function that it calls by name, does what other threads could
/// see in another order.
fn is_ordered(op: Op, body: &Body) -> bool {
    if let Some(update) = body.cast::<AtomicRmw>(op) {
        let commutes = !matches!(
            update.kind,
            AtomicKind::Addf | AtomicKind::Mulf | AtomicKind::Assign
        );
        return !commutes || !body.is_unused(update.result);
    }
    if body.is::<GenericAtomicRmw>(op)
        || body.is::<llvm::AtomicRmw>(op)
        || body.is::<llvm::AtomicCmpXchg>(op)
    {
        return true;
    }
    let only_passes_control = op == body.root() || body.kind(op).has(Trait::Terminator);
    if only_passes_control || body.is::<Call>(op) || body.is::<Assert>(op) {
        return false;
    }
    let touches_only_values = body
        .own_effects(op)
        .is_some_and(|mut effects| effects.all(|it| it.value.is_some()));
    body.kind(op).has(Trait::Prints) || !touches_only_values
}
