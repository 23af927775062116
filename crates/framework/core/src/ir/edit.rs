//! Creating, changing and erasing the parts of a body. Patterns do all this through a rewriter
//! instead.

use smallvec::SmallVec;

use super::body::{BlockData, OpData, Owner, RegionData, ValueData};
use super::pool::{NO_USE, Span};
use super::{Block, Body, InsertPoint, Op, Region, Value};
use crate::op::info::Arity;
use crate::{Location, NewOp, Type};

impl Body {
    /// Creates an op that is in no block yet.
    pub fn create<T>(&mut self, op: NewOp<T>) -> Op {
        let mut op = op.untyped();
        if !op.kind.has_own_body() {
            return self.create_flat(&mut op);
        }
        assert!(
            op.regions.is_empty(),
            "the regions of '{}' are built in its own body",
            op.kind
        );
        self.adopt(Body::new(&self.context, op))
    }

    /// Creates an op, in no block yet, that has `nested` as its body and mirrors its root.
    pub fn adopt(&mut self, nested: impl Into<Box<Body>>) -> Op {
        let nested = nested.into();
        let mut stub = NewOp::of_kind(nested.kind(nested.root()));
        stub.needs_regions = false;
        let op = self.create_flat(&mut stub);
        self.put_nested(op, nested);
        op
    }

    /// Creates an op whose regions, if any, are in this body.
    pub(crate) fn create_flat(&mut self, new: &mut NewOp) -> Op {
        new.complete(self);
        self.created_kinds.insert(new.kind);
        let location = new.location.unwrap_or_default();
        self.hold(&new.properties, new.attributes);
        self.holdings.hold_location(location);
        let op = self.ops.insert(OpData {
            kind: new.kind,
            block: None,
            previous: None,
            next: None,
            order: 0,
            operands: Span::default(),
            result: None,
            properties: self.properties.allocate(&new.properties).start,
            location,
            rare: None,
        });

        let result = self.create_results(op, &new.result_types);
        let operands = self.link_operands(op, &new.operands);
        let data = self.op_mut(op);
        data.operands = operands;
        data.result = result;
        data.set_attributes(new.attributes);
        if !new.successors.is_empty() {
            self.set_successors(op, &new.successors);
        }

        for &region in &new.regions {
            self.attach_region(op, region);
        }
        if new.needs_regions {
            let fields = new.kind.0.regions.iter();
            let declared = fields.filter(|field| field.arity == Arity::One).count();
            for _ in new.regions.len()..declared {
                let region = self.create_region();
                self.attach_region(op, region);
            }
        }
        op
    }

    /// Returns the result if there is exactly one. Several are kept among the op's rare data.
    #[inline]
    fn create_results(&mut self, op: Op, types: &[Type]) -> Option<Value> {
        match *types {
            [] => None,
            [ty] => Some(self.create_value(ty, Owner::Op(op), 0)),
            _ => {
                let create = |(index, &ty)| self.create_value(ty, Owner::Op(op), index);
                let results = types.iter().enumerate().map(create).collect();
                self.op_mut(op).rare.get_or_insert_default().results = results;
                None
            }
        }
    }

    #[inline]
    fn create_value(&mut self, ty: Type, owner: Owner, index: usize) -> Value {
        self.values.insert(ValueData {
            ty,
            owner,
            index: index as u32,
            first_use: NO_USE,
            name: Location::UNKNOWN,
        })
    }

    /// A stand-in for a value that the text defines later.
    pub(crate) fn create_placeholder(&mut self, ty: Type) -> Value {
        self.create_value(ty, Owner::Nobody, 0)
    }

    pub(crate) fn resolve_placeholder(&mut self, placeholder: Value, value: Value) {
        self.replace_all_uses(placeholder, value);
        self.values.remove(placeholder);
    }

    #[inline]
    pub(crate) fn set_source_name(&mut self, value: Value, name: Location) {
        self.holdings.hold_location(name);
        self.value_mut(value).name = name;
    }

    /// Creates an empty region, to be given to a [`NewOp`].
    pub fn create_region(&mut self) -> Region {
        self.regions.insert(RegionData::default())
    }

    pub(super) fn attach_region(&mut self, op: Op, region: Region) {
        let index = self.regions(op).len() as u32;
        let data = self.region_mut(region);
        assert!(
            data.op.is_none(),
            "a region belongs to one op; move its blocks instead"
        );
        (data.op, data.index) = (Some(op), index);
        self.op_mut(op)
            .rare
            .get_or_insert_default()
            .regions
            .push(region);
    }

    /// Creates a block, with no arguments, that is in no region yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.insert(BlockData {
            region: None,
            previous: None,
            next: None,
            first_op: None,
            last_op: None,
            arguments: SmallVec::new(),
            argument_locations: SmallVec::new(),
            first_use: NO_USE,
        })
    }

    /// Creates a block at the end of `region`, with arguments of these types, all at `location`.
    pub fn append_block(&mut self, region: Region, types: &[Type], location: Location) -> Block {
        let block = self.create_block();
        self.move_block(block, region, None);
        for &ty in types {
            self.add_argument(block, ty, location);
        }
        block
    }

    pub(crate) fn reserve_arguments(&mut self, block: Block, count: usize) {
        self.values.reserve(count);
        let data = self.block_mut(block);
        data.arguments.reserve_exact(count);
        data.argument_locations.reserve_exact(count);
    }

    /// Gives `block` one more argument.
    pub fn add_argument(&mut self, block: Block, ty: Type, location: Location) -> Value {
        let value = self.create_value(ty, Owner::Block(block), self.arguments(block).len());
        let data = self.block_mut(block);
        data.arguments.push(value);
        data.argument_locations.push(location);
        self.holdings.hold_location(location);
        value
    }

    /// Makes the arguments of `source` the last ones of `target`. They stay the same values.
    pub fn move_arguments(&mut self, source: Block, target: Block) {
        let data = self.block_mut(source);
        let values = std::mem::take(&mut data.arguments);
        let locations = std::mem::take(&mut data.argument_locations);
        for (index, &value) in (self.arguments(target).len() as u32..).zip(&values) {
            let data = self.value_mut(value);
            (data.owner, data.index) = (Owner::Block(target), index);
        }
        let data = self.block_mut(target);
        data.arguments.extend(values);
        data.argument_locations.extend(locations);
    }

    /// Erases the arguments of `block` whose positions fail `keep`. Panics if one of them is still
    /// used.
    pub fn retain_arguments(&mut self, block: Block, mut keep: impl FnMut(usize) -> bool) {
        let data = self.block_mut(block);
        let old = std::mem::take(&mut data.arguments)
            .into_iter()
            .zip(std::mem::take(&mut data.argument_locations));
        for (index, (value, location)) in old.enumerate() {
            if keep(index) {
                self.value_mut(value).index = self.arguments(block).len() as u32;
                let data = self.block_mut(block);
                data.arguments.push(value);
                data.argument_locations.push(location);
            } else {
                self.remember_argument(block, value);
                self.free_argument(value);
            }
        }
    }

    fn free_argument(&mut self, argument: Value) {
        assert!(
            self.is_unused(argument),
            "a block argument is erased while it is still used"
        );
        self.values.remove(argument);
    }

    /// Changes the type of `value`.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.value_mut(value).ty = ty;
    }

    /// Changes the location of `op`.
    pub fn set_location(&mut self, op: Op, location: Location) {
        self.holdings.hold_location(location);
        self.op_mut(op).location = location;
        self.mirror_into_nested(op);
    }

    /// Replaces the location of every op and block argument, in nested bodies too.
    pub fn map_locations(&mut self, map: &impl Fn(Location) -> Location) {
        for op in self.walk(self.root()).collect::<Vec<_>>() {
            let location = map(self.location(op));
            self.holdings.hold_location(location);
            self.op_mut(op).location = location;
            self.edit_nested(op, |nested| nested.map_locations(map));
        }
        for block in self
            .blocks
            .iter()
            .map(|(block, _)| block)
            .collect::<Vec<_>>()
        {
            for index in 0..self.arguments(block).len() {
                let location = map(self.block(block).argument_locations[index]);
                self.holdings.hold_location(location);
                self.block_mut(block).argument_locations[index] = location;
            }
        }
    }

    fn mirror_into_nested(&mut self, op: Op) {
        if let Some(mut nested) = self.take_nested(op) {
            nested.mirror(nested.root(), self, op);
            self.op_mut(op).rare.get_or_insert_default().nested = Some(nested);
        }
    }

    /// Gives `op` the operands, successors, properties and attributes of `changed`, an op of its
    /// kind. Its results and regions stay as they are. Returns whether anything differed.
    pub fn update<T>(&mut self, op: Op, changed: NewOp<T>) -> bool {
        let mut changed = changed.untyped();
        assert!(
            changed.kind == self.kind(op),
            "'{}' cannot become '{}' in place",
            self.kind(op),
            changed.kind
        );
        changed.needs_inference = false;
        changed.complete(self);
        let has_new_operands = self.operands(op) != &changed.operands[..];
        let has_new_successors = self.successors(op) != &changed.successors[..];
        let has_new_attributes = self.properties(op) != &changed.properties[..]
            || self.op(op).attributes() != changed.attributes;
        if has_new_operands {
            self.set_operands(op, &changed.operands);
        }
        if has_new_successors {
            self.set_successors(op, &changed.successors);
        }
        if has_new_attributes {
            self.hold(&changed.properties, changed.attributes);
            self.edit_symbol(op, |body| {
                let slots = body.op(op).property_span().range();
                body.properties.items[slots].copy_from_slice(&changed.properties);
                body.op_mut(op).set_attributes(changed.attributes);
            });
            self.mirror_into_nested(op);
        }
        has_new_operands || has_new_successors || has_new_attributes
    }

    #[inline]
    fn link_operands(&mut self, op: Op, operands: &[Value]) -> Span {
        let span = self.operands.allocate(op, operands);
        for (slot, &value) in span.range().zip(operands) {
            self.link_operand(slot, op, value);
        }
        span
    }

    #[inline]
    fn link_operand(&mut self, slot: usize, op: Op, value: Value) {
        match self.values.get_mut(value) {
            Some(data) => self.operands.link(slot, op, &mut data.first_use),
            None => _ = self.value(value),
        }
    }

    #[inline]
    fn unlink_operand(&mut self, slot: usize) {
        let data = self
            .values
            .get_mut(self.operands.targets.items[slot])
            .expect("a used value is never erased");
        self.operands.unlink(slot, &mut data.first_use);
    }

    /// Changes one operand of `op`.
    #[inline]
    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let slot = self
            .op(op)
            .operands
            .range()
            .nth(index)
            .expect("the op has an operand at this position");
        self.unlink_operand(slot);
        self.operands.targets.items[slot] = value;
        self.link_operand(slot, op, value);
    }

    pub(super) fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.drop_operands(op);
        self.op_mut(op).operands = self.link_operands(op, operands);
    }

    #[inline]
    fn drop_operands(&mut self, op: Op) {
        let old = std::mem::take(&mut self.op_mut(op).operands);
        old.range().for_each(|slot| self.unlink_operand(slot));
        self.operands.targets.free(old);
    }

    fn unlink_successor(&mut self, slot: usize) {
        let data = self
            .blocks
            .get_mut(self.successors.targets.items[slot])
            .expect("a used block is never erased");
        self.successors.unlink(slot, &mut data.first_use);
    }

    fn link_successor(&mut self, slot: usize, op: Op, block: Block) {
        let mut head = self.block(block).first_use;
        self.successors.link(slot, op, &mut head);
        self.block_mut(block).first_use = head;
    }

    /// Changes one successor of `op`.
    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        let slot = self
            .op(op)
            .successor_span()
            .range()
            .nth(index)
            .expect("the op has a successor at this position");
        self.unlink_successor(slot);
        self.successors.targets.items[slot] = block;
        self.link_successor(slot, op, block);
    }

    pub(super) fn set_successors(&mut self, op: Op, successors: &[Block]) {
        let old = self.op(op).successor_span();
        old.range().for_each(|slot| self.unlink_successor(slot));
        self.successors.targets.free(old);
        let span = self.successors.allocate(op, successors);
        span.range()
            .zip(successors)
            .for_each(|(slot, &block)| self.link_successor(slot, op, block));
        self.op_mut(op).rare.get_or_insert_default().successors = span;
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        let mut head = self.value(new).first_use;
        let mut slot = std::mem::replace(&mut self.value_mut(old).first_use, NO_USE) as usize;
        while let Some(&link) = self.operands.links.get(slot) {
            self.operands.targets.items[slot] = new;
            self.operands.link(slot, link.user, &mut head);
            slot = link.next as usize;
        }
        self.value_mut(new).first_use = head;
    }

    /// Moves `first` and all the ops after it to `point`, which is in another block.
    pub fn move_ops(&mut self, first: Option<Op>, point: InsertPoint) {
        let (block, next) = self.resolve(point);
        let point = next.map_or(InsertPoint::End(block), InsertPoint::Before);
        let mut current = first;
        while let Some(op) = current {
            current = self.next_op(op);
            self.move_op(op, point);
        }
    }

    /// Erases `op` and all that is in it. Panics if anything else still uses a value that it
    /// defines.
    pub fn erase_op(&mut self, op: Op) {
        self.detach_op(op);
        if self.regions(op).is_empty() && self.successors(op).is_empty() {
            self.drop_operands(op);
            return self.free_op(op);
        }
        self.erase_ops(&[op]);
    }

    /// As [`erase_op`](Self::erase_op), for ops that may use each other. None is inside another.
    pub fn erase_ops(&mut self, ops: &[Op]) {
        ops.iter().for_each(|&op| self.detach_op(op));
        let all: Vec<Op> = ops.iter().flat_map(|&op| self.walk(op)).collect();
        self.erase_together(&all, Vec::new());
    }

    /// Erases `blocks`, which may use each other's values and branch to each other.
    /// Panics if anything else still uses one of them, or a value that they define.
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        let all: Vec<Op> = blocks
            .iter()
            .flat_map(|&block| self.ops(block))
            .flat_map(|op| self.walk(op))
            .collect();
        for &block in blocks {
            self.remember_block(block);
            self.detach_block(block);
        }
        self.erase_together(&all, blocks.to_vec());
    }

    fn erase_together(&mut self, ops: &[Op], mut blocks: Vec<Block>) {
        let detached = blocks.len();
        for &op in ops {
            self.drop_operands(op);
            if !self.successors(op).is_empty() {
                self.set_successors(op, &[]);
            }
            blocks.extend(
                self.regions(op)
                    .iter()
                    .flat_map(|&region| self.blocks(region)),
            );
        }
        blocks[detached..]
            .iter()
            .for_each(|&block| self.remember_block(block));
        ops.iter().for_each(|&op| self.free_op(op));
        for block in blocks {
            assert!(
                self.block(block).first_use == NO_USE,
                "a block is erased while it is still a successor"
            );
            let data = self.blocks.remove(block).expect("it was just read");
            data.arguments
                .into_iter()
                .for_each(|argument| self.free_argument(argument));
        }
    }

    fn free_op(&mut self, op: Op) {
        let data = self.ops.remove(op).expect("it was just read");
        for &result in data.results() {
            let is_unused = self
                .values
                .remove(result)
                .is_some_and(|value| value.first_use == NO_USE);
            let by = || {
                self.editor
                    .map(|editor| format!(" by '{editor}'"))
                    .unwrap_or_default()
            };
            assert!(
                is_unused,
                "'{}' is erased{} while its result is still used",
                data.kind,
                by()
            );
        }
        let regions = data.rare.as_ref().map_or(&[][..], |rare| &rare.regions);
        self.remember_op(op, data.kind, data.results(), regions);

        self.properties.free(data.property_span());
        for &region in regions {
            self.regions.remove(region);
        }
    }
}
