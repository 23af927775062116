//! The parts of a type's or attribute's format that take more than one call, for the derives to
//! use.
//!
//! A parser keeps each field in an `Option`, which starts as [`Parameter::absent`].

use crate::entity::Entity;
use crate::parameter::{parse_enclosed, print_enclosed};
use crate::{
    Attribute, Children, Diagnostic, Location, Parameter, Parser, Printer, Property, Result,
    did_you_mean,
};

/// A field that is being read.
#[doc(hidden)]
pub trait Slot {
    fn is_filled(&self) -> bool;
    fn is_next(&self, parser: &Parser) -> bool;
    fn fill(&mut self, parser: &mut Parser, is_enclosed: bool) -> Result;
}

impl<T: Parameter> Slot for Option<T> {
    fn is_filled(&self) -> bool {
        self.is_some()
    }

    fn is_next(&self, parser: &Parser) -> bool {
        T::is_next(parser)
    }

    fn fill(&mut self, parser: &mut Parser, is_enclosed: bool) -> Result {
        *self = Some(if is_enclosed {
            parse_enclosed(parser)?
        } else {
            T::parse(parser)?
        });
        Ok(())
    }
}

/// A field of a finished value.
#[doc(hidden)]
pub trait Field {
    fn is_present(&self) -> bool;
    fn write(&self, printer: &mut Printer, is_enclosed: bool);
    fn for_each_child(&self, visit: &mut dyn FnMut(Entity));
}

impl<T: Parameter> Field for T {
    fn is_present(&self) -> bool {
        T::absent().as_ref() != Some(self)
    }

    fn write(&self, printer: &mut Printer, is_enclosed: bool) {
        if is_enclosed {
            print_enclosed(printer, self)
        } else {
            self.print(printer)
        }
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        self.children(&mut Children(visit));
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
pub fn finish<T>(slot: Option<T>, name: &str, start: Location) -> Result<T> {
    slot.ok_or_else(|| Diagnostic::error(start, format_args!("'{name}' is missing")))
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
