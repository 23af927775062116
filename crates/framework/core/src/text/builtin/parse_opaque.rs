//! Finding what the text of an unregistered type or attribute refers to.

use std::ops::Range;

use crate::entity::Entity;
use crate::lexical::KEYWORD_BYTES;
use crate::{Attribute, AttributeKind, OpaqueText, Parser, Result, Type};

impl Parser<'_> {
    /// The text in `range`, whose strings all end, with the references from the offset `at` on
    /// resolved. The parser is left anywhere.
    pub(super) fn with_references(
        &mut self,
        range: Range<usize>,
        mut at: usize,
    ) -> Result<OpaqueText> {
        let mut opaque = OpaqueText::default();
        let mut copied = range.start;
        while at < range.end {
            if !matches!(self.byte(at), b'"' | b'#' | b'!')
                && !KEYWORD_BYTES[usize::from(self.byte(at))]
            {
                at += 1;
                continue;
            }
            self.at = at;
            if let Some(entity) = self.reference()?.filter(|_| self.last_end <= range.end) {
                opaque.text += &self.text[copied..at];
                opaque.references.push((opaque.text.len(), entity));
                copied = self.last_end;
            }
            at = self.last_end;
        }
        opaque.text += &self.text[copied..range.end];
        Ok(opaque)
    }

    /// Whether the text at `offset` goes on as in `0]<`.
    fn is_distinct_number(&self, offset: usize) -> bool {
        let end = self.scan(offset, |byte| byte.is_ascii_digit());
        end > offset && self.text[end..].starts_with("]<")
    }

    /// Takes a reference, or else at least one byte of what only the dialect understands.
    fn reference(&mut self) -> Result<Option<Entity>> {
        let start = self.at;
        let word_end = self.scan(start + 1, |byte| KEYWORD_BYTES[usize::from(byte)]);
        let found = match (
            self.peek(),
            &self.text[start..word_end],
            self.byte(word_end),
        ) {
            (b'"', ..) => return self.bytes().map(|_| None),
            (b'#' | b'!', ..) => match self.prefixed_name() {
                Ok(name) if self.is_alias(name) => self.alias_in_opaque(name, start)?,
                _ => None,
            },
            (_, "dense_resource", b'<') => {
                self.advance_to(word_end);
                let resource = self
                    .angled(Self::name)
                    .ok()
                    .map(|name| self.definitions.resource("builtin".into(), name));
                // Its type stays text.
                resource
                    .map(|it| Attribute::new(AttributeKind::DenseResource(it, Type::NONE)).into())
            }
            (_, "distinct", b'[') if self.is_distinct_number(word_end + 1) => {
                Some(self.attribute()?.into())
            }
            _ => None,
        };
        if found.is_none() {
            self.advance_to(word_end);
        }
        Ok(found)
    }
}
