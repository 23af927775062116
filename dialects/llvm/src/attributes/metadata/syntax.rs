//! The text of records.

use laminir::did_you_mean;
use laminir::prelude::*;

use super::node::{ENCODING, Node, OPERATION};
use super::schema::{Class, Schema, Style};

impl Schema {
    /// Takes a record of this kind, either in full or without its name.
    pub(super) fn parse_short(&'static self, p: &mut Parser) -> Result<Attribute> {
        if p.is_at("<") {
            p.nested(|p| self.parse_body(p))
        } else {
            p.attribute()
        }
    }

    pub(super) fn print_short(&self, p: &mut Printer, record: Attribute) {
        match Node::of(record) {
            Some(node) if !self.has_alias => node.print_body(p),
            _ => p.attribute(record),
        }
    }

    /// Takes what follows the name.
    pub(super) fn parse_body(&'static self, p: &mut Parser) -> Result<Attribute> {
        let start = p.location();
        let mut values = vec![None; self.fields.len()];
        let is_bare = self.style == Style::NamedOrBare && (self.fields.is_empty() || !p.is_at("<"));
        if !is_bare {
            p.expect("<")?;
            match self.style {
                _ if p.is_at(">") => {}
                Style::Named | Style::NamedOrBare => self.parse_named(p, &mut values)?,
                Style::Positional(separator) => {
                    self.parse_positional(p, separator.trim(), &mut values)?
                }
                Style::Bracketed => values[0] = Some(self.fields[0].class.parse_list(p, "[", "]")?),
            }
            p.expect(">")?;
        }
        self.of_values(values)
            .map_err(|message| Diagnostic::error(start, message))
    }

    fn parse_positional(
        &self,
        p: &mut Parser,
        separator: &str,
        values: &mut [Option<Attribute>],
    ) -> Result {
        for (position, field) in self.fields.iter().enumerate() {
            if position > 0 {
                p.expect(separator)?;
            }
            values[position] = Some(field.class.parse(p)?);
        }
        Ok(())
    }

    fn parse_named(&self, p: &mut Parser, values: &mut [Option<Attribute>]) -> Result {
        loop {
            let Some(position) = self.next_field(p) else {
                let names = self.fields.iter().map(|field| field.name);
                let hint = did_you_mean(p.peek_keyword().unwrap_or_default(), names);
                return Err(p.error(format_args!(
                    "expected a field of #{}{hint}",
                    self.info.name
                )));
            };
            let field = &self.fields[position];
            if values[position].is_some() {
                return Err(p.error(format_args!("'{}' is given twice", field.name)));
            }
            p.expect(field.name)?;
            p.expect("=")?;

            let has_more;
            (values[position], has_more) = match field.class {
                Class::List(item) => self.parse_open_list(p, *item)?,
                class => (Some(class.parse(p)?), p.eat(",")),
            };
            if !has_more {
                return Ok(());
            }
        }
    }

    /// Takes items up to the end or the next field, and says whether a field follows.
    fn parse_open_list(&self, p: &mut Parser, item: Class) -> Result<(Option<Attribute>, bool)> {
        let mut items = Vec::new();
        loop {
            items.push(item.parse(p)?);
            let has_more = p.eat(",");
            if !has_more || self.next_field(p).is_some() {
                return Ok((Some(Attribute::array(items)), has_more));
            }
        }
    }

    fn next_field(&self, p: &Parser) -> Option<usize> {
        let name = p.peek_keyword()?;
        self.fields.iter().position(|field| field.name == name)
    }
}

impl Node {
    pub(super) fn print_body(&self, p: &mut Printer) {
        let all = self.schema.fields.iter().zip(&self.values);
        let set: Vec<_> = all
            .filter_map(|(field, &value)| Some((field, value?)))
            .collect();
        if set.is_empty() && self.schema.style == Style::NamedOrBare {
            return;
        }
        p.text("<");
        for (position, (field, value)) in set.into_iter().enumerate() {
            let separator = |text| if position == 0 { "" } else { text };
            match self.schema.style {
                Style::Named | Style::NamedOrBare => {
                    write!(p, "{}{} = ", separator(", "), field.name)
                }
                Style::Positional(text) => p.text(separator(text)),
                Style::Bracketed => p.text("["),
            }
            field.class.print(p, value);
            if self.schema.style == Style::Bracketed {
                p.text("]");
            }
        }
        p.text(">");
    }
}

impl Class {
    /// Takes a value. Whether it is of this class is checked with the whole record.
    fn parse(self, p: &mut Parser) -> Result<Attribute> {
        Ok(match self {
            Self::Unsigned(_) | Self::Count => i64::encode(p.integer::<u64>()? as i64),
            Self::Signed => i64::encode(p.integer()?),
            Self::Truth if p.is_at_number() => Attribute::bool(p.integer::<u8>()? != 0),
            Self::Truth => Attribute::bool(Parameter::parse(p)?),
            Self::Dwarf(_) | Self::Choice(_) => Attribute::string(p.name()?.as_str()),
            Self::Bits(flags) => {
                let location = p.location();
                let mut bits = 0;
                for word in p.name()?.as_str().split('|').map(str::trim) {
                    let flag = flags.iter().find(|flag| flag.0 == word);
                    let unknown = || format!("expected {}, found '{word}'", self.describe());
                    bits |= flag
                        .ok_or_else(|| Diagnostic::error(location, unknown()))?
                        .1;
                }
                i64::encode(bits)
            }
            Self::Operation => {
                let mut parts = vec![OPERATION.parse(p)?];
                if p.is_at("(") {
                    let class = |p: &Parser| {
                        if p.is_at_number() {
                            Self::Count
                        } else {
                            ENCODING
                        }
                    };
                    parts.extend(p.list("(", ")", |p| class(p).parse(p))?);
                }
                Attribute::array(parts)
            }
            Self::Text => <[u8]>::parse(p)?,
            Self::Such(..) => p.attribute()?,
            Self::Record(schema) => schema().parse_short(p)?,
            Self::List(item) => Attribute::array(p.separated(|p| item.parse(p))?),
            Self::Braced(_) => self.parse_list(p, "{", "}")?,
        })
    }

    fn parse_list(self, p: &mut Parser, open: &str, close: &str) -> Result<Attribute> {
        let (Self::List(item) | Self::Braced(item)) = self else {
            return self.parse(p);
        };
        p.list(open, close, |p| item.parse(p)).map(Attribute::array)
    }

    fn print(self, p: &mut Printer, value: Attribute) {
        let number = || value.as_i64().unwrap_or_default();
        let items = || value.as_array().unwrap_or_default().iter().copied();
        match self {
            Self::Unsigned(_) | Self::Count => write!(p, "{}", number() as u64),
            Self::Signed => p.integer(number()),
            Self::Dwarf(_) | Self::Choice(_) => p.name(value.as_str().unwrap_or_default()),
            Self::Bits(flags) => p.name(&flag_names(flags, number()).join("|")),
            Self::Operation => {
                let part = |p: &mut Printer, part: Attribute| match part.as_str() {
                    Some(name) => p.text(name),
                    None => Self::Count.print(p, part),
                };
                items().take(1).for_each(|name| part(p, name));
                if items().len() > 1 {
                    p.list("(", ")", items().skip(1), part);
                }
            }
            Self::Truth | Self::Text | Self::Such(..) => p.attribute(value),
            Self::Record(schema) => schema().print_short(p, value),
            Self::List(item) => p.separated(items(), |p, it| item.print(p, it)),
            Self::Braced(item) => p.list("{", "}", items(), |p, it| item.print(p, it)),
        }
    }
}

/// The names of `bits`.
fn flag_names(flags: &[(&'static str, i64)], mut bits: i64) -> Vec<&'static str> {
    const VISIBILITY: i64 = 3;
    let mut names = Vec::new();
    for &(name, flag) in flags {
        if flag != 0 && bits & flag == flag {
            names.push(name);
            // MLIR names one higher bit three times, so only the visibility is named once.
            bits &= !(flag & VISIBILITY);
        }
    }
    names
}
