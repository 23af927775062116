//! What a pattern is tried on.

use std::marker::PhantomData;

use laminir_core::{Body, Op, OpFamily, OpKind, View};

/// Where a pattern is tried.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Anchor {
    /// Empty for all kinds.
    pub(crate) kinds: &'static [OpKind],
    pub(crate) is_whole_body: bool,
}

/// What a pattern is called with: a [`View`] for the ops of one kind or family, an [`Op`](struct@Op) for all, or a
/// [`WholeBody`].
pub trait Root: Sized {
    #[doc(hidden)]
    const ANCHOR: Anchor;

    #[doc(hidden)]
    fn read(body: &Body, op: Op) -> Option<Self>;
}

impl<T: OpFamily> Root for View<T> {
    const ANCHOR: Anchor = Anchor {
        kinds: T::KINDS,
        is_whole_body: false,
    };

    #[inline]
    fn read(body: &Body, op: Op) -> Option<Self> {
        body.cast(op)
    }
}

impl Root for Op {
    const ANCHOR: Anchor = Anchor {
        kinds: &[],
        is_whole_body: false,
    };

    fn read(_: &Body, op: Op) -> Option<Self> {
        Some(op)
    }
}

/// The root of a pattern that analyzes a whole body, and so would be quadratic if it were tried on
/// each op. The greedy driver tries it once in each sweep that meets a `T`, or any op, when the
/// other patterns have come to rest. It should do all that it can in one call, and must say where
/// it builds.
pub struct WholeBody<T = AnyOp>(PhantomData<T>);

#[doc(hidden)]
pub struct AnyOp;

impl Root for WholeBody {
    const ANCHOR: Anchor = Anchor {
        kinds: &[],
        is_whole_body: true,
    };

    fn read(_: &Body, _: Op) -> Option<Self> {
        Some(Self(PhantomData))
    }
}

impl<T: OpFamily> Root for WholeBody<T> {
    const ANCHOR: Anchor = Anchor {
        kinds: T::KINDS,
        is_whole_body: true,
    };

    fn read(_: &Body, _: Op) -> Option<Self> {
        Some(Self(PhantomData))
    }
}
