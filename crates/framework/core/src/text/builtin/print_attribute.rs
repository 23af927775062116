//! Writing attributes and locations.

use crate::entity::Entity;
use crate::text::holes::Form;
use crate::{
    Attribute, AttributeKind, Ident, LocationKind, OpaqueText, Printer, Signedness, StridedLayout,
    Type, TypeKind,
};

/// The most parts of a graph, such as debug information, that are spelt out as a tree.
const MAX_PARTS_IN_PLACE: u32 = 1 << 18;

/// When an attribute is followed by its `: type`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    Always,
    /// Unless it is a number that would be given that type anyway.
    UnlessDefault,
    Never,
}

impl Printer<'_> {
    /// Writes `entity` now, through its alias if it has one.
    pub(in crate::text) fn write_entity(&mut self, entity: Entity, form: Form) {
        match (entity, form) {
            (Entity::Attribute(location), Form::Trailing | Form::TrailingInline) => {
                self.text("loc(");
                if form == Form::Trailing {
                    self.nested_location(location)
                } else {
                    self.bare_location(location)
                }
                self.text(")");
            }
            (Entity::Attribute(attribute), Form::ResourceName)
                if let AttributeKind::DenseResource(resource, _) = &*attribute.kind() =>
            {
                let name = self.aliases().resource_name(resource);
                self.name(name.as_str());
            }
            _ if self.write_alias(entity) => {}
            _ if entity
                .shared_size()
                .is_some_and(|parts| parts > MAX_PARTS_IN_PLACE) =>
            {
                self.aliases().has_left_out_graph = true;
                write!(
                    self,
                    "{}<too large to write without aliases>",
                    entity.base()
                )
            }
            (Entity::Attribute(attribute), Form::Untyped) => {
                self.write_attribute(attribute, Typing::Never)
            }
            _ => self.write_in_full(entity),
        }
    }

    /// Writes `entity` itself, even if it has an alias.
    pub(super) fn write_in_full(&mut self, entity: Entity) {
        match entity {
            Entity::Type(ty) => self.write_type(ty),
            Entity::Attribute(attribute) => self.write_attribute(attribute, Typing::Always),
        }
    }

    /// Writes a part of an array or a memref type, where `i64` and `f64` go without saying.
    pub(super) fn brief_attribute(&mut self, attribute: Attribute) {
        if Entity::from(attribute).shared_size().is_some() {
            self.write_entity(attribute.into(), Form::Untyped);
        } else if !self.write_alias(attribute.into()) {
            self.write_attribute(attribute, Typing::UnlessDefault);
        }
    }

    /// Writes `{name = value, ...}`, in the given order.
    pub fn dictionary<'n>(&mut self, entries: impl IntoIterator<Item = (&'n str, Attribute)>) {
        self.list("{", "}", entries, |out, (name, value)| {
            out.name(name);
            if !matches!(&*value.kind(), AttributeKind::Unit) {
                out.text(" = ");
                out.attribute(value);
            }
        });
    }

    fn write_attribute(&mut self, attribute: Attribute, typing: Typing) {
        let mut has_default_type = false;
        match &*attribute.kind() {
            AttributeKind::Unit => self.text("unit"),
            AttributeKind::Integer(value, Type::I1) => return self.bool(!value.is_zero()),
            AttributeKind::Integer(value, ty) => {
                let is_unsigned = matches!(ty.kind(), TypeKind::Integer(_, Signedness::Unsigned));
                value.write_decimal(!is_unsigned, &mut self.out);
                has_default_type = *ty == Type::I64;
            }
            AttributeKind::Float(value) => {
                let is_hexadecimal = value.write(&mut self.out);
                has_default_type = !is_hexadecimal && attribute.ty() == Some(Type::F64);
            }
            AttributeKind::String(bytes, _) => self.string(bytes),
            AttributeKind::Type(ty) => self.ty(*ty),
            AttributeKind::Array(elements) => {
                self.list("[", "]", elements.iter().copied(), Self::brief_attribute)
            }
            AttributeKind::Dictionary(entries) => {
                self.dictionary(entries.iter().map(|&(name, value)| (name.as_str(), value)));
            }
            AttributeKind::SymbolRef(names) => self.symbol_ref(names),
            AttributeKind::AffineMap(map) => write!(self, "affine_map<{map}>"),
            AttributeKind::IntegerSet(set) => write!(self, "affine_set<{set}>"),
            AttributeKind::Strided(layout) => self.strided_layout(layout),
            AttributeKind::DenseArray(array) => self.dense_array(array),
            _ if self.is_elided(attribute) => self.text("dense_resource<__elided__>"),
            AttributeKind::Dense(_) | AttributeKind::DenseStrings(_) => {
                self.list("dense<", ">", [attribute], Self::elements)
            }
            AttributeKind::Sparse(sparse) => self.sparse_elements(sparse),
            AttributeKind::DenseResource(resource, _) => {
                let name = self.aliases().resource_name(resource);
                self.list("dense_resource<", ">", [name.as_str()], Self::name);
            }
            AttributeKind::Distinct(distinct) => {
                let number = self.aliases().distinct_number(attribute);
                write!(self, "distinct[{number}]");
                self.list(
                    "<",
                    ">",
                    (!distinct.is_bare()).then(|| distinct.referenced()),
                    Self::attribute,
                );
            }
            AttributeKind::Location(_) => self.write_entity(attribute.into(), Form::TrailingInline),
            AttributeKind::Opaque(dialect, text, _) => {
                self.opaque_entity("#", dialect.as_str(), text)
            }
            AttributeKind::Enum(value) => {
                self.registered_entity("#", value.name(), |out| value.print(out))
            }
            AttributeKind::Dialect(value) => {
                self.registered_entity("#", value.name(), |out| value.0.print(out))
            }
        }
        let needs_type =
            typing == Typing::Always || (typing == Typing::UnlessDefault && !has_default_type);
        if needs_type && let Some(ty) = attribute.ty().filter(|&ty| ty != Type::NONE) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    pub(crate) fn opaque_text(&mut self, opaque: &OpaqueText) {
        let mut written = 0;
        for &(offset, entity) in &opaque.references {
            self.text(&opaque.text[written..offset]);
            written = offset;
            match entity {
                Entity::Attribute(attribute)
                    if attribute.is_location() && self.out.ends_with("loc(") =>
                {
                    self.nested_location(attribute)
                }
                _ => self.write_entity(entity, Form::Full),
            }
        }
        self.text(&opaque.text[written..]);
    }

    pub(super) fn bool(&mut self, value: bool) {
        self.text(if value { "true" } else { "false" });
    }

    fn symbol_ref(&mut self, names: &[Ident]) {
        for (index, name) in names.iter().enumerate() {
            self.text(if index > 0 { "::" } else { "" });
            self.symbol_name(name.as_str());
        }
    }

    fn strided_layout(&mut self, layout: &StridedLayout) {
        self.list("strided<[", "]", layout.strides.iter().copied(), Self::size);
        if layout.offset != 0 {
            self.text(", offset: ");
            self.size(layout.offset);
        }
        self.text(">");
    }

    fn nested_location(&mut self, location: Attribute) {
        if !self.write_alias(location.into()) {
            self.bare_location(location);
        }
    }

    /// Writes what stands inside `loc(...)`.
    fn bare_location(&mut self, location: Attribute) {
        match &location.as_location().unwrap_or(LocationKind::Unknown) {
            LocationKind::Unknown => self.text("unknown"),
            LocationKind::File { file, start, end } => self.file_location(*file, *start, *end),
            LocationKind::Name(name, child) => {
                self.string(name.as_str());
                if let Some(child) =
                    child.filter(|child| child.as_location() != Some(LocationKind::Unknown))
                {
                    self.list("(", ")", [child], Self::nested_location);
                }
            }
            LocationKind::CallSite(callee, caller) => {
                self.text("callsite(");
                self.nested_location(*callee);
                self.text(" at ");
                self.nested_location(*caller);
                self.text(")");
            }
            LocationKind::Fused(locations, metadata) => {
                self.text("fused");
                if metadata.is_some() {
                    self.list("<", ">", *metadata, Self::attribute);
                }
                self.list("[", "]", locations.iter().copied(), Self::nested_location);
            }
        }
    }

    fn file_location(&mut self, file: Ident, start: (u32, u32), end: (u32, u32)) {
        self.string(file.as_str());
        for number in [start.0, start.1] {
            self.text(":");
            self.integer(number.into());
        }
        if end.0 != start.0 {
            write!(self, " to {}:{}", end.0, end.1);
        } else if end.1 != start.1 {
            write!(self, " to :{}", end.1);
        }
    }
}
