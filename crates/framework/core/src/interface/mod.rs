//! Open interfaces: plain traits that are asked of an op whose kind is not known.

mod control;
mod memory;
mod range;
mod standard;

use std::any::{Any, TypeId};
use std::marker::PhantomData;

pub use control::{Counter, LoopBound, LoopLike, RegionFlow, RegionTransfer};
pub use memory::{Footprint, GlobalReference, MemoryAccess, PlainAccess, ViewLike, ViewMapping};
pub use range::{IntRange, RangeOf, RangeRule};
pub use standard::{
    Branch, CallLike, Callee, FunctionLike, JumpBuilder, MemorySlot, SlotAccess, SlotUse,
};

use crate::{Body, Op, OpFamily, Result, Verifier, View};

/// A `dyn Trait` that `#[interface]` made an interface.
pub trait Interface: 'static {
    /// Checks what every op with the interface must satisfy.
    #[doc(hidden)]
    const VERIFY: Option<fn(&Self, &Verifier) -> Result>;
}

#[doc(hidden)]
pub trait ImplementedBy<T>: Interface {
    fn boxed(fields: T) -> Box<Self>;
}

/// One op's way to answer to one interface.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Implementation {
    interface: TypeId,
    /// A `Decoder` of that interface.
    decoder: &'static (dyn Any + Sync),
    pub(crate) verify: Option<fn(&Verifier) -> Result>,
}

struct Decoder<I: ?Sized>(fn(&Body, Op) -> Option<Box<I>>);

struct Pair<T, I: ?Sized>(PhantomData<T>, PhantomData<I>);

impl<T: OpFamily, I: ImplementedBy<T> + ?Sized> Pair<T, I> {
    const DECODER: &'static Decoder<I> = &Decoder(|body, op| T::decode(body, op).map(I::boxed));

    fn verify(verifier: &Verifier) -> Result {
        let Some(verify) = I::VERIFY else {
            return Ok(());
        };
        Self::DECODER.0(verifier, verifier.op()).map_or(Ok(()), |fields| verify(&fields, verifier))
    }
}

impl Implementation {
    pub const fn new<T: OpFamily, I: ImplementedBy<T> + ?Sized>() -> Self {
        let verify: Option<fn(&Verifier) -> Result> = if I::VERIFY.is_some() {
            Some(Pair::<T, I>::verify)
        } else {
            None
        };
        Self {
            interface: TypeId::of::<I>(),
            decoder: Pair::<T, I>::DECODER,
            verify,
        }
    }
}

impl Body {
    #[inline]
    fn implementation(&self, op: Op, interface: TypeId) -> Option<&Implementation> {
        let kind = self.kind(op);
        let is_it = |entry: &&Implementation| entry.interface == interface;
        kind.0
            .interfaces
            .iter()
            .find(is_it)
            .or_else(|| self.context().attached(kind).iter().find(is_it))
    }

    /// Whether `op` has the interface `I`.
    pub fn implements<I: Interface + ?Sized>(&self, op: Op) -> bool {
        self.implementation(op, TypeId::of::<I>()).is_some()
    }

    /// `op` seen through an interface, as in `body.interface::<dyn Branch>(op)`.
    pub fn interface<I: Interface + ?Sized>(&self, op: Op) -> Option<View<Box<I>>> {
        let entry = self.implementation(op, TypeId::of::<I>())?;
        let decoder: &Decoder<I> = (entry.decoder as &dyn Any).downcast_ref()?;
        Some(View::new(op, decoder.0(self, op)?))
    }
}
