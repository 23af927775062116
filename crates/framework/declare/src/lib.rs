//! Declaring a dialect at run time. The result is the tables that the derives emit, so it is parsed,
//! printed, verified and rewritten like any other. Those tables are never freed.
//!
//! ```
//! use laminir_core::{ConstraintTree, Context, Type};
//! use laminir_declare::{Arity, DialectDeclaration, Field, OpDeclaration};
//!
//! let word = || ConstraintTree::is(Type::I32);
//! let mut twice = OpDeclaration::new("my.twice");
//! twice.fields = vec![Field::operand("x", Arity::One, word()), Field::result("y", Arity::One, word())];
//! twice.format = Some("$x attr-dict");
//!
//! let mut dialect = DialectDeclaration::new("my");
//! dialect.ops.push(twice.finish()?);
//! let context = dialect.register(Context::builder()).build();
//! let module = context.parse("in.mlir", "%0 = my.twice %1  %1 = unrealized_conversion_cast to i32")?;
//! assert!(module.to_string().contains("%0 = my.twice %1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entity;
mod field;
mod format;
mod op;

pub use entity::EntityDeclaration;
pub use field::Field;
use laminir_core::__private::DialectTables;
pub use laminir_core::__private::{Arity, RegionConstraint};
use laminir_core::{ContextBuilder, EntityBase, OpKind};
pub use op::OpDeclaration;

/// The ops, types and attributes of a dialect. Their names must differ, and start with its own.
#[derive(Clone)]
#[non_exhaustive]
pub struct DialectDeclaration {
    /// As in `poly`.
    pub name: &'static str,
    /// The text of its reference page.
    pub docs: &'static str,
    /// Its ops.
    pub ops: Vec<OpKind>,
    /// Its types and attributes.
    pub bases: Vec<EntityBase>,
}

impl DialectDeclaration {
    /// A dialect with nothing in it yet.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            docs: "",
            ops: Vec::new(),
            bases: Vec::new(),
        }
    }

    /// Adds the dialect to `context`, which must have none of its name.
    pub fn register(self, context: ContextBuilder) -> ContextBuilder {
        context.tables(DialectTables {
            name: self.name,
            docs: self.docs,
            ops: self.ops,
            bases: self.bases,
            derived_from: None,
        })
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
