//! The kinds of op of a dialect, and their Python classes.

use laminir::OpKind;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::Kind;
use crate::{classes, contexts};

/// That of a standard op is made when it is first needed.
pub fn class_of(py: Python<'_>, kind: OpKind) -> PyResult<Bound<'_, PyType>> {
    if let Some(class) = classes::of_op(py, kind) {
        return Ok(class);
    }
    let maker = py.import("laminir._classes")?;
    let class = maker.call_method1("class_of", (Kind::new(kind),))?;
    Ok(classes::bind_op(kind, class.cast_into()?))
}

#[pyfunction]
pub fn bind_op_class<'py>(kind: &Kind, op_class: Bound<'py, PyType>) -> Bound<'py, PyType> {
    classes::bind_op(kind.kind, op_class)
}

#[pyfunction]
pub fn kinds_of(dialect: &str) -> Vec<Kind> {
    let context = contexts::lenient();
    let kinds = context.op_kinds().filter(|kind| kind.dialect() == dialect);
    kinds.map(Kind::new).collect()
}
