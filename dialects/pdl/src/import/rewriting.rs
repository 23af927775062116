//! The steps of a pattern's rewrite.

use laminir::rule::{Expr, Part, Step, Variable};
use laminir::*;

use super::Importer;
use crate::{ApplyNativeRewrite, Erase, Operation, Range, Replace, Rewrite};

impl Importer<'_> {
    pub(super) fn steps(&mut self, rewrite: &View<Rewrite>) -> Result<Vec<Step>> {
        if let Some(name) = rewrite.name {
            let message = format_args!(
                "leaves its work to '{name}', but no function can do a whole rewrite; give it a body"
            );
            return Err(self.body.error_at(rewrite.id, message));
        }
        let mut steps = Vec::new();
        for op in self.ops_of(rewrite.body) {
            steps.extend(self.step(op)?);
        }
        Ok(steps)
    }

    /// `None` for an op that only names a constant or a result.
    fn step(&mut self, op: Op) -> Result<Option<Step>> {
        let body = self.body;
        let step = if let Some(operation) = body.cast::<Operation>(op) {
            self.build(&operation)?
        } else if let Some(replace) = body.cast::<Replace>(op) {
            let by = match replace.new_op {
                Some(new_op) => self.needed(new_op, op)?,
                None => Expr::List(self.all_needed(&replace.new_values, op)?),
            };
            Step::Replace(self.op_variable(replace.op, op)?, by)
        } else if let Some(erase) = body.cast::<Erase>(op) {
            Step::Erase(self.op_variable(erase.op, op)?)
        } else if let Some(range) = body.cast::<Range>(op) {
            let parts = Expr::List(self.all_needed(&range.parts, op)?);
            Step::Let(self.bind(range.range), parts)
        } else if let Some(native) = body.cast::<ApplyNativeRewrite>(op) {
            let call = self.call(op, native.name, &native.arguments)?;
            let [result] = native.results[..] else {
                return Err(body.error_at(op, "calls a function that has exactly one result"));
            };
            Step::Let(self.bind(result), call)
        } else {
            return Ok(None);
        };
        Ok(Some(step))
    }

    fn op_variable(&self, handle: Value, user: Op) -> Result<Variable> {
        Ok(self.bound[&self.operation(handle, user)?.op])
    }

    fn build(&mut self, op: &View<Operation>) -> Result<Step> {
        let kind = self.kind(op)?.expect("it is verified");
        let operands = Expr::List(self.all_needed(&op.operands, op.id)?);
        let mut parts = vec![(Part::OperandsFrom(0), operands)];
        for (&name, &handle) in op.attribute_names.iter().zip(&op.attributes) {
            parts.push((
                Part::Attribute(Ident::new(name)),
                self.needed(handle, op.id)?,
            ));
        }
        if let Some(types) = self.result_types(op, kind)? {
            parts.push((Part::ResultsFrom(0), types));
        }
        Ok(Step::Build(self.bind(op.op), kind, parts))
    }

    /// The types that are given; or else `None` if `kind` infers them; or else those of the op that
    /// `op` replaces.
    fn result_types(&self, op: &View<Operation>, kind: OpKind) -> Result<Option<Expr>> {
        let given = self.all_needed(&op.result_types, op.id).map(Expr::List);
        if given.is_ok() && !op.result_types.is_empty() {
            return given.map(Some);
        }
        if kind.infers_results() {
            return Ok(None);
        }
        let replaced = self
            .body
            .users(op.op)
            .filter_map(|user| self.body.cast::<Replace>(user))
            .find_map(|replace| self.bound.get(&replace.op));
        match replaced {
            Some(&old) => Ok(Some(Expr::Part(old, Part::ResultsFrom(0)))),
            None => given.map(Some),
        }
    }
}
