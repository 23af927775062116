//! Diagnostics and panics, as Python's exceptions.

use std::error::Error as _;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laminir::{Context, Diagnostic, Severity};
use pyo3::exceptions::PyException;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(laminir._errors, Error);
import_exception!(laminir._errors, ErasedError);
import_exception!(laminir._errors, InternalError);

/// A `laminir.Diagnostic`.
pub fn describe<'py>(
    py: Python<'py>,
    context: &Context,
    diagnostic: &Diagnostic,
) -> PyResult<Bound<'py, PyAny>> {
    let notes = diagnostic.notes().iter();
    let notes = notes.map(|note| describe(py, context, note));
    py.import("laminir._errors")?.call_method1(
        "describe",
        (
            diagnostic.severity().to_string(),
            diagnostic.message(),
            position(context, diagnostic.location()),
            notes.collect::<PyResult<Vec<_>>>()?,
            context.render(diagnostic, false),
        ),
    )
}

/// The file, line and column.
pub fn position(
    context: &Context,
    location: laminir::Location,
) -> Option<(&'static str, u32, u32)> {
    let (file, line, column) = context.file_position(location)?;
    Some((file.as_str(), line, column))
}

/// The exception for the errors among `diagnostics`. Its cause is what Python code has raised, if that
/// has led to them.
pub fn raise(py: Python, context: &Context, diagnostics: &[Diagnostic]) -> PyErr {
    let errors = || {
        diagnostics
            .iter()
            .filter(|it| it.severity() == Severity::Error)
    };
    let cause = errors().find_map(|error| error.source()?.downcast_ref::<PyErr>());
    let cause = cause.map(|cause| cause.clone_ref(py));
    // Such as `KeyboardInterrupt` and `SystemExit`, which must stay what they are.
    if let Some(cause) = cause
        .as_ref()
        .filter(|it| !it.is_instance_of::<PyException>(py))
    {
        return cause.clone_ref(py);
    }

    let described = errors().map(|error| Ok(describe(py, context, error)?.unbind()));
    match described.collect::<PyResult<Vec<_>>>() {
        Ok(described) => {
            let exception = Error::new_err((described,));
            exception.set_cause(py, cause);
            exception
        }
        Err(error) => error,
    }
}

/// For the result of work in a context.
pub trait OrRaise<T> {
    fn or_raise(self, py: Python, context: &Context) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Diagnostic> {
    fn or_raise(self, py: Python, context: &Context) -> PyResult<T> {
        self.map_err(|error| raise(py, context, &[error]))
    }
}

impl<T> OrRaise<T> for Result<T, Vec<Diagnostic>> {
    fn or_raise(self, py: Python, context: &Context) -> PyResult<T> {
        self.map_err(|errors| raise(py, context, &errors))
    }
}

/// Runs `work`, and turns a panic into an `InternalError`.
pub fn without_panic<R>(work: impl FnOnce() -> R) -> PyResult<R> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        InternalError::new_err(text.unwrap_or("the compiler has panicked").to_owned())
    })
}
