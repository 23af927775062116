//! Tiling an op, and computing its operands within the tiles.
//!
//! ```mlir
//! %r = linalg.exp ins(%x : tensor<10xf32>) outs(%y : tensor<10xf32>) -> tensor<10xf32>
//! ```
//! with tiles of 4 becomes
//! ```mlir
//! %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%done = %y) -> tensor<10xf32> {
//!   %size = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
//!   %init = tensor.extract_slice %done[%i] [%size] [1] : tensor<10xf32> to tensor<?xf32>
//!   %input = tensor.extract_slice %x[%i] [%size] [1] : tensor<10xf32> to tensor<?xf32>
//!   %tile = linalg.exp ins(%input : tensor<?xf32>) outs(%init : tensor<?xf32>) -> tensor<?xf32>
//!   %next = tensor.insert_slice %tile into %done[%i] [%size] [1] : tensor<?xf32> into tensor<10xf32>
//!   scf.yield %next : tensor<10xf32>
//! }
//! ```

use laminir::prelude::*;
use laminir_scf as scf;
use laminir_tensor::{
    self as tensor, DestinationStyle, LoopKind, Slice, Span, TiledLoop, TiledLoops, Tiling,
};

use crate::Structure;
use crate::edit::least;

/// The loops that [`tile`] builds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TileLoops {
    /// A nest of `scf.for`.
    For,
    /// One `scf.forall`, which can split no reduction.
    Forall,
}

/// What [`tile`] has built.
#[derive(Clone, Debug)]
pub struct Tiled {
    /// The loops over the tiles, the outermost first. There are none if one tile holds all.
    pub loops: Vec<Op>,
    /// The op that computes one tile.
    pub op: Op,
    /// The slice of each init, if the tiles write each of its elements once.
    init_slices: Vec<Option<Value>>,
}

/// An op with [`Tiling`], or a [`Structured`](crate::Structured) one.
struct Tileable {
    op: Op,
    tiling: Box<dyn Tiling>,
    nest: TiledLoops,
    inits: Vec<Value>,
}

impl Tileable {
    fn of(op: Op, body: &Body) -> Option<Self> {
        let (tiling, inits): (Box<dyn Tiling>, _) = match body.interface::<dyn Tiling>(op) {
            Some(tiling) => {
                let positions =
                    body.ask::<dyn DestinationStyle, _>(op, |it| it.init_positions())?;
                (tiling.into_fields(), body.operands(op)[positions].to_vec())
            }
            None => {
                let structure = Structure::of(op, body)?;
                let inits = structure.inits.clone();
                (Box::new(structure), inits)
            }
        };
        let has_slices = |&operand: &Value| {
            body.type_of(operand)
                .as_memref()
                .is_none_or(|it| it.strides_and_offset().is_some())
        };
        require(body.operands(op).iter().all(has_slices))?;
        Some(Self {
            op,
            nest: tiling.loops(op, body)?,
            tiling,
            inits,
        })
    }

    /// The part of an init that a tile writes.
    fn init_spans(&self, init: usize, tile: &[Option<Span>]) -> Vec<Option<Span>> {
        self.nest.inits[init]
            .iter()
            .map(|&position| tile[position?])
            .collect()
    }

    /// The tile that computes just the box of `result` that `extract` takes of a tensor of the same
    /// shape, if the loops can be split so.
    fn tile_for(
        &self,
        result: Value,
        extract: &tensor::ExtractSlice,
        body: &Body,
    ) -> Option<Vec<Option<Span>>> {
        let slice = extract.slice();
        let number = body.results(self.op).iter().position(|&it| it == result)?;
        let along = &self.nest.inits[number];
        let mut tile = vec![None; self.nest.loops.len()];
        for (dimension, (&offset, &size)) in slice.offsets.iter().zip(&slice.sizes).enumerate() {
            if offset.folded(body) == Mixed::Static(0)
                && tensor::is_size_of(size, extract.source, dimension, body)
            {
                continue;
            }
            let position =
                along[dimension].filter(|&it| self.nest.loops[it].kind == LoopKind::Parallel)?;
            require(along.iter().filter(|&&it| it == Some(position)).count() == 1)?;
            tile[position] = Some(Span { offset, size });
        }
        Some(tile)
    }
}

fn static_size(of: &TiledLoop, body: &Body) -> Option<i64> {
    Some(body.type_of(of.shaped).shape()?[of.dimension]).filter(|&size| size != DYNAMIC)
}

/// Replaces `op` by loops over tiles of these sizes, one for each of its loops from the outermost on.
/// A size of 0, or none, leaves a loop whole. The last tile of a loop may be smaller.
///
/// The op must have [`Tiling`] or be [`Structured`](crate::Structured). The results keep their bits:
/// this declines, with a remark, to reorder a reduction of floats. To split one reduction loop, give
/// those outside it tiles of 1.
pub fn tile(rw: &mut Rewriter, op: Op, sizes: &[i64], loops: TileLoops) -> Option<Tiled> {
    let Some(tileable) = Tileable::of(op, rw) else {
        return rw.decline(op, "it cannot be tiled");
    };
    let steps = match plan(&tileable.nest, sizes, loops, rw) {
        Ok(steps) => steps,
        Err(reason) => return rw.decline(op, reason),
    };
    if steps.is_empty() {
        return Some(Tiled {
            loops: Vec::new(),
            op,
            init_slices: Vec::new(),
        });
    }

    rw.focus(op);
    let bound = |&(position, _): &(usize, i64)| {
        let TiledLoop {
            shaped, dimension, ..
        } = tileable.nest.loops[position];
        tensor::size_of(rw, shaped, dimension)
    };
    let bounds: Vec<Mixed> = steps.iter().map(bound).collect();
    let tensors: Vec<Value> = tileable
        .inits
        .iter()
        .copied()
        .filter(|&it| rw.type_of(it).is_tensor())
        .collect();
    let step_sizes: Vec<Mixed> = steps.iter().map(|&(_, step)| step.into()).collect();
    let nest = match loops {
        TileLoops::For => Nest::enter_fors(rw, &bounds, &step_sizes, tensors),
        TileLoops::Forall => Nest::enter_forall(rw, &bounds, &step_sizes, &tensors),
    };

    let mut tile = vec![None; tileable.nest.loops.len()];
    for ((&(position, step), &bound), &counter) in steps.iter().zip(&bounds).zip(&nest.counters) {
        tile[position] = Some(Span {
            offset: counter.into(),
            size: tile_size(rw, counter, step, bound),
        });
    }
    let wholes = if nest.carried.is_empty() {
        &tileable.inits
    } else {
        &nest.carried
    };
    let slice_of = |(number, &whole): (usize, &Value)| {
        Slice::of_spans(rw, whole, &tileable.init_spans(number, &tile))
    };
    let slices: Vec<Slice> = wholes.iter().enumerate().map(slice_of).collect();
    let inits: Vec<Value> = slices
        .iter()
        .zip(wholes)
        .map(|(slice, &whole)| slice.build(rw, whole))
        .collect();
    let part = tileable.tiling.build_tile(op, &tile, &inits, rw);
    let results = rw.results(part).to_vec();
    nest.finish(rw, &results, &slices);

    rw.focus(op);
    rw.replace(op, nest.loops[0])?;
    let is_written_once = |along: &[Option<usize>]| {
        steps
            .iter()
            .all(|&(position, _)| along.iter().filter(|&&it| it == Some(position)).count() == 1)
    };
    let init_slices = inits
        .iter()
        .zip(&tileable.nest.inits)
        .map(|(&init, along)| is_written_once(along).then_some(init));
    Some(Tiled {
        loops: nest.loops,
        op: part,
        init_slices: init_slices.collect(),
    })
}

/// The position and the step of each loop that is split, or why they cannot be.
fn plan(
    nest: &TiledLoops,
    sizes: &[i64],
    loops: TileLoops,
    body: &Body,
) -> Result<Vec<(usize, i64)>, String> {
    if sizes.len() > nest.loops.len() || sizes.iter().any(|&size| size < 0) {
        return Err(format!(
            "it takes at most {} tile sizes, and none that is negative",
            nest.loops.len()
        ));
    }
    let mut steps = Vec::new();
    // The outermost reduction of which a tile has several iterations.
    let mut long_reduction = None;
    for (position, (&step, tiled)) in sizes.iter().zip(&nest.loops).enumerate() {
        let size = static_size(tiled, body);
        let is_split = step > 0 && size.is_none_or(|size| step < size);
        match (tiled.kind, long_reduction) {
            _ if !is_split => {}
            (LoopKind::Whole, _) => return Err(format!("its loop {position} cannot be split")),
            (LoopKind::Reduction, _) if loops == TileLoops::Forall => {
                return Err(format!("its loop {position} is not parallel"));
            }
            (LoopKind::Reduction, Some(outer)) if !nest.may_reorder => {
                return Err(format!(
                    "splitting its loop {position} would reorder a reduction, unless loop {outer} had tiles of 1"
                ));
            }
            _ => steps.push((position, step)),
        }
        if tiled.kind != LoopKind::Parallel && step != 1 && size.is_none_or(|size| size > 1) {
            long_reduction = long_reduction.or(Some(position));
        }
    }
    Ok(steps)
}

/// Builds the size of the tile that starts at `counter`.
fn tile_size(rw: &mut Rewriter, counter: Value, step: i64, bound: Mixed) -> Mixed {
    if step == 1 || bound.as_static().is_some_and(|bound| bound % step == 0) {
        return step.into();
    }
    let rest = tensor::compute_index(rw, &[bound, counter.into()], |x| &x[0] - &x[1]);
    least(rw, step.into(), rest)
}

/// New loops, whose innermost block has no terminator yet.
struct Nest {
    loops: Vec<Op>,
    counters: Vec<Value>,
    /// The tensors that are written, as the innermost block has them.
    carried: Vec<Value>,
}

impl Nest {
    fn enter_fors(
        rw: &mut Rewriter,
        bounds: &[Mixed],
        steps: &[Mixed],
        tensors: Vec<Value>,
    ) -> Self {
        let zero = rw.index(0);
        let values = |rw: &mut Rewriter, indices: &[Mixed]| {
            indices
                .iter()
                .map(|&it| rw.index_value(it))
                .collect::<Vec<_>>()
        };
        let ranges = values(rw, bounds).into_iter().zip(values(rw, steps));
        let types = rw.types_of(&tensors);

        let mut nest = Self {
            loops: Vec::new(),
            counters: Vec::new(),
            carried: tensors,
        };
        for (bound, step) in ranges {
            let op = rw.build(scf::For::new(zero, bound, step, &nest.carried, &types));
            if !nest.loops.is_empty() {
                rw.build(scf::Yield::new(rw.results(op)));
            }
            nest.enter(rw, op, 1);
        }
        nest
    }

    fn enter_forall(
        rw: &mut Rewriter,
        bounds: &[Mixed],
        steps: &[Mixed],
        tensors: &[Value],
    ) -> Self {
        let zeros = vec![Mixed::Static(0); bounds.len()];
        let op = rw.build(scf::Forall::with_bounds(
            [&zeros, bounds, steps],
            tensors,
            &rw.types_of(tensors),
        ));
        let mut nest = Self {
            loops: Vec::new(),
            counters: Vec::new(),
            carried: Vec::new(),
        };
        nest.enter(rw, op, bounds.len());
        nest
    }

    /// Gives the loop `op` a block with this many counters, and goes there.
    fn enter(&mut self, rw: &mut Rewriter, op: Op, counters: usize) {
        let types = [vec![Type::INDEX; counters], rw.types_of(rw.results(op))].concat();
        let block = rw.create_block(rw.regions(op)[0], None, &types);
        let (counters, carried) = rw.arguments(block).split_at(counters);
        self.loops.push(op);
        self.counters.extend(counters);
        self.carried = carried.to_vec();
        rw.go_to(InsertPoint::End(block));
    }

    /// Ends the innermost block, where each of `tiles` goes to its slice of a carried tensor.
    fn finish(&self, rw: &mut Rewriter, tiles: &[Value], slices: &[Slice]) {
        let updates = tiles.iter().zip(&self.carried).zip(slices);
        if rw.is::<scf::For>(self.loops[0]) {
            let insert = |((&tile, &whole), slice)| {
                rw.value(tensor::InsertSlice::with_slice(tile, whole, slice))
            };
            let next: Vec<Value> = updates.map(insert).collect();
            rw.build(scf::Yield::new(&next));
            return;
        }
        let terminator = rw.build(scf::InParallel::new());
        rw.block(rw.regions(terminator)[0], &[], |rw, _| {
            for ((&tile, &whole), slice) in updates {
                rw.build(tensor::ParallelInsertSlice::with_slice(tile, whole, slice));
            }
        });
    }
}

/// Replaces a `tensor.extract_slice` of an op's result by a tile of that op, and returns the tile's
/// op. The original is erased if nothing else uses it.
///
/// `None` unless the producer can be tiled, has no effects, and is cut only along parallel loops by a
/// slice that keeps all dimensions and has strides of 1.
pub fn fuse_producer(rw: &mut Rewriter, slice: Op) -> Option<Op> {
    let extract = rw.cast::<tensor::ExtractSlice>(slice)?;
    let (producer, tile) = producer_tile(extract.source, &extract, rw)?;
    let number = rw
        .results(producer.op)
        .iter()
        .position(|&it| it == extract.source)?;

    rw.focus(slice);
    let part_of_init = |(number, &init): (usize, &Value)| {
        tensor::part_of(rw, init, &producer.init_spans(number, &tile))
    };
    let inits: Vec<Value> = producer
        .inits
        .iter()
        .enumerate()
        .map(part_of_init)
        .collect();
    let part = producer.tiling.build_tile(producer.op, &tile, &inits, rw);
    let value = tensor::Cast::build(rw, rw.results(part)[number], rw.type_of(extract.result));
    rw.replace(slice, value)?;
    erase_if_dead(producer.op, rw);
    Some(part)
}

/// The op that gives `result`, and its tile for the box that `extract` takes.
fn producer_tile(
    result: Value,
    extract: &tensor::ExtractSlice,
    body: &Body,
) -> Option<(Tileable, Vec<Option<Span>>)> {
    let producer = Tileable::of(body.defining_op(result)?, body)?;
    let slice = extract.slice();
    require(body.is_effect_free(producer.op) && slice.has_unit_strides(body))?;
    require(body.type_of(extract.result).rank() == Some(slice.sizes.len()))?;
    let tile = producer.tile_for(result, extract, body)?;
    Some((producer, tile))
}

fn erase_if_dead(op: Op, rw: &mut Rewriter) {
    if rw.is_dead(op) {
        rw.erase(op);
    }
}

impl Tiled {
    /// Computes within each tile the parts of its operands that it needs, and so on for theirs, as far
    /// as the producers pass `is_wanted` and [can be fused](fuse_producer). Returns the new ops.
    ///
    /// An init is fused only if no reduction was split. A part that several tiles need is computed by
    /// each.
    pub fn fuse_producers(
        &self,
        rw: &mut Rewriter,
        is_wanted: impl Fn(Op, &Body) -> bool,
    ) -> Vec<Op> {
        let mut fused = Vec::new();
        let (Some(&outermost), Some(block)) = (self.loops.first(), rw.block_of(self.op)) else {
            return fused;
        };
        for number in 0..self.init_slices.len() {
            while let Some(op) = self.fuse_init(number, rw, &is_wanted) {
                fused.push(op);
            }
        }

        // From the end up, since a producer's own slices are built before the one that it replaces.
        let mut later = rw.last_op(block).expect("the block has a terminator");
        while let Some(op) = rw.previous_op(later) {
            let source = rw
                .cast::<tensor::ExtractSlice>(op)
                .map(|slice| slice.source);
            let producer = source
                .filter(|&it| !rw.is_defined_inside(it, outermost))
                .and_then(|it| rw.defining_op(it));
            match producer
                .filter(|&it| is_wanted(it, rw))
                .and_then(|_| fuse_producer(rw, op))
            {
                Some(new) => fused.push(new),
                None => later = op,
            }
        }
        rw.focus(outermost);
        fused
    }

    /// Lets the loops start from the init of the op that computes this one, and runs that op on each
    /// slice before it is used.
    fn fuse_init(
        &self,
        number: usize,
        rw: &mut Rewriter,
        is_wanted: &dyn Fn(Op, &Body) -> bool,
    ) -> Option<Op> {
        let extract = rw.producer::<tensor::ExtractSlice>(self.init_slices[number]?)?;
        let outermost = self.loops[0];
        let position = rw.operands(outermost).len() - self.init_slices.len() + number;
        let start = rw.operands(outermost)[position];
        let (producer, tile) = producer_tile(start, &extract, rw)?;
        require(producer.inits.len() == 1 && is_wanted(producer.op, rw))?;

        let part = rw.at(InsertPoint::After(extract.id), |rw| {
            producer
                .tiling
                .build_tile(producer.op, &tile, &[extract.result], rw)
        });
        let is_later = |rw: &Rewriter, it: Use| {
            let user = rw
                .ancestors(it.op)
                .chain([it.op])
                .find(|&op| rw.block_of(op) == rw.block_of(part));
            user.is_some_and(|user| rw.is_before(part, user))
        };
        rw.replace_uses_where(extract.result, rw.result(part), is_later);
        rw.set_operand(outermost, position, producer.inits[0]);
        erase_if_dead(producer.op, rw);
        Some(part)
    }
}
