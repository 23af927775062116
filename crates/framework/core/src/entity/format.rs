//! The parts of a type's or attribute's format that take more than one call, for the derives to
//! use.
//!
//! Generated code reaches a field's [`Parameter`] only through its [`Table`], so a field of the wrong
//! type is one compile error, where that table is made.

use std::hash::{Hash, Hasher};

use super::parameter::{parse_enclosed, print_enclosed};
use crate::{
    Alias, Attribute, AttributeKind, Children, ConstraintTree, Diagnostic, Entity, Location,
    Parameter, Parser, Printer, Property, Result, did_you_mean,
};

/// The functions of one [`Parameter`].
pub struct Table<T> {
    is_next: fn(&Parser) -> bool,
    parse: fn(&mut Parser, bool) -> Result<T>,
    print: fn(&T, &mut Printer, bool),
    absent: fn() -> Option<T>,
    pub clone: fn(&T) -> T,
    pub equals: fn(&T, &T) -> bool,
    pub hash: fn(&T, &mut dyn Hasher),
    pub to_attribute: fn(&T) -> Attribute,
    pub from_attribute: fn(Attribute) -> Option<T>,
    pub constraint: fn() -> ConstraintTree,
    pub map_children: fn(&T, &mut Children) -> Option<T>,
}

pub const fn table<T: Parameter>() -> Table<T> {
    Table {
        is_next: T::is_next,
        parse: |parser, is_enclosed| {
            if is_enclosed {
                parse_enclosed(parser)
            } else {
                T::parse(parser)
            }
        },
        print: |value, printer, is_enclosed| {
            if is_enclosed {
                print_enclosed(printer, value)
            } else {
                value.print(printer)
            }
        },
        absent: T::absent,
        clone: T::clone,
        equals: |a, b| a.key() == b.key(),
        hash: |value, mut state| value.key().hash(&mut state),
        to_attribute: T::to_attribute,
        from_attribute: T::from_attribute,
        constraint: T::constraint,
        map_children: T::map_children,
    }
}

impl<T> Table<T> {
    /// A field that is yet to be read. It starts as [`Parameter::absent`].
    pub fn reading(&self) -> Reading<'_, T> {
        Reading {
            value: (self.absent)(),
            table: self,
        }
    }

    pub fn field<'a>(&'a self, value: &'a T) -> impl Field {
        (self, value)
    }

    pub fn for_each_child(&self, value: &T, visit: &mut dyn FnMut(Entity)) {
        let mut keep = |child| {
            visit(child);
            child
        };
        (self.map_children)(value, &mut Children(&mut keep));
    }
}

pub struct Reading<'a, T> {
    pub value: Option<T>,
    table: &'a Table<T>,
}

/// A field that is being read.
pub trait Slot {
    fn is_filled(&self) -> bool;
    fn is_next(&self, parser: &Parser) -> bool;
    fn fill(&mut self, parser: &mut Parser, is_enclosed: bool) -> Result;
}

impl<T> Slot for Reading<'_, T> {
    fn is_filled(&self) -> bool {
        self.value.is_some()
    }

    fn is_next(&self, parser: &Parser) -> bool {
        (self.table.is_next)(parser)
    }

    fn fill(&mut self, parser: &mut Parser, is_enclosed: bool) -> Result {
        self.value = Some((self.table.parse)(parser, is_enclosed)?);
        Ok(())
    }
}

/// A field of a finished value.
pub trait Field {
    fn is_present(&self) -> bool;
    fn write(&self, printer: &mut Printer, is_enclosed: bool);
}

impl<T> Field for (&Table<T>, &T) {
    fn is_present(&self) -> bool {
        let (table, value) = *self;
        (table.absent)().is_none_or(|absent| !(table.equals)(&absent, value))
    }

    fn write(&self, printer: &mut Printer, is_enclosed: bool) {
        let (table, value) = *self;
        (table.print)(value, printer, is_enclosed);
    }
}

/// Takes a field that cannot be left out here, although its type allows that.
pub fn parse_present(
    parser: &mut Parser,
    name: &str,
    slot: &mut dyn Slot,
    is_enclosed: bool,
) -> Result {
    let start = parser.location();
    slot.fill(parser, is_enclosed)?;
    if parser.location() == start {
        Err(parser.expected(format_args!("a value for '{name}'")))
    } else {
        Ok(())
    }
}

/// Takes `params`: the values in order. The last may be absent.
pub fn parse_params(parser: &mut Parser, slots: &mut [(&str, &mut dyn Slot)]) -> Result {
    let count = slots.len();
    for (index, (name, slot)) in slots.iter_mut().enumerate() {
        let is_last = index + 1 == count;
        if is_last
            && slot.is_filled()
            && !(if index == 0 {
                slot.is_next(parser)
            } else {
                parser.is_at(",")
            })
        {
            break;
        }
        if index > 0 {
            parser.expect(",")?;
        }
        parse_present(parser, name, *slot, !is_last)?;
    }
    Ok(())
}

/// Writes `params`.
pub fn print_params(printer: &mut Printer, fields: &[(&str, &dyn Field)]) {
    let fields = fields
        .iter()
        .enumerate()
        .map(|(index, (_, field))| (field, index + 1 == fields.len()));
    let shown = fields.filter(|(field, is_last)| !is_last || field.is_present());
    printer.separated(shown, |printer, (field, is_last)| {
        field.write(printer, !is_last)
    });
}

/// Takes `struct(...)`: `name = value` pairs in any order.
pub fn parse_struct(parser: &mut Parser, slots: &mut [(&str, &mut dyn Slot)]) -> Result {
    let names: Vec<&str> = slots.iter().map(|&(name, _)| name).collect();
    let mut seen = vec![false; slots.len()];
    let is_required = slots.iter().any(|(_, slot)| !slot.is_filled());
    let mut has_more = is_required
        || parser
            .peek_keyword()
            .is_some_and(|key| names.contains(&key));
    while has_more {
        let choices = || format!("one of {}", names.join(", "));
        let key = parser
            .peek_keyword()
            .ok_or_else(|| parser.expected(choices()))?;
        let Some(index) = names.iter().position(|&name| name == key) else {
            let hint = did_you_mean(key, names.iter().copied());
            return Err(parser.error(format_args!("expected {}, found '{key}'{hint}", choices())));
        };
        if std::mem::replace(&mut seen[index], true) {
            return Err(parser.error(format_args!("'{key}' is given twice")));
        }
        parser.expect(key)?;
        parser.expect("=")?;
        parse_present(parser, key, slots[index].1, true)?;
        has_more = parser.eat(",");
    }
    Ok(())
}

/// Writes `struct(...)`.
pub fn print_struct(printer: &mut Printer, fields: &[(&str, &dyn Field)]) {
    printer.separated(
        fields.iter().filter(|(_, field)| field.is_present()),
        |printer, (name, field)| {
            write!(printer, "{name} = ");
            field.write(printer, true);
        },
    );
}

/// The value of the field `name`, once the text that began at `start` has been read.
pub fn finish<T>(slot: Reading<T>, name: &str, start: Location) -> Result<T> {
    slot.value
        .ok_or_else(|| Diagnostic::error(start, format_args!("'{name}' is missing")))
}

/// Takes an attribute of class `P`, either in full or as only the `<...>` that `parse_body` takes.
pub fn parse_stripped<P: Property>(
    parser: &mut Parser,
    parse_body: fn(&mut Parser) -> Result<Attribute>,
) -> Result<Attribute> {
    if parser.is_at("<") {
        return parse_body(parser);
    }
    if !parser.is_at("#") {
        return Err(parser.expected(P::describe()));
    }
    let location = parser.location();
    let attribute = parser.attribute()?;
    let mismatch = || Diagnostic::error(location, format_args!("this must be {}", P::describe()));
    P::decode(attribute).map(|_| attribute).ok_or_else(mismatch)
}

/// Writes what [`parse_stripped`] takes: only the `<...>`, unless the attribute may have an alias.
pub fn print_stripped(printer: &mut Printer, attribute: Attribute) {
    let alias = Entity::from(attribute).declared::<dyn Alias>();
    match &*attribute.kind() {
        AttributeKind::Dialect(value) if alias.and_then(Alias::alias).is_none() => {
            value.0.print(printer)
        }
        _ => printer.attribute(attribute),
    }
}

/// `made`, if it passes the checks that its interfaces bring.
pub fn checked<T: Copy + Into<Entity>>(made: T) -> Result<T, String> {
    super::recursive::check_defined_once(made.into()).map(|()| made)
}
