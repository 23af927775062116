//! Calling Python from the compiler's threads.

use std::cell::Cell;

use laminir::Context;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::work;

/// Runs `code` with the GIL, as a part of the work in `context`.
pub fn call_python<R>(context: &Context, code: impl FnOnce(Python) -> R) -> R {
    keep_thread_state();
    Python::attach(|py| work::as_deputy(py, context, || code(py)))
}

/// Python makes a state for each thread that attaches, and frees it again, which takes longer than most
/// patterns do. The compiler's threads live as long as the process, so each keeps one.
fn keep_thread_state() {
    thread_local! {
        static IS_KEPT: Cell<bool> = const { Cell::new(false) };
    }
    if IS_KEPT.replace(true) {
        return;
    }
    // SAFETY: the interpreter runs, since it has started this work. A thread with no state is not
    // attached, and it is detached again at once.
    unsafe {
        if ffi::PyGILState_GetThisThreadState().is_null() {
            ffi::PyGILState_Ensure();
            ffi::PyEval_SaveThread();
        }
    }
}
