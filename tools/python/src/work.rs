//! Work that may take long: it runs without the GIL, and Ctrl-C stops it.
//!
//! Only Python's main thread sees signals. So that hands its work to the compiler's threads, and looks
//! for signals while it waits. If a handler raises, it raises the [`Interrupt`] that the work watches.

use std::cell::Cell;
use std::ffi::c_ulong;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use laminir::{Context, Interrupt};
use pyo3::ffi;
use pyo3::prelude::*;

use crate::errors::without_panic;

const SIGNAL_PERIOD: Duration = Duration::from_millis(20);

static MAIN_THREAD: AtomicU64 = AtomicU64::new(0);
static OF_MAIN_THREAD: LazyLock<Interrupt> = LazyLock::new(Interrupt::default);

/// The threads that now run Python code as a part of the main thread's work. It is used under the GIL.
static DEPUTIES: Mutex<Vec<c_ulong>> = Mutex::new(Vec::new());

thread_local! {
    static IS_DEPUTY: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" {
    safe fn PyThread_get_thread_ident() -> c_ulong;
}

fn deputies() -> MutexGuard<'static, Vec<c_ulong>> {
    DEPUTIES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn set_main_thread(identifier: u64) {
    MAIN_THREAD.store(identifier, Ordering::Relaxed);
}

fn is_main_thread() -> bool {
    MAIN_THREAD.load(Ordering::Relaxed) as c_ulong == PyThread_get_thread_ident()
}

pub fn is_for_main_thread() -> bool {
    is_main_thread() || IS_DEPUTY.get()
}

/// What stops the work that this thread starts.
pub fn interrupt() -> Interrupt {
    if is_for_main_thread() {
        OF_MAIN_THREAD.clone()
    } else {
        Interrupt::default()
    }
}

/// Runs `work` on the threads of `context`.
pub fn long<R: Send>(
    py: Python,
    context: &Context,
    work: impl FnOnce() -> R + Send,
) -> PyResult<R> {
    if is_main_thread() {
        return watched(py, context, context.interrupt(), work);
    }
    py.detach(|| without_panic(|| context.run(work)))
}

/// Runs compiled code that `interrupt` stops. Another thread than the main one runs it itself, so that
/// there may be more calls at once than the compiler has threads.
pub fn native<R: Send>(
    py: Python,
    context: &Context,
    interrupt: &Interrupt,
    work: impl FnOnce() -> R + Send,
) -> PyResult<R> {
    if is_main_thread() {
        return watched(py, context, interrupt, work);
    }
    py.detach(|| without_panic(work))
}

fn watched<R: Send>(
    py: Python,
    context: &Context,
    interrupt: &Interrupt,
    work: impl FnOnce() -> R + Send,
) -> PyResult<R> {
    let mut raised = None;
    let outcome = py.detach(|| {
        let watch = || {
            Python::attach(|py| {
                if let Err(error) = py.check_signals() {
                    raised.get_or_insert(error);
                    interrupt.raise();
                    stop_deputies(py);
                }
            })
        };
        without_panic(|| context.run_watched(work, SIGNAL_PERIOD, watch))
    });
    match raised {
        Some(error) => {
            interrupt.clear();
            Err(error)
        }
        None => outcome,
    }
}

/// Python code does not look at an [`Interrupt`], so it gets an exception.
fn stop_deputies(_attached: Python) {
    for &thread in deputies().iter() {
        // SAFETY: the GIL is held, and the class lives as long as the interpreter.
        unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, ffi::PyExc_KeyboardInterrupt) };
    }
}

/// Runs Python code on one of the threads of `context`, as a part of the work there.
pub fn as_deputy<R>(_attached: Python, context: &Context, code: impl FnOnce() -> R) -> R {
    if !Arc::ptr_eq(context.interrupt().flag(), OF_MAIN_THREAD.flag()) || IS_DEPUTY.get() {
        return code();
    }
    let _duty = Duty::start();
    code()
}

/// The time in which a thread is among the [`DEPUTIES`]. It starts and ends under the GIL.
struct Duty(c_ulong);

impl Duty {
    fn start() -> Self {
        let thread = PyThread_get_thread_ident();
        IS_DEPUTY.set(true);
        deputies().push(thread);
        Self(thread)
    }
}

impl Drop for Duty {
    fn drop(&mut self) {
        IS_DEPUTY.set(false);
        deputies().retain(|&thread| thread != self.0);
        if OF_MAIN_THREAD.is_raised() {
            // An exception that came too late for this code would hit the next.
            // SAFETY: the GIL is held, and a null pointer takes the exception back.
            unsafe { ffi::PyThreadState_SetAsyncExc(self.0 as _, std::ptr::null_mut()) };
        }
    }
}
