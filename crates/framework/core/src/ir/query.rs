//! Reading ops, values and their uses.

use super::entries::{OpData, Owner};
use super::handles::Slot;
use super::{Block, Body, Op, Region, Value};
use crate::lexical::value_name_at;
use crate::{Attribute, Diagnostic, Location, NamedAttribute, OpKind, Trait, Type};

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    /// The result of an op, with its position.
    Result(Op, usize),
    /// The argument of a block, with its position.
    Argument(Block, usize),
}

/// A place where an op names a value as an operand, or a block as a successor.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use {
    /// The op.
    pub op: Op,
    /// The position among its operands, or among its successors.
    pub index: usize,
}

/// All of an op that has no regions, successors or attributes, and at most one result, from one
/// look-up.
pub(crate) struct Plain<'a> {
    pub kind: OpKind,
    pub operands: &'a [Value],
    pub result: Option<Value>,
    pub properties: &'a [Option<Attribute>],
    block: Option<Slot<Block>>,
    order: u64,
}

impl Body {
    #[inline(always)]
    pub(crate) fn plain(&self, op: Op) -> Option<Plain<'_>> {
        let data @ &OpData {
            kind,
            result,
            block,
            order,
            ..
        } = self.op(op);
        data.rare.is_none().then(|| {
            let operands = self.operands.get(data.operands);
            let properties = self.properties.get(data.property_span());
            Plain {
                kind,
                operands,
                result,
                properties,
                block,
                order,
            }
        })
    }

    /// The type of `value`, and whether it is defined in the block of `user` and before it.
    #[inline(always)]
    pub(crate) fn type_and_precedence(&self, value: Value, user: &Plain) -> (Type, bool) {
        let value = self.value(value);
        let comes_before = match value.owner.unpack() {
            Owner::Op(op, _) => {
                let op = &self.ops[op];
                op.block == user.block && op.order < user.order
            }
            Owner::Block(block, _) => Some(block) == user.block,
            Owner::Nobody => false,
        };
        (value.ty, comes_before)
    }

    /// What kind of op `op` is.
    #[inline]
    pub fn kind(&self, op: Op) -> OpKind {
        self.op(op).kind
    }

    /// Where `op` came from.
    #[inline]
    pub fn location(&self, op: impl Into<Op>) -> Location {
        self.op(op.into()).location
    }

    /// An error at `op`, that starts with its name.
    #[cold]
    pub fn error_at(&self, op: impl Into<Op>, message: impl std::fmt::Display) -> Diagnostic {
        let op = op.into();
        Diagnostic::error(
            self.location(op),
            format_args!("'{}' op {message}", self.kind(op)),
        )
    }

    /// All the operands of `op`.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        self.operands.get(self.op(op).operands)
    }

    /// All the results of `op`.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        self.op(op).results()
    }

    /// The result of `op`. Panics unless it has exactly one.
    #[inline]
    pub fn result(&self, op: Op) -> Value {
        match self.results(op) {
            [only] => *only,
            all => panic!("'{}' has {} results, not one", self.kind(op), all.len()),
        }
    }

    /// The blocks that `op` may branch to.
    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        self.successors.get(self.op(op).successor_span())
    }

    /// The regions of `op`. Those of an op with a [`nested`](Self::nested) body are found there
    /// instead.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.op(op).rare.as_ref().map_or(&[], |rare| &rare.regions)
    }

    /// What a view shows as a region. Where the regions are in another body, it is a handle to
    /// nothing.
    #[doc(hidden)]
    #[inline]
    pub fn declared_region(&self, op: Op, index: usize) -> Option<Region> {
        let is_elsewhere = || self.kind(op).has_own_body() && self.root != Some(op);
        self.regions(op)
            .get(index)
            .copied()
            .or_else(|| is_elsewhere().then(|| self.regions.null()))
    }

    /// The properties of `op`, in the order of its declaration.
    #[inline]
    pub fn properties(&self, op: Op) -> &[Option<Attribute>] {
        self.properties.get(self.op(op).property_span())
    }

    /// The attributes of `op` that are not properties, sorted by name.
    #[inline]
    pub fn attributes(&self, op: Op) -> &[NamedAttribute] {
        let dictionary = self.op(op).attributes();
        let entries = dictionary.and_then(|it| self.holdings.kind_of(it)?.entries());
        entries.unwrap_or_default()
    }

    /// What a copy of `op` and its regions costs, in ordinary ops. One with dozens of operands or
    /// results, or with large types or attributes, counts as several.
    pub fn weight(&self, op: Op) -> usize {
        const PARTS_OF_AN_OP: usize = 32;
        let own_weight = |op| {
            let values = self.operands(op).iter().chain(self.results(op));
            let attributes = self
                .properties(op)
                .iter()
                .copied()
                .chain([self.op(op).attributes()])
                .flatten();
            let types = values.map(|&value| self.type_of(value).extent().size as usize);
            1 + types.chain(attributes.map(Attribute::parts)).sum::<usize>() / PARTS_OF_AN_OP
        };
        self.walk(op).map(own_weight).sum()
    }

    /// The property or attribute of `op` that text calls `name`.
    pub fn attribute(&self, op: Op, name: &str) -> Option<Attribute> {
        match self.kind(op).0.slot_named(name) {
            Some(slot) => self.properties(op)[slot],
            None => self
                .attributes(op)
                .iter()
                .find(|(key, _)| key.as_str() == name)
                .map(|&(_, value)| value),
        }
    }

    /// The properties of `op` that are set, by the names that text gives them, and then its other
    /// attributes.
    pub fn named_attributes(&self, op: Op) -> impl Iterator<Item = NamedAttribute> {
        let slots = self.kind(op).0.properties.iter().zip(self.properties(op));
        let properties =
            slots.filter_map(|(field, &value)| Some((crate::Ident::new(field.name), value?)));
        properties.chain(self.attributes(op).iter().copied())
    }

    /// The values that the ops in `region` use and that are defined outside it, each once, in the
    /// order of their first use.
    pub fn captured_values(&self, region: Region) -> Vec<Value> {
        let ops: Vec<Op> = self
            .blocks(region)
            .flat_map(|block| self.ops(block))
            .collect();
        let arguments = self.blocks(region).flat_map(|block| self.arguments(block));
        let mut seen: foldhash::HashSet<Value> = arguments.copied().collect();
        seen.extend(ops.iter().flat_map(|&op| self.results(op)));
        seen.extend(ops.iter().flat_map(|&op| self.values_in(op)));
        let used = ops
            .iter()
            .flat_map(|&op| self.walk(op))
            .flat_map(|op| self.operands(op));
        used.copied().filter(|&value| seen.insert(value)).collect()
    }

    /// The type of `value`.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.value(value).ty
    }

    /// The type of each of `values`.
    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    /// Where `value` comes from.
    #[inline]
    pub fn definition(&self, value: Value) -> Definition {
        match self.value(value).owner.unpack() {
            Owner::Op(op, position) => Definition::Result(self.ops.handle(op), position),
            Owner::Block(block, position) => {
                Definition::Argument(self.blocks.handle(block), position)
            }
            Owner::Nobody => panic!("while text is parsed, a value may not be defined yet"),
        }
    }

    /// The op that `value` is a result of.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        if let Owner::Op(op, _) = self.value(value).owner.unpack() {
            Some(self.ops.handle(op))
        } else {
            None
        }
    }

    /// The kind of the op that `value` is a result of.
    #[inline]
    pub fn defining_kind(&self, value: Value) -> Option<OpKind> {
        Some(self.definer(value)?.kind)
    }

    #[inline]
    fn definer(&self, value: Value) -> Option<&OpData> {
        match self.value(value).owner.unpack() {
            Owner::Op(op, _) => Some(&self.ops[op]),
            Owner::Block(..) | Owner::Nobody => None,
        }
    }

    /// The attribute of the [`ConstantLike`](Trait::ConstantLike) op that defines `value`, whose
    /// type may be another than that of the value.
    #[inline(always)]
    pub(crate) fn stored_constant(&self, value: Value) -> Option<Attribute> {
        let op = self.definer(value)?;
        if !op.kind.has(Trait::ConstantLike) {
            return None;
        }
        *self.properties.get(op.property_span()).first()?
    }

    /// The block that has `value` as an argument, or that holds its op.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        let block = match self.value(value).owner.unpack() {
            Owner::Op(op, _) => self.ops[op].block?,
            Owner::Block(block, _) => block,
            Owner::Nobody => return None,
        };
        Some(self.blocks.handle(block))
    }

    /// The location of the argument, or of the op that has the result.
    pub fn value_location(&self, value: Value) -> Location {
        match self.definition(value) {
            Definition::Result(op, _) => self.location(op),
            Definition::Argument(block, index) => self.block(block).argument_locations[index],
        }
    }

    /// What the source calls `value`, such as `%m`, if it was parsed.
    pub fn source_name(&self, value: Value) -> Option<&str> {
        let (source, offset) = self.holdings.source_of(self.value(value).name)?;
        source
            .has_text()
            .then(|| value_name_at(source.text(), offset))
    }

    /// Where the source has that [name](Self::source_name).
    pub fn source_name_location(&self, value: Value) -> Location {
        self.value(value).name
    }

    /// The arguments of `block`.
    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.block(block).arguments
    }

    /// The uses of `value`, in no set order.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + Clone {
        self.references_to(value).map(|(position, op)| Use {
            op: self.ops.handle(op),
            index: (position - self.ops[op].operands.start) as usize,
        })
    }

    #[inline]
    fn references_to(&self, value: Value) -> impl Iterator<Item = (u32, Slot<Op>)> + Clone {
        self.check_value(value);
        self.value_uses().of(value)
    }

    /// The op of each use of `value`, so an op may come more than once.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> + Clone {
        self.references_to(value).map(|(_, op)| self.ops.handle(op))
    }

    /// Whether nothing uses `value`.
    #[inline]
    pub fn is_unused(&self, value: Value) -> bool {
        self.check_value(value);
        self.value_uses().is_unused(value)
    }

    /// Whether `value` is used exactly once.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.references_to(value).take(2).count() == 1
    }

    /// The edges into `block`, in no set order.
    pub fn block_uses(&self, block: Block) -> impl Iterator<Item = Use> + Clone {
        self.check_block(block);
        self.branch_uses().of(block).map(|(position, op)| Use {
            op: self.ops.handle(op),
            index: (position - self.ops[op].successor_span().start) as usize,
        })
    }

    /// The block at the start of each edge into `block`, so a block may come more than once.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        self.block_uses(block)
            .filter_map(|edge| self.block_of(edge.op))
    }

    /// The successors of the last op of `block`.
    pub fn block_successors(&self, block: Block) -> &[Block] {
        self.last_op(block).map_or(&[], |op| self.successors(op))
    }
}
