//! The ops of `tensor` that ask for sizes, and that read or replace elements.

use laminir::prelude::*;
use laminir_arith::IndexCast;
use laminir_memref::{self as memref, Load, Store};
use laminir_tensor::*;

use crate::*;

impl Bufferizable for Dim {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::Shape
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let buffer = buffers.operands[0];
        let known = self
            .dimension(rw)
            .and_then(|dimension| known_size(buffer, dimension, rw));
        Some(vec![match known {
            Some(size) => rw.index_value(size),
            None => rw.value(memref::Dim::new(buffer, self.index)),
        }])
    }
}

impl Bufferizable for Rank {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::Shape
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![rw.value(memref::Rank::new(buffers.operands[0]))])
    }
}

impl Bufferizable for Extract {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![
            rw.value(Load::new(buffers.operands[0], &self.indices)),
        ])
    }
}

impl Bufferizable for Insert {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let buffer = buffers.operands[1];
        rw.build(Store::new(self.element, buffer, &self.indices));
        Some(vec![buffer])
    }
}

impl Bufferizable for InsertSlice {
    fn access(&self, _: Op, position: usize, body: &Body) -> Access {
        if position == 0 {
            return Access::Read;
        }
        let part = Part::Slice(self.slice(), self.kept_dimensions(body));
        Access::Insert {
            source: 0,
            part,
            result: Some(self.result),
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let dest = buffers.operands[1];
        copy_to_slice(
            rw,
            buffers.operands[0],
            dest,
            &self.slice(),
            &self.kept_dimensions(rw),
        );
        Some(vec![dest])
    }
}

impl Bufferizable for ParallelInsertSlice {
    fn access(&self, _: Op, position: usize, body: &Body) -> Access {
        if position == 0 {
            return Access::Read;
        }
        let part = Part::Slice(self.slice(), self.kept_dimensions(body));
        Access::Insert {
            source: 0,
            part,
            result: None,
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        copy_to_slice(
            rw,
            buffers.operands[0],
            buffers.operands[1],
            &self.slice(),
            &self.kept_dimensions(rw),
        );
        Some(Vec::new())
    }
}

/// Builds loops over the `parts` of a gather or a scatter. `visit` is given the indices of each
/// element in `parts`, and in the whole, which has this `rank`.
fn for_each_part_element(
    rw: &mut Rewriter,
    parts: Value,
    coordinates: Value,
    dimensions: &[i64],
    rank: usize,
    visit: impl Fn(&mut Rewriter, &[Value], &[Value]),
) -> Option<()> {
    let outer_rank = rw.type_of(coordinates).rank()? - 1;
    let sizes = sizes_of(rw, parts);
    for_each_index(rw, &sizes, &mut |rw, indices| {
        let (outer, inner) = indices.split_at(outer_rank);
        let mut in_whole = inner.to_vec();
        for (number, &dimension) in (0..).zip(dimensions) {
            let number = rw.index(number);
            let mut index = rw.value(Load::new(coordinates, &[outer, &[number]].concat()));
            if rw.type_of(index) != Type::INDEX {
                index = rw.value(IndexCast::new(index, Type::INDEX));
            }
            if inner.len() == rank {
                in_whole[dimension as usize] = index;
            } else {
                in_whole.insert(dimension as usize, index);
            }
        }
        visit(rw, indices, &in_whole);
    });
    Some(())
}

impl Bufferizable for Gather {
    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let [source, coordinates] = [buffers.operands[0], buffers.operands[1]];
        let whole = sizes_of(rw, source);
        let mut sizes = sizes_of(rw, coordinates);
        sizes.pop();
        let keeps_all = rw.type_of(self.result).rank()? == sizes.len() + whole.len();
        for (at, &size) in (0..).zip(&whole) {
            if !self.dimensions.contains(&at) {
                sizes.push(size);
            } else if keeps_all {
                sizes.push(Mixed::Static(1));
            }
        }

        let parts = buffers.allocate(rw, 0, &sizes);
        for_each_part_element(
            rw,
            parts,
            coordinates,
            self.dimensions,
            whole.len(),
            |rw, in_parts, in_whole| {
                let element = rw.value(Load::new(source, in_whole));
                rw.build(Store::new(element, parts, in_parts));
            },
        )?;
        Some(vec![parts])
    }
}

impl Bufferizable for Scatter {
    fn is_supported(&self, _: Op, body: &Body) -> bool {
        body.type_of(self.dest) == body.type_of(self.result)
    }

    fn access(&self, _: Op, position: usize, _: &Body) -> Access {
        if position == 1 {
            Access::Update(self.result)
        } else {
            Access::Read
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let [parts, dest, coordinates] = buffers.operands[..].try_into().ok()?;
        let rank = rw.type_of(dest).rank()?;
        for_each_part_element(
            rw,
            parts,
            coordinates,
            self.dimensions,
            rank,
            |rw, in_parts, in_whole| {
                let element = rw.value(Load::new(parts, in_parts));
                rw.build(Store::new(element, dest, in_whole));
            },
        )?;
        Some(vec![dest])
    }
}
