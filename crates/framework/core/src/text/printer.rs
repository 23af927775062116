//! The output buffer, and the text of tokens.

use foldhash::HashMap;

use super::builtin::Aliases;
use super::holes::{Form, Hole, Holes, Visit};
use crate::entity::Entity;
use crate::lexical::{KEYWORD_BYTES, starts_keyword};
use crate::{Attribute, PrintLimits, Type};

/// Writes tokens, types and attributes. It works with `write!`, and never fails.
pub struct Printer<'a> {
    pub(super) out: String,
    pub(super) mode: Mode<'a>,
    pub(super) limits: PrintLimits,
    /// The text of the types that do not depend on aliases.
    type_texts: HashMap<Type, Box<str>>,
}

/// What to do with a type or attribute whose text depends on the whole module.
pub(super) enum Mode<'a> {
    /// Leave a hole, to be filled in the order of the text. So ops are printed in parallel, although
    /// aliases, resources and distinct attributes are numbered in order of first use.
    Deferred(Holes),
    /// Write it, using these aliases.
    Direct(&'a mut Aliases),
}

impl<'a> Printer<'a> {
    pub(super) fn new(mode: Mode<'a>, limits: PrintLimits) -> Self {
        Self {
            out: String::new(),
            mode,
            limits,
            type_texts: HashMap::default(),
        }
    }

    /// A printer that leaves no holes.
    pub(super) fn direct(aliases: &'a mut Aliases) -> Self {
        let limits = aliases.limits;
        Self::new(Mode::Direct(aliases), limits)
    }

    /// The module's tables, unless they are not known yet.
    pub(super) fn known_aliases(&mut self) -> Option<&mut Aliases> {
        match &mut self.mode {
            Mode::Direct(aliases) => Some(aliases),
            Mode::Deferred(_) => None,
        }
    }

    /// The text that `print` writes, with no aliases.
    pub(crate) fn standalone(print: impl FnOnce(&mut Printer)) -> String {
        let mut aliases = Aliases::default();
        let mut printer = Printer::direct(&mut aliases);
        print(&mut printer);
        printer.out
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        // Most tokens are too short to be worth a call to copy them.
        match text.len() {
            1 => self.out.push_str(&text[..1]),
            2 => self.out.push_str(&text[..2]),
            3 => self.out.push_str(&text[..3]),
            _ => self.out.push_str(text),
        }
    }

    /// Lets `write!` be used with no result to handle.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        // Writing to a string fails only if a `Display` implementation invents an error.
        std::fmt::Write::write_fmt(&mut self.out, arguments).expect("formatting into a string");
    }

    /// Writes a decimal integer.
    #[inline]
    pub fn integer(&mut self, value: i64) {
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    /// Writes a string literal.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) {
        self.out.push('"');
        for &byte in bytes.as_ref() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte as char),
                _ => {
                    let digit = |half: u8| char::from(b"0123456789ABCDEF"[usize::from(half)]);
                    self.out.extend(['\\', digit(byte >> 4), digit(byte & 15)]);
                }
            }
        }
        self.out.push('"');
    }

    /// Writes `name` as a keyword if it is one, or else as a string literal.
    pub fn name(&mut self, name: &str) {
        let is_keyword = name.bytes().next().is_some_and(starts_keyword)
            && name.bytes().all(|byte| KEYWORD_BYTES[byte as usize]);
        if is_keyword {
            self.text(name)
        } else {
            self.string(name)
        }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: &str) {
        self.text("@");
        self.name(name);
    }

    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        if let Some(text) = self.type_texts.get(&ty) {
            self.out.push_str(text);
            return;
        }
        let start = self.out.len();
        self.entity(ty.into(), Form::Full);
        if !ty.extent().is_contextual && self.out.len() - start < 256 {
            self.type_texts.insert(ty, self.out[start..].into());
        }
    }

    /// Writes an attribute.
    pub fn attribute(&mut self, attribute: Attribute) {
        self.entity(attribute.into(), Form::Full);
    }

    /// Writes an attribute without its `: type`.
    pub fn untyped_attribute(&mut self, attribute: Attribute) {
        self.entity(attribute.into(), Form::Untyped);
    }

    pub(super) fn entity(&mut self, entity: Entity, form: Form) {
        let needs_hole = entity.extent().is_contextual || self.streamed(entity).is_some();
        match &mut self.mode {
            Mode::Deferred(holes) if needs_hole => {
                holes.places.push(Hole {
                    offset: self.out.len(),
                    entity,
                    form,
                });
                holes.visits.push(Visit {
                    entity,
                    may_follow: form == Form::Trailing,
                });
            }
            _ => self.write_entity(entity, form),
        }
    }

    /// Writes types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.separated(types, Self::ty);
    }

    /// Writes the right side of a function type: one type alone, others in parentheses.
    pub fn result_types(&mut self, types: &[Type]) {
        match types {
            [only] if only.as_function().is_none() => self.ty(*only),
            _ => self.list("(", ")", types.iter().copied(), Self::ty),
        }
    }

    /// Writes ` -> types`, or nothing if there are none.
    pub fn optional_arrow_types(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.text(" -> ");
            self.result_types(types);
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.list("(", ") -> ", inputs.iter().copied(), Self::ty);
        self.result_types(results);
    }
}

/// Gives a printer its lists, whose items are written by a closure on that same printer.
macro_rules! list_methods {
    () => {
        /// Writes items with commas between them.
        pub fn separated<T>(
            &mut self,
            items: impl IntoIterator<Item = T>,
            mut print: impl FnMut(&mut Self, T),
        ) {
            for (index, item) in items.into_iter().enumerate() {
                if index > 0 {
                    self.text(", ");
                }
                print(self, item);
            }
        }

        /// Writes `open`, items with commas between them, and `close`.
        pub fn list<T>(
            &mut self,
            open: &str,
            close: &str,
            items: impl IntoIterator<Item = T>,
            print: impl FnMut(&mut Self, T),
        ) {
            self.text(open);
            self.separated(items, print);
            self.text(close);
        }
    };
}
pub(super) use list_methods;

impl Printer<'_> {
    list_methods!();
}
