//! The Python class of each kind of op, and of each type and attribute that Python has declared.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use laminir::{EntityBase, OpKind};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::entities::Base;
use crate::ir::Kind;

#[derive(Default)]
struct Classes {
    /// By [`OpKind::index`].
    ops: Vec<Option<Py<PyType>>>,
    entities: HashMap<EntityBase, Py<PyType>>,
}

/// No Python code runs while it is locked.
fn classes() -> MutexGuard<'static, Classes> {
    static CLASSES: LazyLock<Mutex<Classes>> = LazyLock::new(Mutex::default);
    CLASSES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// That of a standard op is made when it is first needed.
pub fn of_op(py: Python<'_>, kind: OpKind) -> PyResult<Bound<'_, PyType>> {
    if let Some(Some(class)) = classes().ops.get(kind.index()) {
        return Ok(class.bind(py).clone());
    }
    let maker = py.import("laminir._classes")?;
    let class = maker.call_method1("class_of", (Kind::new(kind),))?;
    Ok(bind(kind, class.cast_into()?))
}

/// Makes `class` that of `kind`, unless that has one. Returns the one that it has.
fn bind(kind: OpKind, class: Bound<'_, PyType>) -> Bound<'_, PyType> {
    let ops = &mut classes().ops;
    ops.resize_with(ops.len().max(kind.index() + 1), || None);
    let bound = ops[kind.index()].get_or_insert_with(|| class.clone().unbind());
    bound.bind(class.py()).clone()
}

#[pyfunction]
pub fn bind_op_class<'py>(kind: &Kind, op_class: Bound<'py, PyType>) -> Bound<'py, PyType> {
    bind(kind.kind, op_class)
}

pub fn of_entity(py: Python<'_>, base: EntityBase) -> Option<Bound<'_, PyType>> {
    Some(classes().entities.get(&base)?.bind(py).clone())
}

#[pyfunction]
pub fn bind_entity_class(base: &Base, entity_class: Py<PyType>) {
    classes().entities.entry(base.0).or_insert(entity_class);
}
