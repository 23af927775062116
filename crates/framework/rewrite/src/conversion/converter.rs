//! What types and attributes become.

use std::sync::PoisonError;

use crossbeam_utils::sync::ShardedLock;
use foldhash::HashMap;
use laminir_core::{Attribute, Entity, Type, TypeKind, Value};

use crate::Rewriter;

type TypeRule = dyn Fn(Type, &TypeConverter) -> Option<Vec<Type>> + Send + Sync;
type AttributeRule = dyn Fn(Attribute, &TypeConverter) -> Option<Attribute> + Send + Sync;
type Cast = dyn Fn(&mut Rewriter, &[Value], &[Type]) -> Option<Vec<Value>> + Send + Sync;

/// Which casts a materialization is asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// From converted values back to the type that they came from.
    Source,
    /// From a value to what its type becomes.
    Target,
    Any,
}

/// Says what each type becomes in a [`Conversion`](crate::Conversion): another, several, or none.
///
/// Of several rules, the one that was added last is asked first. Where none answers, the types
/// inside a type or attribute are converted, at any depth. A function type or a tuple takes all the
/// parts of a type that splits; no other type can hold one.
///
/// ```
/// # use laminir_core::*; use laminir_rewrite::*;
/// let types = TypeConverter::default()
///     .rule(|ty, _| (ty == Type::INDEX).then_some(Type::I32))
///     .split(|ty, _| (ty == Type::I64).then(|| vec![Type::I32; 2]));
/// let buffer = Type::from(MemRefType::new([4], Type::INDEX));
/// let function = Type::function([buffer, Type::I64], []);
/// assert_eq!(types.convert(function).to_string(), "(memref<4xi32>, i32, i32) -> ()");
/// ```
#[derive(Default)]
pub struct TypeConverter {
    rules: Vec<Box<TypeRule>>,
    attribute_rules: Vec<Box<AttributeRule>>,
    pub(super) materializations: Vec<(Direction, Box<Cast>)>,
    known_types: Memo<Type, &'static [Type]>,
    known_attributes: Memo<Attribute, Attribute>,
}

/// An error says why there is no conversion. All threads ask about every op, and with this lock they
/// share no counter of readers.
type Memo<K, V> = ShardedLock<HashMap<K, Result<V, String>>>;

fn remembered<K: std::hash::Hash + Eq, V: Clone>(
    memo: &Memo<K, V>,
    key: K,
    find: impl FnOnce() -> Result<V, String>,
) -> Result<V, String> {
    if let Some(known) = memo
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .get(&key)
    {
        return known.clone();
    }
    let found = find();
    memo.write()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(key, found.clone());
    found
}

impl TypeConverter {
    /// Adds a rule that turns a type into one other. It is given the converter for the types inside
    /// its own.
    #[must_use]
    pub fn rule(
        self,
        rule: impl Fn(Type, &TypeConverter) -> Option<Type> + Send + Sync + 'static,
    ) -> Self {
        self.split(move |ty, types| rule(ty, types).map(|only| vec![only]))
    }

    /// Adds a rule that turns a type into any number of others. Each value of that type then
    /// becomes as many [parts](Rewriter::parts).
    #[must_use]
    pub fn split(
        mut self,
        rule: impl Fn(Type, &TypeConverter) -> Option<Vec<Type>> + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(Box::new(rule));
        self.forgetting()
    }

    /// Adds a rule for attributes. Without one, a number or a list of elements keeps its type.
    #[must_use]
    pub fn attribute_rule(
        mut self,
        rule: impl Fn(Attribute, &TypeConverter) -> Option<Attribute> + Send + Sync + 'static,
    ) -> Self {
        self.attribute_rules.push(Box::new(rule));
        self.forgetting()
    }

    fn forgetting(self) -> Self {
        Self {
            known_types: Memo::default(),
            known_attributes: Memo::default(),
            ..self
        }
    }

    /// Adds a way to put converted values together as one of the type that they came from, for the
    /// ops that stay as they are.
    #[must_use]
    pub fn source(
        self,
        build: impl Fn(&mut Rewriter, &[Value], Type) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        self.materialization(Direction::Source, move |rw, parts, types| {
            Some(vec![build(rw, parts, types[0])?])
        })
    }

    /// Adds a way to get values of the converted types from the result of an op that stays as it is.
    #[must_use]
    pub fn target(
        self,
        build: impl Fn(&mut Rewriter, Value, &[Type]) -> Option<Vec<Value>> + Send + Sync + 'static,
    ) -> Self {
        self.materialization(Direction::Target, move |rw, values, types| {
            build(rw, values[0], types)
        })
    }

    /// Adds a way to build one value of another type from a given one, in either direction.
    #[must_use]
    pub fn bridge(
        self,
        build: impl Fn(&mut Rewriter, Value, Type) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        self.materialization(Direction::Any, move |rw, values, types| {
            match (values, types) {
                (&[value], &[ty]) => Some(vec![build(rw, value, ty)?]),
                _ => None,
            }
        })
    }

    fn materialization(
        mut self,
        direction: Direction,
        build: impl Fn(&mut Rewriter, &[Value], &[Type]) -> Option<Vec<Value>> + Send + Sync + 'static,
    ) -> Self {
        self.materializations.push((direction, Box::new(build)));
        self
    }

    /// What `ty` becomes, if that is one type, and otherwise `ty`.
    pub fn convert(&self, ty: Type) -> Type {
        match self.parts(ty) {
            Ok(&[only]) => only,
            _ => ty,
        }
    }

    /// All that `ty` becomes. The error says why it cannot hold what the types in it become.
    pub fn parts(&self, ty: Type) -> Result<&'static [Type], String> {
        remembered(&self.known_types, ty, || {
            let by_rule = self.rules.iter().rev().find_map(|rule| rule(ty, self));
            let parts = match by_rule {
                Some(parts) => parts,
                None => vec![self.convert_within(ty)?],
            };
            // Types are never freed, so a function type can lend its list for good.
            let holder = Type::function(parts, []).as_function();
            Ok(&holder.expect("it was just made").inputs[..])
        })
    }

    /// The [`parts`](Self::parts) of each of `types`, in one list.
    pub fn all_parts(&self, types: &[Type]) -> Result<Vec<Type>, String> {
        let mut all = Vec::new();
        for &ty in types {
            all.extend(self.parts(ty)?);
        }
        Ok(all)
    }

    /// Whether `ty` stays as it is.
    pub fn is_legal(&self, ty: Type) -> bool {
        self.parts(ty) == Ok(&[ty])
    }

    /// What `attribute` becomes.
    pub fn convert_attribute(&self, attribute: Attribute) -> Result<Attribute, String> {
        remembered(&self.known_attributes, attribute, || {
            let mut rules = self.attribute_rules.iter().rev();
            match rules.find_map(|rule| rule(attribute, self)) {
                Some(converted) => Ok(converted),
                None if attribute.ty().is_some() => Ok(attribute),
                None => Ok(self.convert_children(attribute.into())?.to_attribute()),
            }
        })
    }

    fn convert_within(&self, ty: Type) -> Result<Type, String> {
        Ok(match ty.kind() {
            TypeKind::Function(function) => Type::function(
                self.all_parts(&function.inputs)?,
                self.all_parts(&function.results)?,
            ),
            TypeKind::Tuple(elements) => Type::new(TypeKind::Tuple(self.all_parts(elements)?)),
            _ => self.convert_children(ty.into())?.as_type().unwrap_or(ty),
        })
    }

    fn convert_children(&self, entity: Entity) -> Result<Entity, String> {
        let mut first_error = None;
        let mapped = entity.map_children(|child| {
            let converted = match child {
                Entity::Attribute(attribute) => self.convert_attribute(attribute).map(Entity::from),
                Entity::Type(ty) => self.parts(ty).and_then(|parts| match *parts {
                    [only] => Ok(only.into()),
                    _ => Err(format!(
                        "{ty} becomes {} types, and {entity} has room for one",
                        parts.len()
                    )),
                }),
            };
            converted.unwrap_or_else(|error| {
                first_error.get_or_insert(error);
                child
            })
        });
        first_error.map_or(mapped, Err)
    }
}
