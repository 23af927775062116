//! Calls of the [native functions](crate::natives).

use laminir::rule::{Expr, Function, Guard, Item, function};
use laminir::*;

use super::Importer;
use crate::{ApplyNativeConstraint, natives};

impl Importer<'_> {
    pub(super) fn guard(&mut self, op: &View<ApplyNativeConstraint>) -> Result<Guard> {
        let call = self.call(op.id, op.name, &op.arguments)?;
        let verdict = if op.is_negated { "holds" } else { "fails" };
        let reason = Ident::new(&format!("the constraint '{}' {verdict}", op.name)).as_str();
        Ok(match (&op.results[..], op.is_negated) {
            ([], false) => Guard::Require(call, reason),
            ([], true) => Guard::Require(function::not(call), reason),
            // An op that is matched has the result as one of its parts.
            ([result], false) if let Some(&found) = self.bound.get(result) => {
                Guard::Require(function::equal(Expr::Variable(found), call), reason)
            }
            (&[result], false) => Guard::Let(self.bind(result), call),
            ([_], true) => {
                return Err(self
                    .body
                    .error_at(op.id, "has a result, so it cannot be negated"));
            }
            _ => {
                return Err(self
                    .body
                    .error_at(op.id, "calls a function that has only one result"));
            }
        })
    }

    /// What `op` gets from calling the function `name`.
    pub(super) fn call(&self, op: Op, name: &str, arguments: &[Value]) -> Result<Expr> {
        let mut arguments = self.all_needed(arguments, op)?;
        let check_arity = |arity: usize, given: usize| {
            if arity == given {
                return Ok(());
            }
            let message = format_args!("gives {given} arguments to '{name}', which takes {arity}");
            Err(self.body.error_at(op, message))
        };
        match name.strip_prefix(natives::PREFIX) {
            Some(natives::CONSTANT) => {
                check_arity(1, arguments.len()).map(|()| arguments.remove(0))
            }
            Some(natives::UNUSED) => {
                check_arity(0, arguments.len()).map(|()| Expr::Known(Item::Absent))
            }
            Some(short) if let Some(function) = Function::named(short) => {
                check_arity(function.arity(), arguments.len())?;
                Ok(Expr::Call(function, arguments))
            }
            _ => Err(self.unknown_function(op, name)),
        }
    }

    pub(super) fn unknown_function(&self, op: Op, name: &str) -> Diagnostic {
        let short_names = Function::all()
            .map(Function::name)
            .chain([natives::CONSTANT, natives::UNUSED]);
        let names: Vec<_> = short_names
            .map(|short| format!("{}{short}", natives::PREFIX))
            .collect();
        let hint = did_you_mean(name, names.iter().map(String::as_str));
        self.body.error_at(
            op,
            format_args!("calls '{name}', which is not a known function{hint}"),
        )
    }
}
