//! The patterns for one kind of op, made ready to be tried.

use std::cmp::Reverse;
use std::sync::Arc;

use laminir_core::{Folder, Op};

use super::{Action, Apply, Entry};
use crate::Rewriter;
use crate::rewriter::Miss;
use crate::rule::tree::{Candidates, Tree};
use crate::rule::{Match, OpPattern, Rule};

#[derive(Clone)]
pub(crate) struct Pattern {
    pub name: &'static str,
    pub benefit: u16,
    pub is_whole_body: bool,
    /// Whether a conversion leaves the operands of its op as they are.
    pub sees_originals: bool,
    pub code: Code,
}

#[derive(Clone)]
pub(crate) enum Code {
    Function(Arc<Apply>),
    /// With the [variants](OpPattern::variants) of its root.
    Rule(Arc<Rule>, Vec<OpPattern>),
}

impl Pattern {
    pub(super) fn new(entry: &Entry) -> Self {
        let of_rule = |rule: Arc<Rule>| {
            let mut variants = rule.root.variants();
            variants.iter_mut().for_each(OpPattern::count_operands);
            Code::Rule(rule, variants)
        };
        Self {
            name: entry.name,
            benefit: entry.benefit,
            is_whole_body: entry.is_whole_body,
            sees_originals: entry.sees_originals,
            code: match &entry.action {
                Action::Function(apply) => Code::Function(apply.clone()),
                Action::Declared(make) => of_rule(Arc::new(make())),
                Action::Rule(rule) => of_rule(rule.clone()),
            },
        }
    }

    /// `None` if it does not match.
    #[inline(always)]
    pub fn apply(&self, op: Op, rw: &mut Rewriter) -> Option<()> {
        match &self.code {
            Code::Function(apply) => apply(op, rw),
            Code::Rule(rule, variants) => apply_rule(rule, variants, op, rw),
        }
    }
}

fn apply_rule(rule: &Rule, variants: &[OpPattern], op: Op, rw: &mut Rewriter) -> Option<()> {
    let mut found = Match::default();
    for variant in variants {
        if let Err(mismatch) = found.find(rule, variant, op, &Folder::new(rw)) {
            rw.note_miss(Miss::Step(mismatch.progress, mismatch.reason));
            continue;
        }
        let has_steps = !rule.steps.is_empty();
        if let Some(rust) = rule.rust
            && !rust(&found, rw, !has_steps)?
        {
            continue;
        }
        if !has_steps {
            return Some(());
        }
        rw.note_miss(Miss::Step(usize::MAX, "its right side has no value"));
        return rule.take_steps(&mut found, op, rw);
    }
    None
}

#[derive(Clone, Default)]
pub(crate) struct Bucket {
    /// By falling benefit, and then in the order in which they were added.
    pub patterns: Vec<Pattern>,
    tree: Tree,
}

impl Bucket {
    pub(super) fn new<'a>(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let mut patterns: Vec<_> = entries.map(Pattern::new).collect();
        patterns.sort_by_key(|pattern| Reverse(pattern.benefit));
        let mut tree = Tree::default();
        for (number, pattern) in (0..).zip(&patterns) {
            match &pattern.code {
                Code::Function(_) => tree.insert_function(number),
                Code::Rule(rule, variants) => variants
                    .iter()
                    .for_each(|variant| tree.insert_rule(number, rule, variant)),
            }
        }
        Self { patterns, tree }
    }

    /// The patterns that may match `op`, in order.
    #[inline(always)]
    pub fn candidates<'a>(
        &'a self,
        op: Op,
        f: &Folder,
    ) -> impl Iterator<Item = &'a Pattern> + use<'a> {
        self.numbered(self.tree.candidates(op, f))
    }

    /// As [`candidates`](Self::candidates); but an observer is told why each pattern fails, so
    /// with one all are tried.
    #[inline(always)]
    pub fn to_try<'a>(
        &'a self,
        op: Op,
        rw: &Rewriter,
    ) -> impl Iterator<Item = &'a Pattern> + use<'a> {
        self.numbered(if rw.is_watched {
            (0..self.patterns.len() as u32).collect()
        } else {
            self.tree.candidates(op, &Folder::new(rw))
        })
    }

    #[inline(always)]
    fn numbered(&self, numbers: Candidates) -> impl Iterator<Item = &Pattern> {
        numbers
            .into_iter()
            .map(|number| &self.patterns[number as usize])
    }
}
