//! Loads and stores of the lanes that a mask selects.
//!
//! Each op states its [`Lanes`], and the analyses, the interpreter and the lowering go by those.

use laminir::prelude::*;
use laminir_memref::{Alignment, IndexedAccess};

use super::*;
use crate::lane_access::{LaneAccess, Lanes, Placement};
use crate::shape::{is_scalable, shape};

/// The ops that read some lanes from a box of elements.
#[derive(Op)]
#[op(format = "$base `[` $indices `]` `,` $mask `,` $passthru attr-dict
               `:` type($base) `,` type($mask) `,` type($passthru) `into` type($result)")]
#[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.mask], op.result, v))]
#[op(implements(MemoryAccess, IndexedAccess, Semantics))]
#[op(members(
    /// As `vector.load`, for only the lanes that a mask selects.
    MaskedLoad(name = "vector.maskedload", implements(LaneAccess)),
    /// Reads consecutive elements into the lanes of each row that a mask selects.
    ExpandLoad(
        name = "vector.expandload",
        verify = |op, v| verify_fixed(op.mask, v),
        implements(LaneAccess),
    ),
))]
pub struct SelectedLoad {
    /// The buffer.
    #[op(reads)]
    pub base: Operand<RankedMemRef>,
    /// Where the elements start.
    pub indices: Vec<Operand<Index>>,
    /// The lanes that are read.
    pub mask: Operand<Predicate>,
    /// What the other lanes get.
    pub passthru: Operand<Rows>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The lanes.
    #[op(ty = passthru)]
    pub result: Output<Rows>,
}

impl LaneAccess for MaskedLoad {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::read(self.base, &self.indices, self.result)
            .selected(self.mask, Placement::InPlace)
            .over(self.passthru)
    }
}

impl LaneAccess for ExpandLoad {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::read(self.base, &self.indices, self.result)
            .selected(self.mask, Placement::Packed)
            .over(self.passthru)
    }
}

impl SelectedLoad {
    /// The box that holds the lanes of any member.
    fn bounds(&self) -> Lanes<'_> {
        Lanes::read(self.base, &self.indices, self.result).selected(self.mask, Placement::InPlace)
    }
}

impl MemoryAccess for SelectedLoad {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        self.bounds().footprint(body)
    }
}

impl IndexedAccess for SelectedLoad {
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
        self.bounds().redirect(body, op, memref, indices, steps)
    }
}

impl Semantics for SelectedLoad {
    fn decode(&self, d: &mut Decoder) -> Step {
        decode_lanes(d)
    }
}

/// The ops that write some lanes to a box of elements.
#[derive(Op)]
#[op(format = "$base `[` $indices `]` `,` $mask `,` $value attr-dict
               `:` type($base) `,` type($mask) `,` type($value)")]
#[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.mask], op.value, v))]
#[op(implements(MemoryAccess, IndexedAccess, Semantics))]
#[op(members(
    /// As `vector.store`, for only the lanes that a mask selects.
    MaskedStore(name = "vector.maskedstore", implements(LaneAccess)),
    /// Writes the lanes of each row that a mask selects to consecutive elements.
    CompressStore(
        name = "vector.compressstore",
        verify = |op, v| verify_fixed(op.mask, v),
        implements(LaneAccess),
    ),
))]
pub struct SelectedStore {
    /// The buffer.
    #[op(writes)]
    pub base: Operand<RankedMemRef>,
    /// Where the elements start.
    pub indices: Vec<Operand<Index>>,
    /// The lanes that are written.
    pub mask: Operand<Predicate>,
    /// The lanes.
    pub value: Operand<Rows>,
    /// What the address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
}

impl LaneAccess for MaskedStore {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::write(self.base, &self.indices, self.value).selected(self.mask, Placement::InPlace)
    }
}

impl LaneAccess for CompressStore {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::write(self.base, &self.indices, self.value).selected(self.mask, Placement::Packed)
    }
}

impl SelectedStore {
    /// The box that holds the lanes of any member.
    fn bounds(&self) -> Lanes<'_> {
        Lanes::write(self.base, &self.indices, self.value).selected(self.mask, Placement::InPlace)
    }
}

impl MemoryAccess for SelectedStore {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        self.bounds().footprint(body)
    }
}

impl IndexedAccess for SelectedStore {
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
        self.bounds().redirect(body, op, memref, indices, steps)
    }
}

impl Semantics for SelectedStore {
    fn decode(&self, d: &mut Decoder) -> Step {
        decode_lanes(d)
    }
}

/// The step of whichever member of a family is being decoded.
fn decode_lanes(d: &mut Decoder) -> Step {
    let op = d.interface::<dyn LaneAccess>(d.op());
    op.expect("each member states its lanes").lanes().decode(d)
}

fn verify_fixed(mask: Value, v: &Verifier) -> Result {
    let ty = v.type_of(mask);
    ensure!(
        v,
        !is_scalable(ty),
        "needs a mask that is not scalable, not {ty}"
    );
    Ok(())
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

/// Admits vectors of integers or of `index` that have at least one dimension.
pub type Offsets = Of<Rows, Or<AnyInteger, Index>>;

/// Reads each lane from its own place.
#[derive(Op)]
#[op(name = "vector.gather", effects = |op, body| effects_on(op.base, EffectKind::Read, body))]
#[op(
    format = "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $passthru attr-dict `:`
               type($base) `,` type($offsets) `,` type($mask) `,` type($passthru) `into`
               type($result)"
)]
#[op(verify = |op, v| verify_selected(op.base, &op.indices, &[op.offsets, op.mask], op.result, v))]
#[op(implements(LaneAccess, Maskable, Semantics))]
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

impl LaneAccess for Gather {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::read(self.base, &self.indices, self.result)
            .selected(self.mask, Placement::Scattered(self.offsets))
            .over(self.passthru)
    }
}

impl Semantics for Gather {
    fn decode(&self, d: &mut Decoder) -> Step {
        self.lanes().decode(d)
    }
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
    format = "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:`
               type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->`
               type($result)^)?"
)]
#[op(verify = verify_scatter, implements(LaneAccess, Semantics))]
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

impl LaneAccess for Scatter {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::write(self.base, &self.indices, self.value)
            .selected(self.mask, Placement::Scattered(self.offsets))
    }
}

impl Semantics for Scatter {
    fn decode(&self, d: &mut Decoder) -> Step {
        self.lanes().decode(d)
    }
}

fn verify_scatter(op: &View<Scatter>, v: &Verifier) -> Result {
    verify_selected(op.base, &op.indices, &[op.offsets, op.mask], op.value, v)?;
    verify_written(op.base, op.result, v)
}
