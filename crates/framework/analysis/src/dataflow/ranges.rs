//! Between which bounds integers lie.

use laminir_core::{
    Attribute, Body, Counter, Definition, IntRange, LoopLike, Number, Op, RangeRule, Value,
};

use super::{Forward, Known, Lattice};

/// `None` stands for a value that has no range: one that is not made of integers of at most 64
/// bits.
impl Lattice for Option<IntRange> {
    fn join(&self, other: &Self) -> Self {
        Some((*self)?.union((*other)?))
    }

    fn widen(&self, next: Self) -> Self {
        Some((*self)?.widened(next?))
    }
}

/// Finds the [`IntRange`] of each integer, through [`RangeRule`]s and the bounds of loops. That of
/// a vector or a tensor holds for all its elements.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f() {
///     affine.for %i = 0 to 10 { %square = arith.muli %i, %i : index }
///     return
/// }")?;
/// let graph = CallGraph::new(&module);
/// let unit = graph.child(laminir::BodyId::ROOT, module.nested_ops()[0]).unwrap();
/// let function = graph.body(&module, unit);
/// # let named = |name| function.values_in(function.root()).find(|&value| function.source_name(value) == Some(name)).unwrap();
///
/// let ranges = laminir::RangeAnalysis.solve(&module, &graph);
/// let range = ranges.get(unit, named("%square")).unwrap().unwrap();
/// assert_eq!(range.signed(), (0, 81));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct RangeAnalysis;

type Fact = Option<IntRange>;

impl Forward for RangeAnalysis {
    type Fact = Fact;

    fn opaque(&self, value: Value, known: &Known<Fact>) -> Fact {
        let any = IntRange::of_type(known.type_of(value))?;
        /// Counters are looked for among so many first arguments, as each search lists all of them.
        const MAX_COUNTERS: usize = 64;
        let Definition::Argument(block, ..MAX_COUNTERS) = known.definition(value) else {
            return Some(any);
        };
        let owner = known
            .block_owner(block)
            .and_then(|op| known.interface::<dyn LoopLike>(op));
        let counter = owner.and_then(|owner| {
            owner
                .counters(known)
                .into_iter()
                .find(|counter| counter.value == value)
        });
        counter
            .and_then(|counter| of_counter(&counter, any, known))
            .or(Some(any))
    }

    fn results(&self, op: Op, known: &Known<Fact>) -> Option<Vec<Fact>> {
        if let Some(constant) = known.constant(known.results(op)[0]) {
            return Some(vec![Some(of_constant(constant, known.result(op), known)?)]);
        }
        let rule = known.interface::<dyn RangeRule>(op)?;
        let of = |value| *known.get(value)?;
        let fact = |(index, &result)| {
            let any = IntRange::of_type(known.type_of(result))?;
            rule.range(index, any, &of, known).or(Some(any))
        };
        Some(known.results(op).iter().enumerate().map(fact).collect())
    }

    fn constant(&self, fact: &Fact, value: Value, body: &Body) -> Option<Attribute> {
        let ty = body.type_of(value);
        let only = (*fact)?
            .as_constant()
            .filter(|_| !ty.is_shaped() || ty.element_count().is_some())?;
        Some(Attribute::int(ty, only))
    }
}

fn of_constant(constant: Attribute, value: Value, body: &Body) -> Fact {
    IntRange::of_type(body.type_of(value))?;
    let lanes = constant
        .as_dense()
        .filter(|dense| !dense.is_splat())
        .map_or(1, |dense| dense.len());
    let lane = |index| match Number::of_constant(constant, index)? {
        Number::Int(lane) => IntRange::exactly(&lane),
        Number::Float(_) => None,
    };
    (0..lanes).map(lane).reduce(|all, lane| all.join(&lane))?
}

fn of_counter(counter: &Counter, any: IntRange, known: &Known<Fact>) -> Fact {
    let view = |range: IntRange| {
        if counter.is_unsigned {
            range.unsigned()
        } else {
            range.signed()
        }
    };
    let [lower, upper] = [&counter.lower, &counter.upper].map(|bound| {
        let inputs: Vec<IntRange> = bound
            .operands
            .iter()
            .map(|&value| *known.get(value)?)
            .collect::<Option<_>>()?;
        IntRange::of_map(&bound.map, &inputs, any)
    });
    let first = lower?.into_iter().map(|range| view(range).0).max()?;
    let last = upper?.into_iter().map(|range| view(range).1 - 1).min()?;
    // The counter of a loop that never runs may be said to be anything.
    Some(any.wrapping(first, last.max(first)))
}
