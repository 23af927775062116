//! The ops that a pattern matches.

use laminir::rule::{Condition, Expr, Item, OpPattern, Order, Part, Pattern};
use laminir::*;

use super::Importer;
use crate::{AttributeOp, OperandOp, OperandsOp, Operation};

/// The parts of an op that a list of handles can stand for: its operands, or its results.
struct List {
    count: Part,
    all: Part,
    at: fn(usize) -> Part,
    group: fn(usize) -> Part,
    only_of_group: fn(usize) -> Part,
}

const OPERANDS: List = List {
    count: Part::OperandCount,
    all: Part::OperandsFrom(0),
    at: Part::Operand,
    group: Part::OperandGroup,
    only_of_group: Part::OperandOfGroup,
};

const RESULTS: List = List {
    count: Part::ResultCount,
    all: Part::ResultsFrom(0),
    at: Part::Result,
    group: Part::ResultGroup,
    only_of_group: Part::ResultOfGroup,
};

impl Importer<'_> {
    /// The pattern for `op`. If it has been matched elsewhere, that only asks for the same op.
    pub(super) fn op_pattern(&mut self, op: &View<Operation>) -> Result<OpPattern> {
        let mut pattern = OpPattern {
            variable: self.bind(op.op),
            kinds: self.kind(op)?.into_iter().collect(),
            order: Order::Written,
            conditions: Vec::new(),
        };
        if !self.matched.insert(op.id) {
            return Ok(pattern);
        }

        let name = op
            .name
            .map_or("the op".to_owned(), |name| format!("'{name}'"));
        let mut add = |part, wanted, reason: String| {
            pattern.conditions.push(Condition {
                part,
                pattern: wanted,
                reason: Ident::new(&reason).as_str(),
            });
        };
        for (list, handles, what) in [
            (OPERANDS, &op.operands, "operands"),
            (RESULTS, &op.result_types, "results"),
        ] {
            if !handles.iter().any(|&handle| self.is_range(handle)) {
                let count = handles.len();
                let wanted = Pattern::OneOf(vec![Item::Integer(count as i64)]);
                add(
                    list.count,
                    wanted,
                    format!("the number of {what} of {name} is not {count}"),
                );
            }
        }
        for (&key, &handle) in op.attribute_names.iter().zip(&op.attributes) {
            let reason = format!(
                "the attribute '{key}' of {name} is missing, or is not {}",
                self.name(handle)
            );
            add(
                Part::Attribute(Ident::new(key)),
                self.pattern(handle)?,
                reason,
            );
        }
        for (position, &handle) in op.operands.iter().enumerate() {
            let part = self.part(&OPERANDS, &op.operands, position);
            let reason = format!("operand #{position} of {name} is not {}", self.name(handle));
            add(part, self.pattern(handle)?, reason);
        }
        for (position, &handle) in op.result_types.iter().enumerate() {
            let part = self.part(&RESULTS, &op.result_types, position);
            let reason = format!(
                "the type of result #{position} of {name} is not {}",
                self.name(handle)
            );
            add(
                part,
                Pattern::Typed(Box::new(self.pattern(handle)?)),
                reason,
            );
        }
        Ok(pattern)
    }

    /// What to call `handle` in the reason for a miss.
    fn name(&self, handle: Value) -> String {
        let name = self
            .body
            .source_name(handle)
            .unwrap_or("what the pattern asks");
        match self.constant(handle) {
            Some(Item::Type(ty)) => ty.to_string(),
            Some(Item::Attribute(attribute)) => attribute.to_string(),
            _ => name.to_owned(),
        }
    }

    /// The part that `handles[position]` stands for. From the first range on, each is a group.
    fn part(&self, list: &List, handles: &[Value], position: usize) -> Part {
        let is_range = |&handle: &Value| self.is_range(handle);
        if is_range(&handles[position]) {
            if handles.len() == 1 {
                list.all
            } else {
                (list.group)(position)
            }
        } else if handles[..position].iter().any(is_range) {
            (list.only_of_group)(position)
        } else {
            (list.at)(position)
        }
    }

    fn pattern(&mut self, handle: Value) -> Result<Pattern> {
        let is_new = !self.bound.contains_key(&handle);
        let bind = Pattern::Bind(self.bind(handle));
        if !is_new {
            return Ok(bind);
        }
        let further = if let Some(constant) = self.constant(handle) {
            Pattern::OneOf(vec![constant])
        } else if let Some((op, part)) = self.results_of(handle)? {
            let user = self.body.defining_op(handle).expect("it takes results");
            Pattern::Produced(self.op_pattern(&self.operation(op, user)?)?, Some(part))
        } else if let Some(ty) = self.type_handle(handle) {
            Pattern::Typed(Box::new(self.pattern(ty)?))
        } else {
            return Ok(bind);
        };
        Ok(Pattern::All(vec![bind, further]))
    }

    /// The handle for the type or types that `handle` must have.
    fn type_handle(&self, handle: Value) -> Option<Value> {
        let body = self.body;
        let op = body.defining_op(handle)?;
        require(
            body.is::<OperandOp>(op) || body.is::<OperandsOp>(op) || body.is::<AttributeOp>(op),
        )?;
        body.operands(op).first().copied()
    }

    /// Those of `operations` that are not matched yet, each with a value that leads to it.
    pub(super) fn users(
        &mut self,
        operations: &[View<Operation>],
    ) -> Result<Vec<(Expr, OpPattern)>> {
        let mut users = Vec::new();
        while let Some((value, user)) = self.next_user(operations)? {
            users.push((value, self.op_pattern(user)?));
        }
        match operations.iter().find(|op| !self.matched.contains(&op.id)) {
            Some(apart) => Err(self.body.error_at(
                apart.id,
                "shares no value with the other ops of its pattern",
            )),
            None => Ok(users),
        }
    }

    fn next_user<'o>(
        &self,
        operations: &'o [View<Operation>],
    ) -> Result<Option<(Expr, &'o View<Operation>)>> {
        for op in operations
            .iter()
            .filter(|op| !self.matched.contains(&op.id))
        {
            for &operand in &op.operands {
                if let Some(value) = self.known(operand)? {
                    return Ok(Some((value, op)));
                }
            }
        }
        Ok(None)
    }
}
