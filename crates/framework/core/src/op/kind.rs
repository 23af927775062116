//! Kinds of ops, and their marker traits.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;

use super::info::{Arity, OpInfo, Presence, PropertyField};
use crate::intern::Interner;
use crate::{Attribute, Ident};

/// Declares the enum, and the names of its cases.
macro_rules! traits {
    ($(#[$outer:meta])* pub enum $name:ident { $($(#[$doc:meta])* $case:ident,)* }) => {
        $(#[$outer])*
        pub enum $name { $($(#[$doc])* $case,)* }

        impl $name {
            /// All that there are.
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// As in `Pure`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$case => stringify!($case),)* }
            }
        }
    };
}

traits! {
    /// A fact about every op of a kind, declared as in `#[op(traits(Pure, Commutative))]`.
    ///
    /// These are the traits that the framework itself acts on. Any crate can add others: an open trait
    /// is an [interface](macro@crate::interface) with no methods, and is listed in `traits(...)` too.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    #[non_exhaustive]
    pub enum Trait {
        /// It has no effect and cannot fail, so it may be removed, merged and moved. Implies
        /// `NoEffects`.
        Pure,
        /// It touches no memory, but may have undefined behaviour, as a division does.
        NoEffects,
        /// Its effects are those of the ops in its regions, beside any that it declares.
        RecursiveEffects,
        /// It may run where it would not have, if all the ops in its regions may, and none of its
        /// [control operands](crate::Body::control_operands) is poison.
        RecursivelySpeculatable,
        /// The order of its operands does not matter.
        Commutative,
        /// `op(op(x))` is `op(x)`, or `op(x, x)` is `x`.
        Idempotent,
        /// `op(op(x))` is `x`.
        Involution,
        /// All operands and results have one type.
        SameType,
        /// All operands have one type.
        SameOperandType,
        /// All operands and results have compatible shapes.
        SameShape,
        /// All operands and results have one element type.
        SameElementType,
        /// On vectors and tensors it acts on each element alone.
        Elementwise,
        /// Its one result is the value of its first property.
        ConstantLike,
        /// It ends a block.
        Terminator,
        /// It ends a block by handing its operands to the op around it. Implies `Terminator`.
        ReturnLike,
        /// Its regions use no value from outside. If it has no operands, results or successors either,
        /// its regions get a [`Body`](crate::Body) of their own, and are worked on in parallel.
        IsolatedFromAbove,
        /// It defines the name in its `sym_name` property.
        Symbol,
        /// The symbols directly in its region have different names, and references resolve against
        /// them.
        SymbolTable,
        /// Its blocks need no terminator.
        NoTerminator,
        /// None of its regions has more than one block.
        SingleBlock,
        /// The entry blocks of its regions take no arguments.
        NoRegionArguments,
        /// In its regions a value may be used before it is defined. Implies `SingleBlock`.
        GraphRegions,
        /// Stack memory allocated in its regions is freed when control leaves them.
        AllocationScope,
        /// It changes what the ops in its regions compute, as a mask does, so none of them equals an op
        /// outside.
        Predicating,
        /// Its meaning comes from the op directly around it, as that of a loop's index does. So it stays
        /// there, and equals no op elsewhere.
        BoundToParent,
        /// What it allocates lives until control leaves the nearest `AllocationScope`.
        StackAllocation,
        /// It looks only at the shape of its memref operands, so it neither touches their memory nor
        /// lets it escape.
        ShapeQuery,
        /// Its only effect is on the output of the program.
        Prints,
        /// It takes many times as long as a sum, as a division does.
        Expensive,
        /// Processors have no instruction for it, so on a vector it is a call for each lane. Implies
        /// `Expensive`.
        LibraryCall,
    }
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Traits(u64);

const UNREGISTERED: u64 = 1 << 63;

impl Traits {
    pub const fn of(traits: &[Trait]) -> Self {
        let [first, rest @ ..] = traits else {
            return Self(0);
        };
        let implied = match first {
            Trait::Pure => Trait::NoEffects,
            Trait::ReturnLike => Trait::Terminator,
            Trait::GraphRegions => Trait::SingleBlock,
            Trait::LibraryCall => Trait::Expensive,
            other => *other,
        };
        Self(1 << *first as u8 | 1 << implied as u8 | Self::of(rest).0)
    }
}

/// A kind of op, such as `arith.addi`. Comparing two is one instruction.
#[derive(Clone, Copy)]
pub struct OpKind(#[doc(hidden)] pub &'static OpInfo);

/// An op that no dialect describes keeps whatever is written in `<...>` whole, in its only slot.
static OPAQUE_PROPERTIES: [PropertyField; 1] =
    [PropertyField::new::<Attribute>("", Presence::Optional)];

impl OpKind {
    /// The kind of the ops called `name` that no dialect describes.
    pub fn unregistered(name: &str) -> Self {
        static KINDS: LazyLock<Interner<OpInfo>> = LazyLock::new(Interner::new);
        let create = |name, _| OpInfo {
            traits: Traits(UNREGISTERED),
            properties: &OPAQUE_PROPERTIES,
            ..OpInfo::named(name)
        };
        Self(KINDS.get(KINDS.intern(
            Ident::new(name).as_str(),
            |info, name| info.name == *name,
            create,
        )))
    }

    /// The full name, such as `arith.addi`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The name up to its first dot.
    #[inline]
    pub fn dialect(self) -> &'static str {
        // The dot comes too early for `split_once` to be quick.
        let name = self.0.name;
        let dot = name.bytes().position(|byte| byte == b'.');
        &name[..dot.unwrap_or(name.len())]
    }

    /// The documentation comment of its declaration.
    pub fn docs(self) -> &'static str {
        self.0.docs
    }

    /// Whether a dialect describes it.
    pub fn is_registered(self) -> bool {
        self.0.traits.0 & UNREGISTERED == 0
    }

    /// Whether it is known to have the trait.
    #[inline]
    pub fn has(self, marker: Trait) -> bool {
        self.0.traits.0 & 1 << marker as u8 != 0
    }

    /// Whether it has the trait, or is unregistered and so could.
    #[inline]
    pub fn might_have(self, marker: Trait) -> bool {
        self.0.traits.0 & (1 << marker as u8 | UNREGISTERED) != 0
    }

    /// Whether it is valid only directly inside certain ops.
    pub fn needs_parent(self) -> bool {
        self.lists_parents() || self.has(Trait::BoundToParent)
    }

    pub(crate) fn lists_parents(self) -> bool {
        !self.0.parents.is_empty() || self.0.loaded.is_some_and(|it| !it.parents.is_empty())
    }

    /// Whether it has at least one result, whatever its operands.
    pub fn needs_results(self) -> bool {
        self.0.results.iter().any(|field| field.arity == Arity::One)
    }

    /// Whether the types of all its results follow from its operands and properties.
    pub fn infers_results(self) -> bool {
        self.0.infer.is_some()
            || self.needs_results() && self.0.inferred.len() == self.0.results.len()
    }

    /// Whether its regions live in a [`Body`](crate::Body) of their own.
    #[inline]
    pub fn has_own_body(self) -> bool {
        let info = self.0;
        self.has(Trait::IsolatedFromAbove)
            && info.operands.is_empty()
            && info.results.is_empty()
            && info.successors.is_empty()
    }

    /// A small number for tables by kind. It differs from run to run, so it must not order output.
    #[inline]
    pub fn index(self) -> usize {
        static DRAWN: AtomicU32 = AtomicU32::new(0);
        self.0.index.get(&DRAWN)
    }
}

impl PartialEq for OpKind {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for OpKind {}

impl Hash for OpKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Display for OpKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for OpKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
