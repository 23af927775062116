//! Reading what starts with `!` or `#`: aliases, and the types and attributes of dialects.

use foldhash::HashMap;

use crate::entity::EntityInfo;
use crate::{
    Attribute, AttributeKind, Ident, OpaqueText, Parser, Result, Type, TypeKind, did_you_mean,
};

/// A token such as `!dialect.name` or `#dialect`, which has just been taken.
#[derive(Clone, Copy)]
struct Head<'a> {
    start: usize,
    /// With its `!` or `#`.
    token: &'a str,
    dialect: &'a str,
    /// Whether a dot follows the dialect.
    is_pretty: bool,
}

impl<'a> Parser<'a> {
    /// Whether the `!name` or `#name` just taken is an alias.
    pub(super) fn is_alias(&self, token: &str) -> bool {
        !token.contains('.') && self.byte(self.last_end) != b'<'
    }

    fn head(&mut self) -> Result<Head<'a>> {
        let start = self.at;
        let token = self.prefixed_name()?;
        let dot = token.find('.');
        Ok(Head {
            start,
            token,
            dialect: &token[1..dot.unwrap_or(token.len())],
            is_pretty: dot.is_some(),
        })
    }

    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        let head = self.head()?;
        if self.is_alias(head.token) {
            self.type_alias(head.token, head.start)
        } else if self.context.has_dialect(head.dialect) {
            self.composite(|parser| parser.registered(head, "type", parser.context.types()))
        } else {
            self.composite(|parser| {
                Ok(Type::new(TypeKind::Opaque(
                    Ident::new(head.dialect),
                    parser.opaque_text(head)?,
                )))
            })
        }
    }

    pub(super) fn dialect_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let head = self.head()?;
        if self.is_alias(head.token) {
            self.attribute_alias(head.token, head.start)
        } else if self.context.has_dialect(head.dialect) {
            let attribute = self.composite(|parser| {
                parser.registered(head, "attribute", parser.context.attributes())
            })?;
            // As in MLIR, a type may follow, and means nothing to an attribute that has none.
            self.optional_attribute_type(ty)?;
            Ok(attribute)
        } else {
            self.composite(|parser| {
                let text = parser.opaque_text(head)?;
                let ty = parser.optional_attribute_type(ty)?;
                Ok(Attribute::new(AttributeKind::Opaque(
                    Ident::new(head.dialect),
                    text,
                    ty,
                )))
            })
        }
    }

    /// Takes the rest of `!dialect.name...` or `!dialect<name...>`.
    fn registered<T>(
        &mut self,
        head: Head,
        noun: &str,
        known: &HashMap<&str, &EntityInfo<T>>,
    ) -> Result<T> {
        let parse = |parser: &mut Self, name: &str| match known.get(name) {
            Some(info) => (info.parse)(parser),
            None => {
                let hint = did_you_mean(name, known.keys().copied());
                let message = format_args!(
                    "the dialect '{}' has no {noun} '{name}'{hint}",
                    head.dialect
                );
                Err(parser.error_at(head.start, message))
            }
        };
        if head.is_pretty {
            return parse(self, &head.token[1..]);
        }
        self.angled(|parser| {
            let name = format!("{}.{}", head.dialect, parser.keyword()?);
            parse(parser, &name)
        })
    }

    /// Takes the rest of an unregistered dialect's type or attribute, and returns what that dialect
    /// would read.
    fn opaque_text(&mut self, head: Head) -> Result<OpaqueText> {
        let dialect = head.dialect;
        if dialect.is_empty()
            || dialect.starts_with(|first: char| first == '$' || first.is_ascii_digit())
            || dialect.contains('-')
        {
            return Err(self.error_at(
                head.start,
                format_args!("'{dialect}' cannot be the name of a dialect"),
            ));
        }
        if !self.context.allows_unregistered() {
            let message = format_args!(
                "'{}' is from the dialect '{dialect}', which is not registered; \
                 --allow-unregistered-dialect would keep it as text",
                head.token
            );
            return Err(self.error_at(head.start, message));
        }
        if self.byte(self.last_end) == b'<' {
            self.skip_balanced()?;
        }
        // One byte for the `!` or `#`, and one for the `.` or `<`.
        let start = head.start + dialect.len() + 2;
        let end = self.last_end;
        let text = self.with_references(
            start..end - usize::from(!head.is_pretty),
            head.start + head.token.len(),
        )?;
        self.advance_to(end);
        Ok(text)
    }

    /// Takes `<`, and any text up to its partner in which brackets match and strings end.
    fn skip_balanced(&mut self) -> Result {
        let mut open = Vec::new();
        let mut at = self.at;
        loop {
            match self.byte(at) {
                // As in a constraint of an `affine_set`.
                b'>' | b'<'
                    if self.byte(at + 1) == b'=' && matches!(open.last(), Some((b')', _))) => {}
                b'<' => open.push((b'>', at)),
                b'[' => open.push((b']', at)),
                b'(' => open.push((b')', at)),
                b'{' => open.push((b'}', at)),
                b'-' if self.byte(at + 1) == b'>' => at += 1,
                b'"' => {
                    self.at = at;
                    self.bytes()?;
                    at = self.last_end - 1;
                }
                found @ (b'>' | b']' | b')' | b'}' | 0) => {
                    let (wanted, opened) =
                        open.pop().expect("the loop ends with the first bracket");
                    if found != wanted {
                        let opener = self.byte(opened) as char;
                        let closer = wanted as char;
                        return Err(self.error_at(
                            opened,
                            format_args!("this '{opener}' has no matching '{closer}'"),
                        ));
                    }
                    if open.is_empty() {
                        self.advance_to(at + 1);
                        return Ok(());
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }
}
