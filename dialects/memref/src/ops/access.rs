//! Reading and writing elements.

use laminir::PartAccess;
use laminir::prelude::*;
use laminir_arith::AtomicKind;

use super::{Alignment, verify_indices};
use crate::IndexedAccess;

/// Reads an element.
#[derive(Op)]
#[op(
    name = "memref.load",
    format = "$memref `[` $indices `]` attr-dict `:` type($memref)"
)]
#[op(verify = |op, v| verify_indices(op.memref, &op.indices, v))]
#[op(implements(Semantics, MemoryAccess, IndexedAccess, SlotAccess, PartAccess))]
pub struct Load {
    /// The buffer.
    #[op(reads)]
    pub memref: Operand<RankedMemRef>,
    /// The position, which must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// A hint that the element will not be needed again soon.
    #[op(implied = false)]
    pub nontemporal: Prop<bool>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The element.
    #[op(ty = Type::element(memref))]
    pub result: Output,
}

impl MemoryAccess for Load {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        let element = Footprint::element(self.memref, &self.indices);
        let has_hints = self.nontemporal || self.alignment.is_some();
        Some(if has_hints { element } else { element.loaded() })
    }
}

/// Writes an element.
#[derive(Op)]
#[op(
    name = "memref.store",
    format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"
)]
#[op(verify = |op, v| verify_indices(op.memref, &op.indices, v))]
#[op(implements(Semantics, MemoryAccess, IndexedAccess, SlotAccess, PartAccess))]
pub struct Store {
    /// The element.
    #[op(ty = Type::element(memref))]
    pub value: Operand,
    /// The buffer.
    #[op(writes)]
    pub memref: Operand<RankedMemRef>,
    /// The position, which must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// A hint that the element will not be needed again soon.
    #[op(implied = false)]
    pub nontemporal: Prop<bool>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
}

impl MemoryAccess for Store {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        let element = Footprint::element(self.memref, &self.indices);
        let has_hints = self.nontemporal || self.alignment.is_some();
        Some(if has_hints {
            element
        } else {
            element.stored(self.value)
        })
    }
}

/// Copies all the elements of one buffer to another of the same shape.
#[derive(Op)]
#[op(
    name = "memref.copy",
    format = "$source `,` $target attr-dict `:` type($source) `to` type($target)"
)]
#[op(traits(SameElementType, SameShape))]
#[op(implements(Semantics, MemoryAccess))]
pub struct MemCopy {
    /// What is read.
    #[op(reads)]
    pub source: Operand<AnyMemRef>,
    /// What is written.
    #[op(writes)]
    pub target: Operand<AnyMemRef>,
}

impl MemoryAccess for MemCopy {
    fn footprint(&self, body: &Body, memref: Value) -> Option<Footprint> {
        Footprint::all(body, memref)
    }
}

/// A hint that an element will be needed soon.
#[derive(Op)]
#[op(name = "memref.prefetch", verify = verify_prefetch)]
#[op(
    format = "$memref `[` $indices `]` `,` custom<PrefetchHint>($is_write, $locality, $is_data)
               attr-dict `:` type($memref)"
)]
#[op(implements(Semantics, IndexedAccess))]
pub struct Prefetch {
    /// The buffer. It counts as written, so that the hint is kept.
    #[op(writes)]
    pub memref: Operand<RankedMemRef>,
    /// The position.
    pub indices: Vec<Operand<Index>>,
    /// Whether it will be written, rather than read.
    #[op(name = "isWrite")]
    pub is_write: Prop<bool>,
    /// From 0, used once, to 3, keep in every cache.
    #[op(name = "localityHint")]
    pub locality: Prop<i32>,
    /// Whether it is data, rather than instructions.
    #[op(name = "isDataCache")]
    pub is_data: Prop<bool>,
}

/// `custom<PrefetchHint>($is_write, $locality, $is_data)`: `read, locality<3>, data`.
pub struct PrefetchHint;

impl PrefetchHint {
    /// Takes the three hints.
    pub fn parse(p: &mut OpParser) -> Result<(Attribute, Attribute, Attribute)> {
        let either = |p: &mut OpParser, yes, no| match p.eat(yes) {
            is_yes if is_yes || p.eat(no) => Ok(Attribute::bool(is_yes)),
            _ => Err(p.expected(format_args!("'{yes}' or '{no}'"))),
        };
        let is_write = either(p, "write", "read")?;
        [",", "locality", "<"]
            .into_iter()
            .try_for_each(|token| p.expect(token))?;
        let locality = i32::encode(p.integer()?);
        [">", ","]
            .into_iter()
            .try_for_each(|token| p.expect(token))?;
        Ok((is_write, locality, either(p, "data", "instr")?))
    }

    /// Writes the three hints.
    pub fn print(p: &mut OpPrinter, is_write: bool, locality: i32, is_data: bool) {
        write!(
            p,
            "{}, locality<{locality}>, {}",
            if is_write { "write" } else { "read" },
            if is_data { "data" } else { "instr" }
        );
    }
}

fn verify_prefetch(op: &View<Prefetch>, v: &Verifier) -> Result {
    ensure!(
        v,
        (0..=3).contains(&op.locality),
        "needs a locality from 0 to 3, not {}",
        op.locality
    );
    verify_indices(op.memref, &op.indices, v)
}

/// Admits memrefs of signless integers or floats.
pub type Numbers = Of<RankedMemRef, Or<Signless, AnyFloat>>;

/// Combines a value into an element, with no other access in between.
#[derive(Op)]
#[op(name = "memref.atomic_rmw", verify = verify_atomic)]
#[op(
    format = "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,`
               type($memref) `)` `->` type($result)"
)]
#[op(implements(Semantics, MemoryAccess, IndexedAccess))]
pub struct AtomicRmw {
    /// How it is combined.
    pub kind: Prop<AtomicKind>,
    /// The value.
    #[op(ty = Type::element(memref))]
    pub value: Operand,
    /// The buffer.
    #[op(reads, writes)]
    pub memref: Operand<Numbers>,
    /// The position, which must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// What the element was before.
    #[op(ty = value)]
    pub result: Output,
}

impl MemoryAccess for AtomicRmw {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(Footprint::element(self.memref, &self.indices))
    }
}

fn verify_atomic(op: &View<AtomicRmw>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.kind.accepts(v.type_of(op.value)),
        "cannot {} values of type {}",
        op.kind,
        v.type_of(op.value)
    );
    verify_indices(op.memref, &op.indices, v)
}

/// Replaces an element by a function of it, with no other access in between.
#[derive(Op)]
#[op(name = "memref.generic_atomic_rmw", terminator = AtomicYield, verify = verify_generic_atomic)]
#[op(format = "$memref `[` $indices `]` `:` type($memref) $body attr-dict")]
#[op(implements(Semantics, MemoryAccess))]
pub struct GenericAtomicRmw {
    /// The buffer.
    #[op(reads, writes)]
    pub memref: Operand<Numbers>,
    /// The position, which must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// The function: a block with no effects, which may run several times.
    #[op(needs_block)]
    pub body: Region,
    /// What the element was before.
    #[op(ty = Type::element(memref))]
    pub result: Output,
}

impl MemoryAccess for GenericAtomicRmw {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(Footprint::element(self.memref, &self.indices))
    }
}

fn verify_generic_atomic(op: &View<GenericAtomicRmw>, v: &Verifier) -> Result {
    for block in v.blocks(op.body) {
        v.expect_types(
            "the arguments of its block",
            v.arguments(block),
            &[v.type_of(op.result)],
        )?;
        if let Some(inner) = v.ops(block).find(|&inner| !v.is_effect_free(inner)) {
            return Err(v.error_at(
                inner,
                "may have an effect, which an atomic update cannot hold",
            ));
        }
    }
    verify_indices(op.memref, &op.indices, v)
}

/// Ends the block of `memref.generic_atomic_rmw`.
#[derive(Op)]
#[op(
    name = "memref.atomic_yield",
    format = "$value attr-dict `:` type($value)"
)]
#[op(traits(Pure, ReturnLike), parent(GenericAtomicRmw), verify = verify_atomic_yield)]
pub struct AtomicYield {
    /// The new element.
    pub value: Operand,
}

fn verify_atomic_yield(op: &View<AtomicYield>, v: &Verifier) -> Result {
    v.parent::<GenericAtomicRmw>(op).map_or(Ok(()), |update| {
        v.expect_types("the new element", &[op.value], &[v.type_of(update.result)])
    })
}
