//! Asking an op, type, attribute or dialect for an interface. Finding the implementation takes
//! constant time, and allocates nothing.

use super::implementation::{DialectReader, EntityReader, Interface, OpReader, Owner, index_of};
use crate::{Body, Context, Entity, Op, OpKind, View};

impl Body {
    /// Whether `op` has the interface or open trait `I`.
    #[inline]
    pub fn implements<I: Interface + ?Sized>(&self, op: Op) -> bool {
        self.context().kind_implements::<I>(self.kind(op))
    }

    /// `op` seen through an interface, as in `body.interface::<dyn Branch>(op)`. Like any [`View`]
    /// it is a snapshot, and this one is boxed. For a single question, [`ask`](Self::ask) needs no
    /// box.
    #[inline]
    pub fn interface<I: Interface + ?Sized>(&self, op: Op) -> Option<View<Box<I>>> {
        let fields = self.reader::<I>(op)?.0(self, op, None)?;
        Some(View::new(op, fields))
    }

    /// What `question` makes of `op` seen through an interface, if it has that:
    /// `body.ask::<dyn CallLike, _>(op, |call| call.callee())`.
    ///
    /// The op's fields are read onto the stack. Only those that are a `Vec` allocate, as they do in
    /// [`cast`](Self::cast).
    #[inline]
    pub fn ask<I: Interface + ?Sized, R>(
        &self,
        op: Op,
        question: impl FnOnce(&I) -> R,
    ) -> Option<R> {
        let reader = self.reader::<I>(op)?;
        let mut question = Some(question);
        let mut answer = None;
        let mut borrower = |fields: &I| answer = question.take().map(|question| question(fields));
        reader.0(self, op, Some(&mut borrower));
        answer
    }

    #[inline]
    fn reader<I: Interface + ?Sized>(&self, op: Op) -> Option<&'static OpReader<I>> {
        let table = self.context().interface_table();
        table.of_op(self.kind(op), index_of::<I>())?.reader()
    }
}

impl Context {
    /// Whether the ops of `kind` have the interface or open trait `I`.
    #[inline]
    pub fn kind_implements<I: Interface + ?Sized>(&self, kind: OpKind) -> bool {
        let table = self.interface_table();
        table.of_op(kind, index_of::<I>()).is_some()
    }

    /// A type or attribute seen through an interface, as in `context.interface::<dyn Bytes>(ty)`.
    pub fn interface<I: Interface + ?Sized>(
        &self,
        entity: impl Into<Entity>,
    ) -> Option<&'static I> {
        let entity = entity.into();
        let table = self.interface_table();
        let implementation = table.of_base(entity.base(), index_of::<I>())?;
        implementation.reader::<EntityReader<I>>()?.0(entity)
    }

    /// The dialect called `name`, seen through an interface.
    pub fn dialect_interface<I: Interface + ?Sized>(&self, name: &str) -> Option<&'static I> {
        let table = self.interface_table();
        let implementation = table.of_dialect(name, index_of::<I>())?;
        Some(implementation.reader::<DialectReader<I>>()?.0())
    }

    /// The dialects that have the interface `I`, in the order of registration.
    pub fn dialects_with<I: Interface + ?Sized>(&self) -> impl Iterator<Item = &'static I> {
        self.dialects()
            .filter_map(|name| self.dialect_interface::<I>(name))
    }

    /// The names of the interfaces that `owner` declares or was given, sorted.
    #[doc(hidden)]
    pub fn interface_names(&self, owner: Owner) -> Vec<&'static str> {
        self.interface_table().names(owner)
    }
}
