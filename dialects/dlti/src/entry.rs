//! A key and its value.

use std::hash::Hash;

use laminir::prelude::*;
use laminir::{Children, ConstraintTree, Sort};

/// A key, which is a type or a string, and its value. In a list it is written `key = value`.
#[derive(Attribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "dlti.dl_entry", verify = verify_key)]
pub struct Entry {
    /// What it is about.
    pub key: Attribute,
    /// What it says.
    pub value: Attribute,
}

fn verify_key(entry: &Entry) -> Result<(), String> {
    let key = entry.key;
    if key.as_type().is_none() && key.as_str().is_none_or(str::is_empty) {
        return Err(format!(
            "a key is a type or a string that is not empty, not {key}"
        ));
    }
    Ok(())
}

impl Parameter for Entry {
    fn is_next(parser: &Parser) -> bool {
        parser.is_at_attribute()
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let location = parser.location();
        let key = parser.attribute()?;
        if let Some(&whole) = key.get::<Self>() {
            return Ok(whole);
        }
        parser.expect("=")?;
        let value = parser.attribute()?;
        let entry = Self { key, value };
        verify_key(&entry).map_err(|message| Diagnostic::error(location, message))?;
        Ok(entry)
    }

    fn print(&self, printer: &mut Printer) {
        printer.attribute(self.key);
        printer.text(" = ");
        printer.attribute(self.value);
    }

    fn key(&self) -> impl Eq + Hash {
        self
    }

    fn to_attribute(&self) -> Attribute {
        (*self).into()
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        attribute.get().copied()
    }

    fn constraint() -> ConstraintTree {
        ConstraintTree::Base(Sort::Attribute, "dlti.dl_entry")
    }

    fn map_children(&self, children: &mut Children) -> Option<Self> {
        // A conversion of `index` to `i32` must not make the width of one that of the other.
        Some(Self {
            key: self.key,
            value: children.attribute(self.value),
        })
    }
}
