//! Sets of patterns, and the patterns that are Python functions.

use laminir::{Op, Patterns, Rewriter};
use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::{lasting, rule};
use crate::callback::call_python;
use crate::ir::{Home, Kind, OpHandle, Place, building_at_rewriter, replace};

#[pyclass(name = "Patterns", module = "laminir._core", frozen)]
pub struct PyPatterns {
    pub patterns: Patterns,
    pub calls_python: bool,
}

#[pymethods]
impl PyPatterns {
    /// All the patterns of `parts`, in order.
    #[new]
    fn new(parts: Vec<PyRef<Self>>) -> Self {
        let join = |all: Patterns, part: &PyRef<Self>| all.followed_by(&part.patterns);
        Self {
            patterns: parts.iter().fold(Patterns::default(), join),
            calls_python: parts.iter().any(|part| part.calls_python),
        }
    }

    /// `left`, `right` and `condition` are made of `Term`s.
    #[staticmethod]
    fn rule(
        name: &str,
        benefit: u16,
        left: &Bound<PyAny>,
        right: &Bound<PyAny>,
        condition: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let rule = rule::translate(left, right, condition)?;
        Ok(Self {
            patterns: Patterns::default().with_rule(lasting(name), benefit, rule),
            calls_python: false,
        })
    }

    /// `function` is tried on the ops of the kinds `roots`, or with none on all.
    #[staticmethod]
    fn function(name: &str, benefit: u16, roots: Vec<PyRef<Kind>>, function: Py<PyAny>) -> Self {
        let roots = roots.iter().map(|it| it.kind).collect();
        let pattern = move |op, rw: &mut Rewriter| apply(&function, op, rw);
        Self {
            patterns: Patterns::default().with_checked_fn(lasting(name), benefit, roots, pattern),
            calls_python: true,
        }
    }
}

/// The function has matched if it has changed anything, or returns True or what replaces its op.
fn apply(function: &Py<PyAny>, op: Op, rw: &mut Rewriter) -> Option<()> {
    let context = rw.context().clone();
    let kind = rw.kind(op);
    let edits_before = rw.edit_count();
    let says_it_matched = call_python(&context, |py| {
        Home::lend_rewriter(rw, |home| {
            let place = Place::outermost(home);
            let op = place.part(op);
            let argument = OpHandle::wrap(py, op.clone(), kind)?;
            let answer = building_at_rewriter(&place, || function.bind(py).call1((argument,)))?;
            if answer.is_none() || answer.is_instance_of::<PyBool>() {
                return answer.is_truthy();
            }
            replace(&op, &answer).map(|()| true)
        })
    });
    match says_it_matched {
        Ok(has_matched) => laminir::require(has_matched || rw.edit_count() != edits_before),
        Err(error) => rw.abort(error),
    }
}
