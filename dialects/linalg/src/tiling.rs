//! How the ops of this dialect compute one tile.

use laminir::prelude::*;
use laminir_arith::{AddI, AndI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, XOrI};
use laminir_tensor::{
    self as tensor, LoopKind, Span, TiledLoop, TiledLoops, Tiling, compute_index, part_of, size_of,
};

use crate::edit::{evaluate, least};
use crate::payload::has_flags;
use crate::{
    CopyElements, Generic, LinalgOp, LoopIndex, Outline, Pack, Softmax, Structure, UnPack,
    build_named, shape_of,
};

impl Tiling for LinalgOp {
    fn loops(&self, op: Op, body: &Body) -> Option<TiledLoops> {
        self.0.loops(op, body)
    }

    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op {
        self.0.build_tile(op, tile, inits, rw)
    }
}

impl Tiling for Structure {
    fn loops(&self, _: Op, body: &Body) -> Option<TiledLoops> {
        // Tiles run the iterations in another order.
        let only_reads =
            |inner| body.all_effects(inner, |_, effect| effect.kind == EffectKind::Read);
        require(body.ops(self.block).all(only_reads))?;

        let operands = self.operands();
        let shapes = self.shapes(body);
        let mut loops = Vec::new();
        for position in 0..self.iterators.len() {
            let is_dynamic = |&(operand, at): &(usize, usize)| shapes[operand][at] == DYNAMIC;
            let (operand, dimension) = self.dimensions_of(position).min_by_key(is_dynamic)?;
            loops.push(TiledLoop {
                kind: self.loop_kind(position),
                shaped: operands[operand],
                dimension,
            });
        }
        let loops_of = |map: &AffineMap| {
            map.results()
                .iter()
                .map(|it| Some(it.as_dim()? as usize))
                .collect()
        };
        Some(TiledLoops {
            loops,
            inits: self.init_maps().iter().map(loops_of).collect(),
            may_reorder: self.may_reorder(body),
        })
    }

    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op {
        let mut inputs = Vec::new();
        for (&input, map) in self.inputs.iter().zip(&self.maps) {
            let span =
                |(dimension, subscript)| self.span_of(subscript, (input, dimension), tile, rw);
            let spans: Vec<_> = map.results().iter().enumerate().map(span).collect();
            inputs.push(part_of(rw, input, &spans));
        }
        let outline = Outline {
            inputs,
            inits: inits.to_vec(),
            ..self.outline.clone()
        };

        // The custom form of a named op would not show that its indices are shifted.
        let new = if self.indices(rw).is_empty() || rw.is::<Generic>(op) {
            rw.blueprint(op)
                .with_operands(&outline.operands())
                .with_result_types(&outline.result_types(rw))
        } else {
            Generic::with_outline(&outline, rw).untyped()
        };
        let new = rw.build(new);
        rw.clone_blocks(
            None,
            rw.regions(op)[0],
            rw.regions(new)[0],
            &mut Mapping::default(),
        );

        let part = Structure::of(new, rw).expect("it is as structured as the original");
        part.replace_indices(rw, |rw, position| {
            let index = rw.value(LoopIndex::new(position as i64));
            let offset = tile[position].map_or(Mixed::Static(0), |span| span.offset);
            if offset == Mixed::Static(0) {
                return index;
            }
            let offset = rw.index_value(offset);
            rw.value(AddI::new(index, offset))
        });
        new
    }
}

/// The factor of each loop in `subscript` and then its constant, if it is a sum of such terms of
/// which none is negative.
fn rising_form(subscript: &AffineExpr, loops: usize) -> Option<Vec<i64>> {
    subscript
        .linear_form(loops as u32, 0)
        .filter(|factors| factors.iter().all(|&factor| factor >= 0))
}

impl Structure {
    fn loop_kind(&self, position: usize) -> LoopKind {
        let uses_it = |subscript: &&AffineExpr| subscript.uses_dim(position as u32);
        let (input_maps, init_maps) = self.maps.split_at(self.inputs.len());
        let mut read = input_maps
            .iter()
            .flat_map(AffineMap::results)
            .filter(uses_it);
        let mut written = init_maps
            .iter()
            .flat_map(AffineMap::results)
            .filter(uses_it);
        if read.any(|it| rising_form(it, self.iterators.len()).is_none())
            || written.any(|it| it.as_dim().is_none())
        {
            LoopKind::Whole
        } else if self.is_independent(position) {
            LoopKind::Parallel
        } else {
            LoopKind::Reduction
        }
    }

    /// Whether each init is combined by one integer op that is associative and commutative.
    fn may_reorder(&self, body: &Body) -> bool {
        let kinds = [
            AddI::kind,
            MulI::kind,
            AndI::kind,
            OrI::kind,
            XOrI::kind,
            MaxSI::kind,
            MinSI::kind,
            MaxUI::kind,
            MinUI::kind,
        ];
        let accumulators = &body.arguments(self.block)[self.inputs.len()..];
        accumulators
            .iter()
            .zip(self.yielded(body))
            .all(|(&old, &new)| {
                body.defining_op(new).is_some_and(|combiner| {
                    kinds.iter().any(|kind| kind() == body.kind(combiner))
                        && !has_flags(combiner, body)
                        && body.users(old).eq([combiner])
                        && body.has_one_use(new)
                })
            })
    }

    /// The elements of a dimension of an input that `subscript` reaches in a tile. They start early
    /// by its constant, so that the same subscript fits the slice.
    fn span_of(
        &self,
        subscript: &AffineExpr,
        (input, dimension): (Value, usize),
        tile: &[Option<Span>],
        rw: &mut Rewriter,
    ) -> Option<Span> {
        if let Some(position) = subscript.as_dim() {
            return tile[position as usize];
        }
        require(
            (0..)
                .zip(tile)
                .any(|(position, span)| span.is_some() && subscript.uses_dim(position)),
        )?;
        let constant = rising_form(subscript, tile.len())?[tile.len()];

        let whole = self.sizes(rw);
        let offsets: Vec<Mixed> = tile
            .iter()
            .map(|span| span.map_or(Mixed::Static(0), |span| span.offset))
            .collect();
        let sizes: Vec<Mixed> = tile
            .iter()
            .zip(&whole)
            .map(|(span, &all)| span.map_or(all, |span| span.size))
            .collect();
        let last: Vec<AffineExpr> = (0..tile.len() as u32)
            .map(|it| AffineExpr::dim(it) - 1)
            .collect();
        let offset = evaluate(rw, &(subscript - constant), &offsets);
        let size = evaluate(rw, &(subscript.replace(&last, &[]) + 1), &sizes);
        if sizes
            .iter()
            .all(|size| size.as_static().is_some_and(|size| size > 0))
        {
            return Some(Span { offset, size });
        }

        // Where some loop does not run, the input need not be large enough.
        let end = size_of(rw, input, dimension);
        let offset = least(rw, offset, end);
        let room = compute_index(rw, &[end, offset], |x| &x[0] - &x[1]);
        let size = least(rw, size, room);
        let [size, zero] = [size, Mixed::Static(0)].map(|it| rw.index_value(it));
        Some(Span {
            offset,
            size: rw.folded(MaxSI::new(size, zero)).into(),
        })
    }
}

/// Builds a copy of `op`, which has no region, on another input and init.
fn build_on(op: Op, input: Value, init: Value, rw: &mut Rewriter) -> Op {
    let mut operands = rw.operands(op).to_vec();
    operands[..2].copy_from_slice(&[input, init]);
    let result_type = Some(rw.type_of(init)).filter(|ty| ty.is_tensor());
    rw.build(
        rw.blueprint(op)
            .with_operands(&operands)
            .with_result_types(result_type.as_slice()),
    )
}

fn parallel_if(may_split: bool) -> LoopKind {
    if may_split {
        LoopKind::Parallel
    } else {
        LoopKind::Whole
    }
}

impl Tiling for Softmax {
    fn loops(&self, _: Op, body: &Body) -> Option<TiledLoops> {
        let dimensions = 0..shape_of(self.init, body).len() as i64;
        Some(TiledLoops::over(
            self.init,
            dimensions.map(|it| parallel_if(it != self.dimension)),
        ))
    }

    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op {
        let input = part_of(rw, self.input, tile);
        build_on(op, input, inits[0], rw)
    }
}

impl Tiling for Pack {
    fn loops(&self, _: Op, body: &Body) -> Option<TiledLoops> {
        let outer = shape_of(self.source, body).len();
        let dimensions = 0..shape_of(self.init, body).len();
        Some(TiledLoops::over(
            self.init,
            dimensions.map(|it| parallel_if(it < outer)),
        ))
    }

    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op {
        let packing = self.packing(rw).expect("the op is verified");
        let mut spans = Vec::new();
        for dimension in 0..packing.outer.len() {
            let span = tile[packing.outer_of(dimension)];
            let (Some(span), Some(inner)) = (span, packing.tile_of(dimension)) else {
                spans.push(span);
                continue;
            };
            let [mut offset, mut size] = [span.offset, span.size]
                .map(|it| tensor::product_of(rw, &[it, packing.tiles[inner]]));
            if self.padding.is_some() {
                let end = size_of(rw, self.source, dimension);
                offset = least(rw, offset, end);
                let room = compute_index(rw, &[end, offset], |x| &x[0] - &x[1]);
                size = least(rw, size, room);
            }
            spans.push(Some(Span { offset, size }));
        }
        let source = part_of(rw, self.source, &spans);
        build_on(op, source, inits[0], rw)
    }
}

impl Tiling for UnPack {
    fn loops(&self, _: Op, body: &Body) -> Option<TiledLoops> {
        let packing = self.packing(body)?;
        let may_split = |it| {
            packing
                .tile_of(it)
                .is_none_or(|inner| self.static_tiles[inner] != DYNAMIC)
        };
        Some(TiledLoops::over(
            self.init,
            (0..packing.outer.len()).map(may_split).map(parallel_if),
        ))
    }

    /// A span need not start or end with a packed tile. All those that it touches are unpacked, and
    /// it is cut out of them.
    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op {
        let packing = self.packing(rw).expect("the op is verified");
        let mut packed = vec![None; shape_of(self.source, rw).len()];
        let mut sizes = tensor::sizes_of(rw, inits[0]);
        let mut kept = vec![None; tile.len()];
        for (dimension, &span) in tile.iter().enumerate() {
            packed[packing.outer_of(dimension)] = span;
            let (Some(Span { offset, size }), Some(inner)) = (span, packing.tile_of(dimension))
            else {
                continue;
            };
            let step = self.static_tiles[inner];
            let first = compute_index(rw, &[offset], |x| x[0].floor_div(step));
            let skipped = compute_index(rw, &[offset], |x| &x[0] % step);
            let count = compute_index(rw, &[skipped, size], |x| (&x[0] + &x[1]).ceil_div(step));
            packed[packing.outer_of(dimension)] = Some(Span {
                offset: first,
                size: count,
            });
            sizes[dimension] = compute_index(rw, &[count], |x| &x[0] * step);
            kept[dimension] = Some(Span {
                offset: skipped,
                size,
            });
        }

        let source = part_of(rw, self.source, &packed);
        if kept.iter().all(Option::is_none) {
            return build_on(op, source, inits[0], rw);
        }
        let room = rw.value(tensor::Empty::with_sizes(
            &sizes,
            rw.type_of(source).element(),
        ));
        let unpacked = build_on(op, source, room, rw);
        let wanted = part_of(rw, rw.result(unpacked), &kept);
        build_named(rw, CopyElements::new(&[wanted], inits, &rw.types_of(inits)))
            .expect("the elements are of one type")
    }
}
