//! Types and attributes as texts of their own, which is how bytecode stores those that have no
//! encoding. The texts of one file share its resources and distinct attributes.

use std::borrow::Cow;

use super::{Aliases, Definitions};
use crate::text::holes::Form;
use crate::{Attribute, Context, Entity, Ident, Parser, Printer, Resource, Result, Sort, Source};

/// Reads the texts of one file, on any thread.
#[derive(Default)]
pub struct FragmentReader(Definitions);

impl FragmentReader {
    /// The file's one resource of this dialect and name.
    pub fn resource(&self, dialect: Ident, name: Ident) -> Resource {
        self.0.resource(dialect, name)
    }

    /// What `distinct[number]<referenced>` is in a text whose first number is 0.
    pub fn distinct(&self, number: u64, referenced: Attribute) -> Attribute {
        self.0.distinct(number, referenced, 0)
    }

    /// Reads all of `text`. The numbers of its distinct attributes count from `first_distinct`.
    pub fn parse(
        &self,
        context: &Context,
        sort: Sort,
        text: &str,
        first_distinct: u64,
    ) -> Result<Entity, String> {
        let source = Source::detached(text).ok_or("it is longer than the limit of 2 GiB")?;
        let mut definitions = self.0.clone();
        definitions.first_distinct = first_distinct;
        let mut parser = Parser::new(context, &source, 0..text.len(), Cow::Owned(definitions));
        let parsed = match sort {
            Sort::Type => parser.ty().map(Entity::from),
            Sort::Attribute => parser.attribute().map(Entity::from),
        };
        match parsed {
            Ok(entity) if parser.is_at_end() => Ok(entity),
            Ok(_) => Err(parser.expected("nothing more").message().into()),
            Err(error) => Err(error.message().into()),
        }
    }
}

/// Writes the texts of one file.
#[derive(Default)]
pub struct FragmentWriter(Aliases);

impl FragmentWriter {
    /// `None` if `entity` holds a graph that is too large to be spelt out as a tree.
    pub fn text(&mut self, entity: Entity) -> Option<String> {
        let mut printer = Printer::direct(&mut self.0);
        printer.write_entity(entity, Form::Full);
        let text = printer.out;
        (!self.0.has_left_out_graph).then_some(text)
    }

    /// Sets the number of a distinct attribute, before it is written.
    pub fn number(&mut self, distinct: Attribute, number: usize) {
        self.0.distinct_numbers.insert(distinct, number);
    }

    /// Notes that the file uses `resource`.
    pub fn use_resource(&mut self, resource: &Resource) {
        self.0.resource_name(resource);
    }

    /// Those that were used, in that order, each with a name that no other of its dialect has.
    pub fn resources(&self) -> &[(Ident, Resource)] {
        &self.0.resources
    }
}
