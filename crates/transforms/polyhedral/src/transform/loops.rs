//! Loops as the transformations read and build them.

use laminir::AffineOp;
use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};

use super::{Attempt, TOO_LARGE, refuse_unless};
use crate::Recurrences;
use crate::headroom::Headroom;
use crate::recurrence::Interval;
use crate::synthesis::Synthesis;

/// An `affine.for` with a positive step.
#[derive(Clone)]
pub(super) struct Loop {
    pub op: Op,
    pub counter: Value,
    pub lower: Applied,
    pub upper: Applied,
    pub step: i64,
    pub inits: Vec<Value>,
    pub carried: Vec<Value>,
    pub block: Block,
    /// The `affine.yield`.
    pub end: Op,
    /// The discardable ones, for the loop that takes its place.
    pub attributes: Vec<NamedAttribute>,
}

impl Loop {
    pub fn of(body: &Body, op: Op) -> Attempt<Self> {
        let looping = body
            .cast::<affine::For>(op)
            .ok_or("it is not an 'affine.for'")?;
        refuse_unless(looping.step > 0, "its step is zero")?;
        let block = body
            .only_block(looping.body)
            .ok_or("its body is not one block")?;
        let end = body
            .last_op(block)
            .filter(|&end| body.is::<affine::Yield>(end));
        let applied = |map: &AffineMap, operands: &[Value]| Applied {
            map: map.clone(),
            operands: operands.to_vec(),
        };
        Ok(Self {
            op,
            counter: body.arguments(block)[0],
            lower: applied(looping.lower_map, &looping.lower_operands),
            upper: applied(looping.upper_map, &looping.upper_operands),
            step: looping.step,
            inits: looping.inits.to_vec(),
            carried: body.arguments(block)[1..].to_vec(),
            block,
            end: end.ok_or("its body does not end in 'affine.yield'")?,
            attributes: body.attributes(op).to_vec(),
        })
    }

    /// The loops of a [`band`], or of a stretch of one.
    pub fn all_of(body: &Body, ops: &[Op]) -> Attempt<Vec<Self>> {
        let whole = band(body, *ops.first().ok_or("there is no loop")?);
        refuse_unless(whole.starts_with(ops), "the loops are not perfectly nested")?;
        ops.iter().map(|&op| Self::of(body, op)).collect()
    }

    /// The ops of an iteration, without the `affine.yield`.
    pub fn ops(&self, body: &Body) -> Vec<Op> {
        body.ops(self.block).filter(|&op| op != self.end).collect()
    }

    pub fn bound_operands(&self) -> impl Iterator<Item = Value> {
        self.lower
            .operands
            .iter()
            .chain(&self.upper.operands)
            .copied()
    }

    /// Whether the bounds can be computed where the program would not have: they divide only by
    /// constants.
    pub fn has_total_bounds(&self) -> bool {
        self.lower
            .map
            .results()
            .iter()
            .chain(self.upper.map.results())
            .all(affine::is_total)
    }

    /// The number of iterations, if that is a constant. The bounds need not be.
    pub fn trips(&self, body: &Body) -> Option<i64> {
        let values = Recurrences::new(body);
        let results = |Applied { map, operands }: &Applied| -> Option<Vec<_>> {
            map.results()
                .iter()
                .map(|result| values.of_expr(result, map.num_dims(), operands))
                .collect()
        };
        let lower = results(&self.lower)?;
        let upper = results(&self.upper)?;
        let mut length = i64::MAX;
        // The distance between the bounds of an empty loop may not fit in 64 bits.
        let first = lower.iter().filter_map(|start| start.as_constant()).max();
        if upper
            .iter()
            .filter_map(|end| end.as_constant())
            .any(|end| Some(end) <= first)
        {
            return Some(0);
        }
        for end in &upper {
            for start in &lower {
                length = length.min(end.minus(start)?.as_constant()?);
            }
        }
        AffineOp::CeilDiv.evaluate(length.max(0), self.step)
    }

    /// Builds a copy of the iteration with this counter and these carried values, and returns what
    /// it yields.
    pub fn copy_iteration(
        &self,
        rw: &mut Rewriter,
        counter: Value,
        carried: &[Value],
        outer: &Mapping,
    ) -> Vec<Value> {
        let mut mapping = outer.clone();
        mapping.insert(self.counter, counter);
        mapping.insert_all(&self.carried, carried);
        for op in self.ops(rw) {
            rw.clone_op(None, op, &mut mapping);
        }
        self.yielded(rw, &mapping)
    }

    pub fn yielded(&self, body: &Body, mapping: &Mapping) -> Vec<Value> {
        mapped(body.operands(self.end), mapping)
    }
}

pub(super) fn mapped(values: &[Value], mapping: &Mapping) -> Vec<Value> {
    values.iter().map(|&value| mapping.get(value)).collect()
}

/// The `affine.for` loops from `outer` inward of which each is all that the one before it holds.
pub fn band(body: &Body, outer: Op) -> Vec<Op> {
    let inner = |around: &Loop| {
        let first = body
            .first_op(around.block)
            .filter(|&first| body.next_op(first) == Some(around.end))?;
        Loop::of(body, first).ok()
    };
    std::iter::successors(Loop::of(body, outer).ok(), inner)
        .map(|level| level.op)
        .collect()
}

/// The outermost loop that holds nothing but `op`, and loops that do so. An op before it leaves
/// their nest perfect.
pub(super) fn outermost_of_band(body: &Body, op: Op) -> Op {
    let around = |&inner: &Op| {
        let outer = Loop::of(body, body.parent_op(inner)?).ok()?;
        (body.previous_op(inner).is_none() && body.next_op(inner) == Some(outer.end))
            .then_some(outer.op)
    };
    std::iter::successors(Some(op), around).last().unwrap_or(op)
}

/// The number of iterations of an `affine.for`, if that is a constant. Its bounds need not be.
pub fn trip_count(body: &Body, op: Op) -> Option<i64> {
    Loop::of(body, op).ok()?.trips(body)
}

/// The values of a counter, in the terms of a [`Synthesis`].
#[derive(Clone, PartialEq)]
pub(super) struct Range {
    /// It starts at the greatest.
    pub lower: Vec<AffineExpr>,
    /// It ends before the least.
    pub upper: Vec<AffineExpr>,
    pub step: i64,
}

impl Range {
    pub fn bounds(&self) -> impl Iterator<Item = &AffineExpr> {
        self.lower.iter().chain(&self.upper)
    }

    pub fn start(&self) -> Attempt<AffineExpr> {
        match &self.lower[..] {
            [only] => Ok(only.clone()),
            all => {
                let constants: Option<Vec<_>> = all.iter().map(AffineExpr::as_constant).collect();
                let greatest = constants.and_then(|all| all.into_iter().max());
                Ok(greatest
                    .ok_or("the loop starts at the greatest of several bounds")?
                    .into())
            }
        }
    }

    /// The numbers of the iterations, from zero.
    pub fn numbers(&self) -> Attempt<Self> {
        let start = self.start()?;
        let upper = self
            .upper
            .iter()
            .map(|end| (end - &start).ceil_div(self.step))
            .collect();
        Ok(Self {
            lower: vec![0.into()],
            upper,
            step: 1,
        })
    }

    /// As [`numbers`](Self::numbers), with no arithmetic if the number of `trips` is known.
    pub fn numbers_given(&self, trips: Option<i64>) -> Attempt<Self> {
        let numbers = self.numbers()?;
        Ok(trips.map_or(numbers, |trips| Self {
            lower: vec![0.into()],
            upper: vec![trips.into()],
            step: 1,
        }))
    }

    /// Whether the `groups` that [`grouped`](Self::grouped) made of it have ends that fit.
    pub fn has_room_for(&self, groups: &Self, trips: Option<i64>, mut room: Headroom) -> bool {
        // Then the groups end where the loop did, or at one of its iterations.
        if trips.is_some() {
            return true;
        }
        let near = Interval {
            low: (-groups.step).into(),
            high: (self.step - 1).into(),
        };
        for (old, new) in self.upper.iter().zip(&groups.upper) {
            if let Some(end) = room.fitting(old) {
                room.narrow(new, end.plus(near));
            }
        }
        room.all_fit(&groups.upper)
    }

    /// The first iteration of each whole group of `size`, and the ranges that are left over, in
    /// their order. `trips` is the number of iterations, if that is known.
    pub fn grouped(&self, size: i64, trips: Option<i64>) -> Attempt<(Self, Vec<Self>)> {
        let step = self.step.checked_mul(size).ok_or(TOO_LARGE)?;
        if trips.is_some_and(|trips| trips % size == 0) {
            return Ok((
                Self {
                    step,
                    ..self.clone()
                },
                Vec::new(),
            ));
        }

        let start = self.start()?;
        let groups = match trips {
            Some(trips) => vec![(trips / size).into()],
            None => self
                .numbers()?
                .upper
                .iter()
                .map(|count| count.floor_div(size))
                .collect::<Vec<_>>(),
        };
        let ends: Vec<_> = groups
            .into_iter()
            .map(|count| &start + count * step)
            .collect();

        // The rest starts at the least end, which no lower bound can say. So each end gets a range
        // of its own. If there is no iteration at all, an end is below the start.
        let rest = (0..ends.len()).rev().map(|at| Self {
            lower: trips
                .is_none()
                .then(|| start.clone())
                .into_iter()
                .chain([ends[at].clone()])
                .collect(),
            upper: [&self.upper[..], &ends[..at]].concat(),
            step: self.step,
        });
        let rest = rest.collect();
        Ok((
            Self {
                lower: vec![start],
                upper: ends,
                step,
            },
            rest,
        ))
    }
}

/// The factor of the dimension `leaf` in `expr`, if `expr` is linear in it.
pub(super) fn coefficient(expr: &AffineExpr, leaf: &AffineExpr) -> Option<i64> {
    if !expr.uses_dim(leaf.as_dim()?) {
        Some(0)
    } else if let Some((lhs, rhs)) = expr.as_binary(AffineOp::Add) {
        coefficient(lhs, leaf)?.checked_add(coefficient(rhs, leaf)?)
    } else if let Some((lhs, factor)) = expr.as_binary_with_constant(AffineOp::Mul) {
        coefficient(lhs, leaf)?.checked_mul(factor)
    } else {
        (expr == leaf).then_some(1)
    }
}

/// `expr` with `value` in the place of `leaf`.
pub(super) fn substituted(expr: &AffineExpr, leaf: &AffineExpr, value: &AffineExpr) -> AffineExpr {
    expr.map_leaves(|found| {
        if found == leaf {
            value.clone()
        } else {
            found.clone()
        }
    })
}

impl Synthesis {
    /// One that is only a table of dimensions and symbols, for work at `op`.
    pub(crate) fn table(op: Op) -> Self {
        Self::new(Vec::new(), op)
    }

    /// The results of `map` at what `mapping` makes of `operands`.
    pub(super) fn import(
        &mut self,
        map: &AffineMap,
        operands: &[Value],
        mapping: &Mapping,
    ) -> Vec<AffineExpr> {
        let (dims, symbols) = operands.split_at(map.num_dims() as usize);
        let dims: Vec<_> = dims
            .iter()
            .map(|&value| self.dimension(mapping.get(value)))
            .collect();
        let symbols: Vec<_> = symbols
            .iter()
            .map(|&value| self.symbol(mapping.get(value)))
            .collect();
        map.results()
            .iter()
            .map(|result| result.replace(&dims, &symbols))
            .collect()
    }

    pub(super) fn range(&mut self, looping: &Loop) -> Range {
        self.mapped_range(looping, &Mapping::default())
    }

    pub(super) fn mapped_range(&mut self, looping: &Loop, mapping: &Mapping) -> Range {
        let [lower, upper] = [&looping.lower, &looping.upper]
            .map(|bound| self.import(&bound.map, &bound.operands, mapping));
        Range {
            lower,
            upper,
            step: looping.step,
        }
    }

    pub(super) fn index(&self, rw: &mut Rewriter, expr: AffineExpr) -> Value {
        self.value(rw, expr, Type::INDEX)
    }

    /// Builds a loop, and returns its results. `iteration` is given the counter and the carried
    /// values, and says what to yield.
    pub(super) fn repeat(
        &mut self,
        rw: &mut Rewriter,
        range: &Range,
        attributes: &[NamedAttribute],
        inits: &[Value],
        iteration: impl FnOnce(&mut Self, &mut Rewriter, Value, &[Value]) -> Attempt<Vec<Value>>,
    ) -> Attempt<Vec<Value>> {
        let lower = self.applied(&range.lower);
        let upper = self.applied(&range.upper);
        let types = rw.types_of(inits);
        let op = affine::For::new(
            &lower.map,
            &lower.operands,
            &upper.map,
            &upper.operands,
            range.step,
            inits,
            &types,
        );
        let op = rw.build(op.with_attributes(attributes));
        rw.block(
            rw.regions(op)[0],
            &[&[Type::INDEX], &types[..]].concat(),
            |rw, arguments| {
                let yielded = iteration(self, rw, arguments[0], &arguments[1..])?;
                rw.build(affine::Yield::new(&yielded));
                Ok(rw.results(op).to_vec())
            },
        )
    }

    /// Builds a copy of `own` over each of `ranges`, one after the other.
    pub(super) fn copy_over(
        &mut self,
        rw: &mut Rewriter,
        looping: &Loop,
        ranges: &[Range],
        inits: Vec<Value>,
    ) -> Attempt<Vec<Value>> {
        ranges.iter().try_fold(inits, |inits, range| {
            self.repeat(
                rw,
                range,
                &looping.attributes,
                &inits,
                |_, rw, counter, carried| {
                    Ok(looping.copy_iteration(rw, counter, carried, &Mapping::default()))
                },
            )
        })
    }

    /// Changes the bounds and the step of `own` in place.
    pub(super) fn set_range(&self, rw: &mut Rewriter, looping: &Loop, range: &Range) {
        use affine::For;
        let lower = self.applied(&range.lower);
        let upper = self.applied(&range.upper);
        let Some(op) = rw.cast::<For>(looping.op) else {
            return;
        };
        let changed = rw
            .copy_of(&op)
            .with(For::LOWER_MAP, &lower.map)
            .with(For::LOWER_OPERANDS, &lower.operands);
        let changed = changed
            .with(For::UPPER_MAP, &upper.map)
            .with(For::UPPER_OPERANDS, &upper.operands);
        rw.update(looping.op, changed.with(For::STEP, range.step));
    }

    /// Gives the users of the block argument `counter` the value of `expr`, which may mention it.
    pub(super) fn redefine(&self, rw: &mut Rewriter, counter: Value, expr: AffineExpr) {
        let uses: Vec<Use> = rw.uses(counter).collect();
        let Some(first) = rw
            .defining_block(counter)
            .and_then(|block| rw.first_op(block))
        else {
            return;
        };
        rw.focus(first);
        let value = self.index(rw, expr);
        for found in uses {
            rw.set_operand(found.op, found.index, value);
        }
    }
}
