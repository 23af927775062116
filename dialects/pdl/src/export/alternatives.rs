//! Spelling out the alternatives of a pattern.

use laminir::rule::{Condition, OpPattern, Pattern, combinations};

/// Patterns that together match what `op` does. In each, every op has one kind, and every
/// [`Pattern::OneOf`] one item.
pub fn of_op(op: &OpPattern) -> Vec<OpPattern> {
    let choices = op.conditions.iter().map(|condition| {
        let with_pattern = |pattern| Condition {
            pattern,
            ..*condition
        };
        of(&condition.pattern)
            .into_iter()
            .map(with_pattern)
            .collect()
    });
    let mut alternatives = Vec::new();
    for conditions in combinations(choices) {
        for &kind in &op.kinds {
            alternatives.push(OpPattern {
                kinds: vec![kind],
                conditions: conditions.clone(),
                ..*op
            });
        }
    }
    alternatives
}

fn of(pattern: &Pattern) -> Vec<Pattern> {
    match pattern {
        Pattern::OneOf(items) => items
            .iter()
            .map(|item| Pattern::OneOf(vec![item.clone()]))
            .collect(),
        Pattern::Produced(op, part) => of_op(op)
            .into_iter()
            .map(|op| Pattern::Produced(op, *part))
            .collect(),
        Pattern::All(all) => combinations(all.iter().map(of))
            .into_iter()
            .map(Pattern::All)
            .collect(),
        Pattern::Bind(_) | Pattern::Typed(_) => vec![pattern.clone()],
    }
}
