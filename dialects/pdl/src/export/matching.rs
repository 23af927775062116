//! The left side of a rule, and its guards.

use laminir::__private::{Arity, Presence, ValueField};
use laminir::rule::{Expr, Guard, Item, OpPattern, Order, Part, Pattern, Variable};
use laminir::*;

use super::draft::{Handle, Operation, Sort};
use super::{Exporter, KnownOp, Obstacle};

/// Whether PDL can tell these fields apart: by their recorded sizes, or as only the last is open.
fn check_groups(fields: &[ValueField], has_segments: bool) -> Result<(), Obstacle> {
    let mut before_last = fields.iter().rev().skip(1);
    if has_segments || before_last.all(|field| field.arity == Arity::One) {
        Ok(())
    } else {
        Err("PDL cannot match what follows a list of operands or results")
    }
}

/// Whether every op has the property, so that a `pdl.operation` can list it.
pub fn is_always_there(kind: OpKind, slot: u8) -> bool {
    let presence = kind.0.properties[usize::from(slot)].presence;
    matches!(presence, Presence::Required | Presence::Default(_))
}

/// The parts of `pattern` that must all match.
fn conjuncts(pattern: &Pattern) -> Vec<&Pattern> {
    match pattern {
        Pattern::All(all) => all.iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}

fn patterns_for(op: &OpPattern, place: FieldPlace) -> Vec<&Pattern> {
    let conditions = op
        .conditions
        .iter()
        .filter(|it| it.part == Part::Field(place));
    conditions
        .flat_map(|condition| conjuncts(&condition.pattern))
        .collect()
}

impl Exporter<'_> {
    /// Adds the lines that match `op`, which has one kind. With `has_one_result`, an op that has
    /// another number does not match.
    pub(super) fn match_op(
        &mut self,
        op: &OpPattern,
        has_one_result: bool,
    ) -> Result<Handle, Obstacle> {
        let kind = op.kinds[0];
        let info = kind.0;
        check_groups(info.operands, info.operand_segments.is_some())?;
        check_groups(info.results, info.result_segments.is_some())?;
        if has_one_result && info.results.len() != 1 {
            return Err("it takes an op with several results for a value");
        }

        let mut parts = Vec::new();
        let mut operands = Vec::new();
        for (index, field) in (0..).zip(info.operands) {
            let place = FieldPlace::Operand(index);
            let handle = self.match_operand(field.arity, &patterns_for(op, place))?;
            operands.push(handle);
            parts.push((Part::Field(place), handle));
        }
        let mut attributes = Vec::new();
        for (slot, field) in (0..).zip(info.properties) {
            let place = FieldPlace::Property(slot);
            let patterns = patterns_for(op, place);
            if is_always_there(kind, slot) && !patterns.is_empty() {
                let handle = self.match_attribute(&patterns)?;
                attributes.push((field.name, handle));
                parts.push((Part::Field(place), handle));
            }
        }
        let mut result_types = Vec::new();
        for field in info.results {
            let sort = if has_one_result || field.arity == Arity::One {
                Sort::Type
            } else {
                Sort::Types
            };
            result_types.push(self.draft.unknown(sort, ""));
        }

        let operation = Operation {
            kind,
            operands,
            attributes,
            result_types,
        };
        let (handle, line) = self
            .draft
            .operation(self.rule.variables[op.variable.0], operation);
        let is_swapped = op.order == Order::Swapped;
        let listed: Vec<Part> = parts.iter().map(|&(part, _)| part).collect();
        self.handles.insert(op.variable, handle);
        self.ops.insert(
            op.variable,
            KnownOp {
                kind,
                is_swapped,
                line,
                parts,
            },
        );

        for condition in op.conditions.iter().filter(|it| !listed.contains(&it.part)) {
            let part = self.part(op.variable, condition.part)?;
            self.constrain(part, &conjuncts(&condition.pattern))?;
        }
        Ok(handle)
    }

    fn match_operand(&mut self, arity: Arity, patterns: &[&Pattern]) -> Result<Handle, Obstacle> {
        let handle = match (arity, patterns) {
            (Arity::One, [Pattern::Produced(op, None)]) => {
                self.match_op(op, true)?;
                return self.part(op.variable, Part::Field(FieldPlace::Result(0)));
            }
            (Arity::Optional, [Pattern::OneOf(allowed)]) if allowed[..] == [Item::Absent] => {
                let no_types = self.draft.define(Sort::Types, "types : []");
                let handle = self.draft.operand(Sort::Values, "");
                self.draft.set_type(handle, Some(no_types));
                return Ok(handle);
            }
            _ if let Some(earlier) = self.bound_handle(patterns) => earlier,
            (Arity::One, _) => self.draft.operand(Sort::Value, self.name_in(patterns)),
            _ => self.draft.operand(Sort::Values, self.name_in(patterns)),
        };
        self.constrain(handle, patterns)?;
        Ok(handle)
    }

    fn match_attribute(&mut self, patterns: &[&Pattern]) -> Result<Handle, Obstacle> {
        if let [Pattern::OneOf(allowed), rest @ ..] = patterns
            && let [given @ Item::Attribute(_)] = &allowed[..]
        {
            let handle = self.item(given)?;
            self.constrain(handle, rest)?;
            return Ok(handle);
        }
        let handle = match self.bound_handle(patterns) {
            Some(earlier) => earlier,
            None => self.draft.unknown(Sort::Attribute, self.name_in(patterns)),
        };
        self.constrain(handle, patterns)?;
        Ok(handle)
    }

    fn variable_in(patterns: &[&Pattern]) -> Option<Variable> {
        patterns.iter().find_map(|pattern| match pattern {
            Pattern::Bind(variable) => Some(*variable),
            _ => None,
        })
    }

    fn name_in(&self, patterns: &[&Pattern]) -> &'static str {
        Self::variable_in(patterns).map_or("", |variable| self.rule.variables[variable.0])
    }

    fn bound_handle(&self, patterns: &[&Pattern]) -> Option<Handle> {
        self.handles.get(&Self::variable_in(patterns)?).copied()
    }

    /// Binds the variables of `patterns` to `handle`, and adds constraints for the rest.
    fn constrain(&mut self, handle: Handle, patterns: &[&Pattern]) -> Result<(), Obstacle> {
        for pattern in patterns {
            match pattern {
                Pattern::Bind(variable) => {
                    let earlier = *self.handles.entry(*variable).or_insert(handle);
                    if earlier != handle {
                        self.require("equal", &[earlier, handle]);
                    }
                }
                Pattern::OneOf(allowed) if allowed[..] == [Item::Absent] => {
                    self.require("is_absent", &[handle])
                }
                Pattern::OneOf(allowed) => {
                    let wanted = self.item(&allowed[0])?;
                    self.require("equal", &[handle, wanted]);
                }
                _ => {
                    return Err(
                        "PDL cannot match the producer of an optional operand, a list or a result",
                    );
                }
            }
        }
        Ok(())
    }

    pub(super) fn guards(&mut self) -> Result<(), Obstacle> {
        // These come first, since they rename handles.
        let mut guards: Vec<_> = self.rule.guards.iter().collect();
        guards.retain(|guard| !self.merge_types(guard));

        for guard in guards {
            match guard {
                Guard::Let(variable, expr) => {
                    let handle = self.expression(expr)?;
                    self.handles.insert(*variable, handle);
                }
                Guard::Require(Expr::Call(function, arguments), _) => {
                    let arguments = self.expressions(arguments)?;
                    self.require(function.name(), &arguments);
                }
                Guard::Require(other, _) => {
                    let sides = [self.expression(other)?, self.item(&Item::Truth(true))?];
                    self.require("equal", &sides);
                }
            }
        }
        Ok(())
    }

    /// Whether `guard` asks for two types to be equal, and one handle for both now says that.
    fn merge_types(&mut self, guard: &Guard) -> bool {
        if let Guard::Require(Expr::Call(function, sides), _) = guard
            && function.name() == "equal"
            && let Some(first) = self.matched_type(&sides[0])
            && let Some(second) = self.matched_type(&sides[1])
        {
            return self.draft.merge(first, second);
        }
        false
    }
}
