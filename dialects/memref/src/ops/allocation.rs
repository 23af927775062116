//! Making and freeing buffers.

use laminir::AggregateSlot;
use laminir::prelude::*;
use laminir_arith::MinUI;

use super::*;

/// The ops that make a buffer.
#[derive(Op)]
#[op(format = "`(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)")]
#[op(verify = verify_allocation)]
#[op(members(
    /// A buffer on the heap.
    Alloc(
        name = "memref.alloc",
        names = |op, namer| namer.name(op.memref, "alloc"),
        implements(Semantics),
    ),
    /// A buffer that is freed when control leaves the closest allocation scope, such as the
    /// function.
    Alloca(
        name = "memref.alloca",
        names = |op, namer| namer.name(op.memref, "alloca"),
        traits(StackAllocation),
        verify = verify_alloca,
        implements(Semantics, MemorySlot, AggregateSlot),
    ),
))]
pub struct Allocation {
    /// The size of each dynamic dimension.
    pub sizes: Vec<Operand<Index>>,
    /// The symbols of the layout.
    pub symbols: Vec<Operand<Index>>,
    /// What its address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The buffer, not yet initialized.
    #[op(allocates)]
    pub memref: Output<RankedMemRef>,
}

fn verify_allocation(op: &View<Allocation>, v: &Verifier) -> Result {
    let needed = memref(op.memref, v).layout_symbols();
    ensure!(
        v,
        op.symbols.len() == needed,
        "needs {needed} symbols for its layout, but has {}",
        op.symbols.len()
    );
    verify_dynamic_sizes(op.memref, &op.sizes, v)
}

fn verify_alloca(op: &View<Alloca>, v: &Verifier) -> Result {
    let has_scope = v
        .ancestors(op.id)
        .any(|around| v.kind(around).has(Trait::AllocationScope));
    ensure!(
        v,
        has_scope,
        "must be inside a function or another allocation scope"
    );
    Ok(())
}

/// A buffer of another length with the same contents, as far as they fit. The old one is freed.
#[derive(Op)]
#[op(name = "memref.realloc", verify = verify_realloc, implements(Semantics))]
#[op(format = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)")]
pub struct Realloc {
    /// The old buffer.
    #[op(reads, frees)]
    pub source: Operand<Flat>,
    /// The new length, if it is dynamic.
    pub size: Option<Operand<Index>>,
    /// What the new address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
    /// The new buffer.
    #[op(allocates)]
    pub result: Output<Flat>,
}

impl Realloc {
    /// Builds an allocation and a copy that give its result, and leave its source to be freed.
    pub fn build_copy(&self, rw: &mut Rewriter) -> Value {
        let ty = rw.type_of(self.result);
        let new = Alloc::new(self.size.as_slice(), &[], ty).with(Alloc::ALIGNMENT, self.alignment);
        let new = rw.value(new);
        let first = rw.index(0);
        let [old_size, new_size] = [self.source, new].map(|it| rw.folded(Dim::new(it, first)));
        let kept = [Mixed::Dynamic(rw.folded(MinUI::new(old_size, new_size)))];

        let start = MemRefType {
            space: ty.memory_space(),
            ..MemRefType::new([DYNAMIC], ty.element())
        }
        .into();
        let lists: [&[Mixed]; 3] = [&[Mixed::Static(0)], &kept, &[Mixed::Static(1)]];
        let [from, to] =
            [self.source, new].map(|it| rw.value(ReinterpretCast::with_lists(it, lists, start)));
        rw.build(MemCopy::new(from, to));
        new
    }
}

fn verify_realloc(op: &View<Realloc>, v: &Verifier) -> Result {
    verify_no_layouts([op.source, op.result], v)?;
    verify_same_elements(op.source, op.result, v)?;
    verify_dynamic_sizes(op.result, op.size.as_slice(), v)
}

/// Frees a buffer on the heap.
#[derive(Op)]
#[op(
    name = "memref.dealloc",
    format = "$memref attr-dict `:` type($memref)"
)]
#[op(implements(Semantics))]
pub struct Dealloc {
    /// The buffer.
    #[op(frees)]
    pub memref: Operand<AnyMemRef>,
}

/// Runs a block, and then frees what `memref.alloca` made in it.
#[derive(Op)]
#[op(name = "memref.alloca_scope", terminator = AllocaScopeReturn, implements(Semantics))]
#[op(format = "` ` (` ` `->` custom<TypeList>(type($results))^)? $body attr-dict")]
#[op(traits(AllocationScope, RecursiveEffects, NoRegionArguments), verify = verify_scope)]
pub struct AllocaScope {
    /// The block.
    #[op(needs_block)]
    pub body: Region,
    /// What it returns.
    pub results: Vec<Output>,
}

fn verify_scope(op: &View<AllocaScope>, v: &Verifier) -> Result {
    let returned = v
        .entry(op.body)
        .and_then(|block| v.last_op(block))
        .map_or(&[][..], |last| v.operands(last));
    v.expect_types("what it returns", returned, &v.types_of(&op.results))
}

/// Ends the block of `memref.alloca_scope`.
#[derive(Op)]
#[op(
    name = "memref.alloca_scope.return",
    format = "attr-dict ($values^ `:` type($values))?"
)]
#[op(traits(Pure, ReturnLike), parent(AllocaScope))]
pub struct AllocaScopeReturn {
    /// The results of the scope.
    pub values: Vec<Operand>,
}
