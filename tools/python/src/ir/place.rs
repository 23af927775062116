//! Finding the body that a handle belongs to, and checking that it is still there.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use laminir::{Block, Body, MAX_NESTING, Op, Region, Rewriter, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::Home;
use crate::errors::ErasedError;

/// One body: the outermost of a [`Home`], or that of a function or module inside it.
#[derive(Clone)]
pub struct Place {
    pub home: Arc<Home>,
    /// From the outside in, the ops that lead to it, each with the [identity](Body::identity) of its
    /// body. A pass may have given the op another since.
    path: Option<Arc<[(Op, u64)]>>,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.home, &other.home) && self.path == other.path
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.home).hash(state);
        self.path.hash(state);
    }
}

impl Place {
    pub fn outermost(home: &Arc<Home>) -> Self {
        Self {
            home: home.clone(),
            path: None,
        }
    }

    fn path(&self) -> &[(Op, u64)] {
        self.path.as_deref().unwrap_or_default()
    }

    /// Where the regions of `op` are, and the op that has them there. `body` is this one.
    pub fn contents<'a>(&self, body: &'a Body, op: Op) -> (Self, &'a Body, Op) {
        let Some(nested) = body.nested(op) else {
            return (self.clone(), body, op);
        };
        let place = Self {
            home: self.home.clone(),
            path: Some([self.path(), &[(op, nested.identity())]].concat().into()),
        };
        (place, nested, nested.root())
    }

    /// `op` as Python knows it. The root of a nested body is its op in the body around.
    pub fn op(&self, body: &Body, op: Op) -> Part<Op> {
        match self.path() {
            [outer @ .., (stub, _)] if op == body.root() => Part {
                place: Self {
                    home: self.home.clone(),
                    path: (!outer.is_empty()).then(|| outer.into()),
                },
                id: *stub,
            },
            _ => self.part(op),
        }
    }

    pub fn part<H>(&self, id: H) -> Part<H> {
        Part {
            place: self.clone(),
            id,
        }
    }

    fn descend<'a>(&self, mut body: &'a Body) -> PyResult<&'a Body> {
        for &(op, identity) in self.path() {
            let nested = body.contains(op).then(|| body.nested(op)).flatten();
            body = nested
                .filter(|it| it.identity() == identity)
                .ok_or_else(|| {
                    ErasedError::new_err("the function or module that this was in has been erased")
                })?;
        }
        Ok(body)
    }

    pub fn read<R>(&self, read: impl FnOnce(&Body) -> PyResult<R>) -> PyResult<R> {
        self.home.read(|outermost| read(self.descend(outermost)?))
    }

    pub fn edit<R>(&self, edit: impl FnOnce(&mut Rewriter) -> PyResult<R>) -> PyResult<R> {
        self.home.edit(|outermost| {
            self.descend(outermost)?;
            let mut edit = Some(edit);
            let mut outcome = None;
            enter(outermost, self.path(), &mut |rw| {
                outcome = edit.take().map(|edit| edit(rw))
            });
            outcome.expect("the path was checked")
        })
    }

    /// Fails if `more` levels of regions inside `op` would be too many for the compiler's recursion.
    pub fn require_room(&self, op: Op, more: usize) -> PyResult<()> {
        self.home.read(|mut body| {
            self.descend(body)?;
            let mut depth = 0;
            for &(stub, _) in self.path() {
                depth += body.ancestors(stub).count() - 1;
                body = body.nested(stub).expect("the path was checked");
            }
            op.require_in(body)?;
            if depth + body.ancestors(op).count() + more >= MAX_NESTING {
                let message = format!("regions may nest {MAX_NESTING} deep");
                return Err(PyValueError::new_err(message));
            }
            Ok(())
        })
    }
}

fn enter(rw: &mut Rewriter, path: &[(Op, u64)], edit: &mut dyn FnMut(&mut Rewriter)) {
    match path {
        [] => edit(rw),
        [(op, _), rest @ ..] => _ = rw.inside(*op, |inner| enter(inner, rest, edit)),
    }
}

/// A handle, which may have outlived what it stands for.
pub trait Id: Copy {
    const NOUN: &str;

    fn is_in(self, body: &Body) -> bool;

    fn require_in(self, body: &Body) -> PyResult<Self> {
        if !self.is_in(body) {
            return Err(ErasedError::new_err(format!(
                "this {} has been erased",
                Self::NOUN
            )));
        }
        Ok(self)
    }
}

macro_rules! ids {
    ($($handle:ty: $noun:literal, $contains:ident;)*) => {$(
        impl Id for $handle {
            const NOUN: &str = $noun;

            fn is_in(self, body: &Body) -> bool {
                body.$contains(self)
            }
        }
    )*};
}

ids! {
    Op: "op", contains;
    Value: "value", contains_value;
    Block: "block", contains_block;
    Region: "region", contains_region;
}

/// An op, value, block or region, with its body.
#[derive(Clone, PartialEq, Hash)]
pub struct Part<H> {
    pub place: Place,
    pub id: H,
}

impl<H: Id> Part<H> {
    pub fn read<R>(&self, read: impl FnOnce(&Body, H) -> R) -> PyResult<R> {
        self.place
            .read(|body| Ok(read(body, self.id.require_in(body)?)))
    }

    pub fn edit<R>(&self, edit: impl FnOnce(&mut Rewriter, H) -> PyResult<R>) -> PyResult<R> {
        self.place.edit(|rw| {
            let id = self.id.require_in(rw)?;
            edit(rw, id)
        })
    }

    /// Its handle, for use in `body`, which is at `place`.
    pub fn within(&self, place: &Place, body: &Body) -> PyResult<H> {
        if self.place != *place {
            let noun = H::NOUN;
            return Err(PyValueError::new_err(format!(
                "this {noun} belongs to another function or module"
            )));
        }
        self.id.require_in(body)
    }
}
