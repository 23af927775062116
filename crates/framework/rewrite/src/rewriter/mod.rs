//! The one door through which patterns edit. It dereferences only to `&Body`, so a driver learns of
//! every change from its log, and never from what a pattern claims.

mod blocks;
mod check;
mod flags;
mod hidden;
mod knowledge;
mod misses;
mod replace;
mod symbols;

use std::cell::Cell;
use std::ops::Deref;

pub(crate) use knowledge::Held;
use laminir_core::{
    Attribute, Body, Diagnostic, Enclosing, FieldKey, Fold, Folder, Ident, InsertPoint, Location,
    Mapping, Mixed, NewOp, Op, OpKind, Severity, Type, Value, View,
};
pub(crate) use misses::Miss;
pub use replace::Replacement;

use crate::TypeConverter;

/// What has happened since a driver last looked. Ops in it may have been erased since.
#[derive(Default)]
pub(crate) struct Log {
    /// Without a driver nothing is listed, and edits are only counted.
    pub is_listing: bool,
    pub created: Vec<Op>,
    /// Ops whose operands, properties or place changed.
    pub modified: Vec<Op>,
    /// Values that lost a use.
    pub released: Vec<Value>,
    /// Ops in whose regions something changed.
    pub containers: Vec<Op>,
    /// The symbols that the present attempt has added for a table outside the body.
    pub symbols: Vec<Op>,
    /// Edits to what existed before.
    pub edits: usize,
}

/// Makes the error of a pattern, given its name and the place of its op.
pub(crate) type Failure = Box<dyn FnOnce(&dyn std::fmt::Display, Location) -> Diagnostic>;

/// Edits a body, and builds ops at an insertion point. For a pattern that point starts just before
/// the matched op, and new ops get its location.
///
/// ```
/// # use laminir_core::*; use laminir_rewrite::*;
/// # let context = Context::builder().allow_unregistered(true).build();
/// let (mut module, block) = Body::module(&context);
/// let mut rw = Rewriter::new(&mut module, None);
/// rw.go_to(InsertPoint::End(block));
/// let byte = rw.value(UnrealizedCast::new(&[], &[Type::I8]));
/// let word = rw.build(UnrealizedCast::new(&[byte], &[Type::I32]));
/// rw.replace(word, UnrealizedCast::new(&[byte], &[Type::I64]));
/// assert!(module.to_string().contains("%0 : i8 to i64"));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct Rewriter<'a> {
    pub(crate) body: &'a mut Body,
    pub(crate) enclosing: Option<&'a Enclosing<'a>>,
    /// Only ever `Before` or `End`, so that ops come out in the order in which they are built.
    point: Option<InsertPoint>,
    location: Location,
    /// Whose dialect is asked first for constants.
    near: Option<OpKind>,
    pub(crate) log: Log,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Why code was left alone. A driver forgets them when it is about to try again.
    pub(crate) reasons: Vec<Diagnostic>,
    pub(crate) types: Option<&'a TypeConverter>,
    /// Whether an observer wants to know why a pattern gives up. Only then are the next two kept.
    pub(crate) is_watched: bool,
    pub(crate) miss: Cell<Miss>,
    pub(crate) declined: Option<String>,
    /// What is wrong with the pattern that is being tried, which ends the driver.
    pub(crate) failure: Option<Failure>,
    /// Whether a [checked](Self::checked) pattern has applied since the body was last verified.
    needs_verifying: bool,
    pub(crate) held: &'a [Held],
    analyses: knowledge::Analyses,
}

impl Deref for Rewriter<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> Rewriter<'a> {
    /// A rewriter for a pass that edits with no driver. `enclosing` is what is around the body.
    pub fn new(body: &'a mut Body, enclosing: Option<&'a Enclosing<'a>>) -> Self {
        let location = Location::UNKNOWN;

        Self {
            body,
            enclosing,
            point: Default::default(),
            location,
            near: Default::default(),
            log: Default::default(),
            diagnostics: Default::default(),
            reasons: Default::default(),
            types: Default::default(),
            is_watched: Default::default(),
            miss: Default::default(),
            declined: Default::default(),
            failure: None,
            needs_verifying: false,
            held: &[],
            analyses: Default::default(),
        }
    }

    /// Builds just before `op`, and with its location, from now on.
    #[inline]
    pub fn focus(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.point = Some(InsertPoint::Before(op));
        self.location = self.body.location(op);
        self.near = Some(self.kind(op));
    }

    /// Builds from `point` on.
    pub fn go_to(&mut self, point: InsertPoint) {
        let (block, next) = self.resolve(point);
        self.point = Some(next.map_or(InsertPoint::End(block), InsertPoint::Before));
    }

    /// Where the next op will be built.
    pub fn insertion_point(&self) -> InsertPoint {
        self.point.expect(
            "this rewriter has no place to build at yet; call `focus(op)` or `go_to(point)` first",
        )
    }

    /// Lets `build` build from `point` on, and then returns to the present point.
    pub fn at<R>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.point, self.location);
        self.go_to(point);
        let result = build(self);
        (self.point, self.location) = outer;
        result
    }

    /// Sets the location of the ops and arguments that follow.
    pub fn locate(&mut self, location: Location) {
        self.location = location;
    }

    /// The op that `name` refers to at `from`, and the body that holds it.
    pub fn symbol(&self, from: impl Into<Op>, name: Ident) -> Option<(&Body, Op)> {
        self.resolve_symbol(from.into(), &[name], self.enclosing)
    }

    /// Reports a warning or a remark. It is kept whether or not the pattern goes on to match, and a
    /// driver may try a pattern on one op several times.
    pub fn emit(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Says why the code at `op` is left alone, and returns `None` for the pattern to leave with.
    /// If [remarks are wanted](laminir_core::ContextBuilder::remarks), it becomes one, unless the
    /// driver later changes the IR and the reason no longer comes up.
    pub fn decline<T>(&mut self, op: impl Into<Op>, reason: impl std::fmt::Display) -> Option<T> {
        if self.is_watched {
            self.declined = Some(reason.to_string());
        }
        if self.context().wants_remarks() {
            self.reasons
                .push(Diagnostic::new(Severity::Remark, self.location(op), reason));
        }
        None
    }

    /// Ends the driver with an error, in which `problem` follows the name of the pattern.
    pub(crate) fn fail<T>(&mut self, problem: String) -> Option<T> {
        self.failure = Some(Box::new(move |pattern, location| {
            Diagnostic::error(location, format_args!("{pattern} {problem}"))
        }));
        None
    }

    /// Ends the driver with an error that names the pattern, and is [caused
    /// by](Diagnostic::caused_by) `cause`. Returns `None` for the pattern to leave with.
    pub fn abort<T>(&mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Option<T> {
        self.failure = Some(Box::new(move |pattern, location| {
            Diagnostic::error(location, format_args!("{pattern} failed: {cause}")).caused_by(cause)
        }));
        None
    }

    /// How many edits have been made to what existed before. Under a driver, new ops do not count.
    pub fn edit_count(&self) -> usize {
        self.log.edits
    }

    /// Whether the body has been edited through this rewriter.
    pub fn has_edited(&self) -> bool {
        self.log.edits > 0
    }

    /// Ends the edits, and returns what was [emitted](Self::emit).
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let mut seen = foldhash::HashSet::default();
        self.reasons
            .retain(|reason| seen.insert((reason.location(), reason.message().to_owned())));
        self.diagnostics.append(&mut self.reasons);
        self.diagnostics
    }

    fn place(&mut self, op: Op) -> Op {
        self.body.move_op(op, self.insertion_point());
        self.note_created(op);
        op
    }

    #[inline]
    fn note_created(&mut self, op: Op) {
        if !self.log.is_listing {
            self.log.edits += 1;
        } else if self.regions(op).is_empty() {
            self.log.created.push(op);
        } else {
            self.log.created.extend(self.body.walk(op));
        }
    }

    /// Adds an op.
    pub fn build<T>(&mut self, op: NewOp<T>) -> Op {
        let op = self.body.create(op.or_at(self.location));
        self.place(op)
    }

    /// Adds an op that has one result, and returns that.
    pub fn value<T>(&mut self, op: NewOp<T>) -> Value {
        let op = self.build(op);
        self.result(op)
    }

    /// The sizes of types, and the width of `index`, in this body.
    pub fn data_layout(&self) -> laminir_core::DataLayout<'_> {
        laminir_core::DataLayout::of(self, self.enclosing)
    }

    /// As [`value`](Self::value), but if the op folds, returns what it folds to instead.
    pub fn folded<T>(&mut self, op: NewOp<T>) -> Value {
        let op = self.build(op);
        let result = self.result(op);
        if self.data_layout().index_width() != 64 && self.handles_index(op) {
            return result;
        }
        let folds = Folder::new(self).fold(op);
        let Some(folded) = folds.and_then(|folds| self.materialize(folds[0], self.type_of(result)))
        else {
            return result;
        };
        self.body.erase_op(op);
        folded
    }

    /// Edits the body of `op` through a rewriter of its own. `None` if `op` has none. A function that
    /// has just been built gets its code this way.
    pub fn inside<R>(
        &mut self,
        op: impl Into<Op>,
        edit: impl FnOnce(&mut Rewriter) -> R,
    ) -> Option<R> {
        let op = op.into();
        let location = self.location(op);
        let mut nested = self.body.take_nested(op)?;
        let around = Enclosing {
            body: self.body,
            op,
            outer: self.enclosing,
        };
        let mut inner = Rewriter::new(&mut nested, Some(&around));
        inner.locate(location);
        inner.held = self.held;
        let result = edit(&mut inner);
        let has_edited = inner.has_edited();
        self.diagnostics.extend(inner.finish());

        self.body.put_nested(op, nested);
        self.body.receive_symbols(op, self.enclosing);
        if has_edited {
            self.note_modified(op);
        }
        Some(result)
    }

    /// Adds a deep copy of `op`. See [`Body::clone_op`].
    pub fn clone_op(&mut self, source: Option<&Body>, op: Op, mapping: &mut Mapping) -> Op {
        let copy = self.body.clone_op(source, op, mapping);
        self.place(copy)
    }

    /// The value that `fold` is, built as a constant of type `ty` if need be and if a dialect can.
    pub fn materialize(&mut self, fold: impl Into<Fold>, ty: Type) -> Option<Value> {
        match fold.into() {
            Fold::Value(value) => Some(value),
            Fold::Constant(constant) => {
                if constant.as_symbol_ref().is_some() && self.is_at_hidden_place() {
                    return None;
                }
                let op = self.context().constant_op(constant, ty, self.near)?;
                self.build_constant(op, ty)
            }
        }
    }

    /// Builds what a dialect's `constant` hook gave for `ty`, and reports it if it has another type.
    pub(crate) fn build_constant(&mut self, op: NewOp, ty: Type) -> Option<Value> {
        let op = self.build(op);
        let value = self.result(op);
        let found = self.type_of(value);
        if found == ty {
            return Some(value);
        }
        let message =
            format_args!("has type {found}, but its dialect's `constant` hook was asked for {ty}");
        self.emit(self.error_at(op, message));
        self.body.erase_op(op);
        None
    }

    /// Builds a constant that has a type. Panics if no registered dialect has an op for it.
    pub fn literal(&mut self, constant: Attribute) -> Value {
        let value = constant.ty().and_then(|ty| self.materialize(constant, ty));
        value.unwrap_or_else(|| panic!("no registered dialect can make a constant of {constant}"))
    }

    /// Builds an integer constant of type `ty`, or a splat of one, as [`literal`](Self::literal)
    /// does.
    pub fn integer(&mut self, ty: Type, value: i64) -> Value {
        self.literal(Attribute::integer(ty, value))
    }

    /// Builds an `index` constant, as [`literal`](Self::literal) does.
    pub fn index(&mut self, value: i64) -> Value {
        self.literal(Attribute::index(value))
    }

    /// The value of `index`, built as a constant if it is static.
    pub fn index_value(&mut self, index: Mixed) -> Value {
        match index {
            Mixed::Static(integer) => self.index(integer),
            Mixed::Dynamic(value) => value,
        }
    }

    /// Builds the zero of `ty`, if that is numeric and of a static shape.
    pub fn zero(&mut self, ty: Type) -> Option<Value> {
        self.materialize(Attribute::zero(ty)?, ty)
    }

    /// Gives `op` another location.
    pub fn set_location(&mut self, op: impl Into<Op>, location: Location) {
        let op = op.into();
        self.body.set_location(op, location);
        self.note_modified(op);
    }

    #[inline]
    fn note_modified(&mut self, op: Op) {
        self.log.edits += 1;
        if self.log.is_listing {
            self.log.modified.push(op);
        }
    }

    #[inline]
    fn note_released(&mut self, op: Op) {
        if self.log.is_listing {
            self.log.released.extend_from_slice(self.body.operands(op));
        }
    }

    #[inline]
    fn note_container(&mut self, container: Option<Op>) {
        self.log.edits += 1;
        if self.log.is_listing {
            self.log.containers.extend(container);
        }
    }

    /// Sets one field of `op` in place, as in `rw.set(op, Load::MEMREF, source)`. `None` if it had
    /// that value.
    pub fn set<T, K: FieldKey<T>>(
        &mut self,
        op: &View<T>,
        key: K,
        value: K::Value<'_>,
    ) -> Option<()> {
        self.update(op, self.copy_of(op).with(key, value))
    }

    /// Changes `op` in place, as [`Body::update`] does. `None` if nothing differed.
    pub fn update<T>(&mut self, op: impl Into<Op>, changed: NewOp<T>) -> Option<()> {
        let op = op.into();
        let released = self.log.released.len();
        self.note_released(op);
        if !self.body.update(op, changed) {
            self.log.released.truncate(released);
            return None;
        }
        self.note_modified(op);
        Some(())
    }

    /// Changes one operand of `op`. `None` if it was `value` already.
    pub fn set_operand(&mut self, op: impl Into<Op>, index: usize, value: Value) -> Option<()> {
        let op = op.into();
        let old = Some(self.operands(op)[index]).filter(|&old| old != value)?;
        self.body.set_operand(op, index, value);
        self.log.released.extend(self.log.is_listing.then_some(old));
        self.note_modified(op);
        Some(())
    }

    /// Changes the type of `value`. Its users must accept the new one.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        if self.type_of(value) != ty {
            self.body.set_type(value, ty);
            self.note_users(value);
            self.note_container(
                self.defining_op(value)
                    .or_else(|| self.block_owner(self.defining_block(value)?)),
            );
        }
    }

    fn note_users(&mut self, value: Value) {
        self.log.edits += usize::from(!self.is_unused(value));
        if self.log.is_listing {
            self.log.modified.extend(self.body.users(value));
        }
    }

    /// Moves `op` to `point`.
    pub fn move_op(&mut self, op: impl Into<Op>, point: InsertPoint) {
        let op = op.into();
        self.step_past(op);
        self.note_container(self.parent_op(op));
        self.body.move_op(op, point);
        self.note_modified(op);
    }

    /// Keeps the insertion point where it is although `op` is about to leave.
    #[inline]
    fn step_past(&mut self, op: Op) {
        if self.point == Some(InsertPoint::Before(op)) {
            self.point = self
                .next_op(op)
                .map(InsertPoint::Before)
                .or_else(|| self.block_of(op).map(InsertPoint::End));
        }
    }

    /// Erases `op`, whose results must be unused. Always `Some`, to end a pattern with.
    pub fn erase(&mut self, op: impl Into<Op>) -> Option<()> {
        let op = op.into();
        assert!(
            op != self.root(),
            "this '{}' is the root of its body, so it can be erased only from the body around it; \
             to give it another kind, call `rebuild` first",
            self.kind(op)
        );
        self.before_erasing(op);
        self.body.erase_op(op);
        Some(())
    }

    /// Erases ops that only use each other. None is inside another.
    pub fn erase_all(&mut self, ops: &[Op]) {
        for &op in ops {
            self.before_erasing(op);
            self.body.detach_op(op);
        }
        self.body.erase_ops(ops);
    }

    fn before_erasing(&mut self, op: Op) {
        self.step_past(op);
        self.note_container(self.parent_op(op));
        if self.log.is_listing {
            let body = &*self.body;
            self.log.released.extend_from_slice(body.operands(op));
            if !body.regions(op).is_empty() {
                for inner in body.walk(op).skip(1) {
                    self.log.released.extend_from_slice(body.operands(inner));
                }
            }
            // A block that loses an edge may now have a single predecessor.
            let rivals = body
                .successors(op)
                .iter()
                .flat_map(|&block| body.block_uses(block).take(2));
            self.log.modified.extend(rivals.map(|edge| edge.op));
        }
    }
}
