//! Nests of loops whose iterations are independent.

use laminir::prelude::*;
use laminir_arith::AtomicKind;

use super::loops::verify_bound;
use super::{Yield, is_total};
use crate::applied::{Applied, Inputs};

/// A nest of loops whose iterations may run in any order, or at once.
#[derive(Op)]
#[op(name = "affine.parallel", syntax, terminator = Yield, traits(AffineOperands, RecursiveEffects, AllocationScope))]
#[op(verify = verify, speculatable = is_sure_to_end, implements(Semantics, LoopLike))]
pub struct Parallel {
    /// For each result, how the values that the iterations yield are combined.
    pub reductions: Prop<Reductions>,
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
    pub steps: Prop<Steps>,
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

/// An array of [`AtomicKind`]s.
pub struct Reductions;

/// An array of `i64`s.
pub struct Steps;

macro_rules! array_properties {
    ($($class:ident $element:ident $words:literal;)*) => {$(
        impl Property for $class {
            type Value<'a> = Vec<$element>;

            fn describe() -> String {
                $words.to_owned()
            }

            fn decode(attribute: Attribute) -> Option<Vec<$element>> {
                attribute.as_array()?.iter().copied().map(<$element as Property>::decode).collect()
            }

            fn encode(elements: Vec<$element>) -> Attribute {
                Attribute::array(elements.into_iter().map(<$element as Property>::encode))
            }
        }
    )*};
}

array_properties! {
    Reductions AtomicKind "an array of kinds of reduction";
    Steps i64 "an array of i64";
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

/// Takes `(%i + 1, keyword(%j, 4))`, as one map and the number of its results for each item.
fn parse_bounds(p: &mut OpParser, keyword: &str) -> Result<(Applied, Vec<usize>)> {
    let groups = p.list("(", ")", |p| {
        if p.eat(keyword) {
            p.affine_list("(", ")")
        } else {
            p.affine_item()
        }
    })?;
    let mut inputs = Inputs::default();
    let results: Vec<_> = groups
        .iter()
        .flat_map(|(map, operands)| inputs.import(map, operands))
        .collect();
    Ok((
        inputs.finish(results),
        groups.iter().map(|(map, _)| map.results().len()).collect(),
    ))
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

fn parse_steps(p: &mut OpParser) -> Result<Vec<i64>> {
    p.list("(", ")", |p| {
        let location = p.location();
        p.affine_item()?
            .0
            .as_constant()
            .ok_or_else(|| Diagnostic::error(location, "a step must be a constant"))
    })
}

fn parse_reduction(p: &mut OpParser) -> Result<AtomicKind> {
    let location = p.location();
    let name = p.string()?;
    name.parse()
        .map_err(|message: String| Diagnostic::error(location, message))
}

impl Syntax for Parallel {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let arguments = p.list("(", ")", |p| p.argument(Type::INDEX))?;
        p.expect("=")?;
        let (lower, lower_groups) = parse_bounds(p, "max")?;
        p.expect("to")?;
        let (upper, upper_groups) = parse_bounds(p, "min")?;
        let steps = if p.eat("step") {
            parse_steps(p)?
        } else {
            vec![1; arguments.len()]
        };
        let reductions = if p.eat("reduce") {
            p.list("(", ")", parse_reduction)?
        } else {
            Vec::new()
        };
        let types = p.optional_arrow_types()?;
        let body = p.terminated_region(arguments)?;
        let operands = [lower.operands, upper.operands].concat();
        let op = Self::new(
            reductions,
            &lower.map,
            lower_groups,
            &upper.map,
            upper_groups,
            steps,
            &operands,
            &types,
        );
        Ok(op.with_regions([body]).with_attributes(&p.attributes()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let body = p.body();
        let (lower, upper) = op.bound_operands();
        p.value_list(
            " (",
            ") = ",
            body.entry(op.body)
                .map_or(&[], |block| body.arguments(block)),
        );
        print_bounds(p, "max", op.lower_map, &op.lower_groups, lower);
        p.text(" to ");
        print_bounds(p, "min", op.upper_map, &op.upper_groups, upper);
        if op.steps.iter().any(|&step| step != 1) {
            p.list(" step (", ")", &op.steps, |p, &step| p.integer(step));
        }
        if !op.results.is_empty() {
            p.list(" reduce (", ")", &op.reductions, |p, kind| {
                p.string(kind.to_string())
            });
            p.list(" -> (", ")", op.results.iter().copied(), OpPrinter::type_of);
        }
        p.text(" ");
        p.region(op.body, RegionStyle::Unlabelled);
        let maps = [
            "lowerBoundsMap",
            "lowerBoundsGroups",
            "upperBoundsMap",
            "upperBoundsGroups",
        ];
        p.attributes(op, &[&maps[..], &["steps", "reductions"]].concat());
    }
}
