//! Nests of loops whose iterations are independent.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_arith::AtomicKind;

use super::loops::verify_bound;
use super::{Yield, is_total};
use crate::applied::Inputs;

/// A nest of loops whose iterations may run in any order, or at once.
#[derive(Op)]
#[op(name = "affine.parallel", terminator = Yield)]
#[op(traits(AffineOperands, RecursiveEffects, AllocationScope))]
#[op(format = "custom<InductionVariables>(arguments($body)) `=`
               custom<NestBounds>($lower_map, $lower_groups, $upper_map, $upper_groups, $operands)
               `` custom<NestSteps>($steps, arguments($body)) ``
               custom<ReductionKinds>($reductions) (`->` custom<TypeList>(type($results))^)?
               $body attr-dict")]
#[op(verify = verify, speculatable = is_sure_to_end, implements(Semantics, LoopLike))]
pub struct Parallel {
    /// For each result, how the values that the iterations yield are combined.
    pub reductions: Prop<Vec<AtomicKind>>,
    /// The lower bounds of all the loops. Each starts at the greatest of its own.
    #[op(name = "lowerBoundsMap")]
    pub lower_map: Prop<AffineMap>,
    /// How many of them each loop has.
    #[op(name = "lowerBoundsGroups")]
    pub lower_groups: Prop<Groups>,
    /// The upper bounds of all the loops. Each ends before the least of its own.
    #[op(name = "upperBoundsMap")]
    pub upper_map: Prop<AffineMap>,
    /// How many of them each loop has.
    #[op(name = "upperBoundsGroups")]
    pub upper_groups: Prop<Groups>,
    /// The step of each loop.
    pub steps: Prop<Vec<i64>>,
    /// The inputs of the lower map, then those of the upper one.
    pub operands: Vec<Operand<Index>>,
    /// The combined values.
    pub results: Vec<Output>,
    /// One iteration. It takes the induction variables.
    #[op(needs_block)]
    pub body: Region,
}

impl Parallel {
    /// The inputs of the lower map, and those of the upper one.
    pub fn bound_operands(&self) -> (&[Value], &[Value]) {
        self.operands.split_at(
            self.operands
                .len()
                .min(self.lower_map.num_inputs() as usize),
        )
    }

    /// For each loop, a map of its lower bounds and one of its upper bounds.
    pub fn bounds(&self) -> impl Iterator<Item = (AffineMap, AffineMap)> {
        split(self.lower_map, &self.lower_groups).zip(split(self.upper_map, &self.upper_groups))
    }
}

fn split(map: &AffineMap, groups: &[usize]) -> impl Iterator<Item = AffineMap> {
    groups.iter().scan(0, |end, &size| {
        *end += size;
        Some(map.slice(*end - size..*end))
    })
}

/// Counts, as a dense tensor of `i32`.
pub struct Groups;

impl Groups {
    /// A splat could otherwise ask for any amount of memory.
    const LIMIT: usize = 1 << 16;
}

impl Property for Groups {
    type Value<'a> = Vec<usize>;

    fn describe() -> String {
        format!(
            "a dense tensor of at most {} counts of type i32",
            Self::LIMIT
        )
    }

    fn decode(attribute: Attribute) -> Option<Vec<usize>> {
        let dense = attribute
            .as_dense()
            .filter(|dense| dense.ty().element() == Type::I32 && dense.len() <= Self::LIMIT)?;
        (0..dense.len())
            .map(|index| dense.int(index)?.to_i64()?.try_into().ok())
            .collect()
    }

    fn encode(counts: Vec<usize>) -> Attribute {
        let ty = TensorType::new([counts.len() as i64], Type::I32).into();
        DenseElements::from_ints(
            ty,
            counts.into_iter().map(|count| Int::new(32, count as i64)),
        )
        .into()
    }
}

fn verify(op: &View<Parallel>, v: &Verifier) -> Result {
    let loops = op.steps.len();
    let (lower, upper) = op.bound_operands();
    let arguments = v.entry(op.body).map_or(&[][..], |block| v.arguments(block));
    v.expect_types(
        "its induction variables, one for each step",
        arguments,
        &vec![Type::INDEX; loops],
    )?;
    for (what, map, groups, operands) in [
        ("lower bounds", op.lower_map, &op.lower_groups, lower),
        ("upper bounds", op.upper_map, &op.upper_groups, upper),
    ] {
        ensure!(
            v,
            groups.len() == loops,
            "has {loops} loops, but {what} for {}",
            groups.len()
        );
        ensure!(v, !groups.contains(&0), "has a loop with no {what}");
        let needed = groups.iter().sum::<usize>();
        let count = map.results().len();
        ensure!(
            v,
            needed == count,
            "needs {needed} results in the map of its {what}, but has {count}"
        );
        verify_bound(v, what, map, operands)?;
    }
    let results = op.results.len();
    let reductions = op.reductions.len();
    ensure!(
        v,
        results == reductions,
        "has {results} results, but {reductions} reductions"
    );
    for (&kind, ty) in op.reductions.iter().zip(v.types_of(&op.results)) {
        ensure!(v, can_reduce(kind, ty), "cannot reduce {ty} by \"{kind}\"");
    }
    Ok(())
}

/// Whether a [`Parallel`] can combine values of type `ty` in this way.
pub fn can_reduce(kind: AtomicKind, ty: Type) -> bool {
    use AtomicKind::*;
    match kind {
        Maxs | Mins => matches!(ty.kind(), TypeKind::Integer(_, Signedness::Signed)),
        Maxu | Minu => matches!(ty.kind(), TypeKind::Integer(_, Signedness::Unsigned)),
        Maxnumf | Minnumf | Xori => false,
        _ => kind.accepts(ty),
    }
}

fn is_sure_to_end(op: &View<Parallel>, _: &Body) -> bool {
    op.steps.iter().all(|&step| step > 0)
        && op
            .lower_map
            .results()
            .iter()
            .chain(op.upper_map.results())
            .all(is_total)
}

/// `(%i + 1, max(%j, 4)) to (8, min(%n, 16))`
struct NestBounds;

impl NestBounds {
    fn parse(
        p: &mut OpParser,
    ) -> Result<(Attribute, Attribute, Attribute, Attribute, Vec<ValueUse>)> {
        let mut operands = Vec::new();
        let (lower_map, lower_groups) = parse_bounds(p, "max", &mut operands)?;
        p.expect("to")?;
        let (upper_map, upper_groups) = parse_bounds(p, "min", &mut operands)?;
        Ok((lower_map, lower_groups, upper_map, upper_groups, operands))
    }

    fn print(
        p: &mut OpPrinter,
        lower_map: &AffineMap,
        lower_groups: Vec<usize>,
        upper_map: &AffineMap,
        upper_groups: Vec<usize>,
        operands: &[Value],
    ) {
        let (lower, upper) = operands.split_at(lower_map.num_inputs() as usize);
        print_bounds(p, "max", lower_map, &lower_groups, lower);
        p.text(" to ");
        print_bounds(p, "min", upper_map, &upper_groups, upper);
    }
}

/// Takes `(%i + 1, keyword(%j, 4))`, as one map and the number of its results for each item. The
/// map's inputs are added to `operands`.
fn parse_bounds(
    p: &mut OpParser,
    keyword: &str,
    operands: &mut Vec<ValueUse>,
) -> Result<(Attribute, Attribute)> {
    let mut inputs = Inputs::default();
    let mut names = HashMap::new();
    let mut results = Vec::new();
    let groups = p.list("(", ")", |p| {
        let (map, uses) = if p.eat(keyword) {
            p.affine_list("(", ")")?
        } else {
            p.affine_item()?
        };
        // Resolved already, so that a value that several items use becomes one input.
        let values = p.resolve_all(&uses, &vec![Type::INDEX; uses.len()])?;
        results.extend(inputs.import(&map, &values));
        names.extend(values.into_iter().zip(uses));
        Ok(map.results().len())
    })?;
    let bounds = inputs.finish(results);
    operands.extend(bounds.operands.iter().map(|value| names[value]));
    Ok((bounds.map.into(), Groups::encode(groups)))
}

fn print_bounds(
    p: &mut OpPrinter,
    keyword: &str,
    map: &AffineMap,
    groups: &[usize],
    operands: &[Value],
) {
    p.list("(", ")", split(map, groups), |p, group| {
        if group.results().len() == 1 {
            return p.affine_items(&group, operands);
        }
        write!(p, "{keyword}(");
        p.affine_items(&group, operands);
        p.text(")");
    });
}

/// `step (1, 4)`, or nothing if all are 1.
struct NestSteps;

impl NestSteps {
    fn parse(p: &mut OpParser, counters: &[Argument]) -> Result<Attribute> {
        if !p.eat("step") {
            return Ok(Vec::<i64>::encode(vec![1; counters.len()]));
        }
        let steps = p.list("(", ")", |p| {
            let location = p.location();
            let (map, _) = p.affine_item()?;
            map.as_constant()
                .ok_or_else(|| Diagnostic::error(location, "a step must be a constant"))
        })?;
        Ok(Vec::<i64>::encode(steps))
    }

    fn print(p: &mut OpPrinter, steps: Vec<i64>, _: &[Value]) {
        if steps.iter().any(|&step| step != 1) {
            p.list(" step (", ")", steps, |p, step| p.integer(step));
        }
    }
}

/// `reduce ("addf", "maxs")`, or nothing if there are none.
struct ReductionKinds;

impl ReductionKinds {
    fn parse(p: &mut OpParser) -> Result<Attribute> {
        let mut kinds = Vec::new();
        if p.eat("reduce") {
            kinds = p.list("(", ")", |p| {
                let location = p.location();
                let kind = p.string()?.parse();
                kind.map_err(|message: String| Diagnostic::error(location, message))
            })?;
        }
        Ok(Vec::<AtomicKind>::encode(kinds))
    }

    fn print(p: &mut OpPrinter, kinds: Vec<AtomicKind>) {
        if !kinds.is_empty() {
            p.list(" reduce (", ")", kinds, |p, kind| {
                p.string(kind.to_string())
            });
        }
    }
}
