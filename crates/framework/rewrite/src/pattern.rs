//! Named patterns, and sets of them.

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use laminir_core::{Body, Context, Op, OpFamily, OpKind, View};

use crate::Rewriter;

/// Where a pattern is tried.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Anchor {
    /// Empty for all kinds.
    pub(crate) kinds: &'static [fn() -> OpKind],
    pub(crate) is_whole_body: bool,
}

/// What a pattern is called with: a [`View`] for the ops of one kind, an [`Op`] for all, or a
/// [`WholeBody`].
pub trait Root: Sized {
    #[doc(hidden)]
    fn anchor() -> Anchor;

    #[doc(hidden)]
    fn read(body: &Body, op: Op) -> Option<Self>;
}

impl<T: OpFamily> Root for View<T> {
    fn anchor() -> Anchor {
        Anchor {
            kinds: T::KINDS,
            is_whole_body: false,
        }
    }

    #[inline]
    fn read(body: &Body, op: Op) -> Option<Self> {
        body.cast(op)
    }
}

impl Root for Op {
    fn anchor() -> Anchor {
        Anchor {
            kinds: &[],
            is_whole_body: false,
        }
    }

    fn read(_: &Body, op: Op) -> Option<Self> {
        Some(op)
    }
}

/// The root of a pattern that analyzes a whole body, and so would be quadratic if it were tried on
/// each op. The greedy driver tries it once in each sweep that meets a `T`, or any op, when the
/// other patterns have come to rest. It should do all that it can in one call, and must say where
/// it builds.
pub struct WholeBody<T = AnyOp>(PhantomData<T>);

#[doc(hidden)]
pub struct AnyOp;

impl Root for WholeBody {
    fn anchor() -> Anchor {
        Anchor {
            kinds: &[],
            is_whole_body: true,
        }
    }

    fn read(_: &Body, _: Op) -> Option<Self> {
        Some(Self(PhantomData))
    }
}

impl<T: OpFamily> Root for WholeBody<T> {
    fn anchor() -> Anchor {
        Anchor {
            kinds: T::KINDS,
            is_whole_body: true,
        }
    }

    fn read(_: &Body, _: Op) -> Option<Self> {
        Some(Self(PhantomData))
    }
}

#[doc(hidden)]
pub struct DeclaredPattern {
    pub name: &'static str,
    pub docs: &'static str,
    pub rule: &'static str,
    pub benefit: u16,
    pub root: fn() -> Anchor,
    /// It matches only if ops of all these kinds define operands of its root.
    pub producers: &'static [fn() -> OpKind],
    pub apply: fn(Op, &mut Rewriter) -> Option<()>,
}

/// A named set of patterns, as `patterns!` declares it. Sets of any dialects combine in
/// [`Patterns`].
pub struct PatternSet {
    name: &'static str,
    patterns: &'static [DeclaredPattern],
    includes: &'static [&'static PatternSet],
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
}

/// What the declaration of a pattern says.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PatternInfo {
    /// What flags and messages call it.
    pub name: &'static str,
    /// Its doc comment in `patterns!`.
    pub docs: &'static str,
    /// Its text, or nothing for a function.
    pub rule: &'static str,
    /// The op that it is tried on, unless that is any.
    pub root: Option<OpKind>,
    /// Patterns with more are tried first.
    pub benefit: u16,
}

/// A set that `--canonicalize` applies, when it is
/// [provided](laminir_core::ContextBuilder::provide) to the context.
pub struct Canonicalization(pub &'static PatternSet);

type Apply = dyn Fn(Op, &mut Rewriter) -> Option<()> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Pattern {
    pub name: &'static str,
    pub benefit: u16,
    pub root: Anchor,
    pub producers: KindSet,
    pub apply: Arc<Apply>,
}

/// Kinds of ops, and a few others that share their bits. It rules out most patterns before they are
/// tried.
#[derive(Clone, Copy, Default)]
pub(crate) struct KindSet(u64);

impl KindSet {
    #[inline]
    fn with(self, kind: OpKind) -> Self {
        Self(self.0 | 1 << (kind.index() % 64))
    }

    /// The kinds of the ops that define the operands of `op`.
    #[inline]
    pub fn behind(body: &Body, op: Op) -> Self {
        let producers = body
            .operands(op)
            .iter()
            .filter_map(|&operand| body.defining_op(operand));
        producers.fold(Self::default(), |set, producer| {
            set.with(body.kind(producer))
        })
    }

    #[inline]
    pub fn may_include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// The patterns that a driver applies. For each op it tries them by falling benefit, and then in
/// the order in which they were added.
#[derive(Clone, Default)]
pub struct Patterns {
    all: Vec<Pattern>,
    sets: Vec<&'static PatternSet>,
    /// By [`OpKind::index`]; entry 0 serves the kinds that no pattern names.
    buckets: OnceLock<Vec<Option<Vec<Pattern>>>>,
}

impl From<&'static PatternSet> for Patterns {
    fn from(set: &'static PatternSet) -> Self {
        Self::default().with(set)
    }
}

impl Patterns {
    /// The canonicalizations of all the dialects of `context`.
    pub fn canonical(context: &Context) -> Self {
        context
            .provided::<Canonicalization>()
            .fold(Self::default(), |patterns, set| patterns.with(set.0))
    }

    /// Adds `set` and those that it includes, each at most once.
    #[must_use]
    pub fn with(mut self, set: &'static PatternSet) -> Self {
        if self.sets.iter().any(|&known| std::ptr::eq(known, set)) {
            return self;
        }
        self.sets.push(set);
        self.buckets.take();
        self.all.extend(set.patterns.iter().map(|declared| {
            Pattern {
                name: declared.name,
                benefit: declared.benefit,
                root: (declared.root)(),
                producers: declared
                    .producers
                    .iter()
                    .fold(KindSet::default(), |set, kind| set.with(kind())),
                apply: Arc::new(declared.apply),
            }
        }));
        set.includes
            .iter()
            .fold(self, |patterns, included| patterns.with(included))
    }

    /// Adds one pattern, which may hold data such as a pass's options. The usual benefit is 1.
    #[must_use]
    pub fn with_fn<R: Root>(
        mut self,
        name: &'static str,
        benefit: u16,
        pattern: impl Fn(&R, &mut Rewriter) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        self.buckets.take();
        let apply = Arc::new(move |op, rw: &mut Rewriter| pattern(&R::read(rw, op)?, rw));
        self.all.push(Pattern {
            name,
            benefit,
            root: R::anchor(),
            producers: KindSet::default(),
            apply,
        });
        self
    }

    /// Keeps the patterns whose names pass `keep`.
    #[must_use]
    pub fn filter(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.buckets.take();
        self.all.retain(|pattern| keep(pattern.name));
        self
    }

    /// The name of each pattern.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().map(|pattern| pattern.name)
    }

    /// The declarations of the patterns of all the sets that were added.
    pub fn declarations(&self) -> impl Iterator<Item = PatternInfo> {
        self.sets.iter().flat_map(|set| set.patterns).map(
            |&DeclaredPattern {
                 name,
                 docs,
                 rule,
                 benefit,
                 root,
                 ..
             }| PatternInfo {
                name,
                docs,
                rule,
                root: root().kinds.first().map(|kind| kind()),
                benefit,
            },
        )
    }

    #[inline]
    pub(crate) fn for_kind(&self, kind: OpKind) -> &[Pattern] {
        let buckets = self.buckets.get_or_init(|| self.sort_into_buckets());
        buckets
            .get(kind.index())
            .and_then(Option::as_deref)
            .or(buckets[0].as_deref())
            .unwrap_or_default()
    }

    fn sort_into_buckets(&self) -> Vec<Option<Vec<Pattern>>> {
        let mut buckets = Vec::new();
        for root in self
            .all
            .iter()
            .flat_map(|pattern| pattern.root.kinds)
            .map(|kind| Some(kind()))
            .chain([None])
        {
            let index = root.map_or(0, OpKind::index);
            buckets.resize(buckets.len().max(index + 1), None);
            buckets[index].get_or_insert_with(|| {
                let applies = |pattern: &&Pattern| {
                    pattern.root.kinds.is_empty()
                        || pattern.root.kinds.iter().any(|kind| Some(kind()) == root)
                };
                let mut bucket: Vec<Pattern> = self.all.iter().filter(applies).cloned().collect();
                bucket.sort_by_key(|pattern| Reverse(pattern.benefit));
                bucket
            });
        }
        buckets
    }
}
