//! `memref`. Its loads and stores are known from their interface.

use laminir::prelude::*;
use laminir_memref::*;
use laminir_terms::Term;

use super::{Slice, dimension, fit, new_sizes};
use crate::symbolic::{Encoded, Execution, Symbolic, dense_strides, known_sizes, positions};

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Alloc, dyn Symbolic>()
        .attach::<Alloca, dyn Symbolic>()
        .attach::<Dealloc, dyn Symbolic>()
        .attach::<Dim, dyn Symbolic>()
        .attach::<Cast, dyn Symbolic>()
        .attach::<SubView, dyn Symbolic>()
        .attach::<Transpose, dyn Symbolic>()
        .attach::<ExpandShape, dyn Symbolic>()
        .attach::<CollapseShape, dyn Symbolic>()
        .attach::<ReinterpretCast, dyn Symbolic>()
        .attach::<MemCopy, dyn Symbolic>()
}

fn allocate(e: &mut Execution, sizes: &[Value], is_on_stack: bool) -> Encoded {
    let ty = e.type_of(e.result(e.op()));
    if ty.as_memref().is_some_and(|it| it.layout.is_some()) {
        return Err(e.obstacle("has a layout"));
    }
    let sizes = new_sizes(e, sizes, ty)?;
    let view = e.allocate(sizes, is_on_stack);
    e.set_result(view)
}

impl Symbolic for Alloc {
    fn encode(&self, e: &mut Execution) -> Encoded {
        allocate(e, &self.sizes, false)
    }
}

impl Symbolic for Alloca {
    fn encode(&self, e: &mut Execution) -> Encoded {
        allocate(e, &self.sizes, true)
    }
}

impl Symbolic for Dealloc {
    fn encode(&self, e: &mut Execution) -> Encoded {
        if e.producer::<Alloc>(self.memref).is_none() {
            return Err(e.obstacle("frees what is not the result of an allocation"));
        }
        let view = e.memref(self.memref)?;
        e.free(&view);
        Ok(())
    }
}

impl Symbolic for Dim {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let view = e.memref(self.source)?;
        dimension(e, &view.sizes, self.index)
    }
}

impl Symbolic for Cast {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let view = e.memref(self.source)?;
        let ty = e
            .type_of(self.result)
            .as_memref()
            .expect("the result is ranked");
        let layout = ty
            .strides_and_offset()
            .ok_or_else(|| e.obstacle("has a layout with no strides"))?;
        let dense = dense_strides(&view.sizes);
        let is_dense = e
            .terms()
            .all(dense.iter().zip(&view.strides).map(|(a, &b)| a.equals(b)));
        let fits = fit(e, &view.sizes, &ty.shape)
            & fit(e, &view.strides, &layout.strides)
            & fit(e, &[view.offset], &[layout.offset]);
        e.give_up_if(
            !fits | (!is_dense & e.terms().truth(ty.layout.is_none())),
            "may get a memref that does not fit its type",
        );
        e.set_result(view)
    }
}

impl Symbolic for SubView {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let whole = e.memref(self.source)?;
        let lists = [
            (&self.offsets[..], self.static_offsets),
            (&self.sizes, self.static_sizes),
            (&self.strides, self.static_strides),
        ];
        let slice = Slice::new(e, lists, &whole.sizes, e.type_of(self.result))?;
        let offset = slice
            .offsets
            .iter()
            .zip(&whole.strides)
            .fold(whole.offset, |sum, (&first, &stride)| sum + first * stride);
        let strides: Vec<_> = slice
            .steps
            .iter()
            .zip(&whole.strides)
            .map(|(&step, &stride)| step * stride)
            .collect();
        e.set_result(whole.view(offset, slice.of_kept(&slice.sizes), slice.of_kept(&strides)))
    }
}

impl Symbolic for Transpose {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let whole = e.memref(self.source)?;
        let sizes = e.apply_map(self.permutation, &whole.sizes);
        let strides = e.apply_map(self.permutation, &whole.strides);
        e.set_result(whole.view(whole.offset, sizes, strides))
    }
}

/// The values of `terms`, which must be small constants, so that no product of two overflows.
fn known(e: &Execution, terms: &[Term]) -> Encoded<Vec<i64>> {
    let small = |term: &Term| {
        term.as_constant()?
            .to_i64()
            .filter(|it| (0..1 << 24).contains(it))
    };
    let numbers: Option<Vec<i64>> = terms.iter().map(small).collect();
    numbers.ok_or_else(|| e.obstacle("has a layout that is unknown, negative or very large"))
}

fn product(sizes: impl IntoIterator<Item = i64>) -> Option<i64> {
    sizes.into_iter().try_fold(1, i64::checked_mul)
}

impl Symbolic for ExpandShape {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let whole = e.memref(self.source)?;
        let sizes = e.mixed(&self.sizes, self.static_sizes)?;
        let old_sizes = known(e, &whole.sizes)?;
        let new_sizes = known(e, &sizes)?;
        let mut strides = vec![e.index(1); sizes.len()];
        for (dimension, group) in self.groups.iter().enumerate() {
            if product(group.iter().map(|&at| new_sizes[at])) != Some(old_sizes[dimension]) {
                return Err(e.obstacle("changes the number of elements"));
            }
            let mut stride = whole.strides[dimension];
            for &at in group.iter().rev() {
                strides[at] = stride;
                stride = stride * sizes[at];
            }
        }
        if self.groups.is_empty() && product(new_sizes) != Some(1) {
            return Err(e.obstacle("changes the number of elements"));
        }
        e.set_result(whole.view(whole.offset, sizes, strides))
    }
}

impl Symbolic for CollapseShape {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let whole = e.memref(self.source)?;
        let old_sizes = known(e, &whole.sizes)?;
        let mut sizes = Vec::new();
        let mut strides = Vec::new();
        for group in self.groups.iter() {
            // The stride of a dimension of size 1 does not matter.
            let mut dimensions = group.iter().rev().copied().filter(|&at| old_sizes[at] != 1);
            let innermost = dimensions.next().unwrap_or(group[group.len() - 1]);
            let mut size = whole.sizes[innermost];
            let stride = whole.strides[innermost];
            for at in dimensions {
                e.give_up_if(
                    !whole.strides[at].equals(size * stride),
                    "may merge dimensions that are not contiguous",
                );
                size = size * whole.sizes[at];
            }
            sizes.push(size);
            strides.push(stride);
        }
        e.set_result(whole.view(whole.offset, sizes, strides))
    }
}

impl Symbolic for ReinterpretCast {
    /// Nothing is known of the buffer outside the source, so the view must stay inside that.
    fn encode(&self, e: &mut Execution) -> Encoded {
        let whole = e.memref(self.source)?;
        let offset = e.mixed(&self.offsets, self.static_offsets)?;
        let sizes = e.mixed(&self.sizes, self.static_sizes)?;
        let strides = e.mixed(&self.strides, self.static_strides)?;

        let dimensions = known(e, &sizes)?.into_iter().zip(known(e, &strides)?);
        let last = dimensions.fold(known(e, &offset)?[0], |sum, (size, stride)| {
            sum.saturating_add((size - 1).max(0) * stride)
        });
        let is_dense = whole.strides == dense_strides(&whole.sizes) && whole.offset == e.index(0);
        if !is_dense || product(known(e, &whole.sizes)?).is_none_or(|count| last >= count) {
            return Err(e.obstacle("may reach outside its source"));
        }
        e.set_result(whole.view(offset[0], sizes, strides))
    }
}

impl Symbolic for MemCopy {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let element = e.type_of(self.source).element();
        let source = e.memref(self.source)?;
        let target = e.memref(self.target)?;
        let shape = known_sizes(&source.sizes)
            .ok_or_else(|| e.obstacle("copies too many elements, or an unknown number"))?;
        e.give_up_if(!fit(e, &target.sizes, &shape), "may copy to another shape");
        e.give_up_if(
            source.buffer.equals(target.buffer),
            "may copy within one buffer",
        );
        for position in positions(&shape) {
            let indices = e.known_indices(&position);
            let lane = e.load(&source, element, &indices)?;
            e.store(&target, element, &indices, lane)?;
        }
        Ok(())
    }
}
