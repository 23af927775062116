//! From `pdl.pattern`s to [`Rule`]s.
//!
//! Each handle of a pattern becomes a variable of its rule. The ops that it matches become a tree,
//! from the root along operands. Ops that this does not reach are then searched for among the users
//! of what it does.

mod calls;
mod matching;
mod rewriting;

use std::collections::{HashMap, HashSet};

use laminir::rule::{Expr, Item, Part, Rule, Variable};
use laminir::*;

use crate::{ApplyNativeConstraint, RangeHandle};
use crate::{AttributeOp, Operation, Pattern, ResultOp, ResultsOp, Rewrite, TypeOp, TypesOp};

/// The most ops that one `pdl.pattern` may hold. Matching recurses through them.
const MAX_OPS: usize = 2_000;

/// The patterns of `module`, which has been verified, and of the modules in it. A pattern with no
/// name is called by its position, from `pattern_1` on.
pub fn import(module: &Body) -> Result<Patterns> {
    let mut bodies = Vec::new();
    find_patterns(module, &mut bodies)?;
    let mut patterns = Patterns::default();
    for (number, body) in (1..).zip(bodies) {
        let pattern = body.cast::<Pattern>(body.root()).expect("it is verified");
        let name = pattern
            .name
            .unwrap_or_else(|| Ident::new(&format!("pattern_{number}")).as_str());
        let rule = Importer::new(body).rule(&pattern)?;
        patterns = patterns.with_rule(name, pattern.benefit.unsigned_abs(), rule);
    }
    Ok(patterns)
}

fn find_patterns<'a>(module: &'a Body, found: &mut Vec<&'a Body>) -> Result {
    for op in module.walk(module.root()).skip(1) {
        match module.nested(op) {
            Some(nested) if module.is::<Pattern>(op) => found.push(nested),
            Some(nested) if module.is::<Module>(op) => find_patterns(nested, found)?,
            _ => {
                return Err(
                    module.error_at(op, "is in a file of rules, which holds only 'pdl.pattern'")
                );
            }
        }
    }
    Ok(())
}

struct Importer<'a> {
    body: &'a Body,
    /// The handles that the rule has bound so far.
    bound: HashMap<Value, Variable>,
    /// The `pdl.operation`s whose parts the rule checks so far.
    matched: HashSet<Op>,
    variable_count: usize,
}

impl<'a> Importer<'a> {
    fn new(body: &'a Body) -> Self {
        Self {
            body,
            bound: HashMap::new(),
            matched: HashSet::new(),
            variable_count: 0,
        }
    }

    fn rule(mut self, pattern: &View<Pattern>) -> Result<Rule> {
        let body = self.body;
        if body.walk(pattern.id).skip(1).count() > MAX_OPS {
            let message = format_args!("holds more than the limit of {MAX_OPS} ops");
            return Err(body.error_at(pattern.id, message));
        }
        let ops = self.ops_of(pattern.body);
        let operations: Vec<View<Operation>> = ops.iter().filter_map(|&op| body.cast(op)).collect();
        let rewrite = ops.last().and_then(|&last| body.cast::<Rewrite>(last));
        let rewrite = rewrite.expect("it is verified");

        // No op that is matched uses the results of the last, so that is a root.
        let root = match rewrite.root {
            Some(handle) => self.operation(handle, rewrite.id)?,
            None => operations
                .last()
                .map(|last| self.operation(last.op, last.id))
                .expect("it is verified")?,
        };
        let root = self.op_pattern(&root)?;
        let users = self.users(&operations)?;

        let mut guards = Vec::new();
        for call in ops
            .iter()
            .filter_map(|&op| body.cast::<ApplyNativeConstraint>(op))
        {
            guards.push(self.guard(&call)?);
        }
        let steps = self.steps(&rewrite)?;
        Ok(Rule {
            variables: vec![""; self.variable_count],
            root,
            users,
            guards,
            rust: None,
            steps,
            is_verified: true,
        })
    }

    fn ops_of(&self, region: Region) -> Vec<Op> {
        let blocks = self.body.blocks(region);
        blocks.flat_map(|block| self.body.ops(block)).collect()
    }

    /// The variable of `handle`, which counts as bound from now on.
    fn bind(&mut self, handle: Value) -> Variable {
        *self.bound.entry(handle).or_insert_with(|| {
            self.variable_count += 1;
            Variable(self.variable_count - 1)
        })
    }

    /// The `pdl.operation` that defines `handle`, for `user`.
    fn operation(&self, handle: Value, user: Op) -> Result<View<Operation>> {
        let problem = || {
            self.body
                .error_at(user, "needs an op that a 'pdl.operation' matches")
        };
        self.body.producer(handle).ok_or_else(problem)
    }

    /// The kind that `op` names, if it names one.
    fn kind(&self, op: &View<Operation>) -> Result<Option<OpKind>> {
        let Some(name) = op.name else {
            return Ok(None);
        };
        let context = self.body.context();
        if let Some(kind) = context.op_kind(name) {
            return Ok(Some(kind));
        }
        let dialect = name.split('.').next().unwrap_or_default();
        let hint = if context.has_dialect(dialect) {
            did_you_mean(name, context.op_kinds().map(OpKind::name))
        } else if context.allows_unregistered() && !name.is_empty() {
            return Ok(Some(OpKind::unregistered(name)));
        } else {
            "; load its dialect with --irdl-file, or pass --allow-unregistered-dialect".to_owned()
        };
        let message = format_args!("names '{name}', which is not a known op{hint}");
        Err(self.body.error_at(op.id, message))
    }

    fn is_range(&self, handle: Value) -> bool {
        RangeHandle::admits(self.body.type_of(handle))
    }

    /// The type, types or attribute that `handle` is given as.
    fn constant(&self, handle: Value) -> Option<Item> {
        if let Some(ty) = self.body.producer::<TypeOp>(handle) {
            return ty.constant.map(Item::Type);
        }
        if let Some(types) = self.body.producer::<TypesOp>(handle) {
            let types = types.into_fields().constants?;
            return Some(Item::List(types.into_iter().map(Item::Type).collect()));
        }
        let attribute = self.body.producer::<AttributeOp>(handle)?;
        // The rule outlives the module that it is read from.
        Some(Item::Attribute(attribute.constant?.keep()))
    }

    /// If `handle` is some results of an op: the handle of that, and which results.
    fn results_of(&self, handle: Value) -> Result<Option<(Value, Part)>> {
        let position = |op: Op, index: i32| {
            usize::try_from(index).map_err(|_| self.body.error_at(op, "has a negative index"))
        };
        if let Some(result) = self.body.producer::<ResultOp>(handle) {
            return Ok(Some((
                result.parent,
                Part::Result(position(result.id, result.index)?),
            )));
        }
        let Some(results) = self.body.producer::<ResultsOp>(handle) else {
            return Ok(None);
        };
        let part = match results.index {
            None => Part::ResultsFrom(0),
            Some(index) if self.is_range(handle) => Part::ResultGroup(position(results.id, index)?),
            Some(index) => Part::ResultOfGroup(position(results.id, index)?),
        };
        Ok(Some((results.parent, part)))
    }

    /// What `handle` stands for, if that is known by now.
    fn known(&self, handle: Value) -> Result<Option<Expr>> {
        if let Some(&variable) = self.bound.get(&handle) {
            return Ok(Some(Expr::Variable(variable)));
        }
        if let Some((op, part)) = self.results_of(handle)? {
            return Ok(self.bound.get(&op).map(|&op| Expr::Part(op, part)));
        }
        Ok(self.constant(handle).map(Expr::Known))
    }

    /// As [`known`](Self::known), where `user` cannot do without it.
    fn needed(&self, handle: Value, user: Op) -> Result<Expr> {
        self.known(handle)?.ok_or_else(|| {
            let error = self
                .body
                .error_at(user, "uses a handle that is neither given nor matched");
            error.note(self.body.value_location(handle), "it is this one")
        })
    }

    fn all_needed(&self, handles: &[Value], user: Op) -> Result<Vec<Expr>> {
        handles
            .iter()
            .map(|&handle| self.needed(handle, user))
            .collect()
    }
}
