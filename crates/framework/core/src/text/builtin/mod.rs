//! The text of types, attributes, locations, aliases and resources.

mod aliases;
mod definitions;
mod expansion;
mod fragments;
mod loan;
mod parse_affine;
mod parse_attribute;
mod parse_dense;
mod parse_dialect;
mod parse_location;
mod parse_number;
mod parse_opaque;
mod parse_type;
mod print_attribute;
mod print_dense;
mod print_type;
mod resources;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub(super) use aliases::Aliases;
pub(super) use definitions::Definitions;
pub(super) use expansion::SMALL_GAIN;
use foldhash::HashMap;
pub use fragments::{FragmentReader, FragmentWriter};
pub use loan::Loan;
pub(super) use print_dense::stream_elements;

use crate::{Attribute, Context, Diagnostic, Location, Parser, Result, Type};

/// What one parser remembers in order to be fast, each by the text that it was read from.
#[derive(Default)]
pub(super) struct ParseCache<'a> {
    shaped_types: HashMap<&'a str, Type>,
    affine_maps: HashMap<&'a str, Attribute>,
    forward_locations: HashMap<&'a str, Location>,
}

/// Longer text is not looked up in a [`ParseCache`].
pub(super) const LONGEST_CACHED: usize = 160;

/// Reads `text`, which must be one type and nothing else.
pub fn parse_type(context: &Context, text: &str) -> Result<Type> {
    parse_whole(context, "<type>", text, |parser| parser.ty())
}

/// Reads `text`, which must be one attribute and nothing else.
pub fn parse_attribute(context: &Context, text: &str) -> Result<Attribute> {
    parse_whole(context, "<attribute>", text, |parser| parser.attribute())
}

fn parse_whole<T>(
    context: &Context,
    name: &str,
    text: &str,
    parse: fn(&mut Parser) -> Result<T>,
) -> Result<T> {
    let source = context.add_source(name, text)?;
    let mut parser = Parser::new(
        context,
        &source,
        0..text.len(),
        Cow::Owned(Definitions::default()),
    );
    let parsed = parse(&mut parser)?;
    if !parser.is_at_end() {
        return Err(parser.expected("nothing more"));
    }
    parser.check_whole_file()?;
    Ok(parsed)
}

impl<'a> Parser<'a> {
    #[cold]
    fn error_at(&self, offset: usize, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.source.location(offset), message)
    }

    /// The text from here to the `>` that closes the first `<`, if it is short and means the same
    /// wherever it stands: it has no alias, string or comment, and cannot reach the nesting limit.
    #[inline]
    fn self_contained_text(&self) -> Option<&'a str> {
        if self.depth + LONGEST_CACHED > crate::MAX_NESTING {
            return None;
        }
        let rest = &self.text.as_bytes()[self.at..];
        let mut open = 0;
        for (index, &byte) in rest.iter().enumerate().take(LONGEST_CACHED) {
            match byte {
                b'<' => open += 1,
                b'>' if rest[..index].ends_with(b"-") => {}
                b'>' if open <= 1 => return Some(&self.text[self.at..=self.at + index]),
                b'>' => open -= 1,
                b'#' | b'!' | b'"' | b'/' => return None,
                _ => {}
            }
        }
        None
    }

    /// Takes `<`, what `parse` takes, and `>`.
    #[inline]
    fn angled<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("<")?;
        let parsed = parse(self)?;
        self.expect(">")?;
        Ok(parsed)
    }
}
