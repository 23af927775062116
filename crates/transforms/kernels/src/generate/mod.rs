//! Builds the loops around the blocks of a nest.
//!
//! Whole blocks cover as much of a loop as they can, and smaller ones the rest. So no block has a
//! mask or a test, and none touches an element that the nest does not.

mod block;
mod indices;
mod reduce;

use foldhash::HashMap;
use laminir::Target;
use laminir::prelude::*;
use laminir_arith::{AddI, DivUI, MinSI, MulI, RemUI, SubI};
use laminir_scf::{For, Parallel, Reduce};

use self::block::Block;
pub use self::indices::Bindings;
use crate::cost::{Estimator, tiers};
use crate::plan::Level;
use crate::{Nest, Plan};

/// A loop with fewer iterations leaves the threads to the loops inside it.
const PARALLEL_TRIPS: f64 = 4.0;

/// Builds `nest` as `plan` says. The outermost loop that is long enough is an `scf.parallel`.
pub fn generate(rw: &mut Rewriter, nest: &Nest, plan: &Plan, target: &Target, bindings: &Bindings) {
    if nest
        .loops
        .iter()
        .any(|it| !it.is_reduction && it.size.is(0))
    {
        return;
    }
    let estimator = Estimator::new(nest, target);
    let loops = Loops {
        block: Block {
            facts: &estimator,
            shape: plan.shape,
            indices: bindings.for_loops(nest.loops.len()),
            buffers: &bindings.buffers,
            values: HashMap::default(),
            loaded: HashMap::default(),
        },
        tile: None,
        is_sequential: !plan.has_threads,
    };
    loops.build(rw, &plan.levels);
}

/// A place inside some of the loops.
#[derive(Clone)]
struct Loops<'a> {
    block: Block<'a>,
    /// The first row of the tile, and the one after its last.
    tile: Option<[Value; 2]>,
    /// Whether the loops from here on are left to one thread.
    is_sequential: bool,
}

impl Loops<'_> {
    fn build(mut self, rw: &mut Rewriter, levels: &[Level]) {
        let shape = self.block.shape;
        match levels {
            [] => self.block.build(rw),
            [Level::Plain(_), ..] => self.plain(rw, levels),
            [Level::RowTiles(rows), inner @ ..] => {
                let end = self.size(rw, shape.row_loop.expect("tiles have rows"));
                let start = rw.index(0);
                // The columns inside give the threads more parts.
                self.repeat(rw, [start, end], *rows, 0.0, |rw, mut inside, first| {
                    let rows = rw.index(*rows);
                    let next = rw.value(AddI::new(first, rows));
                    inside.tile = Some([first, rw.value(MinSI::new(next, end))]);
                    inside.build(rw, inner);
                });
            }
            [Level::Rows, inner @ ..] => {
                let position = shape.row_loop.expect("the plan has rows");
                let tile = self.tile;
                self.cover(
                    rw,
                    position,
                    tile,
                    (shape.rows, 1),
                    &|rw, mut inside, rows, _| {
                        inside.block.shape.rows = rows;
                        inside.build(rw, inner);
                    },
                );
            }
            [Level::Columns, inner @ ..] => {
                let position = shape.column_loop.expect("the plan has columns");
                let whole = (shape.columns, shape.lanes);
                self.cover(
                    rw,
                    position,
                    None,
                    whole,
                    &|rw, mut inside, columns, lanes| {
                        inside.block.shape.columns = columns;
                        inside.block.shape.lanes = lanes;
                        inside.build(rw, inner);
                    },
                );
            }
        }
    }

    fn size(&mut self, rw: &mut Rewriter, position: usize) -> Value {
        let size = &self.block.facts.nest.loops[position].size;
        self.block.indices.value(rw, size)
    }

    fn trips(&self, position: usize) -> f64 {
        self.block.facts.nest.loops[position].size.estimate()
    }

    /// Builds the plain loops that `levels` start with, and the rest inside them.
    fn plain(mut self, rw: &mut Rewriter, levels: &[Level]) {
        let plain = |level: &Level| match level {
            Level::Plain(position) => Some(*position),
            _ => None,
        };
        let positions: Vec<usize> = levels.iter().map_while(plain).collect();
        let trips: f64 = positions.iter().map(|&it| self.trips(it)).product();
        let ends: Vec<Value> = positions.iter().map(|&it| self.size(rw, it)).collect();
        let zero = rw.index(0);
        if self.is_sequential || trips < PARALLEL_TRIPS {
            return self.repeat(rw, [zero, ends[0]], 1, 0.0, |rw, mut inside, counter| {
                inside.block.indices.set_counter(positions[0], counter);
                inside.build(rw, &levels[1..]);
            });
        }

        let one = rw.index(1);
        let count = positions.len();
        parallel(
            rw,
            &vec![zero; count],
            &ends,
            &vec![one; count],
            |rw, counters| {
                self.is_sequential = true;
                for (&position, &counter) in positions.iter().zip(counters) {
                    self.block.indices.set_counter(position, counter);
                }
                self.build(rw, &levels[count..]);
            },
        );
    }

    /// Covers a loop, or `part` of it, with blocks of `copies` and `lanes` and then with smaller ones.
    fn cover(
        &mut self,
        rw: &mut Rewriter,
        position: usize,
        part: Option<[Value; 2]>,
        (copies, lanes): (i64, i64),
        inside: &dyn Fn(&mut Rewriter, Self, i64, i64),
    ) {
        let size = self.block.facts.nest.loops[position].size.as_constant();
        let size = size.filter(|_| part.is_none());
        let [mut start, end] = part.unwrap_or_else(|| [rw.index(0), self.size(rw, position)]);
        let expected_trips = self.trips(position) / (copies * lanes) as f64;
        let mut rest = rw.folded(SubI::new(end, start));
        for (tier, (copies, lanes, count)) in tiers(size, copies, lanes).into_iter().enumerate() {
            let step = copies * lanes;
            let at = |rw: &mut Rewriter, mut this: Self, counter| {
                this.block.indices.set_counter(position, counter);
                inside(rw, this, copies, lanes);
            };
            let stride = rw.index(step);
            let later_rest = rw.folded(RemUI::new(rest, stride));
            let stop = rw.folded(SubI::new(end, later_rest));
            if size.is_some() && count == 1 {
                at(rw, self.clone(), start);
            } else if tier == 0 {
                self.repeat(rw, [start, stop], step, expected_trips, at);
            } else {
                // Counted like this, a back end sees that the loop is too short to optimize.
                let trips = [rw.index(0), rw.folded(DivUI::new(rest, stride))];
                self.repeat(rw, trips, 1, 0.0, |rw, this, trip| {
                    let distance = rw.folded(MulI::new(trip, stride));
                    let counter = rw.value(AddI::new(start, distance));
                    at(rw, this, counter);
                });
            }
            start = stop;
            rest = later_rest;
        }
    }

    fn repeat(
        &self,
        rw: &mut Rewriter,
        [start, end]: [Value; 2],
        step: i64,
        expected_trips: f64,
        inside: impl FnOnce(&mut Rewriter, Self, Value),
    ) {
        let step = rw.index(step);
        let mut this = self.clone();
        if self.is_sequential || expected_trips < PARALLEL_TRIPS {
            For::build_with_step(rw, start..end, step, (), |rw, counter, ()| {
                inside(rw, this, counter)
            });
        } else {
            this.is_sequential = true;
            parallel(rw, &[start], &[end], &[step], |rw, counters| {
                inside(rw, this, counters[0])
            });
        }
    }
}

fn parallel(
    rw: &mut Rewriter,
    starts: &[Value],
    ends: &[Value],
    steps: &[Value],
    inside: impl FnOnce(&mut Rewriter, &[Value]),
) {
    let op = rw.build(Parallel::new(starts, ends, steps, &[], &[]));
    rw.block(rw.regions(op)[0], &rw.types_of(steps), |rw, counters| {
        inside(rw, counters);
        rw.build(Reduce::new(&[]));
    });
}
