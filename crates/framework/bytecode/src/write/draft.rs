//! The ops of one body as bytes, with holes for the numbers that the whole file decides.

use foldhash::HashMap;
use laminir::__private::{Stored, finely, storage};
use laminir::{
    Attribute, Block, Body, Entity, Ident, Location, LocationKind, NamedAttribute, Op, OpKind,
    Region, Result, Table, Value,
};
use rayon::prelude::*;

use super::bytes::{put_count, put_flagged};
use super::tables::{Tables, has_layout};
use crate::format::{has, section, since};

/// What has a number in one of the file's tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item<'a> {
    OpName(OpKind),
    Entity(Entity),
    /// A file, a line and a column.
    Position(Ident, u32, u32),
    DeclaredProperties(OpKind, &'a [Option<Attribute>]),
    NamedProperties(Attribute),
}

/// What goes into a hole. The numbers are positions among the items of the draft.
#[derive(Clone, Copy)]
enum Filling {
    Number(u32),
    /// The number with a flag that is set.
    Flagged(u32),
    /// The next of the nested bodies.
    Nested,
    /// The head of a section that holds all that follows.
    Section,
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    bytes: Vec<u8>,
    /// Each with its offset in the bytes.
    holes: Vec<(usize, Filling)>,
    items: Vec<Item<'a>>,
    /// One for each item, once they are known.
    numbers: Vec<usize>,
    nested: Vec<Draft<'a>>,
}

impl<'a> Draft<'a> {
    pub fn of(body: &'a Body, version: u64) -> Result<Self> {
        const HOLES_OF_OP: usize = 4;
        const BYTES_OF_OP: usize = 8;
        let mut drafter = Drafter {
            body,
            version,
            draft: Self {
                bytes: Vec::with_capacity(BYTES_OF_OP * body.op_count()),
                holes: Vec::with_capacity(HOLES_OF_OP * body.op_count()),
                items: Vec::with_capacity(body.op_count()),
                ..Self::default()
            },
            item_positions: HashMap::default(),
            kinds: HashMap::default(),
            last_location: None,
            values: Table::default(),
            blocks: Table::default(),
            nested: Vec::new(),
        };
        drafter.op(body.root(), 0)?;

        let mut draft = drafter.draft;
        if !drafter.nested.is_empty() {
            let bodies = finely(drafter.nested.par_iter());
            let nested: Vec<_> = bodies.map(|body| Self::of(body, version)).collect();
            draft.nested = nested.into_iter().collect::<Result<_>>()?;
        }
        Ok(draft)
    }

    /// Puts the items of this draft and of those in it into `tables`.
    pub fn number(&mut self, tables: &mut Tables) {
        let mut last_file = None;
        let number = |item| match item {
            Item::OpName(kind) => tables.op_name(kind),
            Item::Entity(entity) => tables.entity(entity),
            Item::DeclaredProperties(kind, slots) => tables.declared_properties(kind, slots),
            Item::NamedProperties(all) => tables.named_properties(all),
            Item::Position(file, line, column) => {
                last_file.take_if(|&mut (last, _)| last != file);
                let (_, name) = *last_file.get_or_insert_with(|| (file, tables.name(file)));
                tables.position(name, line, column)
            }
        };
        self.numbers = std::mem::take(&mut self.items)
            .into_iter()
            .map(number)
            .collect();
        self.nested.iter_mut().for_each(|it| it.number(tables));
    }

    /// The root op and all that is in it.
    pub fn filled(self) -> Vec<u8> {
        let nested: Vec<_> = finely(self.nested.into_par_iter())
            .map(Self::filled)
            .collect();
        let nested_bytes: usize = nested.iter().map(Vec::len).sum();
        let mut nested = nested.into_iter();

        let mut out = Vec::with_capacity(self.bytes.len() + 2 * self.holes.len() + nested_bytes);
        let mut copied = 0;
        let mut section_start = None;
        for (offset, filling) in self.holes {
            // The pieces are too short to be worth a call to copy them.
            self.bytes[copied..offset]
                .iter()
                .for_each(|&it| out.push(it));
            copied = offset;
            match filling {
                Filling::Number(item) => put_count(&mut out, self.numbers[item as usize]),
                Filling::Flagged(item) => put_flagged(&mut out, self.numbers[item as usize], true),
                Filling::Nested => out.extend(nested.next().expect("each has a hole")),
                Filling::Section => section_start = Some(out.len()),
            }
        }
        out.extend_from_slice(&self.bytes[copied..]);

        if let Some(start) = section_start {
            let mut head = vec![section::IR];
            put_count(&mut head, out.len() - start);
            out.splice(start..start, head);
        }
        out
    }
}

/// Where the properties of a kind of op go.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The table of properties, in the layout of the kind.
    Layout,
    /// The table of properties, as a dictionary.
    Dictionary,
    /// The op's attributes.
    Attributes,
}

struct Drafter<'a> {
    body: &'a Body,
    version: u64,
    draft: Draft<'a>,
    item_positions: HashMap<Item<'a>, u32>,
    /// The item of each kind's name, and the place of its properties.
    kinds: HashMap<OpKind, (u32, Place)>,
    /// With its item. Ops that were made from one op follow each other, and share its location.
    last_location: Option<(Location, u32)>,
    values: Table<Value, u32>,
    /// The position of each in its region.
    blocks: Table<Block, u32>,
    nested: Vec<&'a Body>,
}

impl<'a> Drafter<'a> {
    #[inline]
    fn hole(&mut self, filling: Filling) {
        self.draft.holes.push((self.draft.bytes.len(), filling));
    }

    #[inline]
    fn new_item(&mut self, item: Item<'a>) -> u32 {
        self.draft.items.push(item);
        self.draft.items.len() as u32 - 1
    }

    #[inline]
    fn item(&mut self, item: Item<'a>) -> u32 {
        let items = &mut self.draft.items;
        *self.item_positions.entry(item).or_insert_with(|| {
            items.push(item);
            items.len() as u32 - 1
        })
    }

    #[inline]
    fn refer_to(&mut self, item: Item<'a>) {
        let item = self.item(item);
        self.hole(Filling::Number(item));
    }

    #[inline]
    fn count(&mut self, count: usize) {
        put_count(&mut self.draft.bytes, count);
    }

    fn location(&mut self, location: Location) {
        let item = match self.last_location {
            Some((last, item)) if last == location => item,
            _ => self.location_item(location),
        };
        self.last_location = Some((location, item));
        self.hole(Filling::Number(item));
    }

    fn location_item(&mut self, location: Location) -> u32 {
        if let Some((file, line, column)) = storage::position(self.body, location) {
            return self.new_item(Item::Position(file, line, column));
        }
        let attribute =
            storage::location_attribute(location).unwrap_or_else(|| LocationKind::Unknown.into());
        self.item(Item::Entity(attribute.into()))
    }

    #[inline]
    fn kind(&mut self, kind: OpKind) -> (u32, Place) {
        if let Some(&known) = self.kinds.get(&kind) {
            return known;
        }
        let are_attributes = kind.0.loaded.is_some_and(|loaded| !loaded.has_properties);
        let place = if self.version < since::PROPERTIES || are_attributes {
            Place::Attributes
        } else if has_layout(kind, self.body.context()) {
            Place::Layout
        } else {
            Place::Dictionary
        };
        let known = (self.new_item(Item::OpName(kind)), place);
        self.kinds.insert(kind, known);
        known
    }

    /// The dictionary of attributes and the properties of `op`, where it has them.
    fn constants(&self, op: Op, place: Place) -> Result<(Option<Attribute>, Option<Item<'a>>)> {
        let body = self.body;
        let kind = body.kind(op);
        let slots = body.properties(op);
        let attributes = storage::dictionary(body, op);
        if slots.iter().all(Option::is_none) && (slots.is_empty() || place != Place::Layout) {
            return Ok((attributes, None));
        }

        let properties = match place {
            Place::Layout => Item::DeclaredProperties(kind, slots),
            Place::Dictionary if !kind.is_registered() => {
                return Ok((attributes, slots[0].map(Item::NamedProperties)));
            }
            Place::Dictionary => Item::NamedProperties(Attribute::dictionary(named(kind, slots))),
            Place::Attributes if !kind.is_registered() => {
                let message = format_args!(
                    "is not registered, so its properties need bytecode of version {} or later",
                    since::PROPERTIES
                );
                return Err(body.error_at(op, message));
            }
            Place::Attributes => {
                let mut all = named(kind, slots);
                all.extend(body.attributes(op));
                return Ok(((!all.is_empty()).then(|| Attribute::dictionary(all)), None));
            }
        };
        Ok((attributes, Some(properties)))
    }

    /// `next_value` is the first number that the regions around `op` leave free.
    fn op(&mut self, op: Op, next_value: u32) -> Result {
        let body = self.body;
        if let Some(nested) = body.nested(op) {
            self.nested.push(nested);
            self.hole(Filling::Nested);
            return Ok(());
        }

        let (name, place) = self.kind(body.kind(op));
        let (attributes, properties) = self.constants(op, place)?;
        let results = body.results(op);
        let operands = body.operands(op);
        let successors = body.successors(op);
        let regions = body.regions(op);
        let bit = |bit, is_set| if is_set { bit } else { 0 };
        let mask = bit(has::ATTRIBUTES, attributes.is_some())
            | bit(has::PROPERTIES, properties.is_some())
            | bit(has::RESULTS, !results.is_empty())
            | bit(has::OPERANDS, !operands.is_empty())
            | bit(has::SUCCESSORS, !successors.is_empty())
            | bit(has::REGIONS, !regions.is_empty());

        self.hole(Filling::Number(name));
        self.draft.bytes.push(mask);
        self.location(body.location(op));
        if let Some(attributes) = attributes {
            self.refer_to(Item::Entity(attributes.into()));
        }
        if let Some(properties) = properties {
            self.refer_to(properties);
        }
        self.list(results, |drafter, result| {
            drafter.refer_to(Item::Entity(body.type_of(result).into()));
        });
        self.list(operands, |drafter, operand| {
            drafter.count(drafter.values[operand] as usize);
        });
        self.list(successors, |drafter, successor| {
            drafter.count(drafter.blocks[successor] as usize);
        });

        if !regions.is_empty() {
            let is_isolated = op == body.root();
            put_flagged(&mut self.draft.bytes, regions.len(), is_isolated);
            if is_isolated && self.version >= since::ISOLATED_SECTIONS {
                self.hole(Filling::Section);
            }
        }
        (regions.iter()).try_for_each(|&region| self.region(region, next_value))
    }

    /// Writes nothing for an empty list, as the op's mask says that.
    #[inline]
    fn list<T: Copy>(&mut self, items: &[T], write: impl Fn(&mut Self, T)) {
        if !items.is_empty() {
            self.count(items.len());
            items.iter().for_each(|&item| write(self, item));
        }
    }

    fn region(&mut self, region: Region, first_value: u32) -> Result {
        let body = self.body;
        let mut next_value = first_value;
        let mut op_counts = Vec::new();
        for block in body.blocks(region) {
            self.blocks[block] = op_counts.len() as u32;
            let mut number = |values: &[Value]| {
                for &value in values {
                    self.values[value] = next_value;
                    next_value += 1;
                }
            };
            number(body.arguments(block));
            let ops = body.ops(block).inspect(|&op| number(body.results(op)));
            op_counts.push(ops.count());
        }

        self.count(op_counts.len());
        if !op_counts.is_empty() {
            self.count((next_value - first_value) as usize);
        }
        for (block, op_count) in body.blocks(region).zip(op_counts) {
            let arguments = body.arguments(block);
            put_flagged(&mut self.draft.bytes, op_count, !arguments.is_empty());
            self.list(arguments, Self::argument);
            if !arguments.is_empty() && self.version >= since::USE_ORDERS {
                // No order of uses follows.
                self.draft.bytes.push(0);
            }
            body.ops(block).try_for_each(|op| self.op(op, next_value))?;
        }
        Ok(())
    }

    fn argument(&mut self, argument: Value) {
        let ty = self.item(Item::Entity(self.body.type_of(argument).into()));
        self.hole(if self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            Filling::Flagged(ty)
        } else {
            Filling::Number(ty)
        });
        self.location(self.body.value_location(argument));
    }
}

/// The properties that are set. A native one is left out at its default, since MLIR would keep it as
/// an attribute.
fn named(kind: OpKind, slots: &[Option<Attribute>]) -> Vec<NamedAttribute> {
    let mut entries = Vec::new();
    for (field, &value) in kind.0.properties.iter().zip(slots) {
        let is_native = field.stored.is_some_and(|it| it.0 != Stored::Required);
        if let Some(value) = value.filter(|_| !is_native || value != field.read(None)) {
            entries.push((field.name.into(), value));
        }
    }
    entries
}
