//! Adds ops to a [`Graph`]. What an op means is read from its indexing maps and its body alone.

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_kernels::{Nest, Node, Polynomial};
use laminir_linalg::{LoopIndex, Structure};
use laminir_tensor as tensor;

use crate::graph::{Computation, Graph, Part, Source, TensorId};

/// The most ops of a body, and the most points of an op with static sizes.
const MAX_PAYLOAD: usize = 1000;
const MAX_POINTS: i64 = 1 << 48;
/// The most terms of a size or an offset that is followed through sums and products.
const MAX_TERMS: usize = 4;
/// The most dimensions of a tensor, and the most loops of an op.
const MAX_RANK: usize = Nest::MAX_LOOPS / 2;

fn is_number(ty: Type) -> bool {
    let is_float = matches!(
        ty.as_float(),
        Some(FloatFormat::F16 | FloatFormat::BF16 | FloatFormat::F32 | FloatFormat::F64)
    );
    is_float || ty.is_signless_or_index() && matches!(ty.width(), Some(1 | 8 | 16 | 32 | 64))
}

fn is_modest(sizes: &[i64]) -> bool {
    let mut known = sizes.iter().filter(|&&size| size != DYNAMIC);
    let points = known.try_fold(1, |product: i64, &size| product.checked_mul(size.max(1)));
    sizes.len() <= MAX_RANK && points.is_some_and(|it| it <= MAX_POINTS)
}

fn is_plain_tensor(ty: Type) -> bool {
    ty.as_tensor()
        .is_some_and(|it| it.encoding.is_none() && is_number(it.element) && is_modest(&it.shape))
}

impl Graph {
    /// Takes `op`, which `rw` is before, if that can be done. It then belongs to the graph or is gone.
    pub fn read(&mut self, rw: &mut Rewriter, op: Op) -> bool {
        if let Some(dim) = rw.cast::<tensor::Dim>(op) {
            return self.read_dim(rw, &dim).is_some();
        }
        self.follow_index(op, rw);

        let mut values = rw.operands(op).iter().chain(rw.results(op));
        let is_known =
            |&value: &Value| is_number(rw.type_of(value)) || is_plain_tensor(rw.type_of(value));
        if rw.results(op).is_empty() || !values.all(is_known) {
            return false;
        }
        let is_read = match Structure::of(op, rw) {
            Some(structure) => self.read_structured(rw, structure),
            None => self.read_rearrangement(rw, op),
        };
        self.ops.extend(is_read.map(|()| op));
        is_read.is_some()
    }

    /// Sizes that are asked twice must be seen to be equal.
    fn read_dim(&mut self, rw: &mut Rewriter, op: &View<tensor::Dim>) -> Option<()> {
        let dimension = usize::try_from(rw.constant_int(op.index)?).ok()?;
        let ty = rw.type_of(op.source);
        require(is_plain_tensor(ty) && dimension < ty.rank()?)?;
        let source = self.tensor(rw, op.source);
        let size = self.tensors[source].shape[dimension].clone();
        let value = self.bindings.value(rw, &size);
        self.indices.insert(value, size);
        rw.replace(op, value)
    }

    /// Notes a sum or a product of indices, with which a front end may compute a size.
    fn follow_index(&mut self, op: Op, body: &Body) -> Option<()> {
        let is_sum = body.is::<arith::AddI>(op);
        require(
            (is_sum || body.is::<arith::MulI>(op)) && body.type_of(body.result(op)) == Type::INDEX,
        )?;
        let [left, right] =
            [0, 1].map(|it| self.index(Mixed::Dynamic(body.operands(op)[it]), body));
        let result = if is_sum {
            &left + &right
        } else {
            &left * &right
        };
        require(
            result.terms().count() <= MAX_TERMS && result.variables().count() <= 2 * MAX_TERMS,
        )?;
        self.indices.insert(body.result(op), result);
        Some(())
    }

    /// The tensor that `value` is. A scalar is one of rank 0.
    fn tensor(&mut self, rw: &mut Rewriter, value: Value) -> TensorId {
        if let Some(&id) = self.by_value.get(&value) {
            return id;
        }
        let ty = rw.type_of(value);
        let sizes = match rw.producer::<tensor::Empty>(value) {
            Some(empty) => Mixed::join(&empty.sizes, ty.shape().unwrap_or_default()),
            None if ty.is_tensor() => tensor::sizes_of(rw, value),
            None => Vec::new(),
        };
        let shape = sizes.into_iter().map(|size| self.index(size, rw)).collect();

        let is_sparse = |it: &Attribute| matches!(*it.kind(), AttributeKind::Sparse(_));
        let elements = rw
            .constant(value)
            .filter(|it| !is_sparse(it))
            .and_then(|it| it.elements().ok());
        let zero = || Node::Constant(Attribute::zero(ty.element()).expect("it is a number"));
        let source = match elements {
            _ if !ty.is_tensor() => Source::Splat(self.scalar(value, rw)),
            _ if rw.producer::<tensor::Empty>(value).is_some() => Source::Splat(zero()),
            Some(dense) if dense.is_splat() => {
                Source::Splat(dense.element(0).map_or_else(zero, Node::Constant))
            }
            Some(dense) => Source::Constant(dense),
            None => Source::Outside,
        };
        let id = self.add(value, shape, ty.element(), source, &[]);
        self.by_value.insert(value, id);
        id
    }

    /// Adds the tensor that the result `value` is. Its type knows some sizes best.
    fn define(
        &mut self,
        value: Value,
        mut shape: Vec<Polynomial>,
        source: Source,
        operands: &[TensorId],
        body: &Body,
    ) {
        let ty = body.type_of(value);
        for (size, &known) in shape.iter_mut().zip(ty.shape().unwrap_or_default()) {
            if known != DYNAMIC {
                *size = known.into();
            }
        }
        let id = self.add(value, shape, ty.element(), source, operands);
        self.by_value.insert(value, id);
    }

    fn read_structured(&mut self, rw: &mut Rewriter, op: Structure) -> Option<()> {
        let count = op.iterators.len();
        require(op.is_on_tensors(rw) && is_modest(&op.static_sizes(rw)))?;
        let (gathered, captured) = read_payload(&op, rw)?;
        let reductions = reduction_loops(&op)?;
        let mut subscripts = Vec::new();
        for map in &op.maps {
            let linear = |expr: &AffineExpr| {
                let factors = expr.linear_form(count as u32, 0)?;
                let term =
                    |position: usize| &Polynomial::counter(position) * &factors[position].into();
                Some((0..count).fold(Polynomial::from(factors[count]), |sum, it| &sum + &term(it)))
            };
            subscripts.push(
                map.results()
                    .iter()
                    .map(linear)
                    .collect::<Option<Vec<_>>>()?,
            );
        }

        let operands: Vec<TensorId> = op
            .operands()
            .into_iter()
            .map(|it| self.tensor(rw, it))
            .collect();
        let mut sizes = Vec::new();
        for position in 0..count {
            let all = op
                .dimensions_of(position)
                .map(|(operand, dimension)| &self.tensors[operands[operand]].shape[dimension]);
            sizes.push(all.min_by_key(|size| size.as_constant().is_none())?.clone());
        }
        let mut read: Vec<TensorId> = gathered
            .into_iter()
            .chain(captured)
            .map(|it| self.tensor(rw, it))
            .collect();
        read.extend(
            (0..operands.len())
                .filter(|&it| op.reads(it, rw) || !reductions.is_empty())
                .map(|it| operands[it]),
        );

        let results = rw.results(op.op).to_vec();
        let shapes: Vec<Vec<Polynomial>> = subscripts[op.inputs.len()..]
            .iter()
            .map(|of_init| {
                let size =
                    |subscript: &Polynomial| subscript.at(|position| sizes[position].clone());
                of_init.iter().map(size).collect()
            })
            .collect();
        let computation = self.computations.len();
        self.computations.push(Computation {
            structure: op,
            sizes,
            reductions,
            operands: operands.into_iter().zip(subscripts).collect(),
            first_result: self.tensors.len(),
        });
        for (result, (value, shape)) in results.into_iter().zip(shapes).enumerate() {
            self.define(
                value,
                shape,
                Source::Computed {
                    computation,
                    result,
                },
                &read,
                rw,
            );
        }
        Some(())
    }

    fn read_rearrangement(&mut self, rw: &mut Rewriter, op: Op) -> Option<()> {
        if let Some(slice) = rw.cast::<tensor::ExtractSlice>(op) {
            self.read_slice(rw, &slice);
        } else if let Some(pad) = rw.cast::<tensor::Pad>(op) {
            self.read_pad(rw, &pad)?;
        } else if let Some(concat) = rw.cast::<tensor::Concat>(op) {
            self.read_concat(rw, &concat);
        } else {
            let is_reshape = rw.is::<tensor::CollapseShape>(op) || rw.is::<tensor::ExpandShape>(op);
            require(is_reshape || rw.is::<tensor::Cast>(op))?;
            let source = self.tensor(rw, rw.operands(op)[0]);
            let shape = self.reshaped(op, source, rw);
            self.define(
                rw.result(op),
                shape,
                Source::Reshaped(source),
                &[source],
                rw,
            );
        }
        Some(())
    }

    fn reshaped(&mut self, op: Op, source: TensorId, body: &Body) -> Vec<Polynomial> {
        let old = self.tensors[source].shape.clone();
        if let Some(collapse) = body.cast::<tensor::CollapseShape>(op) {
            let product =
                |group: &Vec<usize>| Polynomial::product(group.iter().map(|&it| &old[it]));
            return collapse.groups.iter().map(product).collect();
        }
        let Some(expand) = body.cast::<tensor::ExpandShape>(op) else {
            return old;
        };

        // A size that was computed as a quotient is better known as what is left of its group.
        let mut shape: Vec<Polynomial> = expand
            .output_shape()
            .into_iter()
            .map(|it| self.index(it, body))
            .collect();
        for (group, whole) in expand.groups.iter().zip(&old) {
            for &dimension in group {
                let others = group
                    .iter()
                    .filter(|&&it| it != dimension)
                    .map(|&it| &shape[it]);
                let others = Polynomial::product(others);
                let is_sure = others.as_constant().is_some_and(|it| it > 0);
                if let Some(size) = whole.divided(&others).filter(|_| is_sure) {
                    shape[dimension] = size;
                }
            }
        }
        shape
    }

    fn read_slice(&mut self, rw: &mut Rewriter, op: &View<tensor::ExtractSlice>) {
        let source = self.tensor(rw, op.source);
        let slice = op.slice();
        let mut shape = Vec::new();
        let mut subscripts = Vec::new();
        for (dimension, is_kept) in op.kept_dimensions(rw).into_iter().enumerate() {
            let [mut subscript, size, stride] =
                slice.lists().map(|list| self.index(list[dimension], rw));
            if is_kept {
                subscript = &subscript + &(&stride * &Polynomial::counter(shape.len()));
                shape.push(size);
            }
            subscripts.push(subscript);
        }
        self.define(
            op.result,
            shape,
            Source::Slice(source, subscripts),
            &[source],
            rw,
        );
    }

    /// The source, and two slabs of padding for each dimension, around what the later ones have.
    fn read_pad(&mut self, rw: &mut Rewriter, op: &View<tensor::Pad>) -> Option<()> {
        let padding = match op.constant_padding(rw)? {
            Fold::Constant(constant) => Node::Constant(constant),
            Fold::Value(value) => self.scalar(value, rw),
        };
        require(
            rw.walk(op.id)
                .all(|it| rw.is_effect_free(it) || it == op.id),
        )?;
        let source = self.tensor(rw, op.source);
        let element = self.tensors[source].element;
        let [low, high] = op.amounts().map(|list| {
            list.into_iter()
                .map(|it| self.index(it, rw))
                .collect::<Vec<_>>()
        });

        let mut shape = self.tensors[source].shape.clone();
        let mut offsets = low.clone();
        let mut parts = vec![Part {
            tensor: source,
            offsets: offsets.clone(),
        }];
        for dimension in (0..shape.len()).rev() {
            let after = &low[dimension] + &shape[dimension];
            for (start, size) in [
                (after.clone(), &high[dimension]),
                (0.into(), &low[dimension]),
            ] {
                offsets[dimension] = start;
                shape[dimension] = size.clone();
                if !size.is(0) {
                    let slab = self.add(
                        op.result,
                        shape.clone(),
                        element,
                        Source::Splat(padding.clone()),
                        &[],
                    );
                    parts.push(Part {
                        tensor: slab,
                        offsets: offsets.clone(),
                    });
                }
            }
            shape[dimension] = &after + &high[dimension];
        }
        let operands: Vec<TensorId> = parts.iter().map(|it| it.tensor).collect();
        self.define(op.result, shape, Source::Assembled(parts), &operands, rw);
        Some(())
    }

    fn read_concat(&mut self, rw: &mut Rewriter, op: &View<tensor::Concat>) {
        let dimension = op.dimension as usize;
        let inputs: Vec<TensorId> = op.inputs.iter().map(|&it| self.tensor(rw, it)).collect();
        let mut shape = self.tensors[inputs[0]].shape.clone();
        let mut offsets = vec![Polynomial::default(); shape.len()];
        let mut parts = Vec::new();
        for &tensor in &inputs {
            parts.push(Part {
                tensor,
                offsets: offsets.clone(),
            });
            offsets[dimension] = &offsets[dimension] + &self.tensors[tensor].shape[dimension];
        }
        shape[dimension] = offsets[dimension].clone();
        self.define(op.result, shape, Source::Assembled(parts), &inputs, rw);
    }
}

/// The tensors that the body of `op` extracts from, and the scalars that it takes from outside.
/// `None` if it has an op that is no plain function of numbers.
fn read_payload(op: &Structure, body: &Body) -> Option<(Vec<Value>, Vec<Value>)> {
    let payload = op.payload(body);
    require(payload.len() <= MAX_PAYLOAD)?;
    for &inner in &payload {
        let numbers = match body.cast::<tensor::Extract>(inner) {
            Some(extract) => {
                let is_from_outside = !body.is_defined_inside(extract.tensor, op.op);
                require(is_from_outside && is_plain_tensor(body.type_of(extract.tensor)))?;
                &[]
            }
            None => body.operands(inner),
        };
        let is_function = body.is::<LoopIndex>(inner)
            || body.is_effect_free(inner) && body.regions(inner).is_empty();
        require(
            is_function
                && body.results(inner).len() == 1
                && !body.implements::<dyn CallLike>(inner),
        )?;
        require(
            numbers
                .iter()
                .chain(body.results(inner))
                .all(|&it| is_number(body.type_of(it))),
        )?;
    }
    let outside = body.captured_values(body.regions(op.op)[0]);
    Some(
        outside
            .into_iter()
            .partition(|&it| body.type_of(it).is_tensor()),
    )
}

/// The loops that no init has, if each init has each of the others once.
fn reduction_loops(op: &Structure) -> Option<Vec<usize>> {
    let missing = |map: &AffineMap| {
        require(map.is_projected_permutation(false))?;
        let is_missing =
            |&position: &usize| !map.results().contains(&AffineExpr::dim(position as u32));
        Some(
            (0..op.iterators.len())
                .filter(is_missing)
                .collect::<Vec<_>>(),
        )
    };
    let first = missing(op.init_maps().first()?)?;
    op.init_maps()
        .iter()
        .all(|map| missing(map).as_ref() == Some(&first))
        .then_some(first)
}
