//! The same elements at the same positions, under another type or with a promise.

use laminir::prelude::*;

use super::verify_same_elements;
use crate::layout::may_equal;

/// Makes sizes, strides, the offset or the rank dynamic, or claims static ones.
#[derive(Op)]
#[op(
    name = "memref.cast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure, SameShape), verify = verify_cast)]
#[op(fold = |op, _| Some(op.source), implements(Semantics))]
#[op(implements(ViewLike))]
pub struct Cast {
    /// The buffer.
    pub source: Operand<AnyMemRef>,
    /// The same buffer.
    #[op(name = "cast")]
    pub result: Output<AnyMemRef>,
}

impl ViewLike for Cast {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Same
    }
}

impl Cast {
    /// Whether it only forgets static sizes, strides or the offset of a ranked, strided buffer, and
    /// claims nothing. An op that uses its result then loses nothing by using its source.
    pub fn only_forgets(&self, body: &Body) -> bool {
        let facts = |value| {
            let ty = body.type_of(value).as_memref()?;
            let layout = ty.strides_and_offset()?;
            Some(
                ty.shape
                    .iter()
                    .copied()
                    .chain(layout.strides)
                    .chain([layout.offset]),
            )
        };
        facts(self.source)
            .zip(facts(self.result))
            .is_some_and(|(before, after)| {
                before
                    .zip(after)
                    .all(|(before, after)| before != DYNAMIC || after == DYNAMIC)
            })
    }

    /// What `buffer` is a cast of, if that cast [only forgets](Self::only_forgets), or else
    /// `buffer`.
    pub fn most_static(buffer: Value, body: &Body) -> Value {
        body.producer::<Self>(buffer)
            .filter(|cast| cast.only_forgets(body))
            .map_or(buffer, |cast| cast.source)
    }

    /// Whether a cast from one type to the other is valid.
    pub fn is_possible(from: Type, to: Type) -> bool {
        let have_compatible_layouts = |a: &MemRefType, b: &MemRefType| {
            let (Some(ours), Some(theirs)) = (a.strides_and_offset(), b.strides_and_offset())
            else {
                return false;
            };
            may_equal(ours.offset, theirs.offset)
                && ours
                    .strides
                    .iter()
                    .zip(&theirs.strides)
                    .all(|(&a, &b)| may_equal(a, b))
        };
        from.is_memref()
            && to.is_memref()
            && (from.element(), from.memory_space()) == (to.element(), to.memory_space())
            && from.has_compatible_shape(to)
            && match (from.as_memref(), to.as_memref()) {
                (Some(from), Some(to)) => {
                    from.layout == to.layout || have_compatible_layouts(from, to)
                }
                (from, to) => from.is_some() || to.is_some(),
            }
    }
}

fn verify_cast(op: &View<Cast>, v: &Verifier) -> Result {
    verify_same_elements(op.source, op.result, v)?;
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    ensure!(v, Cast::is_possible(from, to), "cannot cast {from} to {to}");
    Ok(())
}

/// The same buffer, seen from another memory space.
#[derive(Op)]
#[op(
    name = "memref.memory_space_cast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure, SameElementType), verify = verify_space_cast, fold = |op, _| Some(op.source))]
#[op(implements(Semantics))]
#[op(implements(ViewLike))]
pub struct MemorySpaceCast {
    /// The buffer.
    pub source: Operand<AnyMemRef>,
    /// The same buffer.
    #[op(name = "memspacecast")]
    pub result: Output<AnyMemRef>,
}

impl ViewLike for MemorySpaceCast {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Same
    }
}

fn verify_space_cast(op: &View<MemorySpaceCast>, v: &Verifier) -> Result {
    let [from, to] = [op.source, op.result].map(|value| {
        v.type_of(value)
            .as_memref()
            .map(|memref| (&memref.shape, memref.layout))
    });
    ensure!(v, from == to, "may change only the memory space");
    Ok(())
}

/// The same buffer, with the promise that its address is a multiple of a power of two.
#[derive(Op)]
#[op(
    name = "memref.assume_alignment",
    format = "$memref `,` $alignment attr-dict `:` type($memref)"
)]
#[op(traits(Pure, SameType), verify = verify_alignment)]
#[op(fold = fold_alignment, implements(Semantics))]
#[op(implements(ViewLike))]
pub struct AssumeAlignment {
    /// The buffer.
    pub memref: Operand<RankedMemRef>,
    /// That power of two.
    pub alignment: Prop<i32>,
    /// The same buffer.
    #[op(name = "assume_align")]
    pub result: Output<RankedMemRef>,
}

impl ViewLike for AssumeAlignment {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.memref]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Same
    }
}

fn fold_alignment(op: &View<AssumeAlignment>, f: &Folder) -> Option<Value> {
    (f.producer::<AssumeAlignment>(op.memref)?.alignment >= op.alignment).then_some(op.memref)
}

fn verify_alignment(op: &View<AssumeAlignment>, v: &Verifier) -> Result {
    ensure!(
        v,
        u32::try_from(op.alignment).is_ok_and(u32::is_power_of_two),
        "needs a power of two, not {}",
        op.alignment
    );
    Ok(())
}

/// The same buffers, with the promise that no two overlap.
#[derive(Op)]
#[op(
    name = "memref.distinct_objects",
    format = "$memrefs attr-dict `:` type($memrefs)",
    traits(Pure)
)]
#[op(infer = |op, body| Some(body.types_of(op.operands())).filter(|types| !types.is_empty()))]
#[op(implements(Semantics))]
#[op(implements(ViewLike))]
pub struct DistinctObjects {
    /// At least one buffer.
    pub memrefs: Vec<Operand<RankedMemRef>>,
    /// The same buffers.
    pub results: Vec<Output<RankedMemRef>>,
}

impl ViewLike for DistinctObjects {
    fn sources(&self, result: usize) -> Vec<Value> {
        vec![self.memrefs[result]]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Same
    }
}
