//! The sets that `patterns!` declares.

use laminir_core::{Op, OpKind};

use super::Anchor;
use crate::Rewriter;
use crate::rule::Rule;

#[doc(hidden)]
pub struct DeclaredPattern {
    pub name: &'static str,
    pub docs: &'static str,
    pub text: &'static str,
    pub benefit: u16,
    pub root: Anchor,
    pub definition: Definition,
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Definition {
    Function(fn(Op, &mut Rewriter) -> Option<()>),
    Rule {
        make: fn() -> Rule,
        /// Whether it has no Rust in it, and builds no op.
        is_identity: bool,
    },
}

/// A named set of patterns, as `patterns!` declares it. Sets of any dialects combine in
/// [`Patterns`](crate::Patterns).
pub struct PatternSet {
    name: &'static str,
    pub(super) patterns: &'static [DeclaredPattern],
    pub(super) includes: &'static [&'static PatternSet],
}

impl PatternSet {
    #[doc(hidden)]
    pub const fn declared(
        name: &'static str,
        patterns: &'static [DeclaredPattern],
        includes: &'static [&'static PatternSet],
    ) -> Self {
        Self {
            name,
            patterns,
            includes,
        }
    }

    /// The name of the static.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether all that it holds are rules that have no Rust in them, and build no op.
    #[doc(hidden)]
    pub const fn has_only_identities(&self) -> bool {
        let mut patterns = self.patterns;
        while let [pattern, rest @ ..] = patterns {
            let Definition::Rule {
                is_identity: true, ..
            } = pattern.definition
            else {
                return false;
            };
            patterns = rest;
        }
        let mut includes = self.includes;
        while let [included, rest @ ..] = includes {
            if !included.has_only_identities() {
                return false;
            }
            includes = rest;
        }
        true
    }
}

/// What the declaration of a pattern says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatternInfo {
    /// What flags and messages call it.
    pub name: &'static str,
    /// Its doc comment in `patterns!`.
    pub docs: &'static str,
    /// Its text, or nothing for a function.
    pub text: &'static str,
    /// It as data, unless it is a function.
    pub rule: Option<Rule>,
    /// The kinds of op that it is tried on. If there is none, it is tried on all.
    pub roots: Vec<OpKind>,
    /// Patterns with more are tried first.
    pub benefit: u16,
}

impl DeclaredPattern {
    pub(super) fn info(&self) -> PatternInfo {
        PatternInfo {
            name: self.name,
            docs: self.docs,
            text: self.text,
            rule: match self.definition {
                Definition::Rule { make, .. } => Some(make()),
                Definition::Function(_) => None,
            },
            roots: self.root.kinds.to_vec(),
            benefit: self.benefit,
        }
    }
}
