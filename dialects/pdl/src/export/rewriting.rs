//! The right side of a rule.

use laminir::__private::TypeSource;
use laminir::rule::{Expr, Item, Part, Step, Variable};
use laminir::*;

use super::draft::{Handle, Operation, Sort};
use super::{Exporter, KnownOp, Obstacle};
use crate::natives;

type Parts = [(Part, Expr)];

/// What the field at `place` is set to. A later setting takes the place of an earlier one.
fn setting(parts: &Parts, place: FieldPlace) -> Option<&Expr> {
    let found = parts.iter().rfind(|(part, _)| *part == Part::Field(place));
    found
        .map(|(_, expr)| expr)
        .filter(|expr| !matches!(expr, Expr::Known(Item::Absent)))
}

impl Exporter<'_> {
    pub(super) fn steps(&mut self) -> Result<(), Obstacle> {
        for step in &self.rule.steps {
            match step {
                Step::Let(variable, expr) => {
                    let handle = self.expression(expr)?;
                    self.handles.insert(*variable, handle);
                }
                Step::Build(variable, kind, parts) => self.build(*variable, *kind, parts)?,
                Step::Replace(op, by) => {
                    let by = match by {
                        Expr::Variable(new) if self.ops.contains_key(new) => {
                            self.draft.name(self.handles[new]).to_owned()
                        }
                        _ => {
                            let values = self.values(by)?;
                            format!("({})", self.draft.typed_list(&values))
                        }
                    };
                    let op = self.draft.name(self.handles[op]);
                    self.draft.statement(format!("replace {op} with {by}"));
                }
                Step::Erase(op) => {
                    let op = self.draft.name(self.handles[op]);
                    self.draft.statement(format!("erase {op}"));
                }
            }
        }
        Ok(())
    }

    /// The handles for `expr` in the place of some values.
    fn values(&mut self, expr: &Expr) -> Result<Vec<Handle>, Obstacle> {
        let mut values = Vec::new();
        match expr {
            Expr::List(elements) => {
                for element in elements {
                    values.extend(self.values(element)?);
                }
            }
            Expr::Known(Item::Absent) => values.push(self.call(natives::UNUSED, &[], Sort::Value)),
            Expr::Variable(op) if let Some(known) = self.ops.get(op) => {
                for index in 0..known.kind.0.results.len() as u8 {
                    values.push(self.part(*op, Part::Field(FieldPlace::Result(index)))?);
                }
            }
            _ => match self.expression(expr)? {
                constant if constant.sort == Sort::Attribute => {
                    values.push(self.call(natives::CONSTANT, &[constant], Sort::Value))
                }
                value => values.push(value),
            },
        }
        Ok(values)
    }

    fn build(&mut self, variable: Variable, kind: OpKind, parts: &Parts) -> Result<(), Obstacle> {
        let info = kind.0;
        if !info.successors.is_empty() || info.result_segments.is_some() {
            return Err("PDL cannot build an op with successors, or with several lists of results");
        }
        let mut groups = Vec::new();
        for index in 0..info.operands.len() as u8 {
            let given = setting(parts, FieldPlace::Operand(index));
            groups.push(given.map_or(Ok(Vec::new()), |expr| self.values(expr))?);
        }
        let operands = groups.concat();

        let mut attributes = Vec::new();
        for (slot, field) in (0..).zip(info.properties) {
            if let Some(expr) = setting(parts, FieldPlace::Property(slot)) {
                attributes.push((field.name, self.expression(expr)?));
            }
        }
        if let Some(slot) = info.operand_segments {
            if operands.iter().any(|operand| operand.sort == Sort::Values) {
                return Err("PDL cannot record how long a list of operands is");
            }
            let sizes: Vec<i32> = groups.iter().map(|group| group.len() as i32).collect();
            let sizes = self.attribute(<[i32]>::encode(&sizes));
            attributes.push((info.properties[usize::from(slot)].name, sizes));
        }

        let result_types = match self.result_types(variable, kind, parts, &groups)? {
            Some(types) => types,
            None if kind.infers_results() => Vec::new(),
            None => return Err("PDL cannot infer only some of the result types of an op"),
        };
        let operation = Operation {
            kind,
            operands,
            attributes,
            result_types,
        };
        let (handle, line) = self.draft.operation("", operation);
        self.handles.insert(variable, handle);
        self.ops.insert(
            variable,
            KnownOp {
                kind,
                is_swapped: false,
                line,
                parts: Vec::new(),
            },
        );
        Ok(())
    }

    /// A handle for each result type, if there is one for all. They are spelt out where they can be,
    /// since a dialect that is loaded from IRDL may not infer them.
    fn result_types(
        &mut self,
        op: Variable,
        kind: OpKind,
        parts: &Parts,
        operands: &[Vec<Handle>],
    ) -> Result<Option<Vec<Handle>>, Obstacle> {
        let mut types = Vec::new();
        for index in 0..kind.0.results.len() as u8 {
            types.push(match setting(parts, FieldPlace::Result(index)) {
                Some(expr) => Some(self.expression(expr)?),
                None => self.inferred_type(kind, index, operands),
            });
        }
        let root = self.rule.root.variable;
        let replaces_root = |step: &Step| matches!(*step, Step::Replace(old, Expr::Variable(new)) if old == root && new == op);
        if types.contains(&None) && self.rule.steps.iter().any(replaces_root) {
            let root = self.draft.operation_at(self.ops[&root].line);
            return Ok(Some(root.result_types.clone()));
        }
        Ok(types.into_iter().collect())
    }

    /// The type of a result, if its declaration says that it is that of an operand.
    fn inferred_type(
        &mut self,
        kind: OpKind,
        result: u8,
        operands: &[Vec<Handle>],
    ) -> Option<Handle> {
        let field = operands.len() + usize::from(result);
        let rule = kind
            .0
            .inferred
            .iter()
            .find(|rule| usize::from(rule.target) == field)?;
        match rule.source {
            TypeSource::Field(source) if rule.transform.is_none() => {
                let ty = self
                    .draft
                    .type_of(*operands.get(usize::from(source))?.first()?);
                ty.filter(|ty| ty.sort == Sort::Type)
            }
            _ => None,
        }
    }
}
