//! The syntax tree. Each part knows its place in the source.

use laminir::Location;

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub location: Location,
}

pub enum Item<'a> {
    Struct { name: Name<'a>, fields: Vec<Variable<'a>> },
    Function { name: Name<'a>, parameters: Vec<Variable<'a>>, statements: Vec<Statement<'a>> },
}

/// A parameter or a field: a tensor of any shape, or a struct.
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub struct_name: Option<Name<'a>>,
}

pub enum Statement<'a> {
    /// `var a<2, 3> = value;`, where the shape is optional.
    Var {
        name: Name<'a>,
        shape: Option<Vec<i64>>,
        value: Expr<'a>,
    },
    Return(Location, Expr<'a>),
    Expr(Expr<'a>),
}

pub struct Expr<'a> {
    pub location: Location,
    pub kind: ExprKind<'a>,
}

pub enum ExprKind<'a> {
    /// A number or a nest of lists, with its elements in row-major order.
    Tensor {
        shape: Vec<i64>,
        elements: Vec<f64>,
    },
    Variable(&'a str),
    Field(Box<Expr<'a>>, Name<'a>),
    Add(Box<Expr<'a>>, Box<Expr<'a>>),
    Multiply(Box<Expr<'a>>, Box<Expr<'a>>),
    /// A call of a function, of `transpose` or `print`, or of a struct, which makes one.
    Call(&'a str, Vec<Expr<'a>>),
}
