//! What the ops of the standard dialects do on terms, where no trait or interface says it.

mod control;
mod memref;
#[cfg(feature = "tensors")]
mod tensor;
mod transfers;
mod vector;

use laminir::prelude::*;
use laminir_terms::Term;

use crate::symbolic::{Encoded, Execution, Lane};

/// Gives the standard ops of a context their [`Symbolic`](crate::symbolic::Symbolic) meaning.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    let context = context
        .dialect(laminir_func::FuncDialect)
        .dialect(laminir_arith::ArithDialect);
    #[cfg(feature = "tensors")]
    let context = tensor::attach(context);
    transfers::attach(vector::attach(memref::attach(control::attach(context))))
}

/// Sets the result to the one of `sizes` that `index` numbers.
fn dimension<'t>(e: &mut Execution<'_, 't>, sizes: &[Term<'t>], index: Value) -> Encoded {
    let index = e.number(index)?;
    e.give_up_if(
        !index.ult(e.index(sizes.len() as i64)),
        "may ask for a dimension that is not there",
    );
    let size = (0..).zip(sizes).fold(e.index(0), |other, (at, &size)| {
        index.equals(e.index(at)).select(size, other)
    });
    e.set_result(Lane::new(size))
}

/// The sizes of a new array of type `ty`, whose dynamic ones are `values`.
fn new_sizes<'t>(e: &mut Execution<'_, 't>, values: &[Value], ty: Type) -> Encoded<Vec<Term<'t>>> {
    let sizes = e.mixed(values, ty.shape().unwrap_or_default())?;
    e.undefined_if(e.terms().any(sizes.iter().map(|size| size.is_negative())));
    Ok(sizes)
}

/// Whether each of `actual` is what a type says of it.
fn fit<'t>(e: &Execution<'_, 't>, actual: &[Term<'t>], declared: &[i64]) -> Term<'t> {
    let known = actual
        .iter()
        .zip(declared)
        .filter(|pair| *pair.1 != DYNAMIC);
    e.terms()
        .all(known.map(|(actual, &declared)| actual.equals(e.index(declared))))
}

/// A box of an array.
struct Slice<'t> {
    offsets: Vec<Term<'t>>,
    sizes: Vec<Term<'t>>,
    steps: Vec<Term<'t>>,
    /// The dimensions of the array that the slice has.
    kept: Vec<usize>,
}

impl<'t> Slice<'t> {
    /// `lists` are the offsets, the sizes and the steps. `whole` are the sizes of the array, and `ty` is
    /// the type of the slice.
    fn new(
        e: &mut Execution<'_, 't>,
        lists: [(&[Value], &[i64]); 3],
        whole: &[Term<'t>],
        ty: Type,
    ) -> Encoded<Self> {
        let [offsets, sizes, steps] = lists.map(|(values, numbers)| e.mixed(values, numbers));
        let offsets = offsets?;
        let sizes = sizes?;
        let steps = steps?;
        let one = e.index(1);
        for dimension in 0..whole.len() {
            let [offset, size, step, end] =
                [&offsets[..], &sizes, &steps, whole].map(|list| list[dimension]);
            let last = offset.zext(128) + (size - one).zext(128) * step.zext(128);
            let is_inside = size
                .is_zero()
                .select(!end.ult(offset), last.ult(end.zext(128)));
            e.give_up_if(
                size.is_negative() | step.slt(one) | !is_inside,
                "may take a slice that is out of bounds",
            );
        }

        // Which dimension of size 1 is dropped does not change where any element is.
        let mut wanted = ty.shape().unwrap_or_default().iter().peekable();
        let kept: Vec<usize> = (0..whole.len())
            .filter(|&at| wanted.next_if(|&&size| size == lists[1].1[at]).is_some())
            .collect();
        if wanted.next().is_some() {
            return Err(e.obstacle("has a type that differs from its sizes"));
        }
        Ok(Self {
            offsets,
            sizes,
            steps,
            kept,
        })
    }

    fn of_kept(&self, list: &[Term<'t>]) -> Vec<Term<'t>> {
        self.kept.iter().map(|&dimension| list[dimension]).collect()
    }
}
