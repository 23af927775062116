//! Which ops go into an e-graph.
//!
//! A rule only promises that its right side refines its left, but an e-graph takes the two for equal and
//! may choose either. That is sound if no op can make poison or be undefined. So only such ops are
//! admitted, and a flag that promises no overflow is dropped on the way in.

use foldhash::HashSet;
use laminir::__private::Presence;
use laminir::prelude::*;
use laminir::rule::{OpPattern, Pattern};
use laminir::{Formula, LonePattern, Primitive, Term, TermKind};

pub(crate) struct Admission {
    /// The kinds that some rule matches.
    pub named: HashSet<OpKind>,
}

impl Admission {
    pub fn new(patterns: &[LonePattern]) -> Self {
        let mut named = HashSet::default();
        for (rule, _) in patterns.iter().filter_map(LonePattern::rule) {
            add_kinds(&rule.root, &mut named);
        }
        Self { named }
    }

    pub fn admits(&self, op: Op, body: &Body) -> bool {
        let kind = body.kind(op);
        let is_value =
            body.results(op).len() == 1 && body.regions(op).is_empty() && body.is_effect_free(op);
        if !is_value
            || kind.has(Trait::ConstantLike)
            || kind.has(Trait::Terminator)
            || !body.is_speculatable(op)
        {
            return false;
        }
        if !body.implements::<dyn Arithmetic>(op) {
            // An elementwise op with no arithmetic is a select, which may hide poison.
            return self.named.contains(&kind) && !kind.has(Trait::Elementwise);
        }
        let flags = body
            .attribute(op, "fastmath")
            .or_else(|| body.attribute(op, "fastmathFlags"));
        let has_promise = flags.is_some_and(|it| {
            it.to_string()
                .split(['<', ',', ' ', '>'])
                .any(|word| ["nnan", "ninf", "fast"].contains(&word))
        });
        !has_promise && formula(op, body).is_some_and(|it| is_total(&it, op, body))
    }
}

fn add_kinds(op: &OpPattern, kinds: &mut HashSet<OpKind>) {
    kinds.extend(&op.kinds);
    let mut pending: Vec<&Pattern> = op.conditions.iter().map(|it| &it.pattern).collect();
    while let Some(pattern) = pending.pop() {
        match pattern {
            Pattern::Produced(inner, _) => add_kinds(inner, kinds),
            Pattern::All(all) => pending.extend(all),
            _ => {}
        }
    }
}

fn formula(op: Op, body: &Body) -> Option<Formula> {
    let types = body.types_of(body.operands(op));
    let symbols: Vec<Term> = types
        .iter()
        .enumerate()
        .map(|(position, ty)| Term::symbol(position, ty.element()))
        .collect();
    require(
        types
            .iter()
            .all(|ty| !ty.is_memref() && ty.element().width().is_some()),
    )?;
    body.ask::<dyn Arithmetic, _>(op, |it| {
        it.formula(&symbols, 0, body.type_of(body.result(op)).element())
    })?
}

/// Whether its constant operands rule out all that could go wrong, but for its flags.
fn is_total(formula: &Formula, op: Op, body: &Body) -> bool {
    let constant = |&operand: &Value| {
        let constant = body.constant(operand)?;
        constant
            .as_int()
            .map(Number::from)
            .or_else(|| constant.as_float().map(Number::from))
    };
    let operands: Vec<Option<Number>> = body.operands(op).iter().map(constant).collect();
    let mut conditions = formula
        .poison
        .iter()
        .chain(formula.undefined.iter().map(|it| &it.0));
    conditions.all(|it| known_value(it, &operands).is_some_and(|it| !it.holds()))
}

fn known_value(term: &Term, symbols: &[Option<Number>]) -> Option<Number> {
    match term.kind() {
        TermKind::Symbol(position) => symbols[*position].clone(),
        TermKind::Number(number) => Some(number.clone()),
        TermKind::Apply(primitive, operands) => {
            let values: Vec<Option<Number>> =
                operands.iter().map(|it| known_value(it, symbols)).collect();
            let zero = values
                .iter()
                .flatten()
                .find(|it| *primitive == Primitive::And && !it.holds())
                .cloned();
            zero.or_else(|| {
                Some(
                    primitive.evaluate(&values.into_iter().collect::<Option<Vec<_>>>()?, term.ty()),
                )
            })
        }
    }
}

/// Removes the flags by which `op` can give poison, and returns whether it has had any. `None` if it
/// cannot do without.
pub(crate) fn drop_flags(op: Op, body: &mut Body) -> Option<bool> {
    let Some(flagged) = formula(op, body).filter(|it| !it.flagged.is_empty()) else {
        return Some(false);
    };
    let original: Vec<NamedAttribute> = body.named_attributes(op).collect();
    for field in body
        .kind(op)
        .0
        .properties
        .iter()
        .filter(|it| !matches!(it.presence, Presence::Required))
    {
        let without = body
            .blueprint(op)
            .with_attributes(&original)
            .without_attribute(field.name);
        Rewriter::new(body, None).update(op, without);
        if formula(op, body).is_some_and(|it| it.flagged.is_empty() && it.value == flagged.value) {
            return Some(true);
        }
    }
    None
}
