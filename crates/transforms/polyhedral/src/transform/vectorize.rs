//! Several iterations at once, in the lanes of vectors.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_arith as arith;
use laminir_vector::{self as vector, CombiningKind};

use super::edit::replace_with;
use super::interchange::is_rectangular;
use super::legality::{check_lockstep, keep_all};
use super::loops::{Loop, Range, coefficient, mapped};
use super::reduction::Reduction;
use super::room::Source;
use super::{Attempt, Refusal, refuse_unless};
use crate::headroom::Headroom;
use crate::synthesis::Synthesis;
use crate::{CallFacts, LoopAnalysis};

/// How one loop becomes a dimension of vectors.
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    /// The iterations that run at once.
    pub count: i64,
    /// If given, the one dimension of the memrefs that the loop may move along, counted from the
    /// last.
    pub dimension: Option<usize>,
}

const MAX_LANES: i64 = 1 << 16;

/// Makes the perfectly nested loops `band` work on vectors with one dimension for each. The
/// iterations that fill no vector run in loops of their own. With `reduces`, a loop that is alone
/// may carry reductions.
pub fn vectorize(
    rw: &mut Rewriter,
    facts: &CallFacts,
    band: &[Op],
    lanes: &[Lanes],
    reduces: bool,
) -> Attempt {
    let loops = Loop::all_of(rw, band)?;
    let total = lanes.iter().try_fold(1i64, |total, dimension| {
        total
            .checked_mul(dimension.count)
            .filter(|total| (1..=MAX_LANES).contains(total))
    });
    refuse_unless(
        lanes.len() == band.len() && total.is_some(),
        "the vectors would have no lanes, or too many",
    )?;
    refuse_unless(
        is_rectangular(&loops),
        "a bound uses the counter of another of the loops",
    )?;
    refuse_unless(
        reduces && band.len() == 1 || loops.iter().all(|looping| looping.carried.is_empty()),
        "it carries values",
    )?;
    for (looping, lanes) in loops.iter().zip(lanes) {
        refuse_unless(
            looping.trips(rw).is_none_or(|trips| trips >= lanes.count),
            "it has fewer iterations than a vector has lanes",
        )?;
    }
    let reductions = Reduction::all_of(rw, &loops[0])?;
    check(rw, facts, &loops, lanes[0].count)?;

    let mut table = Synthesis::table(band[0]);
    let ranges: Vec<Range> = loops.iter().map(|level| table.range(level)).collect();
    let trips: Vec<Option<i64>> = loops.iter().map(|level| level.trips(rw)).collect();
    let grouped = |at: usize| ranges[at].grouped(lanes[at].count, trips[at]);
    let groups = (0..band.len()).map(grouped).collect::<Attempt<Vec<_>>>()?;
    let has_room = |room: Headroom| {
        (0..band.len()).all(|at| ranges[at].has_room_for(&groups[at].0, trips[at], room.clone()))
    };
    let mut widener = Widener {
        loops: &loops,
        lanes,
        groups: &groups,
        reductions,
        shape: Vec::new(),
        values: Values::default(),
    };
    let build = |rw: &mut Rewriter| {
        table.make_room(
            rw,
            facts,
            &Source {
                op: band[0],
                ranges: &ranges,
                is_rectangular: true,
            },
            has_room,
        )?;
        widener.level(&mut table, rw)
    };
    replace_with(rw, band[0], build).map(drop)
}

fn check(body: &Body, facts: &CallFacts, loops: &[Loop], count: i64) -> Attempt {
    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&[loops[0].op])?;
    if let [only] = loops {
        let places: HashMap<Op, usize> = body.walk(only.op).zip(0..).collect();
        check_lockstep(
            &nest,
            only.step.saturating_mul(count - 1),
            |_| true,
            |op| places[&op],
            true,
        )
    } else {
        keep_all(&nest, |dependence| dependence.level < loops.len())
    }
}

/// What the values of the old loops are in the new ones.
#[derive(Clone, Default)]
struct Values {
    /// Their value in the first lane, unless they are among `vectors`.
    scalars: Mapping,
    /// For an index that is linear in the lanes, what it grows by in each dimension.
    slopes: HashMap<Value, Vec<i64>>,
    vectors: HashMap<Value, Value>,
}

impl Values {
    fn varies(&self, value: Value) -> bool {
        self.slopes.contains_key(&value) || self.vectors.contains_key(&value)
    }

    fn slope(&self, value: Value, dimension: usize) -> i64 {
        self.slopes
            .get(&value)
            .and_then(|slopes| slopes.get(dimension))
            .copied()
            .unwrap_or(0)
    }
}

/// Where the lanes of an access are, from the first.
enum Path {
    /// Next to each other: the map says which dimension of the memref each of the vector lies
    /// along.
    Along(AffineMap),
    /// At intervals in one row. The mask is all true.
    Spread { offsets: Value, mask: Value },
}

struct Widener<'a> {
    loops: &'a [Loop],
    lanes: &'a [Lanes],
    /// For each loop, its whole vectors and what is left over.
    groups: &'a [(Range, Vec<Range>)],
    reductions: Vec<Reduction>,
    /// The lanes of the loops that have been entered.
    shape: Vec<i64>,
    values: Values,
}

impl Widener<'_> {
    /// Builds the next loop of the band, and those for its last iterations.
    fn level(&mut self, table: &mut Synthesis, rw: &mut Rewriter) -> Attempt<Vec<Value>> {
        let level = self.shape.len();
        let outer = self.values.clone();
        let looping = &self.loops[level];
        let count = self.lanes[level].count;
        let (groups, rest) = &self.groups[level];
        self.shape.push(count);

        // Each lane reduces on its own, from the identity.
        let mut inits = Vec::new();
        for (reduction, &init) in self.reductions.iter().zip(&looping.inits) {
            let ty = self.vector_of(rw.type_of(init))?;
            let identity = reduction
                .kind
                .identity(ty)
                .and_then(|identity| rw.materialize(identity, ty));
            inits.push(identity.ok_or("its reduction has no identity")?);
        }

        let partials = table.repeat(
            rw,
            groups,
            &looping.attributes,
            &inits,
            |table, rw, counter, carried| {
                self.values.scalars.insert(looping.counter, counter);
                self.values.slopes.insert(
                    looping.counter,
                    [vec![0; level], vec![looping.step]].concat(),
                );
                self.values
                    .vectors
                    .extend(looping.carried.iter().copied().zip(carried.iter().copied()));
                if level + 1 < self.loops.len() {
                    self.level(table, rw)
                } else {
                    self.block(table, rw, looping.block)
                }
            },
        )?;
        self.shape.pop();
        self.values = outer;

        if level > 0 {
            return rest.iter().try_fold(Vec::new(), |_, range| {
                self.inner_loop(table, rw, looping, range)
            });
        }

        // The lanes are combined, and the last iterations go on from there.
        let mut totals = Vec::new();
        for ((reduction, &init), partial) in
            self.reductions.iter().zip(&looping.inits).zip(partials)
        {
            let ty = rw.type_of(init);
            let kind = CombiningKind::CASES
                .iter()
                .find(|kind| kind.on(ty) == Some(reduction.kind))
                .ok_or("vectors have no such reduction")?;
            let total = rw.value(vector::Reduction::new(*kind, partial, None));
            totals.push(reduction.combine(rw, init, total));
        }
        table.copy_over(rw, looping, rest, totals)
    }

    fn vector_of(&self, element: Type) -> Attempt<Type> {
        let is_number = element.is_signless_or_index() || element.is_float();
        refuse_unless(
            is_number,
            "a value that differs between the lanes is not a number",
        )?;
        Ok(VectorType::new(self.shape.clone(), element).into())
    }

    /// `value` in all the lanes.
    fn vector(&self, rw: &mut Rewriter, value: Value) -> Attempt<Value> {
        if let Some(&vector) = self.values.vectors.get(&value) {
            return Ok(vector);
        }
        let ty = self.vector_of(rw.type_of(value))?;
        let first = rw.folded(vector::Broadcast::new(self.values.scalars.get(value), ty));
        if !self.values.varies(value) {
            return Ok(first);
        }
        let offsets = self.offsets(rw, |dimension| self.values.slope(value, dimension))?;
        Ok(rw.value(arith::AddI::new(first, offsets)))
    }

    /// The vector of indices that starts at zero and grows by `slope` in each dimension.
    fn offsets(&self, rw: &mut Rewriter, slope: impl Fn(usize) -> i64) -> Attempt<Value> {
        let mut offsets = vec![0i64];
        for (dimension, &count) in self.shape.iter().enumerate() {
            let steps: Vec<i64> = (0..count)
                .map(|lane| lane.wrapping_mul(slope(dimension)))
                .collect();
            offsets = offsets
                .iter()
                .flat_map(|offset| steps.iter().map(|&step| offset.wrapping_add(step)))
                .collect();
        }
        let lanes = offsets.into_iter().map(|offset| Int::new(64, offset));
        Ok(rw.literal(DenseElements::from_ints(self.vector_of(Type::INDEX)?, lanes).into()))
    }

    fn vectors(&self, rw: &mut Rewriter, values: &[Value]) -> Attempt<Vec<Value>> {
        values.iter().map(|&value| self.vector(rw, value)).collect()
    }

    fn operand_vectors(&self, rw: &mut Rewriter, op: Op) -> Attempt<Vec<Value>> {
        let operands = rw.operands(op).to_vec();
        self.vectors(rw, &operands)
    }

    /// Builds the ops of `block`, and returns the vectors that it yields.
    fn block(
        &mut self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        block: Block,
    ) -> Attempt<Vec<Value>> {
        for op in rw.ops(block).collect::<Vec<_>>() {
            rw.locate(rw.location(op));
            if rw.is::<affine::Yield>(op) {
                return self.operand_vectors(rw, op);
            }
            let results = self.op(table, rw, op)?;
            self.values
                .vectors
                .extend(rw.results(op).iter().copied().zip(results));
        }
        Err("a block does not end in 'affine.yield'".into())
    }

    /// Builds `op`, and returns its results if they are vectors now.
    fn op(&mut self, table: &mut Synthesis, rw: &mut Rewriter, op: Op) -> Attempt<Vec<Value>> {
        let varies = rw
            .walk(op)
            .flat_map(|inner| rw.operands(inner))
            .any(|&value| self.values.varies(value));
        if !varies && rw.all_effects(op, |_, effect| effect.kind == EffectKind::Read) {
            rw.clone_op(None, op, &mut self.values.scalars);
            return Ok(Vec::new());
        } else if let Some(apply) = rw.cast::<affine::Apply>(op) {
            let slopes = self.slopes(apply.map, &apply.operands)?.remove(0);
            self.values.slopes.insert(apply.result, slopes);
            rw.clone_op(None, op, &mut self.values.scalars);
            return Ok(Vec::new());
        } else if let Some(load) = rw.cast::<affine::Load>(op) {
            return Ok(vec![self.load(table, rw, &load)?]);
        } else if let Some(store) = rw.cast::<affine::Store>(op) {
            self.store(table, rw, &store)?;
            return Ok(Vec::new());
        } else if let Ok(inner) = Loop::of(rw, op) {
            refuse_unless(
                !inner
                    .bound_operands()
                    .any(|value| self.values.varies(value)),
                "an inner loop has other bounds in each lane",
            )?;
            let range = table.mapped_range(&inner, &self.values.scalars);
            return self.inner_loop(table, rw, &inner, &range);
        } else if rw.is::<affine::If>(op) {
            return self.branch(table, rw, op);
        } else if !rw.kind(op).has(Trait::Elementwise)
            || !rw.regions(op).is_empty()
            || !rw.is_effect_free(op)
        {
            return Err(Refusal::new(format!(
                "'{}' has no form for vectors",
                rw.kind(op)
            )));
        }

        let operands = self.operand_vectors(rw, op)?;
        // A part of a sum may wrap where the whole does not, so a reduction loses its flags.
        if let Some(reduction) = self.reductions.iter().find(|reduction| reduction.op == op) {
            return Ok(vec![reduction.combine(rw, operands[0], operands[1])]);
        }
        let wide = rw.build(
            rw.blueprint(op)
                .with_operands(&operands)
                .with_result_types(&self.result_types(rw, op)?),
        );
        Ok(rw.results(wide).to_vec())
    }

    /// Builds the read of one element for each lane.
    fn load(
        &mut self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        load: &affine::Load,
    ) -> Attempt<Value> {
        let element = rw.type_of(load.result);
        let memref = self.values.scalars.get(load.memref);
        let ty = self.vector_of(element)?;
        let (indices, path) = self.place(table, rw, load.access())?;
        let zero = |rw: &mut Rewriter, ty| rw.zero(ty).ok_or("the elements are not numbers");
        let read = match path {
            Path::Along(map) => {
                let in_bounds = vec![true; self.shape.len()];
                vector::TransferRead::new(
                    memref,
                    &indices,
                    &map,
                    zero(rw, element)?,
                    None,
                    in_bounds,
                    ty,
                )
                .untyped()
            }
            Path::Spread { offsets, mask } => {
                vector::Gather::new(memref, &indices, offsets, mask, zero(rw, ty)?).untyped()
            }
        };
        Ok(rw.value(read))
    }

    /// Builds the write of one element for each lane.
    fn store(
        &mut self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        store: &affine::Store,
    ) -> Attempt {
        let value = self.vector(rw, store.value)?;
        let memref = self.values.scalars.get(store.memref);
        match self.place(table, rw, store.access())? {
            (indices, Path::Along(map)) => {
                refuse_unless(
                    map.is_projected_permutation(false),
                    "several lanes would write one element",
                )?;
                let in_bounds = vec![true; self.shape.len()];
                rw.build(vector::TransferWrite::new(
                    value, memref, &indices, &map, None, in_bounds, None,
                ))
            }
            (indices, Path::Spread { offsets, mask }) => rw.build(vector::Scatter::new(
                memref, &indices, offsets, mask, value, None,
            )),
        };
        Ok(())
    }

    fn result_types(&self, body: &Body, op: Op) -> Attempt<Vec<Type>> {
        body.results(op)
            .iter()
            .map(|&result| self.vector_of(body.type_of(result)))
            .collect()
    }

    /// Builds a loop that all the lanes go through together.
    fn inner_loop(
        &mut self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        inner: &Loop,
        range: &Range,
    ) -> Attempt<Vec<Value>> {
        let inits = self.vectors(rw, &inner.inits)?;
        let outer = self.values.clone();
        let results = table.repeat(
            rw,
            range,
            &inner.attributes,
            &inits,
            |table, rw, counter, carried| {
                self.values.scalars.insert(inner.counter, counter);
                self.values
                    .vectors
                    .extend(inner.carried.iter().copied().zip(carried.iter().copied()));
                self.block(table, rw, inner.block)
            },
        );
        self.values = outer;
        results
    }

    fn branch(&mut self, table: &mut Synthesis, rw: &mut Rewriter, op: Op) -> Attempt<Vec<Value>> {
        refuse_unless(
            !rw.operands(op)
                .iter()
                .any(|&value| self.values.varies(value)),
            "a condition differs between the lanes",
        )?;
        let operands = mapped(rw.operands(op), &self.values.scalars);
        let new = rw
            .blueprint(op)
            .with_operands(&operands)
            .with_result_types(&self.result_types(rw, op)?);
        let regions = [rw.create_region(), rw.create_region()];
        let new = rw.build(new.with_regions(regions));
        for (old, region) in rw.regions(op).to_vec().into_iter().zip(regions) {
            let Some(block) = rw.entry(old) else { continue };
            rw.block(region, &[], |rw, _| {
                self.block(table, rw, block)
                    .map(|yielded| rw.build(affine::Yield::new(&yielded)))
            })?;
        }
        Ok(rw.results(new).to_vec())
    }

    /// For each result of `map`, what it grows by in each dimension of the lanes.
    fn slopes(&self, map: &AffineMap, operands: &[Value]) -> Attempt<Vec<Vec<i64>>> {
        const NOT_LINEAR: &str = "an index is not linear in the counter";
        let is_linear = |(at, &value): (u32, &Value)| {
            !self.values.vectors.contains_key(&value)
                && (at < map.num_dims() || !self.values.varies(value))
        };
        refuse_unless((0..).zip(operands).all(is_linear), NOT_LINEAR)?;
        let slope = |expr: &AffineExpr, dimension| {
            (0..).zip(operands).try_fold(0i64, |sum, (at, &value)| {
                match self.values.slope(value, dimension) {
                    0 => Some(sum),
                    slope => sum
                        .checked_add(coefficient(expr, &AffineExpr::dim(at))?.checked_mul(slope)?),
                }
            })
        };
        let all = |expr| {
            (0..self.shape.len())
                .map(|dimension| slope(expr, dimension))
                .collect::<Option<Vec<_>>>()
        };
        Ok(map
            .results()
            .iter()
            .map(all)
            .collect::<Option<_>>()
            .ok_or(NOT_LINEAR)?)
    }

    /// The subscripts of the first lane, and where the others are.
    fn place(
        &self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        access: affine::Access,
    ) -> Attempt<(Vec<Value>, Path)> {
        let slopes = self.slopes(access.map, access.operands)?;
        let rank = access.map.results().len();
        let subscripts = table.import(access.map, access.operands, &self.values.scalars);
        let indices = subscripts
            .into_iter()
            .map(|subscript| table.index(rw, subscript))
            .collect();

        // Lanes that are evenly spread along a row are gathered or scattered.
        if let ([lanes], Some((last, others))) = (self.lanes, slopes.split_last())
            && last[0] > 1
            && others.iter().all(|slopes| slopes[0] == 0)
            && lanes.dimension.unwrap_or(0) == 0
            && rw
                .type_of(access.memref)
                .as_memref()
                .is_some_and(|ty| ty.layout.is_none())
        {
            let offsets = self.offsets(rw, |_| last[0])?;
            let mask = rw.integer(self.vector_of(Type::I1)?, -1);
            return Ok((indices, Path::Spread { offsets, mask }));
        }

        let along = |(dimension, lanes): (usize, &Lanes)| {
            let moving: Vec<usize> = (0..rank).filter(|&at| slopes[at][dimension] != 0).collect();
            match moving[..] {
                [] => Ok(0.into()),
                [at] if lanes
                    .dimension
                    .is_some_and(|wanted| wanted != rank - 1 - at) =>
                {
                    Err("an access moves along another dimension".into())
                }
                [at] if slopes[at][dimension] == 1 => Ok(AffineExpr::dim(at as u32)),
                _ => Err(Refusal::from(
                    "the lanes of an access are not next to each other",
                )),
            }
        };
        let results = self.lanes[..self.shape.len()]
            .iter()
            .enumerate()
            .map(along)
            .collect::<Attempt<Vec<_>>>()?;
        let map = AffineMap::new(rank as u32, 0, results);
        refuse_unless(
            map.is_projected_permutation(true),
            "two of the loops move along one dimension",
        )?;
        Ok((indices, Path::Along(map)))
    }
}
