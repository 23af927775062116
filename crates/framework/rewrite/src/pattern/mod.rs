//! Named patterns, and the collections of them that drivers apply.

mod bucket;
mod lone;
mod root;
mod set;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub(crate) use bucket::{Bucket, Code, Pattern};
use foldhash::HashMap;
use laminir_core::__private::KindTable;
use laminir_core::{Context, Op, OpKind};
pub use lone::LonePattern;
pub use root::{Anchor, Root, WholeBody};
pub use set::{DeclaredPattern, Definition, PatternInfo, PatternSet};

use crate::Rewriter;
use crate::rewriter::Held;
use crate::rule::Rule;

/// A set that `--canonicalize` applies, when it is
/// [provided](laminir_core::ContextBuilder::provide) to the context.
pub struct Canonicalization(pub &'static PatternSet);

/// As [`Canonicalization`], for patterns that were made at run time.
pub struct LoadedCanonicalization(pub Patterns);

/// The name of a dialect, and a set that it lists under `folds` or `patterns`.
#[doc(hidden)]
pub struct DialectSet(pub &'static str, pub &'static PatternSet);

type Apply = dyn Fn(Op, &mut Rewriter) -> Option<()> + Send + Sync;

/// A set that a dialect lists under `folds`.
pub(crate) struct Identities(pub &'static PatternSet);

#[derive(Clone)]
struct Entry {
    name: &'static str,
    benefit: u16,
    /// Empty for all kinds.
    roots: Vec<OpKind>,
    is_whole_body: bool,
    sees_originals: bool,
    action: Action,
}

#[derive(Clone)]
enum Action {
    Function(Arc<Apply>),
    /// A rule that is made only once an op of its kind turns up.
    Declared(fn() -> Rule),
    Rule(Arc<Rule>),
}

impl Entry {
    fn new(name: &'static str, benefit: u16, anchor: Anchor, action: Action) -> Self {
        Self {
            name,
            benefit,
            roots: anchor.kinds.to_vec(),
            is_whole_body: anchor.is_whole_body,
            sees_originals: false,
            action,
        }
    }
}

/// The patterns that a driver applies. For each op it tries them by falling benefit, and then in
/// the order in which they were added.
///
/// ```
/// # use laminir_core::*; use laminir_rewrite::*;
/// # let context = Context::builder().allow_unregistered(true).build();
/// struct Doomed(&'static str);
///
/// fn erase_doomed(&op: &Op, rw: &mut Rewriter) -> Option<()> {
///     require(rw.kind(op).name() == rw.held::<Doomed>().0)?;
///     rw.erase(op)
/// }
///
/// let patterns = Patterns::default().with_fn("erase", 1, erase_doomed).holding(Doomed("my.note"));
/// let mut module = context.parse("in.mlir", r#""my.note"() : () -> ()"#)?;
/// Greedy::new(patterns).apply(&mut module, None).into_result()?;
/// assert_eq!(module.to_string(), "module {\n}\n");
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Clone, Default)]
pub struct Patterns {
    all: Vec<Entry>,
    sets: Vec<&'static PatternSet>,
    pub(crate) held: Vec<Held>,
    index: OnceLock<Index>,
}

/// The first level of the decision tree: a switch on the kind of the op.
#[derive(Clone, Default)]
struct Index {
    /// The positions of the patterns that name each kind.
    named: HashMap<OpKind, Vec<usize>>,
    /// The positions of the patterns for all kinds.
    general: Vec<usize>,
    /// That of the kinds that no pattern names.
    general_bucket: OnceLock<Arc<Bucket>>,
    buckets: KindTable<Arc<Bucket>>,
}

impl From<&'static PatternSet> for Patterns {
    fn from(set: &'static PatternSet) -> Self {
        Self::default().with(set)
    }
}

impl Patterns {
    /// The canonicalizations of all the dialects of `context`.
    pub fn canonical(context: &Context) -> Self {
        let declared = context
            .provided::<Canonicalization>()
            .fold(Self::default(), |patterns, set| patterns.with(set.0));
        context
            .provided::<LoadedCanonicalization>()
            .fold(declared, |patterns, loaded| patterns.followed_by(&loaded.0))
    }

    /// The rules that the dialects of `context` list under `folds`. They run whenever an op is
    /// folded, so no driver needs to be given them.
    pub fn identities(context: &Context) -> Self {
        context
            .provided::<Identities>()
            .fold(Self::default(), |patterns, set| patterns.with(set.0))
    }

    /// The identities and canonicalizations that the dialects with these names declare.
    pub fn of_dialects(context: &Context, names: &[&str]) -> Self {
        context
            .provided::<DialectSet>()
            .filter(|DialectSet(name, _)| names.contains(name))
            .fold(Self::default(), |patterns, DialectSet(_, set)| {
                patterns.with(set)
            })
    }

    /// Adds `set` and those that it includes, each at most once.
    #[must_use]
    pub fn with(mut self, set: &'static PatternSet) -> Self {
        if self.sets.iter().any(|&known| std::ptr::eq(known, set)) {
            return self;
        }
        self.sets.push(set);
        for declared in set.patterns {
            let action = match declared.definition {
                Definition::Function(apply) => Action::Function(Arc::new(apply)),
                Definition::Rule { make, .. } => Action::Declared(make),
            };
            self.push(Entry::new(
                declared.name,
                declared.benefit,
                declared.root,
                action,
            ));
        }
        set.includes
            .iter()
            .fold(self, |patterns, included| patterns.with(included))
    }

    /// As [`with`](Self::with), for patterns that need the old types of their operands. In a
    /// conversion they find the op as it is, and ask for [converted](Rewriter::converted) values.
    #[must_use]
    pub fn with_unconverted(self, set: &'static PatternSet) -> Self {
        let known = self.all.len();
        let mut patterns = self.with(set);
        for entry in &mut patterns.all[known..] {
            entry.sees_originals = true;
        }
        patterns
    }

    /// Adds one pattern, which may hold data such as a pass's options. The usual benefit is 1.
    #[must_use]
    pub fn with_fn<R: Root>(
        mut self,
        name: &'static str,
        benefit: u16,
        pattern: impl Fn(&R, &mut Rewriter) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        let apply = Arc::new(move |op, rw: &mut Rewriter| pattern(&R::read(rw, op)?, rw));
        self.push(Entry::new(
            name,
            benefit,
            R::ANCHOR,
            Action::Function(apply),
        ));
        self
    }

    /// As [`with_fn`](Self::with_fn), for a pattern that was made at run time. It is tried on the
    /// kinds `roots`, or with none on all. The ops that it builds or changes are verified at once.
    #[must_use]
    pub fn with_checked_fn(
        mut self,
        name: &'static str,
        benefit: u16,
        roots: Vec<OpKind>,
        pattern: impl Fn(Op, &mut Rewriter) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        let apply = move |op, rw: &mut Rewriter| rw.checked(|rw| pattern(op, rw));
        self.push(Entry {
            name,
            benefit,
            roots,
            is_whole_body: false,
            sees_originals: false,
            action: Action::Function(Arc::new(apply)),
        });
        self
    }

    /// Adds all the patterns of `other`, after its own.
    #[must_use]
    pub fn followed_by(mut self, other: &Patterns) -> Self {
        other.all.iter().for_each(|entry| self.push(entry.clone()));
        self.sets.extend(&other.sets);
        self.held.extend(other.held.iter().cloned());
        self
    }

    /// Lets all the patterns read `value`, such as the options of a pass or what it has found out,
    /// as [`rw.held::<T>()`](Rewriter::held).
    #[must_use]
    pub fn holding<T: Any + Send + Sync>(mut self, value: T) -> Self {
        self.held.push(Arc::new(value));
        self
    }

    /// Adds a rule that was made at run time.
    #[must_use]
    pub fn with_rule(mut self, name: &'static str, benefit: u16, rule: Rule) -> Self {
        self.push(Entry {
            name,
            benefit,
            roots: rule.root.kinds.clone(),
            is_whole_body: false,
            sees_originals: false,
            action: Action::Rule(Arc::new(rule)),
        });
        self
    }

    fn push(&mut self, entry: Entry) {
        self.index.take();
        self.all.push(entry);
    }

    /// Keeps the patterns whose names pass `keep`.
    #[must_use]
    pub fn filter(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.index.take();
        self.all.retain(|pattern| keep(pattern.name));
        self
    }

    /// The name of each pattern.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().map(|pattern| pattern.name)
    }

    /// The declarations of the patterns of all the sets that were added.
    pub fn declarations(&self) -> impl Iterator<Item = PatternInfo> {
        let declared = self.sets.iter().flat_map(|set| set.patterns);
        declared.map(DeclaredPattern::info)
    }

    #[inline]
    pub(crate) fn for_kind(&self, kind: OpKind) -> &Bucket {
        let index = self.index.get_or_init(|| self.index());
        index.buckets.get_or_init(kind, || self.bucket(index, kind))
    }

    #[cold]
    fn bucket(&self, index: &Index, kind: OpKind) -> Arc<Bucket> {
        let with_general = |named: &[usize]| {
            let mut positions = [named, &index.general].concat();
            positions.sort_unstable();
            positions.dedup();
            let entries = positions.into_iter().map(|position| &self.all[position]);
            Arc::new(Bucket::new(entries))
        };
        match index.named.get(&kind) {
            Some(named) => with_general(named),
            None => Arc::clone(index.general_bucket.get_or_init(|| with_general(&[]))),
        }
    }

    #[cold]
    fn index(&self) -> Index {
        let mut index = Index::default();
        for (position, entry) in self.all.iter().enumerate() {
            if entry.roots.is_empty() {
                index.general.push(position);
            }
            for &kind in &entry.roots {
                index.named.entry(kind).or_default().push(position);
            }
        }
        index
    }
}
