//! What the code of `patterns!` calls.

use std::ops::Range;

use laminir_core::{Attribute, Body, Op, Value};

use crate::pattern::Anchor;
use crate::rewriter::Miss;
use crate::{Rewriter, Root};

#[inline]
pub fn miss(rw: &Rewriter, progress: usize, reason: &'static str) {
    if rw.is_watched && !matches!(rw.miss.get(), Miss::Step(furthest, _) if furthest >= progress) {
        rw.miss.set(Miss::Step(progress, reason));
    }
}

pub fn root_of<R: Root>(_pattern: fn(&R, &mut Rewriter) -> Option<()>) -> Anchor {
    R::anchor()
}

#[inline]
pub fn call<R: Root>(
    pattern: fn(&R, &mut Rewriter) -> Option<()>,
    op: Op,
    rw: &mut Rewriter,
) -> Option<()> {
    pattern(&R::read(rw, op)?, rw)
}

#[inline]
pub fn orders<T: laminir_core::OpClass>() -> Range<usize> {
    let kind = T::kind();
    0..1 + usize::from(kind.has(laminir_core::Trait::Commutative) && kind.0.operands.len() == 2)
}

/// The op whose only result is `value`.
#[inline]
pub fn only_producer(body: &Body, value: Value) -> Option<Op> {
    body.defining_op(value)
        .filter(|&op| body.results(op).len() == 1)
}

/// What an integer in a rule can be compared with.
pub trait Literal {
    fn is_literal(&self, literal: i64, body: &Body) -> bool;
}

impl Literal for Attribute {
    /// Read as signed or as unsigned, so `true` is both 1 and -1.
    #[inline]
    fn is_literal(&self, literal: i64, _: &Body) -> bool {
        let is_unsigned_match = |value: u64| u64::try_from(literal) == Ok(value);
        self.as_int().is_some_and(|value| {
            value.to_i64() == Some(literal) || value.to_u64().is_some_and(is_unsigned_match)
        })
    }
}

impl Literal for Value {
    #[inline]
    fn is_literal(&self, literal: i64, body: &Body) -> bool {
        body.constant(*self)
            .is_some_and(|constant| constant.is_literal(literal, body))
    }
}

impl Literal for i64 {
    fn is_literal(&self, literal: i64, _: &Body) -> bool {
        *self == literal
    }
}

impl Literal for i32 {
    fn is_literal(&self, literal: i64, _: &Body) -> bool {
        i64::from(*self) == literal
    }
}
