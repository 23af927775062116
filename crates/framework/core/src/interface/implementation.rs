//! How one struct answers to one interface, with the types of both erased.

use std::any::Any;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;

use crate::intern::Interner;
use crate::lazy_index::LazyIndex;
use crate::{
    Attribute, Body, Entity, EntityBase, Op, OpFamily, OpKind, Result, Sort, TypeKind, Verifier,
};

/// A `dyn Trait` that `#[interface]` made an interface.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an interface",
    note = "put `#[interface]` on the trait"
)]
pub trait Interface: 'static {
    #[doc(hidden)]
    const NAME: &'static str;

    /// Checks what every op with the interface must satisfy.
    #[doc(hidden)]
    const VERIFY: Option<fn(&Self, &Verifier) -> Result>;

    #[doc(hidden)]
    const INDEX: &'static LazyIndex;
}

/// The column of `I` in a context's table.
#[inline]
pub(super) fn index_of<I: Interface + ?Sized>() -> usize {
    I::INDEX.get(&INTERFACES_DRAWN)
}

static INTERFACES_DRAWN: AtomicU32 = AtomicU32::new(0);

/// The coercions from a `T` to the interface, which generic code cannot write.
#[diagnostic::on_unimplemented(
    message = "`{T}` does not implement the interface `{Self}`",
    note = "an interface is a trait with `#[interface]` on it"
)]
#[doc(hidden)]
pub trait ImplementedBy<T>: Interface {
    fn borrowed(value: &T) -> &Self;
    fn boxed(value: T) -> Box<Self>;
}

/// What has interfaces.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Owner {
    Op(OpKind),
    Base(EntityBase),
    Dialect(&'static str),
}

/// A struct that an interface can be [attached](crate::ContextBuilder::attach) to: one that derives
/// `Op`, `Type`, `Attribute` or `Dialect`.
pub trait Implementor: Sized + 'static {
    #[doc(hidden)]
    fn owners() -> Vec<Owner>;

    #[doc(hidden)]
    fn implementation<I: ImplementedBy<Self> + ?Sized>() -> &'static Implementation;
}

impl<T: OpFamily> Implementor for T {
    fn owners() -> Vec<Owner> {
        T::kinds().map(Owner::Op).collect()
    }

    fn implementation<I: ImplementedBy<Self> + ?Sized>() -> &'static Implementation {
        const { &Implementation::of_op::<T, I>() }
    }
}

/// What some types or attributes are stored as.
#[doc(hidden)]
pub trait EntityClass: 'static {
    const SORT: Sort;

    fn of(entity: Entity) -> Option<&'static Self>;
}

impl EntityClass for TypeKind {
    const SORT: Sort = Sort::Type;

    fn of(entity: Entity) -> Option<&'static Self> {
        entity.as_type().map(|ty| ty.kind())
    }
}

impl EntityClass for Attribute {
    const SORT: Sort = Sort::Attribute;

    fn of(entity: Entity) -> Option<&'static Self> {
        static HANDLES: LazyLock<Interner<Attribute>> = LazyLock::new(Interner::new);
        let number = HANDLES.intern(entity.to_attribute(), Attribute::eq, |handle, _| handle);
        Some(HANDLES.get(number))
    }
}

/// The unit struct of a dialect.
#[doc(hidden)]
pub trait DialectClass: 'static {
    const VALUE: &'static Self;
}

/// Is shown the fields of an op while they are on the stack.
pub(super) type Borrower<'a, I> = &'a mut dyn FnMut(&I);

/// Reads the fields of an op. It lends them if there is a borrower, and else returns them. One
/// function does both, since each implementation in a program compiles its own.
pub(super) struct OpReader<I: ?Sized>(pub ReadOp<I>);

type ReadOp<I> = fn(&Body, Op, Option<Borrower<I>>) -> Option<Box<I>>;

pub(super) struct EntityReader<I: ?Sized + 'static>(pub fn(Entity) -> Option<&'static I>);

pub(super) struct DialectReader<I: ?Sized + 'static>(pub fn() -> &'static I);

fn read_op<T: OpFamily, I: ImplementedBy<T> + ?Sized>(
    body: &Body,
    op: Op,
    borrower: Option<Borrower<I>>,
) -> Option<Box<I>> {
    let fields = T::decode(body, op)?;
    let Some(borrower) = borrower else {
        return Some(I::boxed(fields));
    };
    borrower(I::borrowed(&fields));
    None
}

fn verify_op<I: Interface + ?Sized>(v: &Verifier) -> Result {
    let verdict = I::VERIFY.and_then(|verify| v.ask::<I, _>(v.op(), |op| verify(op, v)));
    verdict.unwrap_or(Ok(()))
}

/// One struct's way to answer to one interface.
#[doc(hidden)]
pub struct Implementation {
    /// That of the interface.
    pub name: &'static str,
    lazy_index: &'static LazyIndex,
    /// An `OpReader`, `EntityReader` or `DialectReader` of the interface.
    reader: &'static (dyn Any + Sync),
    pub(super) verify: Option<fn(&Verifier) -> Result>,
}

impl Implementation {
    pub const fn of_op<T: OpFamily, I: ImplementedBy<T> + ?Sized>() -> Self {
        Self {
            name: I::NAME,
            lazy_index: I::INDEX,
            reader: const { &OpReader(read_op::<T, I>) },
            verify: const {
                match I::VERIFY {
                    Some(_) => Some(verify_op::<I> as fn(&Verifier) -> Result),
                    None => None,
                }
            },
        }
    }

    pub const fn of_entity<T: EntityClass, I: ImplementedBy<T> + ?Sized>() -> Self {
        Self::unverified::<I>(const { &EntityReader(|entity| T::of(entity).map(I::borrowed)) })
    }

    pub const fn of_dialect<T: DialectClass, I: ImplementedBy<T> + ?Sized>() -> Self {
        Self::unverified::<I>(const { &DialectReader(|| I::borrowed(T::VALUE)) })
    }

    const fn unverified<I: Interface + ?Sized>(reader: &'static (dyn Any + Sync)) -> Self {
        assert!(
            I::VERIFY.is_none(),
            "only an op can have an interface with `verify`"
        );
        Self {
            name: I::NAME,
            lazy_index: I::INDEX,
            reader,
            verify: None,
        }
    }

    /// The column of its interface in a context's table.
    pub(super) fn index(&self) -> usize {
        self.lazy_index.get(&INTERFACES_DRAWN)
    }

    #[inline]
    pub(super) fn reader<R: Any>(&self) -> Option<&'static R> {
        (self.reader as &dyn Any).downcast_ref()
    }
}
