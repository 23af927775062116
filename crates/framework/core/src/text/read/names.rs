//! The names of values: which are in scope, and which are used before they are defined.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::OpParser;
use crate::lexical::{SUFFIX_BYTES, value_name_at};
use crate::{Body, Definition, Diagnostic, Location, Parser, Result, Type, Value, did_you_mean};

/// `%name` or `%name#1` in the text, before it is [resolved](OpParser::resolve) with a type.
#[derive(Clone, Copy, Debug)]
pub struct ValueUse {
    location: Location,
    start: u32,
    end: u32,
    number: u32,
}

impl ValueUse {
    /// Where it is written.
    pub fn location(self) -> Location {
        self.location
    }

    /// Where its name is in the text.
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name in a form that is quick to compare: its bytes if they fit, or else their hash.
#[derive(Clone, Copy, PartialEq)]
struct Key(u64);

impl Key {
    /// No byte of a name has this bit.
    const IS_HASH: u64 = 1 << 63;

    /// Names that differ only in the last byte, as most neighbours in the text do, share a place in
    /// the table and so a cache line. That byte goes to the top seven bits, by which the table
    /// tells them apart.
    #[inline]
    fn hash(self, hasher: &RandomState) -> u64 {
        let shift = (self.0 | 1).ilog2() & !7;
        let last = self.0 >> shift;
        hasher.hash_one(self.0 ^ last << shift) ^ last << 57
    }
}

struct Defined {
    key: Key,
    /// The first of `count` results, or an argument.
    first: Value,
    count: u32,
    /// Where the name is in the text.
    start: u32,
}

impl Defined {
    #[inline]
    fn is(&self, key: Key, name: ValueUse, text: &str) -> bool {
        self.key == key
            && (key.0 & Key::IS_HASH == 0
                || value_name_at(text, self.start as usize) == &text[name.range()])
    }
}

/// The names of one body.
#[derive(Default)]
pub(super) struct ValueNames<'a> {
    /// A stack: leaving a region pops its names.
    defined: Vec<Defined>,
    /// Positions in `defined`.
    table: HashTable<u32>,
    hasher: RandomState,
    /// Stand-ins for values that are not defined yet, with their first use.
    forward: HashMap<(&'a str, u32), (Value, Location)>,
    /// Stand-ins and their values. They are swapped at the end, since an unfinished op may hold
    /// one.
    resolved: Vec<(Value, Value)>,
}

impl ValueNames<'_> {
    #[inline(always)]
    fn key(&self, name: ValueUse, text: &str) -> Key {
        let rest = &text.as_bytes()[name.start as usize + 1..];
        let length = (name.end - name.start - 1) as usize;
        Key(match rest.first_chunk() {
            Some(&word) if length <= 8 => u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * length),
            None => rest[..length]
                .iter()
                .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            Some(_) => self.hasher.hash_one(&rest[..length]) | Key::IS_HASH,
        })
    }

    #[inline]
    fn find(&self, name: ValueUse, text: &str) -> Option<&Defined> {
        let key = self.key(name, text);
        let is_it = |&index: &u32| self.defined[index as usize].is(key, name, text);
        self.table
            .find(key.hash(&self.hasher), is_it)
            .map(|&index| &self.defined[index as usize])
    }

    /// Fails with the start of the earlier definition, if there is one.
    #[inline]
    fn insert(&mut self, name: ValueUse, first: Value, count: u32, text: &str) -> Result<(), u32> {
        let key = self.key(name, text);
        let Self {
            defined,
            table,
            hasher,
            ..
        } = self;
        let is_it = |&index: &u32| defined[index as usize].is(key, name, text);
        match table.entry(key.hash(hasher), is_it, |&index| {
            defined[index as usize].key.hash(hasher)
        }) {
            Entry::Vacant(entry) => _ = entry.insert(defined.len() as u32),
            Entry::Occupied(entry) => return Err(defined[*entry.get() as usize].start),
        }
        defined.push(Defined {
            key,
            first,
            count,
            start: name.start,
        });
        Ok(())
    }

    pub fn scope_mark(&self) -> usize {
        self.defined.len()
    }

    pub fn leave_scope(&mut self, mark: usize) {
        if mark == 0 && self.defined.len() * 8 >= self.table.capacity() {
            self.table.clear();
        } else {
            for index in mark..self.defined.len() {
                let hash = self.defined[index].key.hash(&self.hasher);
                if let Ok(entry) = self
                    .table
                    .find_entry(hash, |&other| other as usize == index)
                {
                    entry.remove();
                }
            }
        }
        self.defined.truncate(mark);
    }

    pub fn reserve(&mut self, names: usize) {
        self.defined.reserve(names);
        self.table.reserve(names, |&index| {
            self.defined[index as usize].key.hash(&self.hasher)
        });
    }

    /// Ends the body.
    pub fn finish(&mut self, body: &mut Body, text: &str) -> Result {
        let unknown = self
            .forward
            .iter()
            .min_by_key(|(_, (_, location))| location.position());
        if let Some((&(name, number), &(_, location))) = unknown {
            let message = match number {
                0 => format!("{name} is not defined here{}", self.suggestion(name, text)),
                _ => format!("{name}#{number} is not defined here"),
            };
            return Err(Diagnostic::error(location, message));
        }
        self.resolved
            .drain(..)
            .for_each(|(placeholder, value)| body.resolve_placeholder(placeholder, value));
        Ok(())
    }

    fn suggestion(&self, name: &str, text: &str) -> String {
        // One letter is always close to another.
        did_you_mean(
            name,
            self.defined
                .iter()
                .map(|defined| value_name_at(text, defined.start as usize))
                .filter(|_| name.len() > 3),
        )
    }
}

#[inline]
fn nth_value(body: &Body, first: Value, number: u32) -> Value {
    match (number > 0).then(|| body.definition(first)) {
        Some(Definition::Result(op, index)) => body.results(op)[index + number as usize],
        _ => first,
    }
}

impl<'a> Parser<'a> {
    /// Whether the next token is a value.
    #[inline]
    pub fn is_at_value(&self) -> bool {
        self.peek() == b'%'
    }

    /// Whether the next token is a value that is used. If an op can end with optional operands,
    /// what follows it may be the results of the next op.
    pub fn is_at_operand(&mut self) -> bool {
        if !self.is_at_value() {
            return false;
        }
        let start = (self.at, self.last_end);
        loop {
            self.advance_to(self.scan(self.at + 1, |byte| SUFFIX_BYTES[usize::from(byte)]));
            if self.eat(":") {
                self.advance_to(self.scan(self.at, |byte| byte.is_ascii_digit()));
            }
            if !(self.eat(",") && self.is_at_value()) {
                break;
            }
        }
        let is_definition = self.peek() == b'=';
        (self.at, self.last_end) = start;
        !is_definition
    }

    /// Takes `%name`, with no number.
    #[inline(always)]
    pub(super) fn value_name(&mut self) -> Result<ValueUse> {
        if !self.is_at_value() {
            return Err(self.expected("a value such as '%name'"));
        }
        let location = self.location();
        let start = self.at as u32;
        self.skip_prefixed_name()?;
        Ok(ValueUse {
            location,
            start,
            end: self.last_end as u32,
            number: 0,
        })
    }

    /// Takes `%name` or `%name#1`.
    #[inline(always)]
    pub fn value(&mut self) -> Result<ValueUse> {
        let mut value = self.value_name()?;
        if self.peek() == b'#' && self.byte(self.at + 1).is_ascii_digit() {
            self.at += 1;
            value.number = self.integer()?;
        }
        Ok(value)
    }

    /// What all uses of one value share.
    #[inline]
    pub(super) fn value_key(&self, value: ValueUse) -> (&'a str, u32) {
        (self.spelling(value), value.number)
    }

    #[inline]
    fn spelling(&self, value: ValueUse) -> &'a str {
        &self.text[value.range()]
    }
}

impl OpParser<'_> {
    /// The value that `value` names, which must have type `ty`. It may be defined later in the
    /// text.
    #[inline]
    pub fn resolve(&mut self, value: ValueUse, ty: Type) -> Result<Value> {
        if let Some(defined) = self.values.find(value, self.parser.text)
            && value.number == 0
            && self.body.type_of(defined.first) == ty
        {
            return Ok(defined.first);
        }
        self.resolve_unusual(value, ty)
    }

    /// For a later result of its op, a use before the definition, or a mistake.
    #[inline(never)]
    fn resolve_unusual(&mut self, value: ValueUse, ty: Type) -> Result<Value> {
        let name = || self.parser.spelling(value);
        let (found, earlier) = match self.values.find(value, self.parser.text) {
            Some(defined) if value.number < defined.count => (
                nth_value(&self.body, defined.first, value.number),
                self.source.location(defined.start as usize),
            ),
            Some(defined) => {
                let message = format_args!(
                    "{} has {} results, so there is no #{}",
                    name(),
                    defined.count,
                    value.number
                );
                return Err(Diagnostic::error(value.location, message));
            }
            None => {
                let placeholder = || (self.body.create_placeholder(ty), value.location);
                *self
                    .values
                    .forward
                    .entry((name(), value.number))
                    .or_insert_with(placeholder)
            }
        };
        match self.body.type_of(found) {
            actual if actual == ty => Ok(found),
            actual => Err(Diagnostic::error(
                value.location,
                format_args!("{} has type {actual}, but is used as {ty}", name()),
            )
            .note(earlier, "its type comes from here")),
        }
    }

    /// Makes `name` stand for `first` and the `count - 1` results after it.
    #[inline]
    pub(super) fn define(&mut self, name: ValueUse, first: Value, count: u32) -> Result {
        if let Err(earlier) = self.values.insert(name, first, count, self.parser.text) {
            let message = format_args!("{} is defined twice", self.spelling(name));
            let earlier = self.source.location(earlier as usize);
            return Err(
                Diagnostic::error(name.location, message).note(earlier, "it is first defined here")
            );
        }
        for number in 0..count {
            let value = nth_value(&self.body, first, number);
            self.body.set_source_name(value, name.location);
            if !self.values.forward.is_empty() {
                self.resolve_forward_uses(ValueUse { number, ..name }, value)?;
            }
        }
        Ok(())
    }

    /// Gives `value` to the uses of `name` that came before its definition.
    fn resolve_forward_uses(&mut self, name: ValueUse, value: Value) -> Result {
        let key = self.parser.value_key(name);
        let Some((placeholder, first_use)) = self.values.forward.remove(&key) else {
            return Ok(());
        };
        let used_as = self.body.type_of(placeholder);
        let actual = self.body.type_of(value);
        if used_as != actual {
            let message = format_args!("{} has type {actual}, but is used as {used_as}", key.0);
            return Err(
                Diagnostic::error(name.location, message).note(first_use, "it is used here")
            );
        }
        self.values.resolved.push((placeholder, value));
        Ok(())
    }
}
