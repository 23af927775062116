//! Iterating over ops.

use laminir::{Block, Body, Op, OpKind};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::kind_class::class_of;
use super::{OpHandle, Part, Place};
use crate::errors::ErasedError;

/// The ops that were there when the iteration began, but for those that are erased before their turn.
#[pyclass(module = "laminir._core")]
pub struct Ops {
    ops: std::vec::IntoIter<(Part<Op>, OpKind)>,
    /// The classes to give the instances of.
    wanted: Option<Py<PyTuple>>,
}

impl Ops {
    fn new(ops: Vec<(Part<Op>, OpKind)>) -> Self {
        Self {
            ops: ops.into_iter(),
            wanted: None,
        }
    }

    pub fn of_block(block: &Part<Block>) -> PyResult<Self> {
        block.read(|body, id| {
            let ops = body.ops(id).map(|op| (block.place.part(op), body.kind(op)));
            Self::new(ops.collect())
        })
    }

    /// Those directly in the regions of `op`.
    pub fn children(op: &Part<Op>) -> PyResult<Self> {
        op.read(|body, id| {
            let (place, body, id) = op.place.contents(body, id);
            let blocks = body.regions(id).iter().flat_map(|&it| body.blocks(it));
            let ops = blocks.flat_map(|block| body.ops(block));
            Self::new(ops.map(|op| (place.part(op), body.kind(op))).collect())
        })
    }

    /// `op` and all inside it, or only the instances of `classes` if there are any.
    pub fn inside(op: &Part<Op>, classes: Bound<PyTuple>) -> PyResult<Self> {
        let mut found = Vec::new();
        op.read(|body, id| gather(&op.place, body, body.walk(id), &mut found))?;
        Ok(Self {
            wanted: (!classes.is_empty()).then(|| classes.unbind()),
            ..Self::new(found)
        })
    }
}

fn gather(place: &Place, body: &Body, ops: laminir::Walk, found: &mut Vec<(Part<Op>, OpKind)>) {
    for op in ops {
        found.push((place.part(op), body.kind(op)));
        if body.nested(op).is_some() {
            let (place, nested, root) = place.contents(body, op);
            let mut inner = nested.walk(root);
            inner.next();
            gather(&place, nested, inner, found);
        }
    }
}

#[pymethods]
impl Ops {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        for (op, kind) in &mut self.ops {
            if let Some(wanted) = &self.wanted
                && !class_of(py, kind)?.is_subclass(wanted.bind(py))?
            {
                continue;
            }
            match op.read(Body::kind) {
                Ok(kind) => return OpHandle::wrap(py, op, kind).map(Some),
                // Where all the IR is gone, the caller must hear of it.
                Err(error) if error.is_instance_of::<ErasedError>(py) => {
                    op.place.home.read(|_| Ok(()))?
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}
