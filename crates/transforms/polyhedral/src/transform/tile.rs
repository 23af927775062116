//! Rectangular tiles.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{AffineOp, Constraint};
use laminir_affine as affine;

use super::context::non_negative;
use super::edit::replace_with;
use super::legality::{is_silent, keep_all};
use super::loops::{Loop, Range, coefficient, substituted};
use super::room::Source;
use super::{Attempt, TOO_LARGE, refuse_unless};
use crate::headroom::Headroom;
use crate::recurrence::{Interval, in_bounds};
use crate::synthesis::Synthesis;
use crate::{CallFacts, LoopAnalysis};

/// One loop of a band, split in two. The counters are dimensions of the table.
struct Split {
    counter: AffineExpr,
    whole: Range,
    /// How far the counter goes in a tile.
    length: i64,
    /// The counter of the loop over the tiles, once that is built.
    start: AffineExpr,
    /// Whether its bounds use the counters around it.
    is_slanted: bool,
}

/// Tiles the perfectly nested loops `band`, with `sizes` iterations of each in a tile, and returns
/// the new outermost loop. With `separates`, whole tiles get a copy of the loops whose bounds need
/// no minimum.
///
/// One loop alone is only cut into strips, which keeps the order and so is always allowed.
pub fn tile(
    rw: &mut Rewriter,
    facts: &CallFacts,
    band: &[Op],
    sizes: &[i64],
    separates: bool,
) -> Attempt<Op> {
    let loops = Loop::all_of(rw, band)?;
    refuse_unless(
        sizes.len() == band.len() && sizes.iter().all(|&size| size > 0),
        "each loop needs a positive size",
    )?;
    if band.len() > 1 {
        check_tiling(rw, facts, &loops)?;
    }

    let mut table = Synthesis::table(band[0]);
    let mut splits = Vec::new();
    for (looping, &size) in loops.iter().zip(sizes) {
        let counter = table.dimension(looping.counter);
        splits.push(Split {
            whole: table.range(looping),
            length: looping.step.checked_mul(size).ok_or(TOO_LARGE)?,
            start: counter.clone(),
            counter,
            is_slanted: looping
                .bound_operands()
                .any(|value| loops.iter().any(|outer| outer.counter == value)),
        });
    }
    let is_whole =
        |(looping, &size): (&Loop, &i64)| looping.trips(rw).is_some_and(|trips| trips % size == 0);
    let wholes = loops.iter().zip(sizes).map(is_whole).collect();
    let mut tiler = Tiler {
        loops: &loops,
        splits,
        wholes,
        separates,
    };

    let ranges: Vec<Range> = tiler
        .splits
        .iter()
        .map(|split| split.whole.clone())
        .collect();
    let tile_ranges = (0..band.len())
        .map(|level| tiler.tile_range(level))
        .collect::<Attempt<Vec<_>>>()?;
    let is_rectangular = tiler.splits.iter().all(|split| !split.is_slanted);
    let subscripts = if is_rectangular && is_silent(rw, facts, band[0]) {
        counters_in_bounds(rw, &loops)
    } else {
        Vec::new()
    };

    let new = replace_with(rw, band[0], |rw| {
        let source = Source {
            op: band[0],
            ranges: &ranges,
            is_rectangular,
        };
        table.make_room(rw, facts, &source, |room| {
            tiler.has_room(&tile_ranges, &subscripts, room)
        })?;
        tiler.tiles(&mut table, rw, 0, &loops[0].inits)
    })?;
    Ok(new[new.len() - 1])
}

/// Refuses unless the iterations of `loops` may run tile by tile.
fn check_tiling(body: &Body, facts: &CallFacts, loops: &[Loop]) -> Attempt {
    refuse_unless(
        loops.iter().all(|looping| looping.carried.is_empty()),
        "the loops carry values",
    )?;
    refuse_unless(
        loops[1..].iter().all(Loop::has_total_bounds),
        "a bound divides by a symbol",
    )?;
    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&[loops[0].op])?;
    keep_all(&nest, |dependence| {
        let is_backward = |level| {
            dependence
                .pairs
                .may_be_negative(&dependence.pairs.lead(level), nest.budget())
        };
        (dependence.level + 1..loops.len()).any(is_backward)
    })
}

/// The loops whose counter is a subscript in every iteration of the innermost, each with the range
/// that this allows.
fn counters_in_bounds(body: &Body, loops: &[Loop]) -> Vec<(usize, Interval)> {
    let mut found = Vec::new();
    for op in loops[loops.len() - 1].ops(body) {
        let load = body.cast::<affine::Load>(op);
        let store = body.cast::<affine::Store>(op);
        let access = load
            .as_ref()
            .map(|load| load.access())
            .or(store.as_ref().map(|store| store.access()));
        let Some(access) = access else { continue };
        for subscript in access.map.results() {
            let (leaf, offset) = subscript
                .as_binary_with_constant(AffineOp::Add)
                .unwrap_or((subscript, 0));
            let operand = access
                .map
                .input_position(leaf)
                .map(|at| access.operands[at]);
            if let Some(level) = loops
                .iter()
                .position(|level| Some(level.counter) == operand)
            {
                let back = Interval::only(offset).times(Interval::only(-1));
                found.push((level, in_bounds(body.type_of(access.memref)).plus(back)));
            }
        }
    }
    found
}

struct Tiler<'a> {
    loops: &'a [Loop],
    splits: Vec<Split>,
    /// For each loop, whether its trip count is a multiple of its size.
    wholes: Vec<bool>,
    separates: bool,
}

impl Tiler<'_> {
    /// The least or the greatest that `bound` is in the tile of the loops before `level`.
    fn extreme(&self, bound: &AffineExpr, level: usize, is_greatest: bool) -> Attempt<AffineExpr> {
        self.splits[..level]
            .iter()
            .try_fold(bound.clone(), |bound, outer| {
                let factor = coefficient(&bound, &outer.counter)
                    .ok_or("a bound is not linear in the counters around it")?;
                let reach = if (factor > 0) == is_greatest {
                    outer.length - outer.whole.step
                } else {
                    0
                };
                Ok(substituted(&bound, &outer.counter, &(&outer.start + reach)))
            })
    }

    /// The range of the loop over the tiles at `level`.
    fn tile_range(&self, level: usize) -> Attempt<Range> {
        let split = &self.splits[level];
        let extremes = |bounds: &[AffineExpr], is_greatest| {
            bounds
                .iter()
                .map(|bound| self.extreme(bound, level, is_greatest))
                .collect::<Attempt<Vec<_>>>()
        };
        let range = Range {
            lower: extremes(&split.whole.lower, false)?,
            upper: extremes(&split.whole.upper, true)?,
            step: split.length,
        };
        refuse_unless(
            split.whole.step == 1 || range.lower == split.whole.lower,
            "a loop with a step starts where an outer counter says",
        )?;
        Ok(range)
    }

    /// Whether the new bounds fit. Until the loops are built, the old counters stand for those of
    /// the tiles. A tile starts at an iteration, so its counter is bounded as the old one is by
    /// `subscripts`.
    fn has_room(
        &self,
        tile_ranges: &[Range],
        subscripts: &[(usize, Interval)],
        mut room: Headroom,
    ) -> bool {
        if !self
            .splits
            .iter()
            .zip(tile_ranges)
            .all(|(split, range)| room.enter(&split.start, range))
        {
            return false;
        }
        for &(level, valid) in subscripts {
            room.narrow(&self.splits[level].start, valid);
            for end in tile_ranges[level].upper.iter() {
                room.narrow(end, Interval::at_least(valid.low));
            }
        }
        let ends: Vec<_> = self
            .splits
            .iter()
            .map(|split| &split.start + split.length)
            .collect();
        room.all_fit(&ends)
            && room.all_fit(self.tests_of_whole_tile().iter().map(|test| &test.expr))
    }

    /// What holds of a tile that gets loops of its own for being whole.
    fn tests_of_whole_tile(&self) -> Vec<Constraint> {
        let mut tests = Vec::new();
        for (split, &is_whole) in self.splits.iter().zip(&self.wholes) {
            if self.separates && !split.is_slanted && !is_whole {
                let last = &split.start + (split.length - split.whole.step);
                tests.extend(
                    split
                        .whole
                        .upper
                        .iter()
                        .map(|end| non_negative(end - &last - 1)),
                );
            }
        }
        tests
    }

    fn tiles(
        &mut self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        level: usize,
        inits: &[Value],
    ) -> Attempt<Vec<Value>> {
        if level == self.splits.len() {
            return self.one_tile(table, rw, inits);
        }
        let range = self.tile_range(level)?;
        table.repeat(
            rw,
            &range,
            &self.loops[level].attributes,
            inits,
            |table, rw, counter, carried| {
                self.splits[level].start = table.dimension(counter);
                self.tiles(table, rw, level + 1, carried)
            },
        )
    }

    fn one_tile(
        &self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        inits: &[Value],
    ) -> Attempt<Vec<Value>> {
        let tests = self.tests_of_whole_tile();
        if tests.is_empty() {
            return self.points(table, rw, 0, false, inits, &Mapping::default());
        }
        let branch = table.branch(rw, &tests, &rw.types_of(inits));
        for (region, is_whole) in rw.regions(branch).to_vec().into_iter().zip([true, false]) {
            rw.block(region, &[], |rw, _| {
                let results = self.points(table, rw, 0, is_whole, inits, &Mapping::default());
                results.map(|results| rw.build(affine::Yield::new(&results)))
            })?;
        }
        Ok(rw.results(branch).to_vec())
    }

    fn points(
        &self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        level: usize,
        is_whole: bool,
        inits: &[Value],
        outer: &Mapping,
    ) -> Attempt<Vec<Value>> {
        let looping = &self.loops[level];
        let split = &self.splits[level];
        let mut range = table.mapped_range(looping, outer);
        if !split.is_slanted {
            range.lower.clear();
            range.upper.retain(|_| !is_whole && !self.wholes[level]);
        }
        range.lower.insert(0, split.start.clone());
        range.upper.insert(0, &split.start + split.length);
        table.repeat(rw, &range, &[], inits, |table, rw, counter, carried| {
            if level + 1 == self.loops.len() {
                return Ok(looping.copy_iteration(rw, counter, carried, outer));
            }
            let mut mapping = outer.clone();
            mapping.insert(looping.counter, counter);
            self.points(table, rw, level + 1, is_whole, carried, &mapping)
        })
    }
}

/// The greatest power of two, up to 64, at which what a square tile of `band` touches fits in so
/// many bytes.
pub(crate) fn tile_size_for_cache(
    body: &Body,
    facts: &CallFacts,
    band: &[Op],
    bytes: u64,
) -> Attempt<i64> {
    let loops = Loop::all_of(body, band)?;
    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&band[..1])?;
    // For each array, the size of an element, and the number of dimensions in which a tile is long.
    let mut arrays = HashMap::<Value, (u64, u32)>::default();
    for access in nest.accesses() {
        let Some((base, rank)) = nest.array(access) else {
            continue;
        };
        let varies = |&dimension: &usize| {
            let is_moved = |atom| {
                loops
                    .iter()
                    .any(|looping| analysis.values.varies_in(atom, LoopHead::Op(looping.op)))
            };
            nest.subscript(access, dimension)
                .is_none_or(|subscript| subscript.atoms().any(is_moved))
        };
        let element = body
            .type_of(base)
            .element()
            .element_bytes()
            .unwrap_or(8)
            .unsigned_abs();
        let known = arrays.entry(base).or_insert((element, 0));
        known.1 = known.1.max((0..rank).filter(varies).count() as u32);
    }
    let footprint = |size: u64| {
        arrays.values().fold(0u64, |sum, &(element, rank)| {
            sum.saturating_add(size.saturating_pow(rank).saturating_mul(element))
        })
    };
    Ok([64, 32, 16, 8, 4]
        .into_iter()
        .find(|&size| footprint(size) <= bytes)
        .unwrap_or(2) as i64)
}
