//! Moving a reshape out from between a producer and its consumer.
//!
//! The op on the side of the lower rank is *expanded*: its loops are split as the reshape splits the
//! dimensions. Its iterations stay in their order, and its other operands are reshaped instead.

use laminir::prelude::*;
use laminir_tensor as tensor;

use super::on_tensors;
use crate::edit::evaluate;
use crate::outline::{projected_loops, projection};
use crate::{Generic, LoopIndex, Outline, Structure, shape_of};

patterns! {
    pub PATTERNS;
    /// A producer whose result is expanded for its consumer computes that in the higher rank.
    expand_producer;
    /// A consumer of a collapsed result reads that in the higher rank.
    expand_consumer;
}

/// The elementwise op that gives `value`, if that has one use and no other result.
fn only_producer(value: Value, body: &Body) -> Option<Structure> {
    let producer = on_tensors(body.defining_op(value)?, body)?;
    require(body.has_one_use(value) && producer.inits.len() == 1 && producer.is_parallel())?;
    Some(producer).filter(|it| it.has_pure_body(body))
}

/// The op that takes `value` as an input, if that is its one use.
fn only_consumer(value: Value, body: &Body) -> Option<(Structure, usize)> {
    let only = body
        .uses(value)
        .next()
        .filter(|_| body.has_one_use(value))?;
    let consumer = on_tensors(only.op, body).filter(|it| only.index < it.inputs.len())?;
    Some((consumer, only.index))
}

fn expand_producer(op: &View<tensor::ExpandShape>, rw: &mut Rewriter) -> Option<()> {
    let producer = only_producer(op.source, rw)?;
    let (consumer, _) = only_consumer(op.result, rw)?;
    require(rw.block_of(producer.op) == rw.block_of(consumer.op))?;

    let split = Split::new(
        &producer,
        producer.inputs.len(),
        &op.groups,
        shape_of(op.result, rw),
        rw,
    )?;
    rw.focus(producer.op);
    let expanded = split.expand(&producer, None, rw);
    let result = tensor::Cast::build(rw, rw.result(expanded), rw.type_of(op.result));
    rw.replace(op, result)?;
    rw.erase(producer.op)
}

fn expand_consumer(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let (consumer, split, higher) = op.inputs.iter().find_map(|&input| {
        let collapse = rw.producer::<tensor::CollapseShape>(input)?;
        require(rw.block_of(only_producer(collapse.source, rw)?.op) == rw.block_of(op.id))?;
        let (consumer, position) = only_consumer(input, rw)?;
        let split = Split::new(
            &consumer,
            position,
            &collapse.groups,
            shape_of(collapse.source, rw),
            rw,
        )?;
        Some((consumer, split, (position, collapse.source)))
    })?;

    let expanded = split.expand(&consumer, Some(higher), rw);
    let mut results = rw.results(expanded).to_vec();
    for (number, result) in results.iter_mut().enumerate() {
        let groups = split.groups(consumer.inputs.len() + number);
        if groups.iter().any(|group| group.len() > 1) {
            *result = rw.value(tensor::CollapseShape::new(
                *result,
                groups,
                rw.type_of(consumer.inits[number]),
            ));
        }
    }
    rw.replace(op, results)
}

/// How the loops of an op are split.
struct Split {
    /// For each loop, the static sizes of those that it becomes; or none, if it stays.
    factors: Vec<Vec<i64>>,
    /// For each operand, the loop of each dimension.
    operands: Vec<Vec<usize>>,
}

impl Split {
    /// The split in which the dimensions of this operand become these `groups` of `shape`. `None` unless
    /// each subscript is a loop, and each size that is split is static in all operands.
    fn new(
        op: &Structure,
        operand: usize,
        groups: &[Vec<usize>],
        shape: &[i64],
        body: &Body,
    ) -> Option<Self> {
        let operands: Vec<Vec<usize>> =
            op.maps.iter().map(projected_loops).collect::<Option<_>>()?;
        let has_encoding = |it: &Value| {
            body.type_of(*it)
                .as_tensor()
                .is_some_and(|ty| ty.encoding.is_some())
        };
        require(
            !groups.is_empty() && op.is_consistent(body) && !op.operands().iter().any(has_encoding),
        )?;

        let shapes = op.shapes(body);
        let mut factors = vec![Vec::new(); op.iterators.len()];
        for (group, &position) in groups
            .iter()
            .zip(&operands[operand])
            .filter(|(group, _)| group.len() > 1)
        {
            factors[position] = group.iter().map(|&dimension| shape[dimension]).collect();
            require(factors[position].iter().all(|&size| size > 0))?;
            require(
                op.dimensions_of(position)
                    .all(|(it, at)| shapes[it][at] != DYNAMIC),
            )?;
        }
        factors
            .iter()
            .any(|it| !it.is_empty())
            .then_some(Self { factors, operands })
    }

    /// The new loops that an old one becomes.
    fn loops_of(&self, position: usize) -> std::ops::Range<usize> {
        let count = |factors: &Vec<i64>| factors.len().max(1);
        let start = self.factors[..position].iter().map(count).sum();
        start..start + count(&self.factors[position])
    }

    /// The new dimensions that each of this operand becomes.
    fn groups(&self, operand: usize) -> Vec<Vec<usize>> {
        let mut next = 0..;
        let group = |&position: &usize| next.by_ref().take(self.loops_of(position).len()).collect();
        self.operands[operand].iter().map(group).collect()
    }

    fn expand_operand(&self, operand: usize, value: Value, rw: &mut Rewriter) -> Value {
        let loops = &self.operands[operand];
        if loops
            .iter()
            .all(|&position| self.factors[position].is_empty())
        {
            return value;
        }
        let mut sizes = Vec::new();
        for (&position, size) in loops.iter().zip(tensor::sizes_of(rw, value)) {
            match &self.factors[position][..] {
                [] => sizes.push(size),
                factors => sizes.extend(factors.iter().map(|&it| Mixed::Static(it))),
            }
        }
        let ty = TensorType::new(Mixed::split(&sizes).1, rw.type_of(value).element());
        rw.value(tensor::ExpandShape::with_sizes(
            value,
            self.groups(operand),
            &sizes,
            ty.into(),
        ))
    }

    /// Builds the op with the split loops, and moves the body there. One operand may be given in its
    /// `higher` rank, with its position.
    fn expand(&self, op: &Structure, higher: Option<(usize, Value)>, rw: &mut Rewriter) -> Op {
        let mut inputs = op.operands();
        for (operand, value) in inputs.iter_mut().enumerate() {
            *value = match higher {
                Some((position, expanded)) if position == operand => expanded,
                _ => self.expand_operand(operand, *value, rw),
            };
        }
        let inits = inputs.split_off(op.inputs.len());
        let old_loops = op.iterators.iter().enumerate();
        let iterators: Vec<_> = old_loops
            .flat_map(|(position, &it)| self.loops_of(position).map(move |_| it))
            .collect();
        let map = |loops: &Vec<usize>| {
            projection(
                iterators.len(),
                loops.iter().flat_map(|&it| self.loops_of(it)),
            )
        };
        let maps = self.operands.iter().map(map).collect();

        op.replace_indices(rw, |rw, position| {
            let index = |it: usize| Mixed::from(rw.value(LoopIndex::new(it as i64)));
            let digits: Vec<Mixed> = self.loops_of(position).map(index).collect();
            let inner = (0..).zip(&self.factors[position]).skip(1);
            let number = inner.fold(AffineExpr::dim(0), |sum, (digit, &size)| {
                sum * size + AffineExpr::dim(digit)
            });
            let number = evaluate(rw, &number, &digits);
            rw.index_value(number)
        });
        op.move_to_generic(
            rw,
            &Outline {
                inputs,
                inits,
                maps,
                iterators,
            },
            |_, arguments| arguments.to_vec(),
        )
    }
}
