//! Loads and stores of consecutive, selected or scattered elements.

use laminir::prelude::*;
use laminir_memref::Alignment;
use laminir_ub::PoisonValue;

use super::*;
use crate::shape::{Dim, is_scalable, lane_count, lane_type, shape, vector_of};

/// Reads a box of elements that lies along the last dimensions of a buffer, or one element that is
/// a vector.
#[derive(Op)]
#[op(
    name = "vector.load",
    format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"
)]
#[op(verify = |op, v| verify_plain(op.base, &op.indices, op.result, v), implements(Semantics))]
#[op(implements(MemoryAccess))]
pub struct Load {
    /// The buffer.
    #[op(reads)]
    pub base: Operand<RankedMemRef>,
    /// Where the box starts.
    pub indices: Vec<Operand<Index>>,
    /// A hint that the elements will not be needed again soon.
    #[op(implied = false)]
    pub nontemporal: Prop<bool>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The elements. Those outside the buffer are poison.
    pub result: Output<AnyVector>,
}

impl MemoryAccess for Load {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(rows(self.base, &self.indices, self.result, body).partly())
    }
}

/// Writes a box of elements that lies along the last dimensions of a buffer, or one element that is
/// a vector.
#[derive(Op)]
#[op(name = "vector.store", verify = |op, v| verify_plain(op.base, &op.indices, op.value, v))]
#[op(format = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)")]
#[op(implements(Semantics))]
#[op(implements(MemoryAccess))]
pub struct Store {
    /// The elements.
    pub value: Operand<AnyVector>,
    /// The buffer.
    #[op(writes)]
    pub base: Operand<RankedMemRef>,
    /// Where the box starts.
    pub indices: Vec<Operand<Index>>,
    /// A hint that the elements will not be needed again soon.
    #[op(implied = false)]
    pub nontemporal: Prop<bool>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
}

impl MemoryAccess for Store {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(rows(self.base, &self.indices, self.value, body))
    }
}

/// The box from `indices` on that has the shape of `vector`.
fn rows(base: Value, indices: &[Value], vector: Value, body: &Body) -> Footprint {
    Footprint::element(base, indices)
        .of_vector(body, body.type_of(vector))
        .running_on()
}

/// Whether `vector.load` and `vector.store` can move a value of type `vector` to and from such a
/// buffer.
pub(crate) fn has_plain_access(memref: Type, vector: Type) -> bool {
    let is_dense = |layout: StridedLayout| layout.strides.last().is_none_or(|&stride| stride == 1);
    lane_count(vector) == 1 && !is_scalable(vector)
        || memref
            .as_memref()
            .and_then(MemRefType::strides_and_offset)
            .is_some_and(is_dense)
}

/// Builds a read of a box that is within the last dimensions of a buffer: a `vector.load` where the
/// layout allows one, and otherwise a transfer. A vector of more dimensions than the buffer is read
/// as one row.
pub fn load_box(base: Value, indices: &[Value], ty: Type, rw: &mut Rewriter) -> Option<Value> {
    let memref = rw.type_of(base);
    let (stored, map) = box_in(indices, ty)?;
    let loaded = if has_plain_access(memref, stored) {
        rw.value(Load::new(base, indices, stored))
    } else {
        let unused = || PoisonValue::encode(&PoisonValue);
        let padding = rw
            .zero(memref.element())
            .or_else(|| rw.materialize(unused(), memref.element()))?;
        let promises = vec![true; shape(stored).len()];
        rw.value(TransferRead::new(
            base, indices, &map, padding, None, promises, stored,
        ))
    };
    Some(rw.folded(ShapeCast::new(loaded, ty)))
}

/// As [`load_box`], for a write.
pub fn store_box(value: Value, base: Value, indices: &[Value], rw: &mut Rewriter) -> Option<Op> {
    let (stored, map) = box_in(indices, rw.type_of(value))?;
    let value = if stored == rw.type_of(value) {
        value
    } else {
        rw.value(ShapeCast::new(value, stored))
    };
    if has_plain_access(rw.type_of(base), stored) {
        return Some(rw.build(Store::new(value, base, indices)));
    }
    Some(rw.build(TransferWrite::new(
        value,
        base,
        indices,
        &map,
        None,
        vec![true; shape(stored).len()],
        None,
    )))
}

/// The type that `vector` has in a buffer of these indices, and the dimensions that it lies along.
fn box_in(indices: &[Value], vector: Type) -> Option<(Type, AffineMap)> {
    let row = indices.first().map(|_| Dim {
        size: lane_count(vector),
        is_scalable: is_scalable(vector),
    });
    let ty = if shape(vector).len() <= indices.len() {
        vector
    } else {
        vector_of(row, vector.element())
    };
    let map = AffineMap::minor_identity(indices.len() as u32, shape(ty).len() as u32);
    ShapeCast::is_possible(vector, ty).then_some((ty, map))
}

fn verify_plain(base: Value, indices: &[Value], vector: Value, v: &Verifier) -> Result {
    let memref = v.type_of(base);
    let vector = v.type_of(vector);
    ensure!(
        v,
        has_plain_access(memref, vector),
        "needs a stride of 1 in the last dimension of {memref}"
    );
    let fits = memref.element() == vector
        || memref.element() == lane_type(vector) && memref.rank() >= vector.rank();
    ensure!(v, fits, "cannot find {vector} in the elements of {memref}");
    verify_indices(base, indices, v)
}

fn verify_selected(
    base: Value,
    indices: &[Value],
    selectors: &[Value],
    vector: Value,
    v: &Verifier,
) -> Result {
    let container = v.type_of(base);
    let vector = v.type_of(vector);
    ensure!(
        v,
        container.element() == vector.element(),
        "needs one element type in {container} and {vector}"
    );
    for selector in v.types_of(selectors) {
        ensure!(
            v,
            shape(selector) == shape(vector),
            "needs one shape in {selector} and {vector}"
        );
    }
    verify_indices(base, indices, v)
}

constraint! {
    pub FixedPredicate = "a vector of i1 with at least one dimension and no scalable one",
        |ty| Predicate::admits(ty) && !is_scalable(ty);
}

macro_rules! masked_accesses {
    ($($(#[$load_meta:meta])* $load:ident, $(#[$store_meta:meta])* $store:ident: $mask:ty;)*) => {$(
        #[derive(Op)]
        $(#[$load_meta])*
        #[op(format = "$base `[` $indices `]` `,` $mask `,` $passthru attr-dict
                       `:` type($base) `,` type($mask) `,` type($passthru) `into` type($result)")]
        #[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.mask], op.result, v))]
        #[op(implements(Semantics, MemoryAccess))]
        pub struct $load {
            /// The buffer.
            #[op(reads)]
            pub base: Operand<RankedMemRef>,
            /// Where the elements start.
            pub indices: Vec<Operand<Index>>,
            /// The lanes that are read.
            pub mask: Operand<$mask>,
            /// What the other lanes get.
            pub passthru: Operand<Rows>,
            /// What the address is a multiple of.
            pub alignment: Option<Prop<Alignment>>,
            /// The lanes.
            #[op(ty = passthru)]
            pub result: Output<Rows>,
        }

        #[derive(Op)]
        $(#[$store_meta])*
        #[op(format = "$base `[` $indices `]` `,` $mask `,` $value attr-dict
                       `:` type($base) `,` type($mask) `,` type($value)")]
        #[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.mask], op.value, v))]
        #[op(implements(Semantics, MemoryAccess))]
        pub struct $store {
            /// The buffer.
            #[op(writes)]
            pub base: Operand<RankedMemRef>,
            /// Where the elements start.
            pub indices: Vec<Operand<Index>>,
            /// The lanes that are written.
            pub mask: Operand<$mask>,
            /// The lanes.
            pub value: Operand<Rows>,
            /// What the address is a multiple of.
            pub alignment: Option<Prop<Alignment>>,
        }

        impl MemoryAccess for $load {
            fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
                Some(rows(self.base, &self.indices, self.result, body).partly())
            }
        }

        impl MemoryAccess for $store {
            fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
                Some(rows(self.base, &self.indices, self.value, body).partly())
            }
        }
    )*};
}

masked_accesses! {
    /// As `vector.load`, for only the lanes that a mask selects.
    #[op(name = "vector.maskedload")]
    MaskedLoad,
    /// As `vector.store`, for only the lanes that a mask selects.
    #[op(name = "vector.maskedstore")]
    MaskedStore: Predicate;

    /// Reads consecutive elements into the lanes of each row that a mask selects.
    #[op(name = "vector.expandload")]
    ExpandLoad,
    /// Writes the lanes of each row that a mask selects to consecutive elements.
    #[op(name = "vector.compressstore")]
    CompressStore: FixedPredicate;
}

/// Admits vectors of integers or of `index` that have at least one dimension.
pub type Offsets = Of<Rows, Or<AnyInteger, Index>>;

/// Reads each lane from its own place.
#[derive(Op)]
#[op(name = "vector.gather", effects = |op, body| effects_on(op.base, EffectKind::Read, body))]
#[op(
    format = "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $passthru attr-dict
               `:` type($base) `,` type($offsets) `,` type($mask) `,` type($passthru) `into` type($result)"
)]
#[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.offsets, op.mask], op.result, v))]
#[op(implements(Semantics, Maskable))]
pub struct Gather {
    /// The buffer or tensor.
    pub base: Operand<Container>,
    /// The place that the offsets count from.
    pub indices: Vec<Operand<Index>>,
    /// The signed distance of each lane's element along the last dimension.
    pub offsets: Operand<Offsets>,
    /// The lanes that are read.
    pub mask: Operand<Predicate>,
    /// What the other lanes get.
    pub passthru: Operand<Rows>,
    /// What each address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The lanes.
    #[op(ty = passthru)]
    pub result: Output<Rows>,
}

impl Maskable for Gather {
    fn mask_type(&self, body: &Body) -> Type {
        body.type_of(self.offsets).with_element(Type::I1)
    }
}

/// Writes each lane to its own place. Where two have the same, the later one stays.
#[derive(Op)]
#[op(name = "vector.scatter", effects = |op, body| effects_on(op.base, EffectKind::Write, body))]
#[op(
    format = "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict
               `:` type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?"
)]
#[op(verify = verify_scatter, implements(Semantics))]
pub struct Scatter {
    /// The buffer or tensor.
    pub base: Operand<Container>,
    /// The place that the offsets count from.
    pub indices: Vec<Operand<Index>>,
    /// The signed distance of each lane's element along the last dimension.
    pub offsets: Operand<Offsets>,
    /// The lanes that are written.
    pub mask: Operand<Predicate>,
    /// The lanes.
    pub value: Operand<Rows>,
    /// What each address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The changed tensor.
    pub result: Option<Output<RankedTensor>>,
}

fn verify_scatter(op: &View<Scatter>, v: &Verifier) -> Result {
    verify_selected(op.base, &op.indices, &[op.offsets, op.mask], op.value, v)?;
    verify_written(op.base, op.result, v)
}
