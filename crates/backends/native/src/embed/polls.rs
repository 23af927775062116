//! Letting an [`Interrupt`] end compiled code.
//!
//! Code that runs for long repeats a branch or a call. So it reads the flag before each branch that
//! leads back, and before a function that calls others returns.

use std::collections::HashSet;

use laminir::Interrupt;
use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::Build;
use laminir_to_llvm::backend::{Failures, PREFIX};

use crate::prepare::functions::each_function;

/// The code holds the address of the flag, so `interrupt` must outlive it.
pub(super) fn add(lowered: &mut Body, interrupt: &Interrupt, failures: &Failures) {
    let address = interrupt.flag().as_ptr().expose_provenance() as i64;
    each_function(lowered, |rw| {
        for terminator in places(rw) {
            rw.focus(terminator);
            let address = rw.word(address);
            let pointer = rw.value(llvm::IntToPtr::new(address, llvm::ptr()));
            let load = llvm::Load::new(pointer, Type::I8).with(llvm::Load::IS_VOLATILE, true);
            let flag = rw.value(load);
            let zero = rw.constant_of(Attribute::integer(Type::I8, 0));
            let is_clear = rw.value(llvm::ICmp::new(llvm::IntPredicate::Eq, flag, zero));
            let error = Diagnostic::error(rw.location(rw.root()), "the call was interrupted");
            failures.check(rw, is_clear, error);
        }
    });
}

/// The terminators to read the flag before. Each cycle has a branch to a block that is not later.
fn places(function: &Body) -> Vec<Op> {
    let calls_own_code = |op| {
        let call = function.cast::<llvm::Call>(op);
        call.is_some_and(|call| {
            call.callee
                .is_none_or(|it| !it.as_str().starts_with(PREFIX))
        })
    };
    let may_recurse = function.walk(function.root()).any(calls_own_code);

    let mut places = Vec::new();
    let mut earlier = HashSet::new();
    for block in function.blocks(function.regions(function.root())[0]) {
        earlier.insert(block);
        let Some(last) = function.last_op(block) else {
            continue;
        };
        let leads_back = function
            .successors(last)
            .iter()
            .any(|it| earlier.contains(it));
        if leads_back || may_recurse && function.is::<llvm::Return>(last) {
            places.push(last);
        }
    }
    places
}
