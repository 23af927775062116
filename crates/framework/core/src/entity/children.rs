//! Rebuilding a type or attribute around other children, as the conversion of a nested type needs.

use foldhash::HashMap;

use super::{Children, Entity, Parameter, builtin};
use crate::{Attribute, AttributeKind, DenseStrings, DialectValue, OpaqueText, Type, TypeKind};

impl Entity {
    /// The same, with what `map` gives for each type and attribute directly inside it. The error
    /// says why there is no such entity, as when a vector would hold a tensor.
    pub fn map_children(self, mut map: impl FnMut(Entity) -> Entity) -> Result<Self, String> {
        if self.shared_size().is_some() {
            return Ok(self);
        }
        // Looking first leaves an entity that does not change, even a distinct one, as it is.
        let mut replacements = HashMap::default();
        self.for_each_child(&mut |child| {
            replacements.entry(child).or_insert_with(|| map(child));
        });
        if replacements.iter().all(|(old, new)| old == new) {
            return Ok(self);
        }

        let mut replace = |child| replacements.get(&child).copied().unwrap_or(child);
        let children = &mut Children(&mut replace);
        let mapped = match self {
            Self::Type(ty) => map_type(ty, children),
            Self::Attribute(attribute) => map_attribute(attribute, children),
        };
        mapped.unwrap_or_else(|| Err(format!("{self} cannot hold what its parts have become")))
    }

    /// Replaces types at any depth, inner ones first. `replace` is asked once about each type, and
    /// gives `None` to keep it.
    pub fn replace_types(
        self,
        mut replace: impl FnMut(Type) -> Option<Type>,
    ) -> Result<Self, String> {
        self.replace_within(&mut replace, &mut HashMap::default())
    }

    fn replace_within(
        self,
        replace: &mut dyn FnMut(Type) -> Option<Type>,
        done: &mut HashMap<Entity, Entity>,
    ) -> Result<Self, String> {
        if let Some(&replaced) = done.get(&self) {
            return Ok(replaced);
        }
        let mut children = Vec::new();
        self.for_each_child(&mut |child| children.push(child));
        for child in children {
            child.replace_within(replace, done)?;
        }

        let replaced = match self.map_children(|child| done[&child])? {
            Self::Type(ty) => Self::Type(replace(ty).unwrap_or(ty)),
            attribute => attribute,
        };
        done.insert(self, replaced);
        Ok(replaced)
    }
}

impl Type {
    /// See [`Entity::replace_types`].
    pub fn replace_types(self, replace: impl FnMut(Type) -> Option<Type>) -> Result<Self, String> {
        let replaced = Entity::from(self).replace_types(replace)?;
        Ok(replaced.as_type().expect("a type is replaced by a type"))
    }
}

impl Attribute {
    /// See [`Entity::replace_types`].
    pub fn replace_types(self, replace: impl FnMut(Type) -> Option<Type>) -> Result<Self, String> {
        let replaced = Entity::from(self).replace_types(replace)?;
        Ok(replaced.to_attribute())
    }
}

/// `None` where a child has become something that its place cannot hold at all, and an error where
/// the whole is invalid.
type Mapped = Option<Result<Entity, String>>;

fn map_type(ty: Type, children: &mut Children) -> Mapped {
    let kind = match ty.kind() {
        TypeKind::Integer(..) | TypeKind::Index | TypeKind::Float(_) | TypeKind::None => {
            return Some(Ok(ty.into()));
        }
        TypeKind::Dialect(value) => return map_dialect_value(value, children),
        TypeKind::Complex(element) => TypeKind::Complex(children.ty(*element)?),
        TypeKind::Tuple(types) => TypeKind::Tuple(types.map_children(children)?),
        TypeKind::Function(function) => {
            let inputs = function.inputs.map_children(children)?;
            let results = function.results.map_children(children)?;
            return Some(Ok(Type::function(inputs, results).into()));
        }
        TypeKind::Vector(vector) => {
            let mut vector = vector.clone();
            vector.element = children.ty(vector.element)?;
            TypeKind::Vector(vector)
        }
        TypeKind::Tensor(tensor) => {
            let mut tensor = tensor.clone();
            tensor.element = children.ty(tensor.element)?;
            tensor.encoding = tensor.encoding.map_children(children)?;
            TypeKind::Tensor(tensor)
        }
        TypeKind::MemRef(memref) => {
            let mut memref = memref.clone();
            memref.element = children.ty(memref.element)?;
            memref.layout = memref.layout.map_children(children)?;
            memref.space = memref.space.map_children(children)?;
            TypeKind::MemRef(memref)
        }
        TypeKind::UnrankedTensor(element) => TypeKind::UnrankedTensor(children.ty(*element)?),
        TypeKind::UnrankedMemRef(element, space) => {
            TypeKind::UnrankedMemRef(children.ty(*element)?, space.map_children(children)?)
        }
        TypeKind::Opaque(dialect, text) => TypeKind::Opaque(*dialect, map_text(text, children)),
    };
    Some(Type::checked(kind).map(Entity::from))
}

fn map_attribute(attribute: Attribute, children: &mut Children) -> Mapped {
    let kind = match &*attribute.kind() {
        AttributeKind::Dialect(value) => return map_dialect_value(value, children),
        AttributeKind::Integer(value, ty) => {
            return Some(builtin::integer(value.clone(), children.ty(*ty)?).map(Entity::from));
        }
        AttributeKind::Location(location) => {
            let mapped = location.map_children(|child| children.attribute(child));
            return Some(builtin::location(mapped).map(Entity::from));
        }
        AttributeKind::Distinct(distinct) => AttributeKind::Distinct(
            distinct.referring_to(children.attribute(distinct.referenced())),
        ),
        AttributeKind::String(bytes, ty) => {
            AttributeKind::String(bytes.clone(), ty.map_children(children)?)
        }
        AttributeKind::Type(ty) => AttributeKind::Type(children.ty(*ty)?),
        AttributeKind::Array(elements) => AttributeKind::Array(elements.map_children(children)?),
        AttributeKind::Dictionary(entries) => {
            let mut entries = entries.clone();
            for (_, value) in &mut entries {
                *value = children.attribute(*value);
            }
            AttributeKind::Dictionary(entries)
        }
        AttributeKind::Opaque(dialect, text, ty) => AttributeKind::Opaque(
            *dialect,
            map_text(text, children),
            ty.map_children(children)?,
        ),
        AttributeKind::Dense(dense) => {
            AttributeKind::Dense(dense.reshaped(map_shape(dense.ty(), children)?))
        }
        AttributeKind::DenseStrings(dense) => {
            let ty = map_shape(dense.ty(), children)?;
            AttributeKind::DenseStrings(DenseStrings::new(ty, dense.stored().to_vec()))
        }
        AttributeKind::DenseResource(resource, ty) => {
            AttributeKind::DenseResource(resource.clone(), map_shape(*ty, children)?)
        }
        // Its coordinates fit no other type.
        AttributeKind::Sparse(_) => return None,
        _ => return Some(Ok(attribute.into())),
    };
    Some(Ok(Attribute::new(kind).into()))
}

/// The new type of stored elements, if they still fit it.
fn map_shape(old: Type, children: &mut Children) -> Option<Type> {
    let new = children.ty(old)?;
    let fits = new.element() == old.element()
        && new.element_count().is_some()
        && new.element_count() == old.element_count();
    fits.then_some(new)
}

fn map_text(text: &OpaqueText, children: &mut Children) -> OpaqueText {
    let mut text = text.clone();
    for (_, reference) in &mut text.references {
        *reference = children.0(*reference);
    }
    text
}

fn map_dialect_value(value: &DialectValue, children: &mut Children) -> Mapped {
    let parameters = value.0.mapped_parameters(children)?;
    Some(value.0.base().build(&parameters))
}
