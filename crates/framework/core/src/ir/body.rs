//! The storage of one isolated op and all that is in it.
//!
//! Because a function owns its tables, handing it to another thread is a move of one pointer. The
//! price is that a handle means something only in the body that made it; debug builds check that.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::arena::Arena;
use super::edges::{Edges, Uses};
use super::entries::{BlockData, OpData, RegionData, ValueData};
use super::handles::{Tag, Tagged};
use super::new_symbols::Annex;
use super::pool::Pool;
use super::stale::{Erasure, Part};
use super::symbols::SymbolIndex;
use super::{Block, Enclosing, ExternalResources, Op, Region, Table, Value};
use crate::holdings::Holdings;
use crate::threads::finely;
use crate::{Attribute, Context, NewOp, OpKind};

/// An op that is isolated from above, such as a module or a function, and the IR inside it.
///
/// That op is the [`root`](Self::root). An isolated op further in has a body of its own: here it is
/// an op with properties and attributes but no regions, and [`nested`](Self::nested) leads to the
/// rest.
#[derive(Clone)]
pub struct Body {
    pub(super) context: Context,
    identity: u64,
    /// `None` only while the parser reads the root.
    pub(super) root: Option<Op>,
    pub(super) ops: Arena<Op, OpData>,
    pub(super) values: Arena<Value, ValueData>,
    pub(super) blocks: Arena<Block, BlockData>,
    pub(super) regions: Arena<Region, RegionData>,
    pub(super) operands: Edges<Value>,
    pub(super) successors: Edges<Block>,

    pub(super) properties: Pool<Option<Attribute>>,
    /// Every attribute and location that the body has ever had.
    pub(super) holdings: Holdings,
    /// Built at the first lookup, and kept up to date from then on.
    pub(super) symbols: OnceLock<SymbolIndex>,
    /// The symbols that were made here for a table outside.
    pub(super) annex: Option<Box<Annex>>,
    /// Whether this is the module of an [`Annex`], from which lookups go on outward.
    pub(super) is_annex: bool,
    /// In such a module, the symbols that have arrived and may be renamed once more.
    pub(super) arrived_renamable: Vec<Op>,
    pub(super) last_symbol_number: u32,
    /// The latest erasures by a named editor, to explain a stale handle.
    pub(super) erased: VecDeque<Erasure>,
    pub(super) editor: Option<&'static str>,
    pub(super) created_kinds: KindFilter,
    /// Whether an op here has ever had a body of its own.
    has_had_nested: bool,
    /// What the file held for other tools, to be written back. Only its outermost body has any.
    pub(crate) external_resources: ExternalResources,
}

/// A set of kinds of op that may also seem to hold some that were never put in.
#[derive(Clone, Default)]
pub(super) struct KindFilter([u64; 8]);

impl KindFilter {
    #[inline]
    pub fn insert(&mut self, kind: OpKind) {
        let index = kind.index();
        self.0[index / 64 % self.0.len()] |= 1 << (index % 64);
    }

    fn may_contain(&self, kind: OpKind) -> bool {
        let index = kind.index();
        self.0[index / 64 % self.0.len()] & 1 << (index % 64) != 0
    }
}

impl Body {
    /// A body whose root is `root`, which has no operands or successors. Its regions start empty.
    pub fn new<T>(context: &Context, root: NewOp<T>) -> Self {
        let mut body = Self::rootless(context, 0);
        body.root = Some(body.create_flat(&mut root.untyped()));
        body
    }

    /// Makes room for about `ops` ops.
    pub(crate) fn rootless(context: &Context, ops: usize) -> Self {
        static BODIES: AtomicU64 = AtomicU64::new(0);
        let tag = Tag::fresh();
        Self {
            context: context.clone(),
            identity: BODIES.fetch_add(1, Ordering::Relaxed),
            root: None,
            ops: Arena::new(tag, ops + 1),
            values: Arena::new(tag, ops),
            blocks: Arena::new(tag, 1),
            regions: Arena::new(tag, 1),
            operands: Edges::new(2 * ops),
            successors: Edges::new(0),

            properties: Pool::new(ops),
            holdings: Holdings::default(),
            symbols: OnceLock::new(),
            annex: None,
            is_annex: false,
            arrived_renamable: Vec::new(),
            last_symbol_number: 0,
            erased: VecDeque::new(),
            editor: None,
            created_kinds: KindFilter::default(),
            has_had_nested: false,
            external_resources: Default::default(),
        }
    }

    /// Gives back the spare room of the tables. A module of many small functions would be half
    /// empty otherwise.
    pub(crate) fn trim(&mut self) {
        self.ops.trim();
        self.values.trim();
        self.blocks.trim();
        self.regions.trim();
        self.operands.trim();
        self.successors.trim();
        self.properties.trim();
        self.erased = VecDeque::new();
    }

    /// Reads the tables from end to end, if they fit in the cache. That brings them there several
    /// times as fast as a walk, which waits for each op to find the next.
    pub(crate) fn prefetch(&self) {
        if self.fits_in_cache() {
            self.ops.prefetch();
            self.values.prefetch();
            self.operands.prefetch();
        }
    }

    /// Whether it is small enough for the cache that a core has to itself.
    #[doc(hidden)]
    pub fn fits_in_cache(&self) -> bool {
        self.ops.index_limit() <= 1 << 13
    }

    pub(crate) fn set_root(&mut self, root: Op) {
        self.root = Some(root);
    }

    /// The dialects and sources that the body was made with.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Moves the body, and those nested in it, to another context, such as one with an observer. That
    /// must know the dialects of its ops.
    pub fn set_context(&mut self, context: &Context) {
        if self.context.is_same(context) {
            return;
        }
        self.context = context.clone();
        for op in self.nested_ops() {
            let rare = self.op_mut(op).rare.as_mut();
            if let Some(nested) = rare.and_then(|rare| rare.nested.as_mut()) {
                nested.set_context(context);
            }
        }
    }

    /// A number that only this body and its clones have. Handles mean something in those alone.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// The op that holds everything else.
    #[inline]
    pub fn root(&self) -> Op {
        self.root.expect("a finished body has a root")
    }

    /// The number of ops, not counting those inside nested bodies.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// An empty table with room for all the values.
    pub(crate) fn value_table<T: Default>(&self) -> Table<Value, T> {
        Table::with_room(self.values.index_limit())
    }

    /// Whether an op of this kind may be in the body, not counting nested bodies. It takes constant
    /// time, and only a "no" is sure.
    pub fn may_hold(&self, kind: OpKind) -> bool {
        self.created_kinds.may_contain(kind)
    }

    /// Every region that has more than one block, in no set order.
    pub fn branching_regions(&self) -> impl Iterator<Item = Region> {
        self.regions
            .iter()
            .filter(|(_, data)| data.first_block != data.last_block)
            .map(|(region, _)| region)
    }

    /// Whether `op` has not been erased.
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        self.ops.get(op).is_some()
    }

    /// Whether `block` has not been erased.
    pub fn contains_block(&self, block: Block) -> bool {
        self.blocks.get(block).is_some()
    }

    /// Whether `region` has not been erased.
    pub fn contains_region(&self, region: Region) -> bool {
        self.regions.get(region).is_some()
    }

    /// Whether `value` has not been erased.
    pub fn contains_value(&self, value: Value) -> bool {
        self.values.get(value).is_some()
    }

    /// The body of an op that [has its own](OpKind::has_own_body). Its root mirrors `op`.
    #[inline]
    pub fn nested(&self, op: Op) -> Option<&Body> {
        self.op(op).rare.as_ref()?.nested.as_deref()
    }

    /// Takes the body of `op` away, to be edited on any thread while this one is only read.
    /// It must be [put back](Self::put_nested).
    pub fn take_nested(&mut self, op: Op) -> Option<Box<Body>> {
        self.op_mut(op).rare.as_mut()?.nested.take()
    }

    /// Makes `nested` the body of `op`, whose kind, properties, attributes and location become those
    /// of its root.
    pub fn put_nested(&mut self, op: Op, nested: Box<Body>) {
        self.edit_symbol(op, |body| {
            body.change_kind(op, nested.kind(nested.root()));
            body.mirror(op, &nested, nested.root());
        });
        self.op_mut(op).rare.get_or_insert_default().nested = Some(nested);
        self.has_had_nested = true;
    }

    /// Gives `op`, which stands for a nested body, empty slots for the properties of `kind`.
    fn change_kind(&mut self, op: Op, kind: OpKind) {
        if kind == self.kind(op) {
            return;
        }
        assert!(
            kind.has_own_body(),
            "'{kind}' cannot have a body of its own"
        );
        self.properties.free(self.op(op).property_span());
        let slots = self
            .properties
            .allocate(&vec![None; kind.0.properties.len()]);
        let data = self.op_mut(op);
        data.kind = kind;
        data.properties = slots.start;
        self.created_kinds.insert(kind);
    }

    /// Makes a new op the root, and gives its regions the blocks of those of the old one. That is
    /// left empty, for the caller to erase.
    pub fn replace_root<T>(&mut self, root: NewOp<T>) -> Op {
        let old = self.root();
        let sources = self.regions(old).to_vec();
        let targets: Vec<_> = sources.iter().map(|_| self.create_region()).collect();
        let root = root
            .with_regions(targets.iter().copied())
            .or_at(self.location(old));
        let root = self.create_flat(&mut root.untyped());
        for (source, target) in sources.into_iter().zip(targets) {
            while let Some(block) = self.entry(source) {
                self.move_block(block, target, None);
            }
        }
        self.root = Some(root);
        self.symbols.take();
        root
    }

    /// Edits the body of `op`, if it has one.
    pub fn edit_nested<R>(&mut self, op: Op, edit: impl FnOnce(&mut Body) -> R) -> Option<R> {
        let mut nested = self.take_nested(op)?;
        let result = edit(&mut nested);
        self.put_nested(op, nested);
        self.receive_symbols(op, None);
        Some(result)
    }

    /// The ops that have a body of their own, in the order of the text.
    pub fn nested_ops(&self) -> Vec<Op> {
        if !self.may_hold_nested() {
            return Vec::new();
        }
        self.walk(self.root())
            .filter(|&op| self.nested(op).is_some())
            .collect()
    }

    /// Whether an op may have a body of its own. It takes constant time, and only a "no" is sure.
    pub fn may_hold_nested(&self) -> bool {
        self.has_had_nested
    }

    /// Edits the bodies of `ops` in parallel, each with a read-only view of this one, and returns
    /// the results in order. `outer` is what is around this body.
    pub fn edit_in_parallel<R: Send>(
        &mut self,
        ops: &[Op],
        outer: Option<&Enclosing>,
        edit: impl Fn(&mut Body, &Enclosing) -> R + Sync,
    ) -> Vec<R> {
        let mut taken: Vec<_> = ops
            .iter()
            .filter_map(|&op| Some((op, self.take_nested(op)?)))
            .collect();
        if taken.is_empty() {
            return Vec::new();
        }
        let body = &*self;
        let edit_one = |(op, nested): &mut (Op, Box<Body>)| {
            nested.prefetch();
            let result = edit(
                nested,
                &Enclosing {
                    body,
                    op: *op,
                    outer,
                },
            );
            nested.trim();
            result
        };
        let results = body
            .context
            .run(|| finely(taken.par_iter_mut()).map(edit_one).collect());
        let mut with_symbols = Vec::new();
        for (op, nested) in taken {
            with_symbols.extend(nested.annex.is_some().then_some(op));
            self.put_nested(op, nested);
        }
        for op in with_symbols {
            self.receive_symbols(op, outer);
        }
        results
    }

    /// Gives `op` the properties, attributes and location of `original`, an op of its kind in
    /// `source`.
    pub(super) fn mirror(&mut self, op: Op, source: &Body, original: Op) {
        let slots = self.op(op).property_span().range();
        self.properties.items[slots].copy_from_slice(source.properties(original));
        let from = source.op(original);
        let to = self.op_mut(op);
        to.set_attributes(from.attributes());
        to.location = from.location;
        self.hold(source.properties(original), from.attributes());
        self.holdings.hold_location(from.location);
    }

    /// The uses of each value.
    #[inline]
    pub(super) fn value_uses(&self) -> &Uses {
        self.operands.uses().unwrap_or_else(|| {
            let lists = self.ops.iter().map(|(op, data)| (op.slot(), data.operands));
            self.operands.build_uses(lists, self.values.index_limit())
        })
    }

    /// The uses of each block.
    #[inline]
    pub(super) fn branch_uses(&self) -> &Uses {
        self.successors.uses().unwrap_or_else(|| {
            let ops = self.ops.iter();
            let lists = ops.map(|(op, data)| (op.slot(), data.successor_span()));
            self.successors.build_uses(lists, self.blocks.index_limit())
        })
    }

    /// Keeps the properties and the dictionary of an op alive.
    #[inline]
    pub(super) fn hold(&mut self, properties: &[Option<Attribute>], others: Option<Attribute>) {
        for &attribute in properties.iter().flatten().chain(&others) {
            self.holdings.hold(attribute);
        }
    }

    /// Names the pattern or pass that edits from now on, for the message about a use of what it
    /// erases.
    #[doc(hidden)]
    #[inline]
    pub fn set_editor(&mut self, editor: Option<&'static str>) {
        self.editor = editor;
    }

    /// The name that was last [set](Self::set_editor).
    #[doc(hidden)]
    pub fn editor(&self) -> Option<&'static str> {
        self.editor
    }
}

impl Body {
    /// Panics if `value` is erased.
    #[inline]
    pub(super) fn check_value(&self, value: Value) {
        self.value(value);
    }

    /// Panics if `block` is erased.
    #[inline]
    pub(super) fn check_block(&self, block: Block) {
        self.block(block);
    }
}

macro_rules! table_access {
    ($($get:ident $get_mut:ident: $table:ident[$handle:ident: $key:ty] -> $data:ty, $part:ident;)*) => {
        impl Body {$(
            #[inline]
            pub(super) fn $get(&self, $handle: $key) -> &$data {
                self.$table.get($handle).unwrap_or_else(|| self.stale(Part::$part($handle)))
            }

            #[inline]
            pub(super) fn $get_mut(&mut self, $handle: $key) -> &mut $data {
                self.$get($handle);
                &mut self.$table[$handle.slot()]
            }
        )*}
    };
}

table_access! {
    op op_mut: ops[op: Op] -> OpData, Op;
    value value_mut: values[value: Value] -> ValueData, Value;
    block block_mut: blocks[block: Block] -> BlockData, Block;
    region region_mut: regions[region: Region] -> RegionData, Region;
}
