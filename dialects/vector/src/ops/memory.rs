//! Loads and stores of consecutive elements.

use laminir::prelude::*;
use laminir_memref::{Alignment, IndexedAccess};
use laminir_ub::PoisonValue;

use super::*;
use crate::lane_access::{LaneAccess, Lanes};
use crate::shape::{Dim, is_scalable, lane_count, lane_type, shape, vector_of};

/// Reads a box of elements that lies along the last dimensions of a buffer, or one element that is
/// a vector.
#[derive(Op)]
#[op(
    name = "vector.load",
    format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"
)]
#[op(verify = |op, v| verify_plain(op.base, &op.indices, op.result, v))]
#[op(implements(LaneAccess, MemoryAccess, IndexedAccess, Semantics))]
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

impl LaneAccess for Load {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::read(self.base, &self.indices, self.result)
    }
}

impl MemoryAccess for Load {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        self.lanes().footprint(body)
    }
}

impl IndexedAccess for Load {
    fn place(&self) -> (Value, &[Value]) {
        (self.base, &self.indices)
    }

    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp> {
        self.lanes().redirect(body, op, memref, indices, steps)
    }
}

/// Writes a box of elements that lies along the last dimensions of a buffer, or one element that is
/// a vector.
#[derive(Op)]
#[op(name = "vector.store", verify = |op, v| verify_plain(op.base, &op.indices, op.value, v))]
#[op(format = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)")]
#[op(implements(LaneAccess, MemoryAccess, IndexedAccess, Semantics))]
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

impl LaneAccess for Store {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::write(self.base, &self.indices, self.value)
    }
}

impl MemoryAccess for Store {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        self.lanes().footprint(body)
    }
}

impl IndexedAccess for Store {
    fn place(&self) -> (Value, &[Value]) {
        (self.base, &self.indices)
    }

    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp> {
        self.lanes().redirect(body, op, memref, indices, steps)
    }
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
