//! How the ops work on buffers. A structured op stays what it is. Packing and unpacking, which take
//! only tensors, become loops.

use laminir::prelude::*;
use laminir_arith::{AndI, CmpI, DivUI, IntPredicate, RemUI};
use laminir_bufferization::{Access, Bufferizable, Buffers, for_each_index, tied_result};
use laminir_memref::{Load, Store};
use laminir_scf::If;
use laminir_tensor::{product_of, sizes_of, sum_of};

use crate::*;

impl Bufferizable for LinalgOp {
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        // Asking for the tied result would read the whole op again, for each operand.
        let result = match position.checked_sub(self.inputs.len()) {
            None => None,
            Some(init) if body.results(op).len() == self.inits.len() => {
                Some(body.results(op)[init])
            }
            Some(_) => tied_result(op, position, body),
        };
        match result {
            Some(result) if self.overwrites(position - self.inputs.len(), body) => {
                Access::Overwrite(result)
            }
            Some(result) => Access::Update(result),
            None if self.reads(position, body) => Access::Read,
            None => Access::Shape,
        }
    }

    fn is_elementwise(&self, _: Op, read: usize, written: usize, _: &Body) -> bool {
        self.maps[read] == self.maps[written] && self.maps[written].is_permutation()
    }
}

/// The access of an op that computes all of its init from its other operands.
fn overwriting(op: Op, position: usize, body: &Body) -> Access {
    tied_result(op, position, body).map_or(Access::Read, Access::Overwrite)
}

impl Bufferizable for Softmax {
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        overwriting(op, position, body)
    }
}

impl Bufferizable for Pack {
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        overwriting(op, position, body)
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let packing = self.packing(rw)?;
        let [plain, packed] = [buffers.operands[0], buffers.operands[1]];
        let bounds = sizes_of(rw, plain);
        let sizes = sizes_of(rw, packed);
        for_each_index(rw, &sizes, &mut |rw, indices| {
            let mut in_plain = Vec::new();
            let mut tests = Vec::new();
            for (dimension, &bound) in bounds.iter().enumerate() {
                let mut index = indices[packing.outer_of(dimension)];
                if let Some(tile) = packing.tile_of(dimension) {
                    let start = product_of(rw, &[index.into(), packing.tiles[tile]]);
                    let sum = sum_of(rw, &[start, indices[bounds.len() + tile].into()]);
                    index = rw.index_value(sum);
                    if self.padding.is_some() {
                        let bound = rw.index_value(bound);
                        tests.push(rw.value(CmpI::new(IntPredicate::Slt, index, bound)));
                    }
                }
                in_plain.push(index);
            }

            let load = |rw: &mut Rewriter| rw.value(Load::new(plain, &in_plain));
            let is_inside = tests.into_iter().reduce(|a, b| rw.value(AndI::new(a, b)));
            let element = match is_inside.zip(self.padding) {
                Some((is_inside, padding)) => If::build(rw, is_inside, load, |_| padding),
                None => load(rw),
            };
            rw.build(Store::new(element, packed, indices));
        });
        Some(vec![packed])
    }
}

impl Bufferizable for UnPack {
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        overwriting(op, position, body)
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let packing = self.packing(rw)?;
        let [packed, plain] = [buffers.operands[0], buffers.operands[1]];
        let sizes = sizes_of(rw, plain);
        let tiles: Vec<Value> = packing
            .tiles
            .iter()
            .map(|&tile| rw.index_value(tile))
            .collect();
        for_each_index(rw, &sizes, &mut |rw, indices| {
            let mut in_packed = [indices, &tiles].concat();
            for (dimension, &index) in indices.iter().enumerate() {
                let outer = packing.outer_of(dimension);
                in_packed[outer] = index;
                if let Some(tile) = packing.tile_of(dimension) {
                    in_packed[outer] = rw.value(DivUI::new(index, tiles[tile]));
                    in_packed[indices.len() + tile] = rw.value(RemUI::new(index, tiles[tile]));
                }
            }
            let element = rw.value(Load::new(packed, &in_packed));
            rw.build(Store::new(element, plain, indices));
        });
        Some(vec![plain])
    }
}
