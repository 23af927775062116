//! The attributes that are records of named fields: debug information, alias scopes, loop hints and
//! the like.
//!
//! There are over fifty, and most code only passes them on. So each is a table of its fields, and
//! all share one struct, [`Node`], with one parser and one printer. The name of a table, such as
//! [`DiFile`], stands for it as the class of a property.
//!
//! ```text
//! let file = DiFile::with([("name", Attribute::string("a.c")), ("directory", Attribute::string("/"))])?;
//! assert_eq!(Node::of(file)?.text("name"), Some("a.c"));
//! ```

#[macro_use]
mod schema;

mod bytecode;
mod debug;
mod dwarf;
mod hints;
mod loops;
mod node;
mod syntax;

pub use debug::*;
pub use hints::*;
pub use loops::*;
pub use node::Node;
pub use schema::ListOf;
