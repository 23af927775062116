//! Deep copies of ops and regions, within a body or from another one.

use foldhash::HashMap;

use super::{Block, Body, InsertPoint, Op, Region, Value};

/// What the values and blocks of the original stand for in a copy.
#[derive(Clone, Default)]
pub struct Mapping {
    values: HashMap<Value, Value>,
    blocks: HashMap<Block, Block>,
}

impl Mapping {
    /// Copies will use `new` where the original uses `old`.
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// As [`insert`](Self::insert), pair by pair.
    pub fn insert_all(&mut self, old: &[Value], new: &[Value]) {
        self.values
            .extend(old.iter().copied().zip(new.iter().copied()));
    }

    /// What `value` stands for, which is itself if it is not mapped.
    pub fn get(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// The copy of `block`, which is itself if it was not copied.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// Copies the structure first and the operands last, since a use may come before its definition.
struct Copier<'a> {
    target: &'a mut Body,
    /// `None` to copy within `target`.
    source: Option<&'a Body>,
    mapping: &'a mut Mapping,
    copies: Vec<(Op, Op)>,
    unfilled: Vec<(Region, Region)>,
}

impl<'a> Copier<'a> {
    fn new(target: &'a mut Body, source: Option<&'a Body>, mapping: &'a mut Mapping) -> Self {
        Self {
            target,
            source,
            mapping,
            copies: Vec::new(),
            unfilled: Vec::new(),
        }
    }

    fn source(&self) -> &Body {
        self.source.unwrap_or(self.target)
    }

    fn op(&mut self, op: Op) -> Op {
        let source = self.source();
        if let Some(nested) = source.nested(op) {
            let nested = nested.clone();
            return self.target.adopt(nested);
        }
        let mut new = source.blueprint(op).with_operands(&[]).with_successors(&[]);
        new.needs_regions = false;
        let copy = self.target.create_flat(&mut new);
        for index in 0..self.source().regions(op).len() {
            let region = self.target.create_region();
            self.target.attach_region(copy, region);
            self.unfilled
                .push((self.source().regions(op)[index], region));
        }
        self.mapping.insert_all(
            self.source.unwrap_or(self.target).results(op),
            self.target.results(copy),
        );
        self.copies.push((op, copy));
        copy
    }

    fn finish(mut self) {
        while let Some((original, region)) = self.unfilled.pop() {
            for block in self.source().blocks(original).collect::<Vec<_>>() {
                let copy = self.target.append_block(region, &[], Default::default());
                self.mapping.blocks.insert(block, copy);
                for argument in self.source().arguments(block).to_vec() {
                    let ty = self.source().type_of(argument);
                    let location = self.source().value_location(argument);
                    self.mapping
                        .insert(argument, self.target.add_argument(copy, ty, location));
                }
                for op in self.source().ops(block).collect::<Vec<_>>() {
                    let op = self.op(op);
                    self.target.move_op(op, InsertPoint::End(copy));
                }
            }
        }
        for (op, copy) in std::mem::take(&mut self.copies) {
            let operands: Vec<_> = self
                .source()
                .operands(op)
                .iter()
                .map(|&value| self.mapping.get(value))
                .collect();
            let blocks: Vec<_> = self
                .source()
                .successors(op)
                .iter()
                .map(|&block| self.mapping.block(block))
                .collect();
            self.target.set_operands(copy, &operands);
            if !blocks.is_empty() {
                self.target.set_successors(copy, &blocks);
            }
        }
    }
}

impl Body {
    /// A deep copy of `op` that is in no block yet. Its operands go through `mapping`, which learns
    /// the copy of every value and block that `op` defines.
    ///
    /// With a `source`, `op` is an op of that body, and `mapping` must cover what it uses from
    /// outside.
    pub fn clone_op(&mut self, source: Option<&Body>, op: Op, mapping: &mut Mapping) -> Op {
        let mut copier = Copier::new(self, source, mapping);
        let copy = copier.op(op);
        copier.finish();
        copy
    }

    /// Appends copies of the blocks of `original` to `target`, in the way of
    /// [`clone_op`](Self::clone_op).
    pub fn clone_blocks(
        &mut self,
        source: Option<&Body>,
        original: Region,
        target: Region,
        mapping: &mut Mapping,
    ) {
        let mut copier = Copier::new(self, source, mapping);
        copier.unfilled.push((original, target));
        copier.finish();
    }
}
