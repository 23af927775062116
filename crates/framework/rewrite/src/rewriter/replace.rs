//! Replacing ops and values.

use laminir_core::{Attribute, Body, Fold, Folds, InsertPoint, Mapping, NewOp, Op, Use, Value};
use smallvec::{SmallVec, smallvec};

use super::Rewriter;

type Values = SmallVec<[Value; 2]>;

/// What can take the place of an op: a [`NewOp`], an [`Op`](struct@Op), or one value, constant or [`Fold`] for
/// each result, alone or in an array, slice or `Vec`.
pub trait Replacement {
    #[doc(hidden)]
    fn into_values(self, old: Op, rw: &mut Rewriter) -> Option<Values>;
}

impl<T> Replacement for NewOp<T> {
    fn into_values(self, old: Op, rw: &mut Rewriter) -> Option<Values> {
        rw.build(self).into_values(old, rw)
    }
}

impl Replacement for Op {
    fn into_values(self, _: Op, rw: &mut Rewriter) -> Option<Values> {
        Some(rw.results(self).into())
    }
}

impl Replacement for Value {
    fn into_values(self, _: Op, _: &mut Rewriter) -> Option<Values> {
        Some(smallvec![self])
    }
}

impl<T: Into<Fold> + Copy> Replacement for &[T] {
    fn into_values(self, old: Op, rw: &mut Rewriter) -> Option<Values> {
        let mut values = Values::new();
        for (index, &fold) in self.iter().enumerate() {
            let fold = fold.into();
            let own_type = if let Fold::Constant(constant) = fold {
                constant.ty()
            } else {
                None
            };
            values.push(rw.materialize(
                fold,
                own_type.unwrap_or_else(|| rw.type_of(rw.results(old)[index])),
            )?);
        }
        Some(values)
    }
}

macro_rules! through_slice {
    ($([$($generics:tt)*] $ty:ty, |$this:ident| $slice:expr;)*) => {$(
        impl<$($generics)*> Replacement for $ty {
            fn into_values(self, old: Op, rw: &mut Rewriter) -> Option<Values> {
                let $this = self;
                $slice[..].into_values(old, rw)
            }
        }
    )*};
}

through_slice! {
    [] Attribute, |constant| [constant];
    [] Fold, |fold| [fold];
    [] Folds, |folds| folds;
    [T: Into<Fold> + Copy] Vec<T>, |all| all;
    [T: Into<Fold> + Copy] &Vec<T>, |all| all;
    [T: Into<Fold> + Copy, const N: usize] [T; N], |all| all;
}

impl Rewriter<'_> {
    /// Gives the users of `op` the replacement's values instead, and erases `op`. `None` only if no
    /// dialect can make one of the constants, or if `op` would be replaced by its own result.
    pub fn replace(&mut self, op: impl Into<Op>, replacement: impl Replacement) -> Option<()> {
        let op = op.into();
        let values = replacement.into_values(op, self)?;
        self.replace_with_values(op, &values)
    }

    fn replace_with_values(&mut self, op: Op, values: &[Value]) -> Option<()> {
        let count = self.results(op).len();
        assert!(
            values.len() == count,
            "'{}' has {count} results, but is replaced by {} values",
            self.kind(op),
            values.len()
        );
        if values
            .iter()
            .any(|&value| self.defining_op(value) == Some(op))
        {
            return None;
        }
        for (index, &value) in values.iter().enumerate() {
            self.replace_uses(self.results(op)[index], value);
        }
        self.erase(op)
    }

    /// Adds an op whose regions take the blocks of those of `old`, which is left for the caller to
    /// replace. Either may be a function or another op with a body of its own, and `old` may be the
    /// root of this body.
    pub fn rebuild<T>(&mut self, old: impl Into<Op>, new: NewOp<T>) -> Op {
        let old = old.into();
        let new = new.untyped().or_at(self.location);
        if old == self.root() {
            self.rebuild_root(new)
        } else if let Some(nested) = self.body.take_nested(old) {
            self.note_modified(old);
            self.rebuild_from_body(*nested, new)
        } else if new.kind().has_own_body() {
            self.rebuild_as_body(old, new)
        } else {
            self.rebuild_in_place(old, new)
        }
    }

    fn rebuild_root(&mut self, new: NewOp) -> Op {
        let old = self.kind(self.root());
        assert!(
            new.kind().has_own_body(),
            "this '{old}' is the root of its body, so it can become a '{}', which is not isolated \
             from above, only from the body around it",
            new.kind()
        );
        let root = self.body.replace_root(new);
        self.point = None;
        self.log.edits += 1;
        self.log.created.extend(self.log.is_listing.then_some(root));
        root
    }

    fn rebuild_from_body(&mut self, mut source: Body, new: NewOp) -> Op {
        if new.kind().has_own_body() {
            let old_root = source.root();
            source.replace_root(new);
            source.erase_op(old_root);
            let op = self.body.adopt(source);
            return self.place(op);
        }
        let regions = source.regions(source.root());
        let targets: Vec<_> = regions.iter().map(|_| self.create_region()).collect();
        let op = self.build(new.with_regions(targets.iter().copied()));
        for (&region, target) in regions.iter().zip(targets) {
            self.clone_blocks(Some(&source), region, target, &mut Mapping::default());
        }
        op
    }

    fn rebuild_as_body(&mut self, old: Op, new: NewOp) -> Op {
        let regions = self.regions(old).to_vec();
        assert!(
            regions
                .iter()
                .all(|&region| self.captured_values(region).is_empty()),
            "this '{}' uses values from outside, so it cannot become a '{}', which is isolated from above",
            self.kind(old),
            new.kind()
        );
        let mut body = Body::new(self.context(), new);
        for (&source, target) in regions.iter().zip(body.regions(body.root()).to_vec()) {
            body.clone_blocks(Some(self), source, target, &mut Mapping::default());
        }
        let op = self.body.adopt(body);
        self.place(op)
    }

    fn rebuild_in_place(&mut self, old: Op, new: NewOp) -> Op {
        let sources = self.regions(old).to_vec();
        let targets: Vec<_> = sources.iter().map(|_| self.create_region()).collect();
        let new = self.build(new.with_regions(targets.iter().copied()));
        sources
            .into_iter()
            .zip(targets)
            .for_each(|(source, target)| self.move_blocks(source, target, None));
        new
    }

    /// Replaces `op` with one that lacks the results whose positions fail `keep`, and returns that.
    /// They must be unused.
    pub fn retain_results(&mut self, op: impl Into<Op>, mut keep: impl FnMut(usize) -> bool) -> Op {
        let op = op.into();
        let results = self.results(op).iter().enumerate();
        let kept: Vec<Value> = results
            .filter(|&(index, _)| keep(index))
            .map(|(_, &result)| result)
            .collect();
        if kept.len() == self.results(op).len() {
            return op;
        }
        let fewer = self.blueprint(op).with_result_types(&self.types_of(&kept));
        let new = self.at(InsertPoint::Before(op), |rw| rw.rebuild(op, fewer));
        for (index, old) in kept.into_iter().enumerate() {
            self.replace_uses(old, self.results(new)[index]);
        }
        self.erase(op);
        new
    }

    /// Makes every use of `old` a use of `new`. In a conversion, a cast makes up for a change of
    /// type.
    pub fn replace_uses(&mut self, old: Value, mut new: Value) {
        if old == new || self.is_unused(old) {
            return;
        }
        if self.types.is_some() {
            new = self.cast_to(new, self.type_of(old));
        }
        self.note_users(old);
        self.log.released.extend(self.log.is_listing.then_some(old));
        self.body.replace_all_uses(old, new);
    }

    /// Makes the uses of `old` that pass `test` uses of `new`. `None` if there was none.
    pub fn replace_uses_where(
        &mut self,
        old: Value,
        new: Value,
        mut test: impl FnMut(&Self, Use) -> bool,
    ) -> Option<()> {
        let chosen: Vec<Use> = self.uses(old).filter(|&found| test(self, found)).collect();
        chosen
            .into_iter()
            .filter_map(|found| self.set_operand(found.op, found.index, new))
            .reduce(|(), ()| ())
    }
}
