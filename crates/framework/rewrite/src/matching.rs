//! What the code of `patterns!` calls.

use laminir_core::__private::Enumeration;
use laminir_core::{Body, FieldKey, FieldPlace, NewOp, Op, OpFamily, OpKind, Positional, View};

use crate::pattern::Anchor;
use crate::rewriter::Miss;
use crate::rule::{Condition, Item, Match, OpPattern, Order, Part, Pattern, Variable};
use crate::{Rewriter, Root};

pub const fn root_of<R: Root>(_pattern: fn(&R, &mut Rewriter) -> Option<()>) -> Anchor {
    R::ANCHOR
}

#[inline]
pub fn call<R: Root>(
    pattern: fn(&R, &mut Rewriter) -> Option<()>,
    op: Op,
    rw: &mut Rewriter,
) -> Option<()> {
    pattern(&R::read(rw, op)?, rw)
}

/// Notes that the Rust part of a rule fails at its step `step`.
#[inline]
pub fn miss(rw: &Rewriter, step: usize, reason: &'static str) {
    // The Rust part runs once all the data has matched.
    const AFTER_THE_DATA: usize = usize::MAX / 2;
    rw.note_miss(Miss::Step(AFTER_THE_DATA + step, reason));
}

/// The op that the rule was tried on, which is its first variable.
pub fn root(found: &Match) -> Op {
    found
        .item(Variable(0))
        .as_op()
        .expect("the rule has matched")
}

/// The op that `variable` holds, with its operands in the order that matched.
pub fn view<T: OpFamily + Positional>(
    found: &Match,
    variable: usize,
    body: &Body,
) -> Option<View<T>> {
    let variable = Variable(variable);
    body.cast_in_order(found.item(variable).as_op()?, found.is_swapped(variable))
}

/// Stands for a part of a rule that is worked out as data, so that the compiler can check the rest.
pub fn computed<T>() -> T {
    panic!("a rule that computes a constant cannot also pass a property on to one of another class")
}

/// A field of a declared op.
#[derive(Clone, Copy)]
pub struct Field(OpKind, FieldPlace);

impl Field {
    fn of<T: OpFamily>(place: FieldPlace) -> Self {
        Self(T::KINDS[0], place)
    }

    /// The one at `position` in `Op(...)` on the left of a rule, from the end if that is negative.
    pub fn listed<T: OpFamily + Positional>(position: isize) -> Self {
        let from_start = position.rem_euclid(T::PARTS.len() as isize);
        Self::of::<T>(T::PARTS[from_start as usize])
    }

    /// The one that is parameter `position` of `new`.
    pub fn parameter<T: OpFamily + Positional>(position: usize) -> Self {
        Self::of::<T>(T::PARAMETERS[position])
    }

    pub fn named<T: OpFamily + Positional>(name: &str) -> Self {
        let field = T::FIELDS.iter().find(|field| field.0 == name);
        Self::of::<T>(field.expect("the compiler has checked the name").1)
    }

    pub fn of_key<T: OpFamily, K: FieldKey<T>>(key: K) -> Self {
        Self::of::<T>(key.place())
    }

    pub fn part(self) -> Part {
        Part::Field(self.1)
    }

    /// Whether what this field holds can be copied as it is into `target`. Properties of two
    /// classes may have one Rust type, and yet be different attributes.
    pub fn copies_into(self, target: Field) -> bool {
        let class = |Field(kind, place)| match place {
            FieldPlace::Property(slot) => Some(
                kind.0.properties[usize::from(slot)]
                    .constraint
                    .tree()
                    .to_string(),
            ),
            _ => None,
        };
        class(self) == class(target)
    }
}

/// What the property of `key` holds when it is set to `value`.
pub fn encode<T: OpFamily, K: FieldKey<T>>(key: K, value: K::Value<'_>) -> Item {
    let FieldPlace::Property(slot) = key.place() else {
        panic!("a rule compares an operand with a case of an enumeration");
    };
    let mut op = NewOp::of_kind(T::KINDS[0]);
    key.set(&mut op, value);
    let name = op.kind().0.properties[usize::from(slot)].name;
    Item::from(op.property(name))
}

/// A case of an enumeration, or for flags the set of that one.
pub fn case<E: Enumeration>(case: E) -> Item {
    let table = E::table();
    let bits = match table.flags {
        Some(_) => 1 << case.position(),
        None => case.position(),
    };
    Item::Attribute(table.encode(bits))
}

pub fn op_pattern<T: OpFamily>(variable: usize, conditions: Vec<Condition>) -> OpPattern {
    OpPattern {
        variable: Variable(variable),
        kinds: T::kinds().collect(),
        order: Order::Either,
        conditions,
    }
}

pub fn condition(field: Field, pattern: Pattern, reason: &'static str) -> Condition {
    Condition {
        part: field.part(),
        pattern,
        reason,
    }
}
