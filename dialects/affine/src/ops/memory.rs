//! Ops that access a memref at affine subscripts.

use laminir::PartAccess;
use laminir::prelude::*;
use laminir_memref::PrefetchHint;

use super::syntax::Subscripts;
use super::verify_input_count;
use crate::applied::Applied;
use crate::roles::verify_roles;

/// A place in a memref: `%memref[%i + 1, symbol(%n)]`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Access<'a> {
    /// The buffer.
    pub memref: Value,
    /// One result for each subscript.
    pub map: &'a AffineMap,
    /// The map's dimensions, then its symbols.
    pub operands: &'a [Value],
}

impl<'a> Access<'a> {
    fn new(memref: Value, map: &'a AffineMap, operands: &'a [Value]) -> Self {
        Self {
            memref,
            map,
            operands,
        }
    }

    /// Makes `op`, whose last operands are those of this access, reach `memref` at `subscripts`.
    /// `None` if it does already.
    pub(crate) fn redirect(
        self,
        op: Op,
        memref: Value,
        subscripts: Applied,
        rw: &mut Rewriter,
    ) -> Option<()> {
        if self == Access::new(memref, &subscripts.map, &subscripts.operands) {
            return None;
        }
        let old = rw.operands(op);
        let stored = &old[..old.len() - self.operands.len() - 1];
        let changed = rw
            .blueprint(op)
            .with_operands(&[stored, &[memref], &subscripts.operands].concat())
            .with_attributes(&[("map".into(), subscripts.map.into())]);
        rw.update(op, changed)
    }

    fn element(self) -> Footprint {
        Footprint::affine(self.memref, self.map, self.operands)
    }

    /// The first `dims` operands may be dimensions.
    fn verify(self, dims: u32, v: &Verifier) -> Result {
        let rank = v.type_of(self.memref).rank().unwrap_or(0);
        let count = self.map.results().len();
        ensure!(
            v,
            count == rank,
            "needs {rank} subscripts for {}, but has {count}",
            v.type_of(self.memref)
        );
        verify_input_count(v, "subscripts", self.map.num_inputs(), self.operands)?;
        verify_roles(v, self.operands, dims)
    }
}

/// Reads an element.
#[derive(Op)]
#[op(
    name = "affine.load",
    traits(AffineOperands),
    implements(Semantics, MemoryAccess, SlotAccess, PartAccess)
)]
#[op(format = "$memref `` custom<Subscripts>($map, $operands) attr-dict `:` type($memref)")]
#[op(verify = |op, v| op.access().verify(op.map.num_dims(), v))]
pub struct Load {
    /// The buffer.
    #[op(reads)]
    pub memref: Operand<RankedMemRef>,
    /// One result for each subscript.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
    /// The element.
    #[op(ty = element(memref))]
    pub result: Output,
}

impl Load {
    /// The place that it accesses.
    pub fn access(&self) -> Access<'_> {
        Access::new(self.memref, self.map, &self.operands)
    }
}

/// Writes an element.
#[derive(Op)]
#[op(
    name = "affine.store",
    traits(AffineOperands),
    implements(Semantics, MemoryAccess, SlotAccess, PartAccess)
)]
#[op(format = "$value `,` $memref `` custom<Subscripts>($map, $operands)
               attr-dict `:` type($memref)")]
#[op(verify = |op, v| op.access().verify(op.map.num_dims(), v))]
pub struct Store {
    /// The element.
    #[op(ty = element(memref))]
    pub value: Operand,
    /// The buffer.
    #[op(writes)]
    pub memref: Operand<RankedMemRef>,
    /// One result for each subscript.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
}

impl Store {
    /// The place that it accesses.
    pub fn access(&self) -> Access<'_> {
        Access::new(self.memref, self.map, &self.operands)
    }
}

/// Reads a block of elements that starts at the subscripts.
#[derive(Op)]
#[op(
    name = "affine.vector_load",
    traits(AffineOperands),
    implements(Semantics, MemoryAccess)
)]
#[op(format = "$memref `` custom<Subscripts>($map, $operands)
               attr-dict `:` type($memref) `,` type($result)")]
#[op(verify = |op, v| verify_vector(op.access(), op.result, v))]
pub struct VectorLoad {
    /// The buffer.
    #[op(reads)]
    pub memref: Operand<RankedMemRef>,
    /// One result for each subscript.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
    /// The elements.
    pub result: Output<AnyVector>,
}

impl VectorLoad {
    /// The place that it accesses.
    pub fn access(&self) -> Access<'_> {
        Access::new(self.memref, self.map, &self.operands)
    }
}

/// Writes a block of elements that starts at the subscripts.
#[derive(Op)]
#[op(
    name = "affine.vector_store",
    traits(AffineOperands),
    implements(Semantics, MemoryAccess)
)]
#[op(format = "$value `,` $memref `` custom<Subscripts>($map, $operands)
               attr-dict `:` type($memref) `,` type($value)")]
#[op(verify = |op, v| verify_vector(op.access(), op.value, v))]
pub struct VectorStore {
    /// The elements.
    pub value: Operand<AnyVector>,
    /// The buffer.
    #[op(writes)]
    pub memref: Operand<RankedMemRef>,
    /// One result for each subscript.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
}

impl VectorStore {
    /// The place that it accesses.
    pub fn access(&self) -> Access<'_> {
        Access::new(self.memref, self.map, &self.operands)
    }
}

/// Hints that an element will soon be used.
#[derive(Op)]
#[op(
    name = "affine.prefetch",
    traits(AffineOperands),
    implements(Semantics)
)]
#[op(format = "$memref `` custom<Subscripts>($map, $operands) `,`
               custom<PrefetchHint>($is_write, $locality, $is_data) attr-dict `:` type($memref)")]
#[op(verify = verify_prefetch)]
pub struct Prefetch {
    /// The buffer.
    pub memref: Operand<RankedMemRef>,
    /// One result for each subscript.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
    /// Whether it will be written, rather than read.
    #[op(name = "isWrite")]
    pub is_write: Prop<bool>,
    /// How long to keep it in the cache, from 0 for not at all to 3.
    #[op(name = "localityHint")]
    pub locality: Prop<i32>,
    /// Whether it is data, rather than code.
    #[op(name = "isDataCache")]
    pub is_data: Prop<bool>,
}

impl Prefetch {
    /// The place that it accesses.
    pub fn access(&self) -> Access<'_> {
        Access::new(self.memref, self.map, &self.operands)
    }
}

impl MemoryAccess for Load {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(self.access().element().loaded())
    }
}

impl MemoryAccess for Store {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(self.access().element().stored(self.value))
    }
}

impl MemoryAccess for VectorLoad {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(
            self.access()
                .element()
                .of_vector(body, body.type_of(self.result)),
        )
    }
}

impl MemoryAccess for VectorStore {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(
            self.access()
                .element()
                .of_vector(body, body.type_of(self.value)),
        )
    }
}

fn element(memref: Type) -> Type {
    memref.element()
}

fn verify_vector(access: Access, vector: Value, v: &Verifier) -> Result {
    let vector = v.type_of(vector);
    let memref = v.type_of(access.memref);
    ensure!(
        v,
        vector.rank() != Some(0),
        "needs a vector of at least one dimension"
    );
    ensure!(
        v,
        vector.element() == memref.element(),
        "needs one element type in {vector} and {memref}"
    );
    access.verify(access.map.num_dims(), v)
}

fn verify_prefetch(op: &View<Prefetch>, v: &Verifier) -> Result {
    ensure!(
        v,
        (0..=3).contains(&op.locality),
        "needs a locality from 0 to 3, not {}",
        op.locality
    );
    op.access().verify(op.map.num_inputs(), v)
}
