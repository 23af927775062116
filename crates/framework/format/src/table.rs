//! A format once it is compiled. Spaces and the order of inference are decided, and a field is its
//! [index](crate::Field::index) unless it says otherwise.

use crate::TypeRule;

/// A compiled format.
#[derive(Debug)]
pub struct Format {
    /// What is read and written, in order.
    pub elements: Vec<Element>,
    /// In order, they give every type that the text leaves out. The caller must check that the target
    /// of a step with no source admits only one type.
    pub steps: Vec<TypeRule>,
    /// The properties that the format shows: one bit for each.
    pub shown: u64,
    /// Whether the other properties are in a `prop-dict`.
    pub has_prop_dict: bool,
}

/// One piece of a format.
#[derive(Debug)]
pub enum Element {
    /// Reads the first text, and writes the second, which may have a space before it.
    Token(String, String),
    /// Writes a space.
    Space,
    /// Starts a line.
    Newline,
    /// The names of values.
    Operands(Values),
    /// The types of values.
    Types(Values),
    /// `(types) -> types`.
    FunctionType(Values, Values),
    /// The value of a property.
    Property(u8),
    /// A flag that is set by its group being there.
    Flag(u8),
    /// The regions of a field.
    Regions(u8),
    /// A region whose arguments a custom directive has named.
    UnlabelledRegion(u8),
    /// `regions`.
    AllRegions,
    /// The blocks of a field.
    Successors(u8),
    /// `successors`.
    AllSuccessors,
    /// `prop-dict`.
    Properties,
    /// `attr-dict`.
    Attributes {
        /// Whether the word `attributes` comes first.
        keyword: bool,
    },
    /// `(then) : (otherwise)?`.
    Optional {
        /// What decides, by being there or not.
        anchor: Box<Element>,
        /// What is written if it is.
        then: Vec<Element>,
        /// What is written if it is not.
        otherwise: Vec<Element>,
    },
    /// An `oilist`.
    Clauses(Vec<Clause>),
    /// `custom<D>(...)`.
    Custom(Custom),
}

/// A part of an `oilist`.
#[derive(Debug)]
pub struct Clause {
    /// What it starts with.
    pub keyword: String,
    /// The clause is written if any of these is present.
    pub anchors: Vec<Element>,
    /// All of it, from the keyword on.
    pub elements: Vec<Element>,
}

/// Some operands or results.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// Those of one field.
    Field(u8),
    /// `operands`.
    AllOperands,
    /// `results`.
    AllResults,
}

/// A directive that is written in Rust.
#[derive(Debug)]
pub struct Custom {
    /// The text between the angle brackets.
    pub path: String,
    /// What it is given.
    pub arguments: Vec<Argument>,
    /// Whether an optional group is recognized by it.
    pub starts_group: bool,
}

/// What a custom directive is given.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// It reads and writes this.
    Own(Part),
    /// `ref(...)`: it sees this, which the format has given earlier.
    Reference(Part),
    /// `arguments($region)`: it may declare or change the arguments of the entry block of the region
    /// at this [position](crate::Field::position).
    EntryArguments(usize),
    /// `attr-dict`.
    Attributes,
}

/// `$field` or `type($field)`.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The [position](crate::Field::position) of the field.
    pub field: usize,
    /// Whether its type is meant.
    pub is_type: bool,
}
