//! `memref`. Its loads and stores are known from their interface.

use laminir::prelude::*;
use laminir_memref::*;

use super::{Slice, dimension, fit, new_sizes};
use crate::symbolic::{Encoded, Execution, Symbolic, known_sizes, positions};

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Alloc, dyn Symbolic>()
        .attach::<Alloca, dyn Symbolic>()
        .attach::<Dealloc, dyn Symbolic>()
        .attach::<Dim, dyn Symbolic>()
        .attach::<Cast, dyn Symbolic>()
        .attach::<SubView, dyn Symbolic>()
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
        let dense = crate::symbolic::dense_strides(&view.sizes);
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

impl Symbolic for MemCopy {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let element = e.type_of(self.source).element();
        let (source, target) = (e.memref(self.source)?, e.memref(self.target)?);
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
