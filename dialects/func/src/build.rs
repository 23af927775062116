//! Building a function, with a closure for its code.

use laminir::Yielded;
use laminir::prelude::*;

use crate::{Func, Return};

impl Func {
    /// As [`new`](Self::new), for a function that only its module sees. One without code must be
    /// private.
    pub fn private(name: &str, signature: Type) -> NewOp<Self> {
        Self::new(name, signature).with(Self::VISIBILITY, Some("private"))
    }

    /// Builds the function `head`, and returns it. `code` is given the arguments, and returns the
    /// results. It may fail: see [`Yielded`].
    pub fn build<R: Yielded>(
        rw: &mut Rewriter,
        head: NewOp<Self>,
        code: impl FnOnce(&mut Rewriter, &[Value]) -> R,
    ) -> R::Wrapped<Op> {
        let op = rw.build(head);
        let filled = rw.inside(op, |rw| fill_root(rw, code));
        R::wrap(
            filled
                .expect("a function has a body of its own")
                .map(|()| op),
        )
    }

    /// As [`build`](Self::build), for an empty function that is the root of `rw`, as in the closure
    /// of [`Rewriter::define`] or [`Rewriter::declare_with`].
    pub fn fill<R: Yielded>(
        rw: &mut Rewriter,
        code: impl FnOnce(&mut Rewriter, &[Value]) -> R,
    ) -> R::Wrapped<()> {
        R::wrap(fill_root(rw, code))
    }
}

fn fill_root<R: Yielded>(
    rw: &mut Rewriter,
    code: impl FnOnce(&mut Rewriter, &[Value]) -> R,
) -> Result<(), R::Failure> {
    let Some(function) = rw.cast::<Func>(rw.root()) else {
        let root = rw.kind(rw.root());
        panic!("the root of this rewriter is a '{root}'; `Func::build` adds a function to it")
    };
    let inputs = &function.signature().inputs;
    rw.yielding_block(
        function.body,
        inputs,
        |rw, arguments| code(rw, arguments),
        Return::new,
    )?;
    Ok(())
}
