//! Which ops go into an e-graph.
//!
//! A rule only promises that its right side refines its left, but an e-graph takes the two for equal and
//! may choose either. That is sound if no op can make poison or be undefined. So only such ops are
//! admitted, and a flag that promises no overflow is dropped on the way in.

use foldhash::HashSet;
use laminir::LonePattern;
use laminir::prelude::*;
use laminir::rule::{OpPattern, Pattern};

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
        let risks = body.arithmetic_risks(op);
        !has_promise && risks.is_some_and(|it| !it.is_poison && !it.is_undefined)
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
