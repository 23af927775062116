//! The buffers that one call has allocated and not yet freed.
//!
//! Knowing them, the host can free those of a call that fails, and tell a result that it now owns from
//! a view of an argument or a global.

use std::collections::HashSet;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::backend::{PREFIX, top_block};

use crate::prepare::functions::has_code;

#[derive(Default)]
pub(super) struct Heap(Mutex<HashSet<usize>>);

impl Heap {
    fn addresses(&self) -> MutexGuard<'_, HashSet<usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, buffer: *mut c_void) {
        self.addresses().insert(buffer.expose_provenance());
    }

    /// Forgets `buffer`, and returns whether it was known.
    pub fn remove(&self, buffer: *mut c_void) -> bool {
        self.addresses().remove(&buffer.addr())
    }

    /// Frees them all. Nothing may use them afterwards.
    pub unsafe fn free_all(&self) {
        for address in self.addresses().drain() {
            // SAFETY: the C library has given it, and the code has not freed it.
            unsafe { libc::free(std::ptr::with_exposed_provenance_mut(address)) };
        }
    }
}

/// Whether `module`, which is not lowered yet, calls code that could keep or free its buffers unseen.
pub(super) fn calls_foreign_code(module: &Body) -> bool {
    module.ops(top_block(module)).any(|op| {
        module.implements::<dyn FunctionLike>(op) && !module.nested(op).is_some_and(has_code)
    })
}

/// Whether a global of the `lowered` module could hold an address from one call to the next.
pub(super) fn has_global_for_address(lowered: &Body) -> bool {
    let globals = lowered.ops(top_block(lowered));
    let mut globals = globals.filter_map(|op| lowered.cast::<llvm::Global>(op));
    globals
        .any(|it| !it.constant && !it.name.starts_with(PREFIX) && may_hold_address(it.global_type))
}

fn may_hold_address(ty: Type) -> bool {
    match ty.get::<llvm::ArrayType>() {
        Some(array) => may_hold_address(array.element),
        None => !ty.is_float() && ty.width().is_none_or(|width| width >= 64),
    }
}

/// Whether a function takes and gives only numbers and arrays of those.
pub(super) fn passes_only_numbers(signature: &FunctionType) -> bool {
    let is_numeric = |ty: &Type| {
        let element = ty.element();
        element.width().is_some() || matches!(element.kind(), TypeKind::Complex(_))
    };
    signature
        .inputs
        .iter()
        .chain(&signature.results)
        .all(is_numeric)
}
