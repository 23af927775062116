//! The ops of `tensor` whose result is a new buffer.

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_memref::{Load, Store};
use laminir_scf as scf;
use laminir_tensor::*;

use crate::*;

/// The sizes of a ranked `result` that has these dynamic ones.
fn all_sizes(result: Value, sizes: &[Value], body: &Body) -> Vec<Mixed> {
    Mixed::join(sizes, body.type_of(result).shape().unwrap_or_default())
}

/// Stores at each index of `buffer` what `element` builds.
fn fill(
    rw: &mut Rewriter,
    buffer: Value,
    mut element: impl FnMut(&mut Rewriter, &[Value]) -> Value,
) {
    let sizes = sizes_of(rw, buffer);
    for_each_index(rw, &sizes, &mut |rw, indices| {
        let element = element(rw, indices);
        rw.build(Store::new(element, buffer, indices));
    });
}

/// Moves the code of the region of a `tensor.generate` or a `tensor.pad` here, and returns its element.
fn take_element(rw: &mut Rewriter, region: Region, indices: &[Value]) -> Value {
    let block = rw.entry(region).expect("the region has a block");
    rw.splice_block(block, rw.insertion_point(), indices)[0]
}

impl Bufferizable for Empty {
    fn origin(&self, _: Value, _: &Body) -> Origin {
        Origin::Empty
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![buffers.allocate(
            rw,
            0,
            &all_sizes(self.result, &self.sizes, rw),
        )])
    }
}

impl Bufferizable for Splat {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let buffer = buffers.allocate(rw, 0, &all_sizes(self.result, &self.sizes, rw));
        fill(rw, buffer, |_, _| self.element);
        Some(vec![buffer])
    }
}

impl Bufferizable for FromElements {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let shape = rw.type_of(self.result).shape()?;
        let buffer = buffers.allocate(rw, 0, &all_sizes(self.result, &[], rw));
        let longest = shape
            .iter()
            .copied()
            .max()
            .filter(|_| !self.elements.is_empty());
        let constants: Vec<Value> = (0..longest.unwrap_or(0))
            .map(|index| rw.index(index))
            .collect();
        for (position, &element) in self.elements.iter().enumerate() {
            let mut rest = position;
            let mut indices = Vec::new();
            for &size in shape.iter().rev() {
                indices.insert(0, constants[rest % size as usize]);
                rest /= size as usize;
            }
            rw.build(Store::new(element, buffer, &indices));
        }
        Some(vec![buffer])
    }
}

impl Bufferizable for Generate {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let buffer = buffers.allocate(rw, 0, &all_sizes(self.result, &self.sizes, rw));
        fill(rw, buffer, |rw, indices| {
            take_element(rw, self.body, indices)
        });
        Some(vec![buffer])
    }
}

impl Bufferizable for Pad {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let source = buffers.operands[0];
        let [low, high] = self.amounts();
        let inner = Slice::new(low, sizes_of(rw, source));
        let rank = high.len();
        let ends: Vec<Mixed> = (0..rank)
            .map(|at| sum_of(rw, &[inner.offsets[at], inner.sizes[at]]))
            .collect();
        let sizes: Vec<Mixed> = (0..rank)
            .map(|at| sum_of(rw, &[ends[at], high[at]]))
            .collect();
        let buffer = buffers.allocate(rw, 0, &sizes);

        if let Some(padding) = self.constant_padding(rw) {
            let padding = rw.materialize(padding, rw.type_of(source).element())?;
            fill(rw, buffer, |_, _| padding);
        } else {
            // The region must not run at the indices of the source, where it could fail.
            for_each_index(rw, &sizes, &mut |rw, indices| {
                let mut is_padding = rw.literal(Attribute::bool(false));
                for (at, &index) in indices.iter().enumerate() {
                    let bounds = [
                        (arith::IntPredicate::Slt, inner.offsets[at]),
                        (arith::IntPredicate::Sge, ends[at]),
                    ];
                    for (predicate, bound) in bounds {
                        let bound = rw.index_value(bound);
                        let is_beyond = rw.value(arith::CmpI::new(predicate, index, bound));
                        is_padding = rw.folded(arith::OrI::new(is_beyond, is_padding));
                    }
                }
                scf::If::build_then(rw, is_padding, |rw| {
                    let element = take_element(rw, self.body, indices);
                    rw.build(Store::new(element, buffer, indices));
                });
            });
        }
        copy_to_slice(rw, source, buffer, &inner, &vec![true; rank]);
        Some(vec![buffer])
    }
}

impl Bufferizable for Concat {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let along = self.dimension as usize;
        let parts: Vec<Vec<Mixed>> = buffers
            .operands
            .iter()
            .map(|&input| sizes_of(rw, input))
            .collect();
        let mut sizes = parts[0].clone();
        sizes[along] = sum_of(
            rw,
            &parts.iter().map(|part| part[along]).collect::<Vec<_>>(),
        );
        let buffer = buffers.allocate(rw, 0, &sizes);

        let mut offset = Mixed::Static(0);
        for (&input, part) in buffers.operands.iter().zip(parts) {
            let mut slice = Slice::leading(part);
            slice.offsets[along] = offset;
            copy_to_slice(rw, input, buffer, &slice, &vec![true; sizes.len()]);
            offset = sum_of(rw, &[offset, slice.sizes[along]]);
        }
        Some(vec![buffer])
    }
}

impl Bufferizable for Bitcast {
    fn is_supported(&self, _: Op, body: &Body) -> bool {
        let types = [self.source, self.result].map(|value| body.type_of(value));
        types.iter().all(|ty| {
            ty.rank().is_some() && (ty.element().is_float() || ty.element().is_signless_integer())
        })
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let source = buffers.operands[0];
        let sizes = sizes_of(rw, source);
        let buffer = buffers.allocate(rw, 0, &sizes);
        fill(rw, buffer, |rw, indices| {
            let element = rw.value(Load::new(source, indices));
            rw.value(arith::Bitcast::new(element, rw.type_of(buffer).element()))
        });
        Some(vec![buffer])
    }
}
