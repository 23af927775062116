//! Hands a [`Rectangle`] to the generator of kernels.

use laminir::Target;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_arith::{AddI, SubI};
use laminir_kernels::{Bindings, Plan, generate};
use laminir_memref::{Alloc, Dealloc};
use laminir_presburger::Linear;

use super::copy::Copies;
use super::{Generator, Outcome, Piece};
use crate::schedule::{Home, Input, Rectangle};

const PACKED_ALIGNMENT: u64 = 64;

impl Generator<'_, '_> {
    /// Builds the loops over `tiles`, and the nest inside them.
    pub(super) fn rectangle(
        &mut self,
        rectangle: &Rectangle,
        tiles: &[(usize, i64)],
        pieces: &[Piece],
    ) -> Outcome {
        let Some(piece) = pieces.first() else {
            return Ok(());
        };
        if let Some((&tile, inner)) = tiles.split_first() {
            return self.scan_tiles(tile, false, pieces, &mut |this, pieces| {
                this.rectangle(rectangle, inner, pieces)
            });
        }

        // A nest reads and writes its results even if they have no terms, so it must not be empty.
        // Each of its bounds has the factor 1, which makes this shadow exact.
        let Some(has_points) = self.shadow(&piece.rows, &[])? else {
            return Ok(());
        };
        let build = |this: &mut Self| {
            let bindings = this.bindings(rectangle, piece)?;
            build_nest(this.rw, rectangle, bindings);
            Ok(())
        };
        self.guarded(&self.gist(has_points, &[])?, Vec::new(), build)
            .map(drop)
    }

    fn bindings(&mut self, rectangle: &Rectangle, piece: &Piece) -> Outcome<Bindings> {
        let statement = &self.model.statements[piece.statement];
        let ranges = rectangle.dimensions.clone().map(|it| self.range(it, piece));
        let ranges = ranges.collect::<Outcome<Vec<_>>>()?;
        let range_of = |dimension: usize| ranges[dimension - rectangle.dimensions.start];

        // No input depends on the counters of the nest, so any value of them will do.
        let variables = rectangle.dimensions.clone().map(|it| self.variable(it));
        let variables: Vec<usize> = variables.collect();
        variables
            .iter()
            .for_each(|&it| self.values[it] = Some(0.into()));
        self.bind(piece.statement);
        variables.iter().for_each(|&it| self.values[it] = None);

        let mut bindings = Bindings::default();
        let copies = &mut Copies::default();
        for (number, &input) in rectangle.bound.inputs.iter().enumerate() {
            let value = match input {
                Input::Start(dimension) => {
                    let counter = &self.placements[piece.statement].counters[dimension];
                    let skew = self.expr(&counter.without(self.variable(dimension)));
                    let skew = self.synthesis.value(self.rw, skew, Type::INDEX);
                    self.rw.folded(AddI::new(range_of(dimension)[0], skew))
                }
                Input::Size(dimension) => {
                    let [start, end] = range_of(dimension);
                    self.rw.folded(SubI::new(end, start))
                }
                Input::Atom(atom) => {
                    self.synthesis
                        .wrapping_value(self.rw, &atom.into(), Type::INDEX)
                }
                Input::Value(value) => self.demand(statement, value, copies),
            };
            bindings.parameters.insert(number, value);
        }
        for &home in &rectangle.bound.homes {
            bindings.buffers.push(match home {
                Home::Memref(memref) => self.demand(statement, memref, copies),
                Home::Temporary(number) => self.temporaries[number],
            });
        }
        Ok(bindings)
    }

    /// The first value of a dimension, and the one after its last.
    fn range(&mut self, dimension: usize, piece: &Piece) -> Outcome<[Value; 2]> {
        let variable = self.variable(dimension);
        let is_bound = |row: &&Linear| row.coefficient(variable) != 0;
        let rows = self.gist(piece.rows.iter().filter(is_bound).cloned().collect(), &[])?;
        let [lower, upper] = self.bounds(variable, &rows, std::slice::from_ref(piece))?;
        let ops = [
            self.rw.build(affine::Max::new(&lower.map, &lower.operands)),
            self.rw.build(affine::Min::new(&upper.map, &upper.operands)),
        ];
        self.controls.extend(ops);
        Ok(ops.map(|op| self.rw.result(op)))
    }
}

/// Packs the operands that gain from it, runs the nest, and frees them.
fn build_nest(rw: &mut Rewriter, rectangle: &Rectangle, mut bindings: Bindings) {
    let target = Target::of(rw.context());
    let mut nest = rectangle.bound.nest.clone();
    let mut plan = rectangle.plan.clone();
    let first_copy = bindings.buffers.len();
    for packing in plan.pack(&mut nest) {
        let length = bindings.value(rw, packing.length());
        let ty = MemRefType::new([DYNAMIC], nest.buffers[packing.source].element);
        let allocation = Alloc::new(&[length], &[], ty.into());
        let copy = rw.value(allocation.with(Alloc::ALIGNMENT, Some(PACKED_ALIGNMENT)));
        let of_copy = Bindings {
            buffers: vec![bindings.buffers[packing.source], copy],
            parameters: bindings.parameters.clone(),
        };
        let copy_plan = Plan::choose(&packing.nest, &target).with_threads(plan.has_threads());
        generate(rw, &packing.nest, &copy_plan, &target, &of_copy);
        bindings.buffers.push(copy);
    }
    generate(rw, &nest, &plan, &target, &bindings);
    for &copy in &bindings.buffers[first_copy..] {
        rw.build(Dealloc::new(copy));
    }
}
