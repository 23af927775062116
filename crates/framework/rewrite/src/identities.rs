//! Rules that run as folds: those that a dialect lists in `#[dialect(folds(...))]`.
//!
//! The folder knows nothing of rules. It asks the context for its [`FoldRules`], which this module
//! makes from the listed sets the first time that an op is folded.

use laminir_core::__private::FoldRules;
use laminir_core::{ContextBuilder, Fold, Folder, Folds, Op};

use crate::pattern::{Code, Identities};
use crate::rule::{Match, OpPattern, Rule, folds_for};
use crate::{PatternSet, Patterns};

/// Makes the rules of `set`, which [has only identities](PatternSet::has_only_identities), folds.
pub fn fold_with(context: ContextBuilder, set: &'static PatternSet) -> ContextBuilder {
    context
        .provide(Identities(set))
        .fold_rules(|context| Box::new(Patterns::identities(context)))
}

impl FoldRules for Patterns {
    fn fold(&self, op: Op, f: &Folder) -> Option<Folds> {
        let bucket = self.for_kind(f.kind(op));
        for pattern in bucket.candidates(op, f) {
            let Code::Rule(rule, variants) = &pattern.code else {
                continue;
            };
            if let Some(folds) = variants
                .iter()
                .find_map(|variant| fold_by(rule, variant, op, f))
            {
                return Some(folds.by_rule(pattern.name));
            }
        }
        None
    }
}

#[inline(never)]
fn fold_by(rule: &Rule, variant: &OpPattern, op: Op, f: &Folder) -> Option<Folds> {
    let mut found = Match::default();
    found.find(rule, variant, op, f).ok()?;
    let replacement = rule.identity()?.evaluate(&found, f);
    let folds = match folds_for(&replacement, op, f)?[..] {
        [only] => Folds::from(only?),
        ref all => all.iter().copied().collect::<Option<Vec<Fold>>>()?.into(),
    };
    f.can_replace(op, &folds).then_some(folds)
}
