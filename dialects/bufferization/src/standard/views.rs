//! The ops of `tensor` whose result is a view of their source.

use laminir::prelude::*;
use laminir_memref::{self as memref, layout};
use laminir_tensor::*;

use crate::*;

impl Bufferizable for Cast {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::View(self.result, Part::Whole)
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![cast_buffer(
            rw,
            buffers.operands[0],
            buffers.result_types[0],
        )])
    }
}

impl Bufferizable for ExtractSlice {
    fn access(&self, _: Op, _: usize, body: &Body) -> Access {
        Access::View(
            self.result,
            Part::Slice(self.slice(), self.kept_dimensions(body)),
        )
    }

    fn view_type(&self, source: Type, _: Type, body: &Body) -> Option<Type> {
        source.as_memref()?.strides_and_offset()?;
        Some(self.slice().type_in(source, &self.kept_dimensions(body)))
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![self.slice().build_reduced(
            rw,
            buffers.operands[0],
            &self.kept_dimensions(rw),
        )])
    }
}

impl Bufferizable for ExpandShape {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::View(self.result, Part::Reshaped)
    }

    fn view_type(&self, source: Type, tensor: Type, _: &Body) -> Option<Type> {
        Some(layout::expanded(source.as_memref()?, tensor.shape()?, &self.groups)?.into())
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let ty = buffers.result_types[0];
        let mut sizes = self.output_shape();
        for (size, &in_type) in sizes
            .iter_mut()
            .zip(ty.shape()?)
            .filter(|(_, it)| **it != DYNAMIC)
        {
            *size = Mixed::Static(in_type);
        }
        let (values, integers) = Mixed::split(&sizes);
        let view = memref::ExpandShape::new(
            buffers.operands[0],
            self.groups.clone(),
            &values,
            &integers,
            ty,
        );
        Some(vec![rw.folded(view)])
    }
}

/// Whether the dimensions of each group are sure to lie one within the other, with no gaps.
fn is_contiguous(source: &MemRefType, groups: &[Vec<usize>]) -> Option<()> {
    let strides = source.strides_and_offset()?.strides;
    for group in groups {
        let long: Vec<usize> = group
            .iter()
            .copied()
            .filter(|&at| source.shape[at] != 1)
            .collect();
        for pair in long.windows(2) {
            let [outer, inner, size] = [strides[pair[0]], strides[pair[1]], source.shape[pair[1]]];
            require(![outer, inner, size].contains(&DYNAMIC) && inner.checked_mul(size)? == outer)?;
        }
    }
    Some(())
}

impl Bufferizable for CollapseShape {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::View(self.result, Part::Reshaped)
    }

    fn view_type(&self, source: Type, tensor: Type, _: &Body) -> Option<Type> {
        let source = source.as_memref()?;
        if !layout::is_row_major(source) {
            is_contiguous(source, &self.groups)?;
        }
        Some(layout::collapsed(source, tensor.shape()?, &self.groups)?.into())
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let view = memref::CollapseShape::new(
            buffers.operands[0],
            self.groups.clone(),
            buffers.result_types[0],
        );
        Some(vec![rw.folded(view)])
    }
}

/// An unranked buffer is not known to be row-major, so the result is a view of a copy.
impl Bufferizable for Reshape {
    fn access(&self, _: Op, position: usize, body: &Body) -> Access {
        let is_ranked = body.type_of(self.source).rank().is_some();
        if position == 0 && is_ranked {
            Access::View(self.result, Part::Reshaped)
        } else {
            Access::Read
        }
    }

    fn view_type(&self, source: Type, tensor: Type, _: &Body) -> Option<Type> {
        require(source.as_memref()?.layout.is_none())?;
        Some(plain_buffer(tensor, source.memory_space()))
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let mut source = buffers.operands[0];
        if rw.type_of(source).rank().is_none() {
            source = duplicate(
                rw,
                source,
                plain_buffer(rw.type_of(source), None),
                buffers.alignment,
            );
        }
        Some(vec![rw.value(memref::Reshape::new(
            source,
            buffers.operands[1],
            buffers.result_types[0],
        ))])
    }
}
