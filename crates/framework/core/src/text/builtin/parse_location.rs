//! Reading `loc(...)`.

use crate::{Attribute, Ident, Location, LocationKind, Parser, Result};

impl Parser<'_> {
    /// Takes `loc(...)` after an op or argument. An alias that is not defined yet gives a
    /// placeholder.
    pub(in crate::text) fn trailing_location(&mut self) -> Result<Location> {
        self.expect("loc")?;
        self.expect("(")?;
        let start = self.at;
        let name = if self.peek() == b'#' {
            Some(self.prefixed_name()?)
        } else {
            None
        };
        let location = match name.filter(|name| self.is_alias(name)) {
            Some(name) => self.location_alias(name, start)?,
            None => {
                self.at = start;
                self.last_end = self.last_end.min(start);
                Location::from_attribute(self.bare_location()?)
            }
        };
        self.expect(")")?;
        Ok(location)
    }

    pub(super) fn location_attribute(&mut self) -> Result<Attribute> {
        self.expect("loc")?;
        self.parenthesized_location()
    }

    fn parenthesized_location(&mut self) -> Result<Attribute> {
        self.expect("(")?;
        let location = self.bare_location()?;
        self.expect(")")?;
        Ok(location)
    }

    /// Takes what stands inside `loc(...)`.
    fn bare_location(&mut self) -> Result<Attribute> {
        let start = self.at;
        match self.peek() {
            b'"' => self.composite(Self::file_or_name_location),
            b'c' if self.is_at("callsite") => self.composite(Self::call_site_location),
            b'f' if self.is_at("fused") => self.composite(Self::fused_location),
            b'u' if self.eat("unknown") => Ok(LocationKind::Unknown.into()),
            b'#' => Some(self.attribute()?)
                .filter(|attribute| attribute.is_location())
                .ok_or_else(|| self.error_at(start, "this attribute is not a location")),
            _ => Err(self.expected("a location")),
        }
    }

    fn file_or_name_location(&mut self) -> Result<Attribute> {
        let name = self.name()?;
        if self.eat(":") {
            return self.file_location(name);
        }
        let child = if self.is_at("(") {
            Some(self.parenthesized_location()?)
        } else {
            None
        };
        let child = child.filter(|child| child.as_location() != Some(LocationKind::Unknown));
        Ok(LocationKind::Name(name, child).into())
    }

    /// Takes `line`, `line:column`, `line:column to :column` or `line:column to line:column`.
    fn file_location(&mut self, file: Ident) -> Result<Attribute> {
        let line = self.integer()?;
        let has_column = self.eat(":");
        let start = (line, if has_column { self.integer()? } else { 0 });
        let mut end = start;
        if has_column && self.eat("to") {
            if self.is_at_number() {
                end.0 = self.integer()?;
            }
            self.expect(":")?;
            end.1 = self.integer()?;
        }
        Ok(LocationKind::File { file, start, end }.into())
    }

    fn call_site_location(&mut self) -> Result<Attribute> {
        self.expect("callsite")?;
        self.expect("(")?;
        let callee = self.bare_location()?;
        self.expect("at")?;
        let caller = self.bare_location()?;
        self.expect(")")?;
        Ok(LocationKind::CallSite(callee, caller).into())
    }

    fn fused_location(&mut self) -> Result<Attribute> {
        let start = self.at;
        self.expect("fused")?;
        let metadata = if self.is_at("<") {
            Some(self.angled(Self::attribute)?)
        } else {
            None
        };
        let listed = self.list("[", "]", Self::bare_location)?;
        let copied = |location: &Attribute| match location.as_location() {
            Some(LocationKind::Fused(inner, other)) if other == metadata => inner.len(),
            _ => 0,
        };
        self.gain(start, listed.iter().map(copied).sum())?;
        Ok(Attribute::fused_location(listed, metadata))
    }
}
