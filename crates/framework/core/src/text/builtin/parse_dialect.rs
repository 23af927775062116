//! Reading what starts with `!` or `#`: aliases, and the types and attributes of dialects.

use crate::entity::Origin;
use crate::{
    Attribute, AttributeKind, Entity, EntityBase, Ident, OpaqueText, Parser, Result, Sort, Type,
    TypeKind, did_you_mean,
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
            let entity = self.composite(|parser| parser.registered(head, Sort::Type))?;
            Ok(entity.as_type().expect("the base is one of types"))
        } else {
            self.composite(|parser| {
                Ok(Type::new(TypeKind::Opaque(
                    Ident::new(head.dialect),
                    parser.opaque_text(head)?,
                )))
            })
        }
    }

    /// Takes a type. One of `dialect` may be written without its `!dialect.`.
    pub fn short_type(&mut self, dialect: &'a str) -> Result<Type> {
        let name = self.peek_keyword().map(|word| format!("{dialect}.{word}"));
        let Some(name) = name.filter(|name| self.context.base(Sort::Type, name).is_some()) else {
            return self.ty();
        };
        let head = Head {
            start: self.at,
            token: self.keyword()?,
            dialect,
            is_pretty: true,
        };
        let entity = self.composite(|parser| parser.after_name(head, Sort::Type, &name))?;
        Ok(entity.as_type().expect("the base is one of types"))
    }

    pub(super) fn dialect_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let head = self.head()?;
        if self.is_alias(head.token) {
            self.attribute_alias(head.token, head.start)
        } else if self.context.has_dialect(head.dialect) {
            let entity = self.composite(|parser| parser.registered(head, Sort::Attribute))?;
            // As in MLIR, a type may follow, and means nothing: an attribute knows its own.
            self.optional_attribute_type(ty)?;
            Ok(entity.to_attribute())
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
    fn registered(&mut self, head: Head, sort: Sort) -> Result<Entity> {
        if head.is_pretty {
            return self.after_name(head, sort, &head.token[1..]);
        }
        self.angled(|parser| {
            let name = format!("{}.{}", head.dialect, parser.keyword()?);
            parser.after_name(head, sort, &name)
        })
    }

    /// Takes what follows the full name of a registered type or attribute.
    fn after_name(&mut self, head: Head, sort: Sort, name: &str) -> Result<Entity> {
        let Some(base) = self.context.base(sort, name) else {
            let known = self.context.bases().filter(|base| base.sort() == sort);
            let hint = did_you_mean(name, known.map(EntityBase::name));
            let noun = sort.noun();
            let dialect = head.dialect;
            let message = format_args!("the dialect '{dialect}' has no {noun} '{name}'{hint}");
            return Err(self.error_at(head.start, message));
        };
        if let Origin::Derived { parse, .. } = base.0.origin {
            return parse(self);
        }

        // After a space, a `<` belongs to whatever follows `!dialect.name`.
        let is_attached = !head.is_pretty || self.at == self.last_end;
        let parameters = if let Some(format) = base.loaded_format() {
            format.parse(self)?
        } else if is_attached && self.is_at("<") {
            self.list("<", ">", Self::attribute)?
        } else {
            Vec::new()
        };
        base.build(&parameters)
            .map_err(|message| self.error_at(head.start, message))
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
