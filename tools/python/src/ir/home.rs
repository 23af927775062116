//! Who owns the IR that Python's objects refer to.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError, TryLockResult};
use std::thread::{self, ThreadId};

use laminir::{Body, Context, Rewriter, with_temporary_attributes};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

use crate::contexts::{self, Purpose};
use crate::errors::{ErasedError, OrRaise, without_panic};
use crate::work;

pub enum Home {
    Owned(Box<Module>),
    /// The compiler lends a body to a pattern or a verifier, for one call on one thread.
    Lent(ThreadId, Mutex<Option<Loan>>),
}

/// A module that Python owns. Nobody waits for it: a use that collides with another is an error.
pub struct Module {
    /// Or else why it is gone.
    body: RwLock<Result<Body, &'static str>>,
    is_verified: AtomicBool,
    allows_unregistered: bool,
}

pub enum Loan {
    Reading(NonNull<Body>),
    Editing(NonNull<Rewriter<'static>>),
}

// SAFETY: only the thread that has made a loan follows its pointer.
unsafe impl Send for Loan {}

const AFTER_PANIC: &str = "the module was lost in an internal error";

fn unless_busy<G>(locked: TryLockResult<G>) -> PyResult<G> {
    match locked {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(
            "the module is in use, by a pass that is running or by another thread",
        )),
    }
}

impl Home {
    pub fn owning(body: Body, is_verified: bool) -> Arc<Self> {
        Arc::new(Self::Owned(Box::new(Module {
            allows_unregistered: body.context().allows_unregistered(),
            body: RwLock::new(Ok(body)),
            is_verified: is_verified.into(),
        })))
    }

    /// Lets `borrower` read `body`.
    pub fn lend<R>(body: &Body, borrower: impl FnOnce(&Arc<Self>) -> R) -> R {
        Self::during(Loan::Reading(body.into()), borrower)
    }

    /// Lets `borrower` edit through `rw`.
    pub fn lend_rewriter<R>(rw: &mut Rewriter, borrower: impl FnOnce(&Arc<Self>) -> R) -> R {
        Self::during(Loan::Editing(NonNull::from(rw).cast()), borrower)
    }

    fn during<R>(loan: Loan, borrower: impl FnOnce(&Arc<Self>) -> R) -> R {
        /// Ends the loan, however the borrower leaves.
        struct Term(Arc<Home>);
        impl Drop for Term {
            fn drop(&mut self) {
                if let Home::Lent(_, loan) = &*self.0 {
                    *loan.lock().unwrap_or_else(PoisonError::into_inner) = None;
                }
            }
        }

        let home = Self::Lent(thread::current().id(), Mutex::new(Some(loan)));
        borrower(&Term(Arc::new(home)).0)
    }

    pub fn module(&self) -> PyResult<&Module> {
        match self {
            Self::Owned(module) => Ok(module),
            Self::Lent(..) => Err(PyTypeError::new_err(
                "a pattern or a verifier cannot do this to the module that it works on",
            )),
        }
    }

    /// Gives `work` the only access to a loan that has not ended.
    fn with_loan<R>(
        owner: ThreadId,
        loan: &Mutex<Option<Loan>>,
        work: impl FnOnce(&mut Loan) -> PyResult<R>,
    ) -> PyResult<R> {
        let ended = || {
            ErasedError::new_err(
                "the IR that a pattern or a verifier is given lasts only for that call, on its thread",
            )
        };
        if thread::current().id() != owner {
            return Err(ended());
        }
        let mut loan = unless_busy(loan.try_lock())?;
        let loan = loan.as_mut().ok_or_else(ended)?;
        without_panic(|| work(loan))?
    }

    pub fn read<R>(&self, read: impl FnOnce(&Body) -> PyResult<R>) -> PyResult<R> {
        match self {
            Self::Owned(module) => module.read(read),
            // SAFETY: the loan has not ended, so the lender waits further up this thread's stack.
            Self::Lent(owner, loan) => Self::with_loan(*owner, loan, |loan| unsafe {
                match loan {
                    Loan::Reading(body) => read(body.as_ref()),
                    Loan::Editing(rw) => read(rw.as_ref()),
                }
            }),
        }
    }

    /// `edit` must change nothing if it fails.
    pub fn edit<R>(&self, edit: impl FnOnce(&mut Rewriter) -> PyResult<R>) -> PyResult<R> {
        match self {
            Self::Owned(module) => module.change(|body| edit(&mut Rewriter::new(body, None))),
            Self::Lent(owner, loan) => Self::with_loan(*owner, loan, |loan| match loan {
                Loan::Reading(_) => Err(PyRuntimeError::new_err("a verifier cannot change the IR")),
                // SAFETY: as for reading, and the lock keeps out all other uses.
                Loan::Editing(rw) => edit(unsafe { rw.as_mut() }),
            }),
        }
    }
}

impl Module {
    pub fn purpose(&self) -> Purpose {
        Purpose {
            allows_unregistered: self.allows_unregistered,
            is_serial: false,
        }
    }

    pub fn read<R>(&self, read: impl FnOnce(&Body) -> PyResult<R>) -> PyResult<R> {
        let guard = unless_busy(self.body.try_read())?;
        let body = guard
            .as_ref()
            .map_err(|&reason| ErasedError::new_err(reason))?;
        without_panic(|| read(body))?
    }

    /// The module counts as not verified afterwards, and is lost if `change` panics.
    fn change<R>(&self, change: impl FnOnce(&mut Body) -> PyResult<R>) -> PyResult<R> {
        let mut guard = unless_busy(self.body.try_write())?;
        let body = guard
            .as_mut()
            .map_err(|&mut reason| ErasedError::new_err(reason))?;
        self.is_verified.store(false, Ordering::Relaxed);
        let outcome = without_panic(|| with_temporary_attributes(|| change(body)));
        if outcome.is_err() {
            *guard = Err(AFTER_PANIC);
        }
        outcome?
    }

    /// Lets `change` work on a verified module, which it must leave valid. If it fails, the module is as
    /// it was.
    pub fn try_changes<R>(
        &self,
        py: Python,
        change: impl FnOnce(&mut Body) -> PyResult<R>,
    ) -> PyResult<R> {
        let outcome = self.change(|body| {
            let original = py.detach(|| body.clone());
            let outcome = without_panic(|| change(body)).flatten();
            let spent = match outcome {
                Ok(_) => original,
                Err(_) => std::mem::replace(body, original),
            };
            py.detach(|| drop(spent));
            self.set_verified();
            Ok(outcome)
        });
        outcome.flatten()
    }

    fn set_verified(&self) {
        self.is_verified.store(true, Ordering::Relaxed);
    }

    /// Takes the body away, as soon as no other thread uses it.
    pub fn take(&self, reason: &'static str) -> Option<Body> {
        let mut guard = self.body.write().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *guard, Err(reason)).ok()
    }

    /// Moves it to the current context, and returns that. While another thread reads it, it stays in
    /// the one that it has, which differs at most in later declarations.
    pub fn update_context(&self) -> Context {
        let context = contexts::current(self.purpose());
        if let Ok(Ok(body)) = self.body.try_write().as_deref_mut() {
            body.set_context(&context);
        }
        context
    }

    /// What the verifier reports.
    pub fn errors(&self, py: Python) -> PyResult<Result<(), Vec<laminir::Diagnostic>>> {
        let context = self.update_context();
        self.read(|body| {
            if self.is_verified.load(Ordering::Relaxed) {
                return Ok(Ok(()));
            }
            let verdict = work::long(py, &context, || body.verify(None))?;
            Ok(verdict.inspect(|()| self.set_verified()))
        })
    }

    pub fn verify(&self, py: Python) -> PyResult<()> {
        self.errors(py)?
            .or_raise(py, &contexts::current(self.purpose()))
    }

    /// Does long work on the verified module.
    pub fn study<R: Send>(&self, py: Python, work: impl FnOnce(&Body) -> R + Send) -> PyResult<R> {
        self.verify(py)?;
        let context = contexts::current(self.purpose());
        self.read(|body| work::long(py, &context, || work(body)))
    }

    /// A copy of the verified module, in `context`.
    pub fn copy_in(&self, py: Python, context: &Context) -> PyResult<Body> {
        self.study(py, |body| {
            let mut copy = body.clone();
            copy.set_context(context);
            copy
        })
    }
}
