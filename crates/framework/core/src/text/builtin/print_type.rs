//! Writing types.

use crate::{DYNAMIC, OpaqueText, Printer, Signedness, Type, TypeKind};

impl Printer<'_> {
    /// Writes `ty` itself, even if it has an alias.
    pub(super) fn write_type(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Integer(width, signedness) => {
                self.text(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer((*width).into());
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(format) => self.text(format.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(part) => self.list("complex<", ">", [*part], Self::ty),
            TypeKind::Tuple(types) => self.list("tuple<", ">", types.iter().copied(), Self::ty),
            TypeKind::Function(function) => self.function_type(&function.inputs, &function.results),
            TypeKind::Vector(vector) => {
                self.text("vector<");
                for (&size, &is_scalable) in vector.shape.iter().zip(&vector.scalable) {
                    self.text(if is_scalable { "[" } else { "" });
                    self.integer(size);
                    self.text(if is_scalable { "]x" } else { "x" });
                }
                self.ty(vector.element);
                self.text(">");
            }
            TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_) => {
                self.open_shaped_type("tensor<", ty);
                if let Some(encoding) = ty.as_tensor().and_then(|tensor| tensor.encoding) {
                    self.text(", ");
                    self.attribute(encoding);
                }
                self.text(">");
            }
            TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(..) => {
                self.open_shaped_type("memref<", ty);
                for attribute in ty
                    .as_memref()
                    .and_then(|memref| memref.layout)
                    .into_iter()
                    .chain(ty.memory_space())
                {
                    self.text(", ");
                    self.brief_attribute(attribute);
                }
                self.text(">");
            }
            TypeKind::Opaque(dialect, text) => self.opaque_entity("!", dialect.as_str(), text),
            TypeKind::Dialect(value) => {
                self.registered_entity("!", value.name(), |out| value.0.print(out))
            }
        }
    }

    /// Writes a type, and one of `dialect` without its `!dialect.`.
    pub fn short_type(&mut self, ty: Type, dialect: &str) {
        match ty.kind() {
            TypeKind::Dialect(value)
                if let Some((owner, mnemonic)) = value.name().split_once('.')
                    && owner == dialect =>
            {
                self.text(mnemonic);
                value.0.print(self);
            }
            _ => self.ty(ty),
        }
    }

    fn open_shaped_type(&mut self, opening: &str, ty: Type) {
        self.text(opening);
        if ty.shape().is_none() {
            self.text("*x");
        }
        for &size in ty.shape().unwrap_or_default() {
            self.size(size);
            self.text("x");
        }
        self.ty(ty.element());
    }

    /// Writes a number, or `?` for [`DYNAMIC`].
    pub(super) fn size(&mut self, size: i64) {
        if size == DYNAMIC {
            self.text("?")
        } else {
            self.integer(size)
        }
    }

    /// Writes a type or attribute with the full name `name`; `print` writes what follows the name.
    pub(super) fn registered_entity(
        &mut self,
        sigil: &str,
        name: &str,
        print: impl FnOnce(&mut Self),
    ) {
        let (dialect, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        self.out.extend([sigil, dialect, "."]);
        let start = self.out.len();
        self.text(mnemonic);
        print(self);
        self.enclose_unless_simple(start, |_| true);
    }

    /// Writes a type or attribute of a dialect that is not registered.
    pub(super) fn opaque_entity(&mut self, sigil: &str, dialect: &str, text: &OpaqueText) {
        self.out.extend([sigil, dialect, "."]);
        let start = self.out.len();
        self.opaque_text(text);
        self.enclose_unless_simple(start, is_one_group);
    }

    /// Turns `!dialect.body` into `!dialect<body>`, unless the body, which is the output from `start`
    /// on, is a name with an optional `<...>` that `can_follow_name`.
    fn enclose_unless_simple(&mut self, start: usize, can_follow_name: fn(&str) -> bool) {
        let body = &self.out[start..];
        let rest = body.trim_start_matches(|next: char| {
            next.is_ascii_alphanumeric() || next == '.' || next == '_'
        });
        let is_group = rest.starts_with('<') && rest.ends_with('>') && can_follow_name(rest);
        let is_simple = body.starts_with(|first: char| first.is_ascii_alphabetic())
            && (rest.is_empty() || is_group);
        // After a `-`, the closing bracket would be read as part of an arrow.
        if !is_simple && !body.ends_with('-') {
            self.out.replace_range(start - 1..start, "<");
            self.text(">");
        }
    }
}

/// Whether the `<` that starts `text` closes only at its end: so for `<a<b>>`, and not for `<a>, <b>`.
fn is_one_group(text: &str) -> bool {
    let mut angles = 0;
    let mut other_brackets = 0;
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'(' | b'[' | b'{' => other_brackets += 1,
            b')' | b']' | b'}' => other_brackets -= 1,
            b'<' if other_brackets == 0 => angles += 1,
            b'>' if other_brackets == 0 => angles -= 1,
            b'-' => _ = bytes.next_if_eq(&b'>'),
            b'"' => skip_string(&mut bytes),
            _ => {}
        }
        if angles == 0 {
            return bytes.next().is_none();
        }
    }
    false
}

/// Takes the rest of a string literal, after its opening quote.
fn skip_string(bytes: &mut impl Iterator<Item = u8>) {
    while bytes.find(|byte| b"\"\\".contains(byte)) == Some(b'\\') {
        bytes.next();
    }
}
