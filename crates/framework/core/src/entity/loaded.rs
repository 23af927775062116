//! The format of a type or attribute that was declared at run time.

use crate::op::info::{Element, PropertyField};
use crate::{Attribute, Parser, Printer, Result};

/// What follows the name. Its elements are tokens, spaces and properties, and show each parameter once.
#[doc(hidden)]
pub struct LoadedFormat {
    pub elements: &'static [Element],
    /// How each parameter is read and written.
    pub parameters: Vec<PropertyField>,
}

impl LoadedFormat {
    pub(crate) fn parse(&self, parser: &mut Parser) -> Result<Vec<Attribute>> {
        let mut parameters = vec![Attribute::unit(); self.parameters.len()];
        for element in self.elements {
            match *element {
                Element::Token(token, _) => parser.expect(token)?,
                Element::Property(slot) => {
                    let slot = usize::from(slot);
                    parameters[slot] = (self.parameters[slot].parse)(parser)?;
                }
                _ => {}
            }
        }
        Ok(parameters)
    }

    pub(crate) fn print(&self, printer: &mut Printer, parameters: &[Attribute]) {
        for element in self.elements {
            match *element {
                Element::Token(_, text) => printer.text(text),
                Element::Property(slot) => {
                    let slot = usize::from(slot);
                    (self.parameters[slot].print)(printer, parameters[slot]);
                }
                _ => printer.text(" "),
            }
        }
    }
}
