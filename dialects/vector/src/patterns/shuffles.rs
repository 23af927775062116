//! Shuffles of shuffles.

use laminir::prelude::*;
use laminir_ub::{PoisonValue, is_poison};

use crate::movement::uniform_lane;
use crate::shape::shape;
use crate::*;

patterns! {
    pub PATTERNS;
    /// A shuffle takes its items from the operands of the shuffles before it, if that leaves it at
    /// most two, and lets go of an operand that it takes nothing from.
    compose_shuffles;
}

/// A vector and the number of one of its items, or `None` for poison.
type Item = Option<(Value, i64)>;

fn item(op: &Shuffle, index: i64, body: &Body) -> Item {
    let index = Some(op.mask[index as usize]).filter(|&index| index != POISON_INDEX)?;
    let count = Shuffle::items(body.type_of(op.first));
    let (source, index) = if index < count {
        (op.first, index)
    } else {
        (op.second, index - count)
    };
    (!body.constant(source).is_some_and(is_poison)).then_some((source, index))
}

/// The operands and the mask of a shuffle that gives some items.
struct Plan {
    sources: Vec<Value>,
    mask: Vec<i64>,
}

impl Plan {
    /// `None` unless two vectors hold all the items. Constants that repeat one number count as one.
    fn of(items: impl Iterator<Item = Item>, body: &Body) -> Option<Self> {
        let mut plan = Self {
            sources: Vec::new(),
            mask: Vec::new(),
        };
        let count = |source| Shuffle::items(body.type_of(source));
        let number = |source| body.constant(source).and_then(uniform_lane);
        for item in items {
            let Some((source, index)) = item else {
                plan.mask.push(POISON_INDEX);
                continue;
            };
            let is_same = |&other: &Value| {
                other == source || number(source).is_some_and(|ours| number(other) == Some(ours))
            };
            let operand = plan.sources.iter().position(is_same).unwrap_or_else(|| {
                plan.sources.push(source);
                plan.sources.len() - 1
            });
            let &first = &plan.sources[0];
            let &found = plan.sources.get(operand).filter(|_| operand < 2)?;
            require(shape(body.type_of(first)).get(1..) == shape(body.type_of(source)).get(1..))?;
            plan.mask
                .push(index % count(found) + if operand == 0 { 0 } else { count(first) });
        }
        Some(plan.with_constant_last(body))
    }

    fn with_constant_last(mut self, body: &Body) -> Self {
        if let [first, second] = self.sources[..]
            && body.constant(first).is_some()
        {
            let [before, after] =
                [first, second].map(|source| Shuffle::items(body.type_of(source)));
            for index in self.mask.iter_mut().filter(|index| **index != POISON_INDEX) {
                *index += if *index < before { after } else { -before };
            }
            self.sources.reverse();
        }
        self
    }

    fn is_identity(&self, ty: Type, body: &Body) -> bool {
        matches!(self.sources[..], [only] if body.type_of(only) == ty)
            && (0..)
                .zip(&self.mask)
                .all(|(place, &index)| index == place || index == POISON_INDEX)
    }
}

fn compose_shuffles(op: &View<Shuffle>, rw: &mut Rewriter) -> Option<()> {
    let operands = [op.first, op.second];
    let ty = rw.type_of(op.result);
    let inner = operands.map(|operand| rw.producer::<Shuffle>(operand));
    let plan = |skipped: [bool; 2]| {
        let traced = |(source, index): (Value, i64)| {
            let operand = usize::from(source != op.first);
            inner[operand]
                .as_ref()
                .filter(|_| skipped[operand])
                .map_or(Some((source, index)), |inner| item(inner, index, rw))
        };
        let plan = Plan::of(
            (0..op.mask.len() as i64).map(|index| item(op, index, rw).and_then(traced)),
            rw,
        )?;
        let is_new = plan.sources.iter().any(|source| !operands.contains(source))
            || operands
                .iter()
                .any(|operand| !plan.sources.contains(operand));
        (is_new || plan.is_identity(ty, rw)).then_some(plan)
    };
    let plan = [[true, true], [true, false], [false, true], [false, false]]
        .into_iter()
        .find_map(plan)?;
    match plan.sources[..] {
        [] => rw.replace(op, PoisonValue::encode(&PoisonValue)),
        [only] if plan.is_identity(ty, rw) => rw.replace(op, only),
        [first, ..] => rw.replace(op, Shuffle::new(first, *plan.sources.last()?, &plan.mask)),
    }
}
