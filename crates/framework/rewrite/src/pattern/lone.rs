//! Patterns one at a time, for a driver or a tool that chooses where to apply each.

use laminir_core::{Body, Op, OpKind};

use super::{Code, Pattern, Patterns};
use crate::Rewriter;
use crate::rewriter::Held;
use crate::rule::{OpPattern, Rule};

/// One of some [`Patterns`].
pub struct LonePattern {
    pattern: Pattern,
    roots: Vec<OpKind>,
    held: Vec<Held>,
}

impl Patterns {
    /// Each pattern, in the order in which they were added.
    pub fn each(&self) -> Vec<LonePattern> {
        let alone = |entry| LonePattern {
            pattern: Pattern::new(entry),
            roots: entry.roots.clone(),
            held: self.held.clone(),
        };
        self.all.iter().map(alone).collect()
    }
}

impl LonePattern {
    /// What flags and messages call it.
    pub fn name(&self) -> &'static str {
        self.pattern.name
    }

    /// The kinds of op that it is for. If there is none, it is for all.
    pub fn roots(&self) -> &[OpKind] {
        &self.roots
    }

    /// It as data, with the [variants](OpPattern::variants) of its root, unless it is a function.
    pub fn rule(&self) -> Option<(&Rule, &[OpPattern])> {
        match &self.pattern.code {
            Code::Rule(rule, variants) => Some((rule, variants)),
            Code::Function(_) => None,
        }
    }

    /// Tries it once at `op`, and returns whether it has matched. It folds nothing, tells no observer, and
    /// leaves unused ops behind.
    pub fn apply(&self, op: Op, body: &mut Body) -> bool {
        if !self.roots.is_empty() && !self.roots.contains(&body.kind(op)) {
            return false;
        }
        let mut rw = Rewriter::new(body, None);
        rw.held = &self.held;
        rw.focus(op);
        self.pattern.apply(op, &mut rw).is_some()
    }
}
