//! From the syntax tree to the `toy` dialect. A name must be defined before it is used.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir::{Source, build_module};

use super::ast::*;
use crate::dialect::{self as toy, Struct, any_tensor, shapeless, tensor};

pub fn emit(context: &Context, source: &Source, program: &[Item]) -> Result<Body> {
    let mut emitter = Emitter::default();
    build_module(context, source.location(0), |rw| {
        for item in program {
            match item {
                Item::Struct { name, fields } => emitter.declare_struct(*name, fields)?,
                Item::Function { name, parameters, statements } => {
                    emitter.function(*name, parameters, statements, rw)?
                }
            }
        }
        match emitter.callables.get("main") {
            Some(Callable::Function(signature)) if *signature == Type::function([], []) => Ok(()),
            _ => Err(Diagnostic::error(
                source.location(0),
                "a program needs a 'main' that takes and returns nothing",
            )),
        }
    })
}

enum Callable {
    /// With its function type.
    Function(Type),
    /// With its struct type, whose tensors have no shapes.
    Struct(Type),
}

#[derive(Default)]
struct Emitter<'a> {
    callables: HashMap<&'a str, Callable>,
    /// The names of the fields of each struct.
    fields: HashMap<&'a str, Vec<&'a str>>,
    /// Those of the present function.
    variables: HashMap<&'a str, Value>,
}

fn define<'a, T>(table: &mut HashMap<&'a str, T>, name: Name<'a>, meaning: T) -> Result {
    let is_builtin = ["print", "transpose"].contains(&name.text);
    if is_builtin || table.insert(name.text, meaning).is_some() {
        return Err(Diagnostic::error(name.location, format!("'{}' is already defined", name.text)));
    }
    Ok(())
}

impl<'a> Emitter<'a> {
    fn types_of(&self, variables: &[Variable]) -> Result<Vec<Type>> {
        let type_of = |variable: &Variable| match variable.struct_name {
            None => Ok(any_tensor()),
            Some(name) => match self.callables.get(name.text) {
                Some(Callable::Struct(ty)) => Ok(*ty),
                _ => Err(Diagnostic::error(name.location, format!("there is no struct '{}'", name.text))),
            },
        };
        variables.iter().map(type_of).collect()
    }

    fn declare_struct(&mut self, name: Name<'a>, fields: &[Variable<'a>]) -> Result {
        let mut seen = HashMap::new();
        for field in fields {
            define(&mut seen, field.name, ())?;
        }
        let ty = Struct { name: name.text.into(), fields: self.types_of(fields)? }.into();
        self.fields.insert(name.text, fields.iter().map(|field| field.name.text).collect());
        define(&mut self.callables, name, Callable::Struct(ty))
    }

    fn function(
        &mut self,
        name: Name<'a>,
        parameters: &[Variable<'a>],
        statements: &[Statement<'a>],
        rw: &mut Rewriter,
    ) -> Result {
        let inputs = self.types_of(parameters)?;
        let visibility = (name.text != "main").then_some("private");
        let head = |results: &[Type]| {
            toy::Func::new(name.text, Type::function(&inputs[..], results))
                .with(toy::Func::VISIBILITY, visibility)
        };
        rw.locate(name.location);
        let function = rw.build(head(&[]));

        // The function has a body of its own, so its code is built through a rewriter of its own.
        let results = rw.inside(function, |rw| {
            let code = |rw: &mut Rewriter, arguments: &[Value]| {
                self.variables.clear();
                for (parameter, &argument) in parameters.iter().zip(arguments) {
                    define(&mut self.variables, parameter.name, argument)?;
                }
                self.statements(statements, rw)
            };
            rw.yielding_block(rw.regions(rw.root())[0], &inputs, code, toy::Return::new)
        });
        let results = results.expect("a function has a body")?;
        rw.update(function, head(&results));
        define(&mut self.callables, name, Callable::Function(Type::function(inputs, results)))
    }

    /// Returns what the function does.
    fn statements(&mut self, statements: &[Statement<'a>], rw: &mut Rewriter) -> Result<Vec<Value>> {
        for (position, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Var { name, shape, value } => {
                    let mut value = self.value(value, rw)?;
                    if let Some(shape) = shape {
                        value = rw.value(toy::Reshape::new(value, tensor(shape)).at(name.location));
                    }
                    define(&mut self.variables, *name, value)?;
                }
                Statement::Expr(expr) => _ = self.expr(expr, rw)?,
                Statement::Return(location, _) if position + 1 < statements.len() => {
                    return Err(Diagnostic::error(*location, "'return' must be the last statement"));
                }
                Statement::Return(location, value) => {
                    let value = self.value(value, rw)?;
                    rw.locate(*location);
                    return Ok(vec![rw.folded(toy::Cast::new(value, shapeless(rw.type_of(value))))]);
                }
            }
        }
        Ok(Vec::new())
    }

    fn value(&self, expr: &Expr, rw: &mut Rewriter) -> Result<Value> {
        self.expr(expr, rw)?.ok_or_else(|| Diagnostic::error(expr.location, "this call returns nothing"))
    }

    fn expr(&self, expr: &Expr, rw: &mut Rewriter) -> Result<Option<Value>> {
        let error = |message: String| Diagnostic::error(expr.location, message);
        let op = match &expr.kind {
            ExprKind::Variable(name) => {
                let value = self
                    .variables
                    .get(name)
                    .ok_or_else(|| error(format!("there is no variable '{name}'")))?;
                return Ok(Some(*value));
            }
            ExprKind::Tensor { shape, elements } => {
                let elements =
                    DenseElements::from_floats(tensor(shape), elements.iter().map(|&it| Float::from(it)));
                toy::Constant::new(elements.into()).untyped()
            }
            ExprKind::Add(lhs, rhs) => {
                toy::Add::new(self.value(lhs, rw)?, self.value(rhs, rw)?, any_tensor()).untyped()
            }
            ExprKind::Multiply(lhs, rhs) => {
                toy::Mul::new(self.value(lhs, rw)?, self.value(rhs, rw)?, any_tensor()).untyped()
            }
            ExprKind::Field(record, field) => {
                let record = self.value(record, rw)?;
                let found = self.field(rw.type_of(record), field.text);
                let (index, ty) =
                    found.ok_or_else(|| error(format!("this has no field '{}'", field.text)))?;
                toy::Field::new(record, index, ty).untyped()
            }
            ExprKind::Call(name, arguments) => {
                let arguments = arguments.iter().map(|it| self.value(it, rw)).collect::<Result<Vec<_>>>()?;
                self.call(name, &arguments, rw).map_err(error)?
            }
        };
        let op = rw.build(op.at(expr.location));
        Ok(rw.results(op).first().copied())
    }

    /// The position and the type of a field.
    fn field(&self, record: Type, name: &str) -> Option<(u32, Type)> {
        let record = record.get::<Struct>()?;
        let index = self.fields[record.name.as_str()].iter().position(|&field| field == name)?;
        Some((index as u32, record.fields[index]))
    }

    fn call(&self, name: &str, arguments: &[Value], body: &Body) -> Result<NewOp, String> {
        Ok(match (name, arguments, self.callables.get(name)) {
            ("print", &[input], _) => toy::Print::new(input).untyped(),
            ("transpose", &[input], _) => toy::Transpose::new(input, any_tensor()).untyped(),
            ("print" | "transpose", ..) => return Err(format!("'{name}' takes one argument")),
            (.., Some(Callable::Function(signature))) => {
                let results = &signature.as_function().expect("it is a function type").results;
                toy::Call::new(name.into(), arguments, results).untyped()
            }
            (.., Some(Callable::Struct(declared))) => {
                let ty = Struct { name: name.into(), fields: body.types_of(arguments) }.into();
                if shapeless(ty) != *declared {
                    return Err(format!("these are not the fields of '{name}'"));
                }
                toy::Pack::new(arguments, ty).untyped()
            }
            (.., None) => return Err(format!("there is no function or struct '{name}' above this")),
        })
    }
}
