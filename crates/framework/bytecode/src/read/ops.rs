//! Ops, blocks and regions.
//!
//! An operand is an index into the values of the regions around it, outermost first, back to the
//! nearest isolated op. Each region announces how many it defines, so a use may come first.
//!
//! The regions of a function are a section that can be skipped. So a body is read with empty
//! stand-ins for its functions, and then those are read in parallel.

use laminir::__private::finely;
use laminir::__private::storage::{self, StoredOp};
use laminir::{
    Block, Body, InsertPoint, Location, MAX_NESTING, Module, Op, OpClass, OpKind, Region, Trait,
    Type, Value,
};
use rayon::prelude::*;

use super::cursor::{Cursor, Result};
use super::entities::EntityReader;
use super::properties::Constants;
use super::tables::File;
use crate::format::{has, section, since};

/// Tables are sized ahead for no more ops than this.
const MOST_EXPECTED_OPS: usize = 1 << 19;

/// `whole` is the location of an implicit module.
pub(super) fn read(file: &File, whole: Location, no_implicit_module: bool) -> Result<Body> {
    let start = file.section(section::IR)?;
    let mut reader = BodyReader::new(file, start, 0, 0);
    let region = reader.body.create_region();
    let block = reader.body.append_block(region, &[], whole);
    let (count, has_arguments) = reader.input.cursor.flagged()?;
    if has_arguments {
        return Err(start.error("the outermost block cannot have arguments"));
    }
    for _ in 0..count {
        reader.op(block, &[])?;
    }
    reader.input.cursor.finish("the ops")?;

    let mut body = reader.with_functions()?;
    match body.first_op(block).filter(|_| count == 1) {
        Some(only) if no_implicit_module || body.is::<Module>(only) => {
            if let Some(nested) = body.take_nested(only) {
                return Ok(*nested);
            }
            body.detach_op(only);
            storage::finish(&mut body, only);
        }
        None if no_implicit_module => {
            return Err(start.error("without an implicit module there must be exactly one op"));
        }
        _ => {
            let mut head = Head::new(Module::kind());
            head.location = whole;
            let root = head.create(&mut body, &[region]);
            storage::finish(&mut body, root);
        }
    }
    Ok(body)
}

/// An op up to its regions.
#[derive(Clone)]
struct Head {
    kind: OpKind,
    location: Location,
    constants: Constants,
    result_types: Vec<Type>,
    operands: Vec<Value>,
    successors: Vec<Block>,
}

impl Head {
    fn new(kind: OpKind) -> Self {
        let mut constants = Constants::default();
        constants.reset(kind);
        Self {
            kind,
            location: Location::UNKNOWN,
            constants,
            result_types: Vec::new(),
            operands: Vec::new(),
            successors: Vec::new(),
        }
    }

    #[inline]
    fn create(&self, body: &mut Body, regions: &[Region]) -> Op {
        let op = StoredOp {
            kind: self.kind,
            location: self.location,
            operands: &self.operands,
            result_types: &self.result_types,
            properties: &self.constants.slots,
            attributes: self.constants.attributes,
            successors: &self.successors,
            regions,
        };
        storage::create(body, &op)
    }
}

/// An op with a body of its own, whose regions are still to be read.
struct Function<'a> {
    stand_in: Op,
    head: Head,
    region_count: usize,
    content: Cursor<'a>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Slot {
    Unused,
    /// It is used before it is defined.
    Placeholder(Value),
    Defined(Value),
}

/// The values that the next op may use.
#[derive(Default)]
struct Scope {
    slots: Vec<Slot>,
    /// The slot of the next value that the innermost region defines.
    next: usize,
    /// How many values come before the slots, and belong to another body.
    hidden: usize,
}

struct BodyReader<'a> {
    input: EntityReader<'a>,
    body: Body,
    /// That of the op being read. Its lists are reused.
    head: Head,
    scope: Scope,
    functions: Vec<Function<'a>>,
    /// How many regions are around the next op.
    depth: usize,
    /// How many more regions, blocks and values may be announced. Each takes a byte of the file, so
    /// this bounds the memory that is set aside for them.
    room: usize,
}

impl<'a> BodyReader<'a> {
    fn new(file: &'a File<'a>, cursor: Cursor<'a>, depth: usize, ops: usize) -> Self {
        Self {
            input: EntityReader::new(file, cursor),
            body: storage::start(file.context, ops),
            head: Head::new(Module::kind()),
            scope: Scope::default(),
            functions: Vec::new(),
            depth,
            room: cursor.remaining(),
        }
    }

    /// Reads the functions that were skipped. Of several errors, it gives the first in the file.
    fn with_functions(mut self) -> Result<Body> {
        if self.functions.is_empty() {
            return Ok(self.body);
        }
        let file = self.input.file;
        let read = |function: &Function<'a>| {
            let ops = expected_ops(function.head.kind, function.content);
            let mut reader = Self::new(file, function.content, function.depth, ops);
            reader.root(&function.head, function.region_count)?;
            reader.input.cursor.finish("the regions of an op")?;
            reader.with_functions().map(Box::new)
        };
        let bodies: Vec<_> = finely(self.functions.par_iter()).map(read).collect();
        for (function, body) in self.functions.iter().zip(bodies) {
            self.body.put_nested(function.stand_in, body?);
        }
        Ok(self.body)
    }

    fn root(&mut self, head: &Head, region_count: usize) -> Result {
        let regions = self.new_regions(region_count)?;
        let root = head.create(&mut self.body, &regions);
        regions.iter().try_for_each(|&it| self.region(it))?;
        storage::finish(&mut self.body, root);
        Ok(())
    }

    fn announce(&mut self, count: usize) -> Result<usize> {
        let Some(room) = self.room.checked_sub(count) else {
            return Err(self
                .input
                .error("more is announced than the bytes can hold"));
        };
        self.room = room;
        Ok(count)
    }

    fn new_regions(&mut self, count: usize) -> Result<Vec<Region>> {
        let regions = 0..self.announce(count)?;
        Ok(regions.map(|_| self.body.create_region()).collect())
    }

    fn region(&mut self, region: Region) -> Result {
        let start = self.input.cursor;
        // The module that text implies is written out here.
        if self.depth > MAX_NESTING {
            return Err(start.error(format_args!(
                "this nests deeper than the limit of {MAX_NESTING} levels"
            )));
        }
        let block_count = self.input.cursor.count()?;
        if block_count == 0 {
            return Ok(());
        }
        let value_count = self.input.cursor.count()?;
        self.announce(block_count + value_count)?;

        let first = self.scope.slots.len();
        let outer_next = std::mem::replace(&mut self.scope.next, first);
        self.scope.slots.resize(first + value_count, Slot::Unused);
        let new_block = |_| self.body.append_block(region, &[], Location::UNKNOWN);
        let blocks: Vec<Block> = (0..block_count).map(new_block).collect();

        self.depth += 1;
        for &block in &blocks {
            self.block(block, &blocks)?;
        }
        self.depth -= 1;

        if self.scope.next != first + value_count {
            return Err(start.error("this region defines fewer values than it announces"));
        }
        self.scope.slots.truncate(first);
        self.scope.next = outer_next;
        Ok(())
    }

    /// `blocks` are all those of its region.
    fn block(&mut self, block: Block, blocks: &[Block]) -> Result {
        let (op_count, has_arguments) = self.input.cursor.flagged()?;
        if has_arguments {
            self.arguments(block)?;
        }
        (0..op_count).try_for_each(|_| self.op(block, blocks))
    }

    fn arguments(&mut self, block: Block) -> Result {
        let version = self.input.file.version;
        let count = self.input.cursor.count()?;
        for _ in 0..count {
            let (index, has_location) = if version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
                self.input.cursor.flagged()?
            } else {
                (self.input.number()?, true)
            };
            let ty = self.input.type_at(index)?;
            let location = has_location.then(|| self.input.location()).transpose()?;
            let argument = (self.body).add_argument(block, ty, location.unwrap_or_default());
            self.define(argument)?;
        }
        if version >= since::USE_ORDERS && self.input.flag()? {
            skip_use_orders(&mut self.input.cursor, count)?;
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, value: Value) -> Result {
        let scope = &mut self.scope;
        // The outermost block announces nothing.
        if self.depth == 0 {
            scope.slots.push(Slot::Unused);
        }
        let Some(slot) = scope.slots.get_mut(scope.next) else {
            return Err(self
                .input
                .error("this region defines more values than it announces"));
        };
        if let Slot::Placeholder(placeholder) = std::mem::replace(slot, Slot::Defined(value)) {
            storage::resolve_placeholder(&mut self.body, placeholder, value);
        }
        scope.next += 1;
        Ok(())
    }

    #[inline]
    fn operand(&mut self) -> Result<Value> {
        let scope = &mut self.scope;
        let index = (self.input.cursor).index(scope.hidden + scope.slots.len(), "value")?;
        let Some(index) = index.checked_sub(scope.hidden) else {
            return Err(self
                .input
                .error("this value is outside the isolated op around its use"));
        };
        match scope.slots[index] {
            Slot::Defined(value) | Slot::Placeholder(value) => Ok(value),
            Slot::Unused => {
                let placeholder = storage::placeholder(&mut self.body);
                scope.slots[index] = Slot::Placeholder(placeholder);
                Ok(placeholder)
            }
        }
    }

    /// The length of a list that an op has only if `mask` has `bit`.
    #[inline]
    fn count_of(&mut self, mask: u8, bit: u8) -> Result<usize> {
        match mask & bit {
            0 => Ok(0),
            _ => self.input.cursor.count(),
        }
    }

    /// Returns whether regions follow.
    fn read_head(&mut self, blocks: &[Block]) -> Result<bool> {
        let file = self.input.file;
        let name = &file.op_names[self.input.cursor.index(file.op_names.len(), "op name")?];
        let mask = self.input.cursor.byte()?;
        if mask & !has::ALL != 0 {
            return Err(self
                .input
                .error("this op has a part that the format does not know"));
        }

        let head = &mut self.head;
        head.kind = name.kind;
        head.location = self.input.location()?;
        head.constants.reset(name.kind);
        if mask & has::ATTRIBUTES != 0 {
            head.constants.read_attributes(name.kind, &mut self.input)?;
        }
        if mask & has::PROPERTIES != 0 {
            head.constants.read_properties(name, &mut self.input)?;
        }

        head.result_types.clear();
        head.operands.clear();
        head.successors.clear();
        for _ in 0..self.count_of(mask, has::RESULTS)? {
            self.head.result_types.push(self.input.ty()?);
        }
        for _ in 0..self.count_of(mask, has::OPERANDS)? {
            let operand = self.operand()?;
            self.head.operands.push(operand);
        }
        for _ in 0..self.count_of(mask, has::SUCCESSORS)? {
            let index = self.input.cursor.index(blocks.len(), "block")?;
            self.head.successors.push(blocks[index]);
        }
        if mask & has::USE_ORDERS != 0 && file.version >= since::USE_ORDERS {
            skip_use_orders(&mut self.input.cursor, self.head.result_types.len())?;
        }
        Ok(mask & has::REGIONS != 0)
    }

    fn op(&mut self, block: Block, blocks: &[Block]) -> Result {
        let (region_count, is_isolated) = if self.read_head(blocks)? {
            let (count, is_isolated) = self.input.cursor.flagged()?;
            (self.input.cursor.possible(count)?, is_isolated)
        } else {
            (0, false)
        };
        let has_section =
            is_isolated && region_count > 0 && self.input.file.version >= since::ISOLATED_SECTIONS;
        let content = has_section.then(|| self.input.cursor.nested_section(section::IR));
        let content = content.transpose()?;

        if self.head.kind.has_own_body() {
            let op = self.function(region_count, is_isolated, content)?;
            self.body.move_op(op, InsertPoint::End(block));
            return Ok(());
        }

        let regions = self.new_regions(region_count)?;
        let op = self.head.create(&mut self.body, &regions);
        self.body.move_op(op, InsertPoint::End(block));
        for index in 0..self.head.result_types.len() {
            self.define(self.body.results(op)[index])?;
        }
        if region_count > 0 {
            self.inner_regions(&regions, is_isolated, content)?;
        }
        Ok(())
    }

    /// Reads the regions of an op that has no body of its own, from `content` if they are a section.
    fn inner_regions(
        &mut self,
        regions: &[Region],
        is_isolated: bool,
        content: Option<Cursor<'a>>,
    ) -> Result {
        let outer_scope = is_isolated.then(|| std::mem::take(&mut self.scope));
        let outer_cursor = content.map(|it| std::mem::replace(&mut self.input.cursor, it));
        regions.iter().try_for_each(|&it| self.region(it))?;
        if let Some(cursor) = outer_cursor {
            std::mem::replace(&mut self.input.cursor, cursor).finish("the regions of an op")?;
        }
        if let Some(scope) = outer_scope {
            self.scope = scope;
        }
        Ok(())
    }

    /// Creates an op that has a body of its own. That is read later if it is the section `content`.
    fn function(
        &mut self,
        region_count: usize,
        is_isolated: bool,
        content: Option<Cursor<'a>>,
    ) -> Result<Op> {
        let head = self.head.clone();
        if head.operands.len() + head.result_types.len() + head.successors.len() > 0 {
            return Err(self.input.error(format_args!(
                "'{}' has no operands, results or successors",
                head.kind
            )));
        }

        if let Some(content) = content {
            let stand_in = head.create(&mut self.body, &[]);
            self.functions.push(Function {
                stand_in,
                head,
                region_count,
                content,
                depth: self.depth,
            });
            return Ok(stand_in);
        }

        let mut inner = Self::new(self.input.file, self.input.cursor, self.depth, 0);
        inner.room = self.room;
        if !is_isolated {
            inner.scope.hidden = self.scope.hidden + self.scope.slots.len();
        }
        inner.root(&head, region_count)?;
        self.room = inner.room;
        self.input.cursor = inner.input.cursor;
        Ok(self.body.adopt(inner.with_functions()?))
    }
}

/// About how many ops the regions in `content` hold, with some room for those that passes add.
fn expected_ops(kind: OpKind, mut content: Cursor) -> usize {
    const BYTES_OF_LONG_OP: usize = 16;
    if kind.has(Trait::SymbolTable) {
        return 0;
    }
    let by_size = content.remaining() / BYTES_OF_LONG_OP;
    let values = content.count().and_then(|_| content.count()).unwrap_or(0);
    by_size.max(values + values / 16 + 1).min(MOST_EXPECTED_OPS)
}

/// Skips the order of the uses of some of `value_count` values. No pass here depends on it.
fn skip_use_orders(cursor: &mut Cursor, value_count: usize) -> Result {
    let is_list = value_count > 1;
    for _ in 0..if is_list { cursor.count()? } else { 1 } {
        if is_list {
            cursor.index(value_count, "value")?;
        }
        for _ in 0..cursor.flagged()?.0 {
            cursor.number()?;
        }
    }
    Ok(())
}
