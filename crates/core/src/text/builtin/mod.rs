//! The text of types, attributes, locations, aliases and resources.
use std::marker::PhantomData;

use super::printer::{Form, Visit};
use crate::entity::Entity;
use crate::*;

/// What a file has defined so far: aliases, distinct attributes and resources.
#[derive(Clone, Default)]
pub(super) struct Definitions {}

/// What one parser remembers in order to be fast.
#[derive(Default)]
pub(super) struct ParseCache<'a>(PhantomData<&'a str>);

/// The aliases of one printed module, the numbers of its distinct attributes, and the resources it uses.
#[derive(Default)]
pub(super) struct Aliases {}

impl Aliases {
    /// Names and numbers the aliases of everything in and below `visits`.
    pub fn new(_visits: impl Iterator<Item = Visit>) -> Self { todo!() }
    /// The lines that define aliases before the module.
    pub fn leading_definitions(&mut self) -> String { todo!() }
    /// What follows the module's last line break: the other aliases, then `{-# ... #-}`.
    pub fn trailing_definitions(&mut self) -> String { todo!() }
}

impl Printer<'_> {
    pub(super) fn write_entity(&mut self, _entity: Entity, _form: Form) { todo!() }
    /// Writes `{name = value, ...}`, in the given order.
    pub fn dictionary<'n>(&mut self, _entries: impl IntoIterator<Item = (&'n str, Attribute)>) { todo!() }
}

impl<'a> Parser<'a> {
    /// Whether the next token starts a type.
    pub fn is_at_type(&self) -> bool { todo!() }
    /// Takes a type.
    pub fn ty(&mut self) -> Result<Type> { todo!() }
    /// Takes one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> { todo!() }
    /// Takes the right side of a function type: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> { todo!() }
    /// Takes `-> types` if an arrow comes next.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> { todo!() }
    /// Takes `(inputs) -> results`, or an alias of that.
    pub fn function_type(&mut self) -> Result<FunctionType> { todo!() }
    /// Whether the next token starts an attribute.
    pub fn is_at_attribute(&self) -> bool { todo!() }
    /// Takes an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> { todo!() }
    /// Takes an attribute that is written without its `: type`, which is `ty`.
    pub fn attribute_of_type(&mut self, _ty: Type) -> Result<Attribute> { todo!() }
    /// Takes `{name = value, ...}`.
    pub fn dictionary(&mut self) -> Result<Vec<NamedAttribute>> { todo!() }
    /// Takes an affine expression. `leaf` is asked first at every operand, and takes a dimension or
    /// symbol if it sees one.
    pub fn affine_expr(&mut self, _leaf: &mut dyn FnMut(&mut Parser<'a>) -> Result<Option<AffineExpr>>) -> Result<AffineExpr> { todo!() }
    /// Takes `loc(...)` after an op or argument. An alias that is not defined yet gives a placeholder.
    pub(super) fn trailing_location(&mut self) -> Result<Location> { todo!() }
    /// Takes `#name = ...`, `!name = ...` or `{-# ... #-}`, if one comes next.
    pub(super) fn definition(&mut self) -> Result<bool> { todo!() }
    /// At the end of the file: what each placeholder of `trailing_location` stands for.
    pub(super) fn resolve_forward_locations(&mut self) -> Result<foldhash::HashMap<Location, Location>> { todo!() }
}
