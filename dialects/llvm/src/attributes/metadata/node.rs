//! The value of a record.

use std::any::Any;
use std::hash::{Hash, Hasher};

use laminir::__private::{EntityClass, EntityValue, Implementation};
use laminir::prelude::*;
use laminir::{Alias, Children, DialectValue, Entity, EntityBase, Sort};

use super::schema::{Class, Schema};

/// A record, such as `#llvm.di_file<"a.c" in "/">`.
///
/// Each field reads as an attribute: a bare number or a set of flags as an `i64`, a keyword as a
/// string, and a list as an array.
pub struct Node {
    pub(super) schema: &'static Schema,
    pub(super) values: Vec<Option<Attribute>>,
    /// The records in it when it is spelt out, and itself.
    size: u32,
}

impl Node {
    pub(super) const INTERFACES: &[Implementation] =
        &[Implementation::of_entity::<Self, dyn Alias>()];

    /// The record that `attribute` is.
    pub fn of(attribute: Attribute) -> Option<&'static Self> {
        attribute.get()
    }

    /// Its kind, such as `di_file`.
    pub fn name(&self) -> &'static str {
        &self.schema.info.name["llvm.".len()..]
    }

    /// The fields that are set, in the order of their declaration.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, Attribute)> {
        let all = self.schema.fields.iter().zip(&self.values);
        all.filter_map(|(field, &value)| Some((field.name, value?)))
    }

    /// A field, if it is set.
    pub fn get(&self, field: &str) -> Option<Attribute> {
        self.fields()
            .find(|found| found.0 == field)
            .map(|found| found.1)
    }

    /// A field that is a string or a keyword.
    pub fn text(&self, field: &str) -> Option<&'static str> {
        self.get(field)?.as_str()
    }

    /// A field that is an integer.
    pub fn number(&self, field: &str) -> Option<i64> {
        self.get(field)?.as_i64()
    }

    /// A field that is a list. One that is not set is empty.
    pub fn list(&self, field: &str) -> &'static [Attribute] {
        self.get(field)
            .and_then(Attribute::as_array)
            .unwrap_or_default()
    }
}

impl Schema {
    pub(super) fn accept(_: &[Option<Attribute>]) -> Result<(), String> {
        Ok(())
    }

    pub(super) fn admits(&self, attribute: Attribute) -> bool {
        Node::of(attribute).is_some_and(|node| std::ptr::eq(node.schema, self))
    }

    /// The record with a value, or none, for each field.
    pub(super) fn of_values(
        &'static self,
        mut values: Vec<Option<Attribute>>,
    ) -> Result<Attribute, String> {
        for (field, slot) in self.fields.iter().zip(&mut values) {
            let name = field.name;
            match *slot {
                None if field.is_required => return Err(format!("'{name}' is missing")),
                Some(value) if !field.class.admits(value) => {
                    return Err(format!(
                        "'{name}' must be {}, not {value}",
                        field.class.describe()
                    ));
                }
                Some(value) if !field.is_required && field.class.is_left_out(value) => *slot = None,
                _ => {}
            }
        }
        (self.verify)(&values)?;
        let mut node = Node {
            schema: self,
            values,
            size: 1,
        };
        let mut size = 1u32;
        node.for_each_child(&mut |child| {
            let inner = Node::of(child.to_attribute()).map_or(0, |inner| inner.size);
            size = size.saturating_add(inner);
        });
        node.size = size;
        let value = DialectValue::new(node);
        Ok(Attribute::new(AttributeKind::Dialect(value)))
    }

    pub(super) fn of_named(
        &'static self,
        fields: &[(&str, Attribute)],
    ) -> Result<Attribute, String> {
        let mut values = vec![None; self.fields.len()];
        for &(name, value) in fields {
            let position = self.fields.iter().position(|field| field.name == name);
            let position =
                position.ok_or_else(|| format!("#{} has no '{name}'", self.info.name))?;
            values[position] = Some(value);
        }
        self.of_values(values)
    }

    pub(super) fn of_parameters(&'static self, parameters: &[Attribute]) -> Result<Entity, String> {
        let values = parameters
            .iter()
            .map(|&it| Parameter::from_attribute(it).flatten());
        self.of_values(values.collect()).map(Entity::from)
    }
}

impl Class {
    fn admits(self, value: Attribute) -> bool {
        let number = i64::decode(value);
        match self {
            Self::Unsigned(bits) => number.is_some_and(|it| it as u64 <= u64::MAX >> (64 - bits)),
            Self::Count | Self::Signed => number.is_some(),
            Self::Text => value.as_bytes().is_some(),
            Self::Truth => bool::decode(value).is_some(),
            Self::Dwarf(names) => value.as_str().is_some_and(|name| names.contains(name)),
            Self::Choice(words) => value.as_str().is_some_and(|word| words.contains(&word)),
            Self::Bits(flags) => {
                let all = flags.iter().fold(0, |all, flag| all | flag.1);
                number.is_some_and(|bits| bits & !all == 0)
            }
            Self::Operation => match value.as_array() {
                Some([name, arguments @ ..]) => {
                    let is_argument = |&it| Self::Count.admits(it) || ENCODING.admits(it);
                    OPERATION.admits(*name) && arguments.iter().all(is_argument)
                }
                _ => false,
            },
            Self::Such(_, test) => test(value),
            Self::Record(schema) => schema().admits(value),
            Self::List(item) | Self::Braced(item) => {
                let items = value.as_array();
                items.is_some_and(|items| items.iter().all(|&it| item.admits(it)))
            }
        }
    }

    pub(super) fn describe(self) -> String {
        match self {
            Self::Unsigned(bits) => format!("a number of at most {bits} bits"),
            Self::Count | Self::Signed => "a number".into(),
            Self::Text => "a string".into(),
            Self::Truth => "true or false".into(),
            Self::Dwarf(names) => format!("one of the names that start with {}", names.prefix),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::Bits(flags) => {
                let words: Vec<_> = flags.iter().map(|flag| flag.0).collect();
                format!("some of {}", words.join(", "))
            }
            Self::Operation => "an operation such as DW_OP_deref".into(),
            Self::Such(words, _) => words.into(),
            Self::Record(schema) => format!("a #{}", schema().info.name),
            Self::List(item) | Self::Braced(item) => {
                format!("a list in which each item is {}", item.describe())
            }
        }
    }

    /// Whether text has the value as an attribute. A line number is none, so no conversion of types
    /// changes it.
    fn holds_child(self) -> bool {
        matches!(self, Self::Such(..) | Self::Record(_))
    }

    fn holds_list_of_children(self) -> bool {
        matches!(self, Self::List(item) | Self::Braced(item) if item.holds_child())
    }

    /// Whether an optional field with this value is the same as one with none.
    fn is_left_out(self, value: Attribute) -> bool {
        match self {
            Self::Unsigned(_) | Self::Truth | Self::Bits(_) => value.is_zero(),
            Self::Choice(words) => value.as_str() == Some(words[0]),
            Self::List(_) => value.as_array().is_some_and(<[_]>::is_empty),
            _ => false,
        }
    }
}

pub(super) const OPERATION: Class = Class::Dwarf(super::dwarf::OPERATIONS);
pub(super) const ENCODING: Class = Class::Dwarf(super::dwarf::ENCODINGS);

impl Alias for Node {
    fn alias(&self) -> Option<String> {
        self.schema.has_alias.then(|| self.name().into())
    }
}

impl EntityClass for Node {
    const SORT: Sort = Sort::Attribute;

    fn of(entity: Entity) -> Option<&'static Self> {
        entity.to_attribute().get()
    }
}

impl EntityValue for Node {
    fn base(&self) -> EntityBase {
        EntityBase(self.schema.info)
    }

    fn parameters(&self) -> Vec<Attribute> {
        self.values.iter().map(Parameter::to_attribute).collect()
    }

    fn print(&self, printer: &mut Printer) {
        self.print_body(printer);
    }

    fn mapped_parameters(&self, children: &mut Children) -> Option<Vec<Attribute>> {
        let mut parameters = Vec::new();
        for (field, &value) in self.schema.fields.iter().zip(&self.values) {
            let mapped = match value {
                Some(list) if field.class.holds_list_of_children() => {
                    let items = list.as_array()?.iter();
                    Some(Attribute::array(
                        items.map(|&item| children.attribute(item)),
                    ))
                }
                Some(child) if field.class.holds_child() => Some(children.attribute(child)),
                other => other,
            };
            parameters.push(mapped.to_attribute());
        }
        Some(parameters)
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        for (field, &value) in self.schema.fields.iter().zip(&self.values) {
            match value {
                Some(list) if field.class.holds_list_of_children() => {
                    let items = list.as_array().unwrap_or_default();
                    items.iter().for_each(|&item| visit(item.into()));
                }
                Some(child) if field.class.holds_child() => visit(child.into()),
                _ => {}
            }
        }
    }

    fn shared_size(&self) -> Option<u32> {
        (self.schema.has_alias && self.name().starts_with("di_")).then_some(self.size)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        let is_equal =
            |other: &Self| std::ptr::eq(self.schema, other.schema) && self.values == other.values;
        other.downcast_ref().is_some_and(is_equal)
    }

    fn hash_fields(&self, mut state: &mut dyn Hasher) {
        self.values.hash(&mut state);
    }
}
