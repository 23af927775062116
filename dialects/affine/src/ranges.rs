//! What loop bounds and definitions say about the range of an index.

use laminir::Bounds;
use laminir::prelude::*;
use num_integer::Integer;

use crate::{Apply, DelinearizeIndex, For, Max, Min, Parallel, Radix};

/// How many values, and nodes of expressions, one question may look at.
const FUEL: usize = 256;

/// What is known of an index wherever it can be used.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub bounds: Bounds,
    /// A positive number that divides it.
    pub divisor: i64,
}

impl From<Bounds> for Range {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, divisor: 1 }
    }
}

impl Range {
    pub fn of(body: &Body, value: Value) -> Self {
        Search { body, fuel: FUEL }.value(value)
    }
}

/// The ranges of the inputs of a map.
pub(crate) struct Ranges {
    bounds: Vec<Bounds>,
    /// Each input, times its divisor.
    multiples: Vec<AffineExpr>,
    dims: usize,
}

impl Ranges {
    pub fn of(body: &Body, operands: &[Value], dims: u32) -> Self {
        Self::new(
            operands.iter().map(|&operand| Range::of(body, operand)),
            dims,
        )
    }

    fn new(inputs: impl Iterator<Item = Range>, dims: u32) -> Self {
        let (bounds, multiples) = (0..)
            .zip(inputs)
            .map(|(at, input)| (input.bounds, AffineExpr::dim(at) * input.divisor))
            .unzip();
        Self {
            bounds,
            multiples,
            dims: dims as usize,
        }
    }

    pub fn bounds(&self, expr: &AffineExpr) -> Bounds {
        let (dims, symbols) = self.bounds.split_at(self.dims);
        expr.bounds(dims, symbols)
    }

    /// A number that divides `expr`. It is 0 only if `expr` is.
    pub fn divisor(&self, expr: &AffineExpr) -> i64 {
        let (dims, symbols) = self.multiples.split_at(self.dims);
        expr.replace(dims, symbols).largest_known_divisor()
    }
}

struct Search<'a> {
    body: &'a Body,
    fuel: usize,
}

impl Search<'_> {
    fn value(&mut self, value: Value) -> Range {
        self.try_value(value).unwrap_or(Bounds::default().into())
    }

    fn try_value(&mut self, value: Value) -> Option<Range> {
        let body = self.body;
        if let Some(constant) = body.constant_int(value) {
            return Some(Bounds::new(constant, constant).into());
        }
        self.fuel = self.fuel.checked_sub(1)?;
        match body.definition(value) {
            Definition::Argument(block, position) => {
                self.argument(body.block_owner(block)?, position)
            }
            Definition::Result(op, position) => self.result(op, position).map(Range::from),
        }
    }

    fn argument(&mut self, owner: Op, position: usize) -> Option<Range> {
        if let Some(op) = self.body.cast::<Parallel>(owner) {
            let (lower, upper) = op.bounds().nth(position)?;
            let operands = op.bound_operands();
            return self.induction_variable(
                (&lower, operands.0),
                (&upper, operands.1),
                op.steps[position],
            );
        }
        if let Some(range) = self.counter_with_constant_step(owner, position) {
            return Some(range);
        }
        if let Some(op) = self
            .body
            .cast::<laminir_scf::For>(owner)
            .filter(|op| position == 0 && !op.unsigned)
        {
            let first = self.value(op.lower).bounds;
            let end = self.value(op.upper).bounds;
            return Some(
                Bounds::new(first.lower, end.upper.and_then(|end| end.checked_sub(1))).into(),
            );
        }
        let op = self.body.cast::<For>(owner).filter(|_| position == 0)?;
        self.induction_variable(
            (op.lower_map, &op.lower_operands),
            (op.upper_map, &op.upper_operands),
            op.step,
        )
    }

    /// For a loop of another dialect.
    fn counter_with_constant_step(&mut self, owner: Op, position: usize) -> Option<Range> {
        let body = self.body;
        require(!body.is::<For>(owner))?;
        let arguments = body.arguments(body.entry(*body.regions(owner).first()?)?);
        require(arguments.len() <= self.fuel)?;
        let counters = body.ask::<dyn LoopLike, _>(owner, |it| it.counters(body))?;
        let counter = counters
            .get(position)
            .filter(|counter| !counter.is_unsigned)?;
        require(Some(&counter.value) == arguments.get(position))?;
        self.induction_variable(
            (&counter.lower.map, &counter.lower.operands),
            (&counter.upper.map, &counter.upper.operands),
            counter.step.folded(body).as_static()?,
        )
    }

    fn result(&mut self, op: Op, position: usize) -> Option<Bounds> {
        let body = self.body;
        if let Some(op) = body.cast::<Apply>(op) {
            Some(
                self.ranges(op.map, &op.operands)?
                    .bounds(&op.map.results()[0]),
            )
        } else if let Some(op) = body.cast::<Min>(op) {
            Some(least(op.map, &self.ranges(op.map, &op.operands)?))
        } else if let Some(op) = body.cast::<Max>(op) {
            Some(greatest(op.map, &self.ranges(op.map, &op.operands)?))
        } else if position > 0 && body.is::<DelinearizeIndex>(op) {
            self.fuel = self.fuel.checked_sub(body.results(op).len())?;
            let radix = body.cast::<DelinearizeIndex>(op)?.radices()[position];
            Some(Bounds::new(
                0,
                if let Radix::Static(size) = radix {
                    Some(size - 1)
                } else {
                    None
                },
            ))
        } else {
            None
        }
    }

    fn ranges(&mut self, map: &AffineMap, operands: &[Value]) -> Option<Ranges> {
        self.fuel = self.fuel.checked_sub(operands.len())?;
        self.fuel = map
            .results()
            .iter()
            .try_fold(self.fuel, |fuel, result| fuel.checked_sub(result.size()))?;
        Some(Ranges::new(
            operands.iter().map(|&operand| self.value(operand)),
            map.num_dims(),
        ))
    }

    fn induction_variable(
        &mut self,
        (lower_map, lower_operands): (&AffineMap, &[Value]),
        (upper_map, upper_operands): (&AffineMap, &[Value]),
        step: i64,
    ) -> Option<Range> {
        let inputs = self
            .ranges(lower_map, lower_operands)
            .filter(|_| step > 0)?;
        let first = greatest(lower_map, &inputs);
        let end = self
            .ranges(upper_map, upper_operands)
            .and_then(|inputs| least(upper_map, &inputs).upper);
        let mut last = end.and_then(|end| end.checked_sub(1));
        if let (Some(first), Some(last)) = (
            first.lower.filter(|_| first.lower == first.upper),
            &mut last,
        ) && first <= *last
        {
            *last -= (last.abs_diff(first) % step as u64) as i64;
        }
        let divisor = lower_map
            .results()
            .iter()
            .fold(step, |common, start| common.gcd(&inputs.divisor(start)));
        Some(Range {
            bounds: Bounds::new(first.lower, last),
            divisor,
        })
    }
}

/// Bounds on the least of the results of `map`.
fn least(map: &AffineMap, inputs: &Ranges) -> Bounds {
    let all = || map.results().iter().map(|result| inputs.bounds(result));
    // `None` is ordered first, as an unknown lower bound should be.
    Bounds::new(
        all().map(|each| each.lower).min().flatten(),
        all().filter_map(|each| each.upper).min(),
    )
}

/// Bounds on the greatest of the results of `map`.
fn greatest(map: &AffineMap, inputs: &Ranges) -> Bounds {
    let all = || map.results().iter().map(|result| inputs.bounds(result));
    let upper = all().try_fold(i64::MIN, |upper, each| Some(upper.max(each.upper?)));
    Bounds::new(all().filter_map(|each| each.lower).max(), upper)
}
