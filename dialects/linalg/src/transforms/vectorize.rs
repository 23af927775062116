//! Computing all the results of a structured op at once, in vectors.
//!
//! The parallel loops become the dimensions of the vectors. The others stay loops, around the body, so
//! each lane is combined in the order that its element was. A `linalg.matmul` of 4x8 by 8x16 becomes
//!
//! ```mlir
//! %start = vector.transfer_read %c[%c0, %c0] : tensor<4x16xf32>, vector<4x16xf32>
//! %sums = scf.for %k = %c0 to %c8 step %c1 iter_args(%sum = %start) -> vector<4x16xf32> {
//!   %column = vector.transfer_read %a[%c0, %k] {permutation_map = affine_map<(i, k) -> (i, 0)>} ...
//!   %row = vector.transfer_read %b[%k, %c0] {permutation_map = affine_map<(k, j) -> (0, j)>} ...
//!   %product = arith.mulf %column, %row : vector<4x16xf32>
//!   %next = arith.addf %sum, %product : vector<4x16xf32>
//!   scf.yield %next : vector<4x16xf32>
//! }
//! %r = vector.transfer_write %sums, %c[%c0, %c0] : vector<4x16xf32>, tensor<4x16xf32>
//! ```

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;
use laminir_scf as scf;
use laminir_tensor as tensor;
use laminir_vector as vector;

use crate::edit::subscripts;
use crate::{LoopIndex, Structure};

/// The most lanes in a vector. An op with more elements is to be tiled first.
const MAX_LANES: i64 = 1 << 16;

/// Replaces a structured op by `vector` ops that give the same bits. It declines, with a remark, unless:
///
/// - Each parallel loop has a static size, or one that an `affine.min` bounds, as that of a
///   [tile](crate::tile) is.
/// - Along each parallel loop, an operand is the same, or has neighbouring elements of one dimension.
/// - The ops of the body that depend on a parallel loop are `Elementwise`. Where a size is only
///   bounded, they run on lanes that are then dropped, so they must also be unable to fail.
pub fn vectorize(rw: &mut Rewriter, op: Op) -> Option<()> {
    let plan = match Structure::of(op, rw)
        .ok_or("it is not structured")
        .and_then(|it| Plan::new(it, rw))
    {
        Ok(plan) => plan,
        Err(reason) => return rw.decline(op, reason),
    };
    rw.focus(op);
    let results = plan.build(rw);
    rw.replace(op, results)
}

struct Plan {
    op: Structure,
    /// The loop of each dimension of the vectors.
    lanes: Vec<usize>,
    shape: Vec<i64>,
    /// For each dimension of the vectors, whether its loop is sure to fill it.
    is_full: Vec<bool>,
    /// For each operand and each dimension of the vectors, the operand's that it runs along, if any.
    axes: Vec<Vec<Option<usize>>>,
}

impl Plan {
    fn new(op: Structure, body: &Body) -> Result<Self, &'static str> {
        let loops = op.iterators.len();
        let mut lanes: Vec<usize> = (0..loops).filter(|&it| op.is_independent(it)).collect();
        if lanes.is_empty() {
            return Err("it has no parallel loop");
        }
        // In the order of the first init, that is written with no transposition.
        let first_init = op.init_maps().first().ok_or("it has no init")?;
        lanes.sort_by_key(|&it| {
            first_init
                .results()
                .iter()
                .position(|result| result.as_dim() == Some(it as u32))
        });
        let is_lane = |subscript: &AffineExpr| {
            subscript
                .as_dim()
                .is_some_and(|it| lanes.contains(&(it as usize)))
        };
        if !op
            .init_maps()
            .iter()
            .flat_map(AffineMap::results)
            .all(|it| is_lane(it) || it.as_constant().is_some())
        {
            return Err("an init is indexed by a loop that is not parallel");
        }

        let sizes = op.static_sizes(body);
        let is_full: Vec<bool> = lanes.iter().map(|&it| sizes[it] != DYNAMIC).collect();
        let size = |&position: &usize| {
            Some(sizes[position])
                .filter(|&it| it != DYNAMIC)
                .or_else(|| bound(&op, position, body))
        };
        let shape: Vec<i64> = lanes
            .iter()
            .map(size)
            .collect::<Option<_>>()
            .ok_or("the size of a parallel loop has no static bound")?;
        let count = shape.iter().try_fold(1_i64, |count, &size| {
            count.checked_mul(size).filter(|_| size > 0)
        });
        if sizes.contains(&0) || count.is_none_or(|count| count > MAX_LANES) {
            return Err("it has no elements, or too many");
        }

        let axes = op
            .maps
            .iter()
            .map(|map| axes(map, &lanes))
            .collect::<Option<_>>();
        let axes = axes.ok_or("a parallel loop does not run along neighbouring elements")?;
        let plan = Self {
            op,
            lanes,
            shape,
            is_full,
            axes,
        };
        plan.check_body(body)?;
        Ok(plan)
    }

    fn check_body(&self, body: &Body) -> Result<(), &'static str> {
        let is_number = |value: &Value| body.type_of(*value).width().is_some();
        let arguments = body.arguments(self.op.block);
        if !arguments.iter().all(is_number) {
            return Err("its elements are not integers or floats");
        }
        let is_shaped = |&(_, operand): &(&Value, Value)| body.type_of(operand).is_shaped();
        let mut varying: HashSet<Value> = arguments
            .iter()
            .zip(self.op.operands())
            .filter(is_shaped)
            .map(|(&it, _)| it)
            .collect();
        for op in self.op.payload(body) {
            if !body.regions(op).is_empty() || !body.is_effect_free(op) {
                return Err("its body has an op with a region or an effect");
            }
            if self.is_full.contains(&false) && !body.is_speculatable(op) {
                return Err("its body could fail on the lanes beyond a dynamic size");
            }
            if body
                .cast::<LoopIndex>(op)
                .is_some_and(|index| self.lanes.contains(&(index.dim as usize)))
            {
                varying.extend(body.results(op));
            } else if body
                .operands(op)
                .iter()
                .any(|operand| varying.contains(operand))
            {
                let mut values = body.operands(op).iter().chain(body.results(op));
                if !body.kind(op).has(Trait::Elementwise) || !values.all(is_number) {
                    return Err("its body has an op that is not elementwise");
                }
                varying.extend(body.results(op));
            }
        }

        // Read for lanes that do not exist, the first element along a window may be out of bounds.
        let is_plain = |it: &AffineExpr| {
            it.as_dim().is_some() || self.lanes.iter().any(|&lane| it.uses_dim(lane as u32))
        };
        if self.is_full.contains(&false)
            && !self
                .op
                .maps
                .iter()
                .flat_map(AffineMap::results)
                .all(is_plain)
        {
            return Err(
                "it has a dynamic size, and a subscript that is in bounds only if that is not 0",
            );
        }
        Ok(())
    }

    fn vector_of(&self, element: Type) -> Type {
        VectorType::new(self.shape.clone(), element).into()
    }

    /// Returns the new tensors.
    fn build(&self, rw: &mut Rewriter) -> Vec<Value> {
        let first_init = self.op.inputs.len();
        let mut counters = vec![Mixed::Static(0); self.op.iterators.len()];
        let sizes = self.op.sizes(rw);
        let reductions: Vec<usize> = (0..counters.len())
            .filter(|it| !self.lanes.contains(it))
            .collect();

        let mut start = Vec::new();
        for (operand, &init) in (first_init..).zip(&self.op.inits) {
            let is_needed = self.op.reads(operand, rw) || !reductions.is_empty();
            start.push(if is_needed {
                self.read(operand, &counters, rw)
            } else {
                init
            });
        }
        let vectors = self.build_loops(rw, &reductions, &sizes, &mut counters, start);

        let counters = vec![Mixed::Static(0); counters.len()];
        let mut results = Vec::new();
        for ((operand, &init), value) in (first_init..).zip(&self.op.inits).zip(vectors) {
            let indices = subscripts(rw, &self.op.maps[operand], &counters);
            let (map, in_bounds) = self.transfer(operand);
            let result_type = Some(rw.type_of(init)).filter(|ty| ty.is_tensor());
            let write = vector::TransferWrite::new(
                value,
                init,
                &indices,
                &map,
                None,
                in_bounds,
                result_type,
            );
            let write = rw.build(write);
            results.extend(rw.results(write));
        }
        results
    }

    /// Builds an `scf.for` for each of `reductions`, around the body.
    fn build_loops(
        &self,
        rw: &mut Rewriter,
        reductions: &[usize],
        sizes: &[Mixed],
        counters: &mut [Mixed],
        carried: Vec<Value>,
    ) -> Vec<Value> {
        let Some((&position, inner)) = reductions.split_first() else {
            return self.build_body(rw, counters, &carried);
        };
        scf::For::build(
            rw,
            Mixed::Static(0)..sizes[position],
            carried,
            |rw, counter, carried| {
                counters[position] = counter.into();
                self.build_loops(rw, inner, sizes, counters, carried)
            },
        )
    }

    fn build_body(&self, rw: &mut Rewriter, counters: &[Mixed], carried: &[Value]) -> Vec<Value> {
        let arguments = rw.arguments(self.op.block).to_vec();
        let mut mapping = Mapping::default();
        mapping.insert_all(&arguments[self.op.inputs.len()..], carried);
        for (operand, &input) in self.op.inputs.iter().enumerate() {
            let is_loaded = rw.type_of(input).is_shaped() && self.op.reads(operand, rw);
            mapping.insert(
                arguments[operand],
                if is_loaded {
                    self.read(operand, counters, rw)
                } else {
                    input
                },
            );
        }

        for op in self.op.payload(rw) {
            let is_varying =
                |&operand: &Value| rw.type_of(mapping.get(operand)) != rw.type_of(operand);
            if let Some(index) = rw.cast::<LoopIndex>(op) {
                mapping.insert(
                    index.result,
                    self.build_index(index.dim as usize, counters, rw),
                );
            } else if rw.operands(op).iter().any(is_varying) {
                let operands = rw.operands(op).to_vec();
                let operands: Vec<Value> = operands
                    .into_iter()
                    .map(|it| self.spread(mapping.get(it), rw))
                    .collect();
                let types: Vec<Type> = rw
                    .results(op)
                    .iter()
                    .map(|&it| self.vector_of(rw.type_of(it)))
                    .collect();
                let new = rw.build(
                    rw.blueprint(op)
                        .with_operands(&operands)
                        .with_result_types(&types),
                );
                mapping.insert_all(rw.results(op), rw.results(new));
            } else {
                rw.clone_op(None, op, &mut mapping);
            }
        }
        let yielded = self.op.yielded(rw).to_vec();
        yielded
            .into_iter()
            .map(|value| self.spread(mapping.get(value), rw))
            .collect()
    }

    /// `value` in all lanes, unless it has them.
    fn spread(&self, value: Value, rw: &mut Rewriter) -> Value {
        let ty = self.vector_of(rw.type_of(value).element());
        if rw.type_of(value) == ty {
            value
        } else {
            rw.value(vector::Broadcast::new(value, ty))
        }
    }

    fn build_index(&self, position: usize, counters: &[Mixed], rw: &mut Rewriter) -> Value {
        let Some(dimension) = self.lanes.iter().position(|&it| it == position) else {
            return rw.index_value(counters[position]);
        };
        let mut shape = vec![self.shape[dimension]];
        let mut numbers = rw.value(vector::Iota::new(
            VectorType::new(shape.clone(), Type::INDEX).into(),
        ));
        shape.resize(self.shape.len() - dimension, 1);
        if shape.len() > 1 {
            numbers = rw.value(vector::ShapeCast::new(
                numbers,
                VectorType::new(shape, Type::INDEX).into(),
            ));
        }
        self.spread(numbers, rw)
    }

    /// The permutation map of a transfer of this operand, and which of its results stay in bounds.
    fn transfer(&self, operand: usize) -> (AffineMap, Vec<bool>) {
        let axes = &self.axes[operand];
        let result = |axis: &Option<usize>| {
            axis.map_or(AffineExpr::constant(0), |it| AffineExpr::dim(it as u32))
        };
        let map = AffineMap::new(
            self.op.maps[operand].results().len() as u32,
            0,
            axes.iter().map(result),
        );

        // If a loop does not run, a window need not fit.
        let all_run = !self.is_full.contains(&false);
        let subscripts = self.op.maps[operand].results();
        let stays = |(axis, &is_full): (&Option<usize>, &bool)| {
            axis.is_none_or(|axis| all_run || is_full && subscripts[axis].as_dim().is_some())
        };
        (map, axes.iter().zip(&self.is_full).map(stays).collect())
    }

    fn read(&self, operand: usize, counters: &[Mixed], rw: &mut Rewriter) -> Value {
        let base = self.op.operands()[operand];
        let element = rw.type_of(base).element();
        let indices = subscripts(rw, &self.op.maps[operand], counters);
        let padding = rw.zero(element).expect("the elements are numbers");
        let (map, in_bounds) = self.transfer(operand);
        rw.value(vector::TransferRead::new(
            base,
            &indices,
            &map,
            padding,
            None,
            in_bounds,
            self.vector_of(element),
        ))
    }
}

/// For each of `lanes`, the result of `map` that grows by 1 with that loop. `None` if a result depends
/// on them in another way.
fn axes(map: &AffineMap, lanes: &[usize]) -> Option<Vec<Option<usize>>> {
    let mut axes = vec![None; lanes.len()];
    for (axis, subscript) in map.results().iter().enumerate() {
        let mut used = (0..lanes.len()).filter(|&it| subscript.uses_dim(lanes[it] as u32));
        if let Some(lane) = used.next() {
            require(
                used.next().is_none()
                    && subscript.linear_form(map.num_dims(), 0)?[lanes[lane]] == 1,
            )?;
            require(axes[lane].replace(axis).is_none())?;
        }
    }
    Some(axes)
}

/// A constant that the size of this loop does not pass: that of an `affine.min` which gives the size
/// of a slice.
fn bound(op: &Structure, position: usize, body: &Body) -> Option<i64> {
    let operands = op.operands();
    op.dimensions_of(position).find_map(|(operand, dimension)| {
        let sliced = memref::Cast::most_static(operands[operand], body);
        let size = tensor::known_size(sliced, dimension, body)?.folded(body);
        let Mixed::Dynamic(size) = size else {
            return size.as_static();
        };
        let least = body.producer::<affine::Min>(size)?;
        least
            .map
            .results()
            .iter()
            .filter_map(AffineExpr::as_constant)
            .min()
    })
}
