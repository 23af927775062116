//! From the terms that a rule in Python has built to a [`Rule`], as `patterns!` makes one.

use std::collections::HashMap;

use laminir::rule::{
    Condition, Expr, Function, Guard, Item, OpPattern, Order, Part, Pattern, Rule, Step, Variable,
};
use laminir::{Trait, with_kept_attributes};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::lasting;
use crate::entities::{PyType, convert};
use crate::ir::{Field, Kind, Role};

/// Counting each use of a shared term. It bounds the recursion here and in the matcher.
const MAX_TERMS: usize = 500;

/// A rule is tried in each order of the operands of these.
const MAX_COMMUTATIVE_OPS: usize = 10;

/// A `laminir.Term`.
enum Term<'py> {
    Variable(String),
    /// With what each of its fields was given.
    Op(Bound<'py, Kind>, Vec<Option<Bound<'py, PyAny>>>),
    /// A field of an op.
    Field(Bound<'py, PyAny>, Field),
    Call(&'static Function, Vec<Bound<'py, PyAny>>),
}

impl<'py> Term<'py> {
    fn read(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        let Some(head) = object.getattr_opt("_head")? else {
            return Ok(None);
        };
        let arguments = object.getattr("_arguments")?;
        Ok(Some(if let Ok(kind) = head.cast::<Kind>() {
            Self::Op(kind.clone(), arguments.extract()?)
        } else if let Ok(field) = head.cast::<Field>() {
            Self::Field(arguments.get_item(0)?, field.get().clone())
        } else if arguments.is_none() {
            Self::Variable(head.extract()?)
        } else {
            let name: &str = head.extract()?;
            let arguments: Vec<_> = arguments.extract()?;
            let function = Function::named(name).filter(|it| it.arity() == arguments.len());
            Self::Call(
                function.ok_or_else(|| refusal(format!("has no function '{name}'")))?,
                arguments,
            )
        }))
    }
}

fn refusal(problem: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("a rule {problem}"))
}

pub fn translate(
    left: &Bound<PyAny>,
    right: &Bound<PyAny>,
    condition: Option<&Bound<PyAny>>,
) -> PyResult<Rule> {
    let Some(Term::Op(kind, arguments)) = Term::read(left)? else {
        return Err(refusal("has an op on its left"));
    };
    // The constants of a rule are not owned by any module.
    with_kept_attributes(|| {
        let mut translator = Translator::default();
        let root = translator.op_pattern(left, kind.get(), &arguments)?;
        let condition = condition.map(|it| translator.expression(it)).transpose()?;
        if !translator.steps.is_empty() {
            return Err(refusal("cannot build an op in its condition"));
        }
        let replacement = translator.expression(right)?;
        translator
            .steps
            .push(Step::Replace(root.variable, replacement));
        Ok(Rule {
            variables: translator.names,
            root,
            users: Vec::new(),
            guards: Vec::from_iter(
                condition.map(|it| Guard::Require(it, "its condition does not hold")),
            ),
            rust: None,
            steps: translator.steps,
            is_verified: true,
        })
    })
}

#[derive(Default)]
struct Translator {
    names: Vec<&'static str>,
    /// By the address of the term that stands for each.
    variables: HashMap<usize, Variable>,
    steps: Vec<Step>,
    terms: usize,
    commutative_ops: usize,
}

impl Translator {
    fn known(&self, term: &Bound<PyAny>) -> Option<Variable> {
        self.variables.get(&term.as_ptr().addr()).copied()
    }

    fn variable(&mut self, term: &Bound<PyAny>, name: &str) -> Variable {
        *self
            .variables
            .entry(term.as_ptr().addr())
            .or_insert_with(|| {
                self.names.push(lasting(name));
                Variable(self.names.len() - 1)
            })
    }

    fn read<'py>(&mut self, object: &Bound<'py, PyAny>) -> PyResult<Option<Term<'py>>> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(refusal(format!("may have {MAX_TERMS} terms")));
        }
        Term::read(object)
    }

    fn op_pattern(
        &mut self,
        term: &Bound<PyAny>,
        kind: &Kind,
        arguments: &[Option<Bound<PyAny>>],
    ) -> PyResult<OpPattern> {
        self.commutative_ops += usize::from(kind.kind.has(Trait::Commutative));
        if self.commutative_ops > MAX_COMMUTATIVE_OPS {
            return Err(refusal(format!(
                "may match {MAX_COMMUTATIVE_OPS} commutative ops"
            )));
        }
        let variable = self.variable(term, "");
        let mut conditions = Vec::new();
        for (field, argument) in kind.fields.iter().zip(arguments) {
            let pattern = match (argument, field.role) {
                (Some(argument), _) => self.field_pattern(field, argument)?,
                (None, Role::Operand | Role::Successor) if field.is_required() => {
                    return Err(missing(kind, field));
                }
                // As with a builder, operands that are not given are not there.
                (None, Role::Operand) => Pattern::OneOf(vec![Item::Absent, Item::List(Vec::new())]),
                (None, _) => continue,
            };
            conditions.push(Condition {
                part: Part::Field(field.place()),
                pattern,
                reason: lasting(&format!(
                    "'{}' of '{}' does not match",
                    field.name, kind.kind
                )),
            });
        }
        Ok(OpPattern {
            variable,
            kinds: vec![kind.kind],
            order: Order::Either,
            conditions,
        })
    }

    fn field_pattern(&mut self, field: &Field, argument: &Bound<PyAny>) -> PyResult<Pattern> {
        let pattern = match self.read(argument)? {
            Some(Term::Variable(name)) => Pattern::Bind(self.variable(argument, &name)),
            Some(Term::Op(kind, arguments)) if field.role == Role::Operand => {
                Pattern::Produced(self.op_pattern(argument, kind.get(), &arguments)?, None)
            }
            Some(_) => {
                return Err(refusal(
                    "matches only ops, variables and constants: use `where`",
                ));
            }
            None if field.role == Role::Property => {
                Pattern::OneOf(vec![field.encode(argument)?.into()])
            }
            None => Pattern::OneOf(vec![constant(argument)?]),
        };
        // A builder is given the type of a result.
        Ok(match field.role {
            Role::Result => Pattern::Typed(Box::new(pattern)),
            _ => pattern,
        })
    }

    fn expression(&mut self, object: &Bound<PyAny>) -> PyResult<Expr> {
        if let Some(variable) = self.known(object) {
            return Ok(Expr::Variable(variable));
        }
        Ok(match self.read(object)? {
            Some(Term::Variable(name)) => {
                return Err(refusal(format!(
                    "uses '{name}', which its left does not have"
                )));
            }
            Some(Term::Op(kind, arguments)) => {
                Expr::Variable(self.build(object, kind.get(), &arguments)?)
            }
            Some(Term::Field(op, field)) => match self.expression(&op)? {
                Expr::Variable(op) => Expr::Part(op, Part::Field(field.place())),
                _ => return Err(refusal("takes fields only of ops")),
            },
            Some(Term::Call(function, arguments)) => {
                Expr::Call(function, self.expressions(&arguments)?)
            }
            None if convert::is_list(object) => {
                Expr::List(self.expressions(&object.extract::<Vec<_>>()?)?)
            }
            None => Expr::Known(constant(object)?),
        })
    }

    fn expressions(&mut self, objects: &[Bound<PyAny>]) -> PyResult<Vec<Expr>> {
        objects
            .iter()
            .map(|object| self.expression(object))
            .collect()
    }

    fn build(
        &mut self,
        term: &Bound<PyAny>,
        kind: &Kind,
        arguments: &[Option<Bound<PyAny>>],
    ) -> PyResult<Variable> {
        if !kind.kind.0.regions.is_empty() {
            return Err(refusal(format!(
                "cannot build '{}', which has regions",
                kind.kind
            )));
        }
        let mut parts = Vec::new();
        for (field, argument) in kind.fields.iter().zip(arguments) {
            let part = match argument {
                Some(_) if field.is_inferred() => {
                    return Err(refusal(format!(
                        "cannot give '{}' the type that it infers",
                        kind.kind
                    )));
                }
                Some(it) if field.role == Role::Property && Term::read(it)?.is_none() => {
                    Expr::Known(field.encode(it)?.into())
                }
                Some(it) => self.expression(it)?,
                // The matched op is the first variable.
                None if field.role == Role::Result && field.is_required() => {
                    Expr::Part(Variable(0), Part::Result(0))
                }
                None if field.is_required() => return Err(missing(kind, field)),
                None if field.is_inferred() => continue,
                None => Expr::Known(Item::Absent),
            };
            parts.push((Part::Field(field.place()), part));
        }
        let variable = self.variable(term, "");
        self.steps.push(Step::Build(variable, kind.kind, parts));
        Ok(variable)
    }
}

fn missing(kind: &Kind, field: &Field) -> PyErr {
    PyTypeError::new_err(format!("'{}' is not given '{}'", kind.kind, field.name))
}

/// A number takes the type of whatever it meets.
fn constant(object: &Bound<PyAny>) -> PyResult<Item> {
    Ok(if object.is_none() {
        Item::Absent
    } else if let Ok(truth) = object.cast::<PyBool>() {
        Item::Truth(truth.is_true())
    } else if convert::is_number(object) {
        match object.is_instance_of::<pyo3::types::PyFloat>() {
            true => Item::Float(object.extract()?),
            false => Item::Integer(object.extract()?),
        }
    } else if let Ok(ty) = object.cast::<PyType>() {
        Item::Type(ty.get().0)
    } else if convert::is_list(object) {
        return Err(refusal("matches a list of operands only with one variable"));
    } else {
        Item::Attribute(convert::attribute(object)?.keep())
    })
}
