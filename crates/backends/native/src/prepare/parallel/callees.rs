//! What a parallel loop needs to know of the functions that it calls.

use std::collections::{HashMap, HashSet};

use laminir::prelude::*;
use laminir_arith::AtomicKind;
use laminir_func::{Call, CallIndirect, Func};
use laminir_memref::{AtomicRmw, GenericAtomicRmw};

use crate::prepare::{LIBM_PREFIX, functions};

/// The functions of the runtime that print nothing, unless they end the program.
const SILENT: &[&str] = &[
    "laminir_check",
    "laminir_decode",
    "laminir_encode",
    "laminir_fma_to_odd",
    "laminir_round",
];

#[derive(Default)]
pub(super) struct Callees {
    /// The functions with a body whose calls may overlap without that showing.
    silent: HashSet<&'static str>,
    /// The number of ops in each function that has no loop and calls only the runtime.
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
            let callees = || {
                ops()
                    .filter_map(|op| callee(op, body))
                    .filter(|callee| !is_silent_builtin(callee))
            };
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
                all.sizes.insert(name, body.op_count());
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
        let is_loud = |name| !is_silent_builtin(name) && !self.silent.contains(name);
        body.walk(op)
            .any(|op| is_ordered(op, body) || callee(op, body).is_some_and(is_loud))
    }

    /// About how many ops a call runs, if that has a small bound.
    pub fn size(&self, name: &str) -> Option<usize> {
        if is_silent_builtin(name) {
            Some(20)
        } else {
            self.sizes.get(name).copied()
        }
    }
}

pub(super) fn callee(op: Op, body: &Body) -> Option<&'static str> {
    body.cast::<Call>(op).map(|call| call.callee.as_str())
}

fn is_silent_builtin(name: &str) -> bool {
    name.starts_with(LIBM_PREFIX) || SILENT.contains(&name)
}

fn is_ordered(op: Op, body: &Body) -> bool {
    let commutes = |kind| {
        !matches!(
            kind,
            AtomicKind::Addf | AtomicKind::Mulf | AtomicKind::Assign
        )
    };
    body.is::<CallIndirect>(op)
        || body.is::<GenericAtomicRmw>(op)
        || body
            .cast::<AtomicRmw>(op)
            .is_some_and(|op| !commutes(op.kind) || !body.is_unused(op.result))
}
