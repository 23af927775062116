//! The Python class of each kind of op, and of each type and attribute that Python has declared.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use laminir::{EntityBase, OpKind};
use pyo3::prelude::*;
use pyo3::types::PyType;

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

pub fn of_op(py: Python<'_>, kind: OpKind) -> Option<Bound<'_, PyType>> {
    Some(classes().ops.get(kind.index())?.as_ref()?.bind(py).clone())
}

/// Makes `class` that of `kind`, unless that has one. Returns the one that it has.
pub fn bind_op(kind: OpKind, class: Bound<'_, PyType>) -> Bound<'_, PyType> {
    let ops = &mut classes().ops;
    ops.resize_with(ops.len().max(kind.index() + 1), || None);
    let bound = ops[kind.index()].get_or_insert_with(|| class.clone().unbind());
    bound.bind(class.py()).clone()
}

pub fn of_entity(py: Python<'_>, base: EntityBase) -> Option<Bound<'_, PyType>> {
    Some(classes().entities.get(&base)?.bind(py).clone())
}

pub fn bind_entity(base: EntityBase, class: Py<PyType>) {
    classes().entities.entry(base).or_insert(class);
}
