//! The functions that lowered code calls. They are written in MLIR, and need only the C library.
//!
//! A pattern just calls one by its name. Once a module is lowered, [`link`](link::link) adds those
//! that it calls, and [`bind`](bind::bind) gives the functions of the C library their real names.

pub(crate) mod bind;
pub(crate) mod captured;
pub(crate) mod libm;
pub(crate) mod link;
mod names;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use laminir::ValueList;
use laminir::prelude::*;
use laminir_func::{Call, Func};
use laminir_llvm as llvm;
pub use names::{IMPLICIT_IMPORTS, PREFIX};

use crate::build::Build;

/// Calls the function of the runtime that has `name` after the [`PREFIX`], and no result.
pub(crate) fn call(rw: &mut Rewriter, name: &str, arguments: &[Value]) {
    rw.build(Call::new(full_name(name), arguments, &[]));
}

/// As [`call`], for a function with one result.
pub(crate) fn value(rw: &mut Rewriter, name: &str, arguments: &[Value], ty: Type) -> Value {
    rw.value(Call::new(full_name(name), arguments, &[ty]))
}

fn full_name(name: &str) -> Ident {
    Ident::new(&format!("{PREFIX}{name}"))
}

/// Adds a function that depends on a type, unless the module has it.
pub(crate) fn define<L: ValueList>(
    rw: &mut Rewriter,
    name: &str,
    signature: Type,
    code: impl FnOnce(&mut Rewriter, &[Value]) -> L,
) {
    let name = full_name(name);
    if rw.symbol(rw.root(), name).is_none() {
        // Several functions may ask for it, and the output must not depend on which is first.
        let head = Func::private(name.as_str(), signature).at(Location::UNKNOWN);
        rw.declare_with(rw.root(), head, |rw| {
            rw.locate(Location::UNKNOWN);
            Func::fill(rw, code);
        });
    }
}

/// The address of a constant copy of `bytes`, which is aligned for words.
pub(crate) fn bytes(rw: &mut Rewriter, bytes: &[u8]) -> Value {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let global = || {
        let name = format!("{PREFIX}bytes.{:016x}", hasher.finish());
        llvm::Global::string(&name, bytes)
            .with(llvm::Global::ALIGNMENT, Some(8))
            .at(Location::UNKNOWN)
    };
    let name = rw
        .declare(rw.root(), global())
        .or_else(|| rw.define(rw.root(), global(), |_, _| ()));
    rw.address_of(name.expect("only a module is lowered"), llvm::ptr())
}

/// The errors that lowered code can end with, by the text that it prints for each.
#[derive(Clone, Default)]
pub struct Failures(Arc<Mutex<HashMap<Vec<u8>, Diagnostic>>>);

impl Failures {
    /// The error that the code means by `text`.
    pub fn find(&self, text: &[u8]) -> Option<Diagnostic> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(text)
            .cloned()
    }

    /// Builds code that ends the program with `error` unless the `i1` `condition` holds.
    pub fn check(&self, rw: &mut Rewriter, condition: Value, error: Diagnostic) {
        let text = rw.context().render(&error, false).into_bytes();
        let address = bytes(rw, &text);
        let length = rw.word(text.len() as i64);
        rw.call(full_name("check"), &[condition, address, length], None);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(text, error);
    }
}
