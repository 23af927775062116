//! Where new ops go: the place of the innermost `with` on this thread.

use std::cell::RefCell;

use laminir::{Block, InsertPoint, Op, Rewriter, Trait};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::place::Id;
use super::{Part, Place};

#[derive(Clone, Copy)]
pub enum Point {
    Before(Op),
    /// Last in the block, but before its terminator.
    End(Block),
    /// Where the rewriter of a pattern is.
    Matched,
}

thread_local! {
    static POINTS: RefCell<Vec<Part<Point>>> = const { RefCell::new(Vec::new()) };
}

pub fn push(point: Part<Point>) {
    POINTS.with_borrow_mut(|points| points.push(point));
}

pub fn pop() -> Option<Part<Point>> {
    POINTS.with_borrow_mut(Vec::pop)
}

pub fn current() -> PyResult<Part<Point>> {
    POINTS.with_borrow(|points| points.last().cloned()).ok_or_else(|| {
        PyRuntimeError::new_err(
            "there is no place to build at: use `with module:`, `with block:` or `with op.before():`",
        )
    })
}

/// Runs a pattern, whose ops go where its rewriter at `place` is.
pub fn building_at_rewriter<R>(place: &Place, pattern: impl FnOnce() -> R) -> R {
    let outer = POINTS.replace(vec![place.part(Point::Matched)]);
    let result = pattern();
    POINTS.replace(outer);
    result
}

impl Point {
    pub fn resolve(self, rw: &Rewriter) -> PyResult<InsertPoint> {
        Ok(match self {
            Self::Before(op) => InsertPoint::Before(op.require_in(rw)?),
            Self::End(block) => match rw.last_op(block.require_in(rw)?) {
                Some(last) if rw.kind(last).has(Trait::Terminator) => InsertPoint::Before(last),
                _ => InsertPoint::End(block),
            },
            // The pattern may have erased what is around its op.
            Self::Matched => match rw.insertion_point() {
                InsertPoint::Before(op) => InsertPoint::Before(op.require_in(rw)?),
                InsertPoint::End(block) => InsertPoint::End(block.require_in(rw)?),
                other => other,
            },
        })
    }
}

/// A place beside an op. Inside `with`, new ops go there.
#[pyclass(module = "laminir", frozen)]
pub struct Insertion(pub Part<Point>);

impl Insertion {
    pub fn beside(op: &Part<Op>, is_after: bool) -> PyResult<Self> {
        let point = op.read(|body, op| {
            let block = body.block_of(op)?;
            Some(match body.next_op(op) {
                _ if !is_after => Point::Before(op),
                Some(next) => Point::Before(next),
                None => Point::End(block),
            })
        })?;
        let outermost = || PyValueError::new_err("nothing can stand beside the outermost op");
        Ok(Self(op.place.part(point.ok_or_else(outermost)?)))
    }
}

#[pymethods]
impl Insertion {
    fn __enter__(&self) {
        push(self.0.clone());
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyAny>) {
        pop();
    }
}
