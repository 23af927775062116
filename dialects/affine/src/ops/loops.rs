//! Sequential control flow.

use laminir::prelude::*;

use super::syntax::{AppliedMap, AppliedSet};
use super::*;
use crate::roles::verify_roles;

/// A loop from the greatest of some lower bounds up to, but not including, the least of some upper
/// bounds.
#[derive(Op)]
#[op(name = "affine.for", terminator = Yield)]
#[op(traits(AffineOperands, RecursiveEffects, AllocationScope))]
#[op(format = "custom<InductionVariable>(arguments($body))
               `=` custom<LowerBound>($lower_map, $lower_operands)
               `to` custom<UpperBound>($upper_map, $upper_operands) `` custom<LoopStep>($step)
               (`iter_args` `` custom<CarriedValues>($inits, type($inits), type($results),
                                                     arguments($body))^)?
               $body attr-dict")]
#[op(verify = verify_for, fold = fold_for, speculatable = is_sure_to_end)]
#[op(implements(Semantics, RegionFlow, LoopLike))]
pub struct For {
    /// The lower bounds.
    #[op(name = "lowerBoundMap")]
    pub lower_map: Prop<AffineMap>,
    /// Their dimensions, then their symbols.
    pub lower_operands: Vec<Operand<Index>>,
    /// The upper bounds.
    #[op(name = "upperBoundMap")]
    pub upper_map: Prop<AffineMap>,
    /// Their dimensions, then their symbols.
    pub upper_operands: Vec<Operand<Index>>,
    /// What is added to the induction variable after each iteration.
    pub step: Prop<IndexValue>,
    /// What the first iteration is given.
    pub inits: Vec<Operand>,
    /// What the last iteration yields, or `inits` if there is none.
    pub results: Vec<Output>,
    /// One iteration. It takes the induction variable, and what the one before it yielded.
    #[op(needs_block)]
    pub body: Region,
}

impl For {
    /// The number of iterations, if all the bounds are constants.
    pub fn trip_count(&self) -> Option<u64> {
        let constants = |map: &AffineMap| {
            map.results()
                .iter()
                .map(AffineExpr::as_constant)
                .collect::<Option<Vec<_>>>()
        };
        let lower = *constants(self.lower_map)?.iter().max()?;
        let upper = *constants(self.upper_map)?.iter().min()?;
        let step = u64::try_from(self.step).ok().filter(|&step| step > 0)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(step))
    }
}

/// Checks a bound of a loop.
pub(super) fn verify_bound(
    v: &Verifier,
    what: &str,
    map: &AffineMap,
    operands: &[Value],
) -> Result {
    verify_input_count(v, what, map.num_inputs(), operands)?;
    verify_roles(v, operands, map.num_dims())
}

fn verify_for(op: &View<For>, v: &Verifier) -> Result {
    for (what, map, operands) in [
        ("lower bound", op.lower_map, &op.lower_operands),
        ("upper bound", op.upper_map, &op.upper_operands),
    ] {
        ensure!(
            v,
            !map.results().is_empty(),
            "needs at least one result in its {what}"
        );
        verify_bound(v, what, map, operands)?;
    }
    ensure!(v, op.step >= 0, "has the negative step {}", op.step);
    let types = v.types_of(&op.results);
    v.expect_types("its initial values", &op.inits, &types)?;
    let arguments = v.entry(op.body).map_or(&[][..], |block| v.arguments(block));
    v.expect_types(
        "the arguments of its body",
        arguments,
        &[&[Type::INDEX], &types[..]].concat(),
    )
}

/// With a larger step, the induction variable could wrap around before it passes an unknown bound.
fn is_sure_to_end(op: &View<For>, _: &Body) -> bool {
    let mut bounds = op.lower_map.results().iter().chain(op.upper_map.results());
    bounds.all(is_total) && (op.step == 1 || op.trip_count().is_some())
}

/// A loop that only yields.
fn fold_for(op: &View<For>, f: &Folder) -> Option<Vec<Value>> {
    let block = f.entry(op.body)?;
    let yielded = f.cast::<Yield>(f.first_op(block)?)?;
    let result = |(position, &value): (usize, &Value)| match f.definition(value) {
        Definition::Argument(owner, argument) if owner == block => {
            let source = argument.checked_sub(1)?;
            (source == position || op.trip_count()? == 1).then(|| op.inits[source])
        }
        _ => (value == op.inits[position] || op.trip_count()? > 0).then_some(value),
    };
    yielded.values.iter().enumerate().map(result).collect()
}

type LowerBound = Bound<true>;
type UpperBound = Bound<false>;

/// A value, an integer or an applied map. If that has several results, `max` or `min` comes before
/// it.
struct Bound<const IS_LOWER: bool>;

impl<const IS_LOWER: bool> Bound<IS_LOWER> {
    const KEYWORD: &str = if IS_LOWER { "max" } else { "min" };

    fn parse(p: &mut OpParser) -> Result<(Attribute, Vec<ValueUse>)> {
        let location = p.location();
        let has_keyword = p.eat(Self::KEYWORD);
        if p.is_at_value() {
            let map = AffineMap::new(0, 1, [AffineExpr::symbol(0)]);
            return Ok((map.into(), vec![p.value()?]));
        }
        if p.is_at_number() {
            return Ok((AffineMap::constant(p.integer()?).into(), Vec::new()));
        }
        let (map, operands) = AppliedMap::parse(p)?;
        if !has_keyword
            && map
                .as_affine_map()
                .is_some_and(|map| map.results().len() > 1)
        {
            let message = format_args!(
                "expected '{}' before a bound with several results",
                Self::KEYWORD
            );
            return Err(Diagnostic::error(location, message));
        }
        Ok((map, operands))
    }

    fn print(p: &mut OpPrinter, map: &AffineMap, operands: &[Value]) {
        match (map.results(), operands) {
            ([only], []) if let Some(constant) = only.as_constant() => p.integer(constant),
            ([only], &[symbol]) if only.as_symbol().is_some() => p.value(symbol),
            ([_], _) => AppliedMap::print(p, map, operands),
            _ => {
                write!(p, "{} ", Self::KEYWORD);
                AppliedMap::print(p, map, operands);
            }
        }
    }
}

/// `step 4`, or nothing for 1.
struct LoopStep;

impl LoopStep {
    fn parse(p: &mut OpParser) -> Result<Attribute> {
        let step = if p.eat("step") { p.integer()? } else { 1 };
        Ok(Attribute::index(step))
    }

    fn print(p: &mut OpPrinter, step: i64) {
        if step != 1 {
            write!(p, " step {step}");
        }
    }
}

/// Runs one region or the other, as a point is in an integer set or not.
#[derive(Op)]
#[op(name = "affine.if", terminator = Yield)]
#[op(traits(AffineOperands, RecursiveEffects, NoRegionArguments))]
#[op(
    format = "custom<AppliedSet>($condition, $operands) (`->` custom<ResultTypes>(type($results))^)?
               $then_region (`else` $else_region^)? attr-dict"
)]
#[op(verify = verify_if)]
#[op(speculatable = |op, _| op.condition.constraints().iter().all(|c| is_total(&c.expr)))]
#[op(implements(Semantics, RegionFlow))]
pub struct If {
    /// The set.
    pub condition: Prop<IntegerSet>,
    /// The point: the set's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
    /// What the region that ran yields.
    pub results: Vec<Output>,
    /// What runs if the point is in the set.
    #[op(needs_block)]
    pub then_region: Region,
    /// What runs otherwise. Without results it may be empty.
    pub else_region: Region,
}

fn verify_if(op: &View<If>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.results.is_empty() || v.entry(op.else_region).is_some(),
        "has results, so it needs an 'else'"
    );
    verify_input_count(v, "condition", op.condition.num_inputs(), &op.operands)?;
    verify_roles(v, &op.operands, op.condition.num_dims())
}

/// Ends an iteration or a branch.
#[derive(Op)]
#[op(
    name = "affine.yield",
    format = "attr-dict ($values^ `:` type($values))?"
)]
#[op(traits(Pure, ReturnLike), parent(For, If, Parallel), verify = verify_yield)]
pub struct Yield {
    /// One for each result of the op around it.
    pub values: Vec<Operand>,
}

fn verify_yield(op: &View<Yield>, v: &Verifier) -> Result {
    let Some(parent) = v.parent_op(op.id) else {
        return Ok(());
    };
    let what = format_args!("the results of '{}'", v.kind(parent));
    v.expect_types(what, &op.values, &v.types_of(v.results(parent)))
}
