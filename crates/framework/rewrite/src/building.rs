//! What closure builders such as `scf::For::build` share, and the start of a front end.
//!
//! Such a builder makes an op, lets a closure fill a region, and ends that with a terminator for
//! the values that the closure returns. A closure that can fail returns them in a `Result` or an
//! `Option`, and the builder then does the same with the results of the op.

use std::convert::Infallible;

use laminir_core::{
    Body, Context, Diagnostic, InsertPoint, Location, NewOp, Region, Result, Type, Value,
};

use crate::Rewriter;

/// Builds a module at `location`, in which `fill` builds the top-level ops, and verifies it. The
/// error is that of `fill` or the verifier's first.
pub fn build_module(
    context: &Context,
    location: Location,
    fill: impl FnOnce(&mut Rewriter) -> Result,
) -> Result<Body> {
    let (mut module, block) = Body::module(context);
    module.set_location(module.root(), location);

    let mut rw = Rewriter::new(&mut module, None);
    rw.go_to(InsertPoint::End(block));
    rw.locate(location);
    fill(&mut rw)?;
    drop(rw);

    module.verify(None).map_err(|mut errors| errors.remove(0))?;
    Ok(module)
}

/// Some values: `()`, a [`Value`], an array, a `Vec`, or a pair of a value and any of those.
pub trait ValueList {
    /// The values, in order.
    fn to_values(&self) -> Vec<Value>;

    /// The list of `values`. Panics if this type cannot hold that many.
    fn from_values(values: &[Value]) -> Self;
}

impl<const N: usize> ValueList for [Value; N] {
    fn to_values(&self) -> Vec<Value> {
        self.to_vec()
    }

    fn from_values(values: &[Value]) -> Self {
        let count = values.len();
        Self::try_from(values).unwrap_or_else(|_| panic!("expected {N} values, but got {count}"))
    }
}

impl ValueList for Vec<Value> {
    fn to_values(&self) -> Vec<Value> {
        self.clone()
    }

    fn from_values(values: &[Value]) -> Self {
        values.to_vec()
    }
}

impl ValueList for () {
    fn to_values(&self) -> Vec<Value> {
        Vec::new()
    }

    fn from_values(values: &[Value]) -> Self {
        let [] = ValueList::from_values(values);
    }
}

impl ValueList for Value {
    fn to_values(&self) -> Vec<Value> {
        vec![*self]
    }

    fn from_values(values: &[Value]) -> Self {
        let [only] = ValueList::from_values(values);
        only
    }
}

impl<L: ValueList> ValueList for (Value, L) {
    fn to_values(&self) -> Vec<Value> {
        [vec![self.0], self.1.to_values()].concat()
    }

    fn from_values(values: &[Value]) -> Self {
        (values[0], L::from_values(&values[1..]))
    }
}

/// What the closure of a builder returns: a [`ValueList`], alone or in a [`Result`] or an `Option`.
///
/// After a failure the region lacks its terminator, so the IR is fit only to be dropped.
pub trait Yielded {
    /// The values.
    type Values: ValueList;
    /// What it holds instead after a failure.
    type Failure;
    /// A `T` that is wrapped like the values: `T`, `Result<T>` or `Option<T>`.
    type Wrapped<T>;

    /// The values, or the failure.
    fn into_result(self) -> Result<Self::Values, Self::Failure>;

    /// Wraps what a builder returns.
    fn wrap<T>(result: Result<T, Self::Failure>) -> Self::Wrapped<T>;
}

impl<L: ValueList> Yielded for L {
    type Values = L;
    type Failure = Infallible;
    type Wrapped<T> = T;

    fn into_result(self) -> Result<L, Infallible> {
        Ok(self)
    }

    fn wrap<T>(result: Result<T, Infallible>) -> T {
        let Ok(built) = result;
        built
    }
}

impl<L: ValueList> Yielded for Result<L> {
    type Values = L;
    type Failure = Diagnostic;
    type Wrapped<T> = Result<T>;

    fn into_result(self) -> Self {
        self
    }

    fn wrap<T>(result: Result<T>) -> Result<T> {
        result
    }
}

impl<L: ValueList> Yielded for Option<L> {
    type Values = L;
    type Failure = ();
    type Wrapped<T> = Option<T>;

    fn into_result(self) -> Result<L, ()> {
        self.ok_or(())
    }

    fn wrap<T>(result: Result<T, ()>) -> Option<T> {
        result.ok()
    }
}

impl Rewriter<'_> {
    /// As [`block`](Self::block), and then ends the block with the op that `terminator` makes of
    /// the values that `fill` returns. It returns their types. A closure builder for an op of your
    /// own is little more than this call.
    pub fn yielding_block<R: Yielded, T>(
        &mut self,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Self, &[Value]) -> R,
        terminator: impl FnOnce(&[Value]) -> NewOp<T>,
    ) -> Result<Vec<Type>, R::Failure> {
        self.block(region, types, |rw, arguments| {
            let values = fill(rw, arguments).into_result()?.to_values();
            rw.build(terminator(&values));
            Ok(rw.types_of(&values))
        })
    }
}
