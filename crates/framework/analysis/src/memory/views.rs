//! What the definition of one memref says about it.

use laminir_core::{Body, Definition, GlobalReference, Ident, Value, ViewLike, ViewMapping};

/// The views that are looked through.
const MAX_VIEWS: usize = 16;

/// How a memref is a view of others.
#[non_exhaustive]
pub struct ViewOf {
    /// It is a view of one of these.
    pub sources: Vec<Value>,
    /// Where its elements are in that.
    pub mapping: ViewMapping,
}

impl ViewOf {
    /// `None` if `memref` is no view.
    pub fn new(body: &Body, memref: Value) -> Option<Self> {
        let Definition::Result(op, result) = body.definition(memref) else {
            return None;
        };
        let view = body
            .interface::<dyn ViewLike>(op)
            .filter(|_| body.type_of(memref).is_memref())?;
        Some(Self {
            sources: view.sources(result),
            mapping: view.mapping(body),
        })
    }

    /// The source, if there is no choice.
    pub fn only_source(&self) -> Option<Value> {
        if let [only] = self.sources[..] {
            Some(only)
        } else {
            None
        }
    }

    /// The memref furthest back that is sure to hold all of `view`, and whose addresses can be
    /// computed.
    pub fn widest_source(body: &Body, view: Value) -> Value {
        let source = |&view: &Value| {
            Self::new(body, view)
                .filter(|view| !view.mapping.may_leave_source())?
                .only_source()
        };
        let sources = std::iter::successors(Some(view), source).take(MAX_VIEWS);
        sources
            .filter(|&source| body.type_of(source).has_addresses())
            .last()
            .unwrap_or(view)
    }
}

/// What is equal for values that are sure to be one memref.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MemRefIdentity {
    /// That of a global.
    Global(Ident),
    /// Any other.
    Value(Value),
}

impl MemRefIdentity {
    /// That of `memref`.
    pub fn of(body: &Body, memref: Value) -> Self {
        let reference = body
            .defining_op(memref)
            .and_then(|op| body.interface::<dyn GlobalReference>(op));
        reference.map_or(Self::Value(memref), |reference| {
            Self::Global(reference.global())
        })
    }
}
