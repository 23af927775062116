//! Creating, changing and erasing the parts of a body. Patterns do all this through a rewriter
//! instead.

use smallvec::SmallVec;

use super::entries::{BlockData, OpData, Owner, RegionData, ValueData};
use super::handles::Tagged;
use super::pool::Span;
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
        let properties = self.properties.allocate(&new.properties).start;
        let op = self.ops.insert(|version| OpData {
            version,
            kind: new.kind,
            block: None,
            previous: None,
            next: None,
            order: 0,
            operands: Span::default(),
            result: None,
            properties,
            location,
            rare: None,
        });

        let result = self.create_results(op, &new.result_types);
        let operands = self.link_operands(op, &new.operands);
        let data = &mut self.ops[op.slot()];
        data.operands = operands;
        data.result = result;
        if new.attributes.is_some() {
            data.set_attributes(new.attributes);
        }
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
            [ty] => Some(self.create_value(ty, Owner::Op(op.slot(), 0))),
            _ => {
                let create = |(index, &ty)| self.create_value(ty, Owner::Op(op.slot(), index));
                let results = types.iter().enumerate().map(create).collect();
                self.op_mut(op).rare.get_or_insert_default().results = results;
                None
            }
        }
    }

    #[inline]
    fn create_value(&mut self, ty: Type, owner: Owner) -> Value {
        self.values.insert(|version| ValueData {
            version,
            ty,
            owner: owner.into(),
            name: Location::UNKNOWN,
        })
    }

    /// A stand-in for a value that the text defines later.
    pub(crate) fn create_placeholder(&mut self, ty: Type) -> Value {
        self.create_value(ty, Owner::Nobody)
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
        self.regions.insert(|version| RegionData {
            version,
            ..Default::default()
        })
    }

    pub(super) fn attach_region(&mut self, op: Op, region: Region) {
        let index = self.regions(op).len() as u32;
        let data = self.region_mut(region);
        assert!(
            data.op.is_none(),
            "a region belongs to one op; move its blocks instead"
        );
        data.op = Some(op.slot());
        data.index = index;
        self.op_mut(op)
            .rare
            .get_or_insert_default()
            .regions
            .push(region);
    }

    /// Creates a block, with no arguments, that is in no region yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.insert(|version| BlockData {
            version,
            region: None,
            previous: None,
            next: None,
            first_op: None,
            last_op: None,
            arguments: SmallVec::new(),
            argument_locations: SmallVec::new(),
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
        let owner = Owner::Block(block.slot(), self.arguments(block).len());
        let value = self.create_value(ty, owner);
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
        for (index, &value) in (self.arguments(target).len()..).zip(&values) {
            self.value_mut(value).owner = Owner::Block(target.slot(), index).into();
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
                let owner = Owner::Block(block.slot(), self.arguments(block).len());
                self.value_mut(value).owner = owner.into();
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
        for &value in operands {
            self.check_value(value);
        }
        self.operands.add(op.slot(), operands)
    }

    /// Changes one operand of `op`.
    #[inline]
    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let position = self.op(op).operands.range().nth(index);
        let position = position.expect("the op has an operand at this position");
        self.check_value(value);
        self.operands.set(position, op.slot(), value);
    }

    pub(super) fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.drop_operands(op);
        self.op_mut(op).operands = self.link_operands(op, operands);
    }

    #[inline]
    fn drop_operands(&mut self, op: Op) {
        let old = std::mem::take(&mut self.op_mut(op).operands);
        self.operands.remove(old);
    }

    /// Changes one successor of `op`.
    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        let position = self.op(op).successor_span().range().nth(index);
        let position = position.expect("the op has a successor at this position");
        self.check_block(block);
        self.successors.set(position, op.slot(), block);
    }

    pub(super) fn set_successors(&mut self, op: Op, successors: &[Block]) {
        for &block in successors {
            self.check_block(block);
        }
        self.successors.remove(self.op(op).successor_span());
        let span = self.successors.add(op.slot(), successors);
        self.op_mut(op).rare.get_or_insert_default().successors = span;
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        self.check_value(new);
        if !self.is_unused(old) {
            self.operands.redirect(old, new);
        }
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
                self.branch_uses().is_unused(block),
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
            let is_unused = self.value_uses().is_unused(result);
            self.values.remove(result);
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
