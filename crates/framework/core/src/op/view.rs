//! Typed views: an op's operands, results and properties as the fields of its declaration.

use std::marker::PhantomData;
use std::ops::Deref;

use super::info::Segments;
use crate::{Attribute, Body, NewOp, Op, OpKind, Property, Value};

/// A struct that `#[derive(Op)]` made a view of some kinds of op: the members of a family, or one
/// op alone.
pub trait OpFamily: Sized + 'static {
    /// Data, and no functions, so that registering an op pages in none of its code.
    #[doc(hidden)]
    const KINDS: &'static [OpKind];

    /// Whether `kind` is one of its kinds.
    fn includes(kind: OpKind) -> bool;

    /// Its kinds, in the order of their declaration.
    fn kinds() -> impl Iterator<Item = OpKind> {
        Self::KINDS.iter().copied()
    }

    /// Reads the fields of `op`, which is of one of its kinds, unless it is malformed.
    #[doc(hidden)]
    fn decode(body: &Body, op: Op) -> Option<Self>;
}

/// A struct that `#[derive(Op)]` made the declaration of one kind of op.
pub trait OpClass: OpFamily {
    /// The kind that it declares.
    fn kind() -> OpKind;
}

/// The `N` kinds of `lists`, which are not empty, in one list.
#[doc(hidden)]
pub const fn join_kinds<const N: usize>(lists: &[&[OpKind]]) -> [OpKind; N] {
    let mut joined = [lists[0][0]; N];
    let mut start = 0;
    let mut rest = lists;
    while let [list, later @ ..] = rest {
        let (_, unfilled) = joined.split_at_mut(start);
        unfilled.split_at_mut(list.len()).0.copy_from_slice(list);
        start += list.len();
        rest = later;
    }
    joined
}

/// An op's handle together with its fields, which it dereferences to.
///
/// It is a snapshot: it borrows nothing, so the IR can be edited while it is held, and it does not
/// see those edits. The regions of an op that has its own body can be used only in a view of that
/// body's root.
#[derive(Clone, Copy)]
pub struct View<T> {
    /// The op that was read.
    pub id: Op,
    fields: T,
}

impl<T> View<T> {
    pub(crate) fn new(id: Op, fields: T) -> Self {
        Self { id, fields }
    }

    /// The fields, by value.
    pub fn into_fields(self) -> T {
        self.fields
    }
}

impl<T> Deref for View<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T> From<&View<T>> for Op {
    fn from(view: &View<T>) -> Op {
        view.id
    }
}

impl Body {
    /// Whether `op` is a `T`.
    #[inline]
    pub fn is<T: OpFamily>(&self, op: Op) -> bool {
        T::includes(self.kind(op))
    }

    /// The fields of `op`, if it is a well-formed `T`.
    #[inline]
    pub fn cast<T: OpFamily>(&self, op: Op) -> Option<View<T>> {
        if self.is::<T>(op) {
            Some(View::new(op, T::decode(self, op)?))
        } else {
            None
        }
    }

    /// The op that defines `value`, if it is a `T`.
    #[inline]
    pub fn producer<T: OpFamily>(&self, value: Value) -> Option<View<T>> {
        self.cast(self.defining_op(value)?)
    }

    /// The op directly around `op`, if it is a `T`.
    pub fn parent<T: OpFamily>(&self, op: impl Into<Op>) -> Option<View<T>> {
        self.cast(self.parent_op(op.into())?)
    }

    #[doc(hidden)]
    #[inline]
    pub fn operand_segments(&self, op: Op) -> Option<Segments> {
        let info = self.kind(op).0;
        let sizes = info
            .operand_segments
            .map(|slot| self.properties(op)[usize::from(slot)]);
        Segments::new(info.operands, self.operands(op).len(), sizes)
    }

    #[doc(hidden)]
    #[inline]
    pub fn result_segments(&self, op: Op) -> Option<Segments> {
        let info = self.kind(op).0;
        let sizes = info
            .result_segments
            .map(|slot| self.properties(op)[usize::from(slot)]);
        Segments::new(info.results, self.results(op).len(), sizes)
    }

    /// The positions, among all the operands of `op`, of one of its operand fields.
    pub fn operand_range<T: OpFamily, V: ?Sized>(
        &self,
        op: &View<T>,
        key: OperandKey<T, V>,
    ) -> std::ops::Range<usize> {
        self.operand_segments(op.id)
            .expect("a view is of a well-formed op")
            .range(key.0)
    }
}

/// Names a field of the op `T` for setting it. The derive declares one constant for each operand
/// and property: `Load::INDICES` for `indices`.
pub trait FieldKey<T> {
    /// What the field is set to.
    type Value<'a>;

    #[doc(hidden)]
    fn place(&self) -> FieldPlace;

    #[doc(hidden)]
    fn set(self, op: &mut NewOp, value: Self::Value<'_>);
}

/// The [`FieldKey`] of an operand field that holds a `V`: `Value`, `Option<Value>` or `[Value]`.
pub struct OperandKey<T, V: ?Sized>(
    #[doc(hidden)] pub usize,
    #[doc(hidden)] pub PhantomData<fn(T, &V)>,
);

/// The [`FieldKey`] of a property of class `P`.
pub struct PropertyKey<T, P: ?Sized>(
    #[doc(hidden)] pub usize,
    #[doc(hidden)] pub PhantomData<fn(T, &P)>,
);

/// The [`FieldKey`] of an optional property of class `P`. It takes a value, or an `Option` of one.
pub struct OptionalKey<T, P: ?Sized>(
    #[doc(hidden)] pub usize,
    #[doc(hidden)] pub PhantomData<fn(T, &P)>,
);

/// The [`FieldKey`] of a [`Flag`](crate::Flag).
pub struct FlagKey<T>(
    #[doc(hidden)] pub usize,
    #[doc(hidden)] pub PhantomData<fn(T)>,
);

impl<T> FieldKey<T> for OperandKey<T, Value> {
    type Value<'a> = Value;

    fn place(&self) -> FieldPlace {
        FieldPlace::Operand(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, value: Value) {
        op.set_operand_field(self.0, &[value]);
    }
}

impl<T> FieldKey<T> for OperandKey<T, Option<Value>> {
    type Value<'a> = Option<Value>;

    fn place(&self) -> FieldPlace {
        FieldPlace::Operand(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, value: Option<Value>) {
        op.set_operand_field(self.0, value.as_slice());
    }
}

impl<T> FieldKey<T> for OperandKey<T, [Value]> {
    type Value<'a> = &'a [Value];

    fn place(&self) -> FieldPlace {
        FieldPlace::Operand(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, values: &[Value]) {
        op.set_operand_field(self.0, values);
    }
}

impl<T, P: Property + ?Sized> FieldKey<T> for PropertyKey<T, P> {
    type Value<'a> = P::Value<'a>;

    fn place(&self) -> FieldPlace {
        FieldPlace::Property(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, value: P::Value<'_>) {
        op.properties[self.0] = Some(P::encode(value));
    }
}

impl<T, P: Property + ?Sized> FieldKey<T> for OptionalKey<T, P> {
    type Value<'a> = Option<P::Value<'a>>;

    fn place(&self) -> FieldPlace {
        FieldPlace::Property(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, value: Self::Value<'_>) {
        op.properties[self.0] = value.map(P::encode);
    }
}

impl<T> FieldKey<T> for FlagKey<T> {
    type Value<'a> = bool;

    fn place(&self) -> FieldPlace {
        FieldPlace::Property(self.0 as u8)
    }

    fn set(self, op: &mut NewOp, is_set: bool) {
        op.properties[self.0] = is_set.then(Attribute::unit);
    }
}

/// Where an op keeps one of its declared fields: its role, and its position among the fields of
/// that role.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FieldPlace {
    /// One operand, an optional one or a list.
    Operand(u8),
    /// One result, an optional one or a list.
    Result(u8),
    /// A property.
    Property(u8),
    /// One region, or all the rest.
    Region(u8),
    /// One successor, or all the rest.
    Successor(u8),
}

/// The fields of an op as rules name them.
#[doc(hidden)]
pub trait Positional {
    /// What `Op(...)` lists on the left of a rule: the operands, successors and required
    /// properties, in the order of the builder.
    type Parts;
    /// For each of the parts that is a property, the function that makes its attribute.
    type Encoders;

    const FIELDS: &'static [(&'static str, FieldPlace)];
    const PARTS: &'static [FieldPlace];
    /// What the builder takes: the parts, and then the results whose types are not inferred.
    const PARAMETERS: &'static [FieldPlace];
    const ENCODERS: Self::Encoders;

    /// Swaps the operands, if there are two.
    fn commute(&mut self) {}

    fn parts(&self) -> Self::Parts;
}

impl Body {
    /// As [`cast`](Self::cast); with the two operands swapped if `is_swapped`.
    #[doc(hidden)]
    #[inline]
    pub fn cast_in_order<T: OpFamily + Positional>(
        &self,
        op: Op,
        is_swapped: bool,
    ) -> Option<View<T>> {
        let mut view = self.cast::<T>(op)?;
        if is_swapped {
            view.fields.commute();
        }
        Some(view)
    }
}
