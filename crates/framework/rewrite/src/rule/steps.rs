//! Carrying out the steps of a rule that has matched.
//!
//! New ops are built first. Nothing old changes until every step has worked, so a rule that gives
//! up leaves only unused ops, which the driver erases.

use laminir_core::{
    Attribute, Block, Body, FieldPlace, Fold, Folder, NewOp, Op, OpKind, Type, Value, require,
};
use smallvec::SmallVec;

use super::{Expr, Item, Match, Part, Rule, Step};
use crate::Rewriter;

/// An op to replace, and the value for each of its results that is used.
type Replacement = (Op, SmallVec<[Option<Value>; 2]>);

impl Rule {
    /// Rewrites what has matched at `root`. `None` if the rule gives up.
    pub fn take_steps(&self, found: &mut Match, root: Op, rw: &mut Rewriter) -> Option<()> {
        let mut run = Steps { found, root, rw };
        let mut replaced = SmallVec::<[Replacement; 1]>::new();
        let mut erased = Vec::new();
        for step in &self.steps {
            match step {
                Step::Let(variable, expr) => {
                    let item = run.evaluate(expr)?;
                    run.found.set(*variable, item);
                }
                Step::Build(variable, kind, parts) => {
                    let new = run.describe(*kind, parts)?;
                    let op = run.rw.build(new);
                    if self.is_verified {
                        run.verify(op)?;
                    }
                    run.found.set(*variable, Item::Op(op));
                }
                Step::Replace(op, by) => {
                    let op = run.found.item(*op).as_op()?;
                    replaced.push((op, run.replacement(op, by)?));
                }
                Step::Erase(op) => erased.push(run.found.item(*op).as_op()?),
            }
        }
        match (&replaced[..], &erased[..]) {
            ([(op, values)], []) if !self.is_verified => run.replace_alone(*op, values),
            _ => run.commit(&replaced, erased),
        }
    }
}

/// What `item` says of each result of `op`. `None` for a result that must be unused.
pub(crate) fn folds_for(item: &Item, op: Op, body: &Body) -> Option<SmallVec<[Option<Fold>; 2]>> {
    let mut items = SmallVec::<[Item; 2]>::new();
    flatten(item, body, &mut items);
    let type_at = |position| Some(body.type_of(*body.results(op).get(position)?));
    let mut folds = SmallVec::new();
    for (position, item) in items.iter().enumerate() {
        folds.push(match item {
            Item::Absent => None,
            _ => Some(item.as_fold(type_at(position), body)?),
        });
    }
    Some(folds)
}

/// Opens lists, and takes an op for its results.
fn flatten(item: &Item, body: &Body, flat: &mut SmallVec<[Item; 2]>) {
    match item {
        Item::List(items) => items.iter().for_each(|item| flatten(item, body, flat)),
        Item::Op(op) => flat.extend(body.results(*op).iter().copied().map(Item::Value)),
        other => flat.push(other.clone()),
    }
}

struct Steps<'a, 'b> {
    found: &'a mut Match,
    root: Op,
    rw: &'a mut Rewriter<'b>,
}

impl Steps<'_, '_> {
    fn evaluate(&self, expr: &Expr) -> Option<Item> {
        let item = expr.evaluate(self.found, &Folder::new(self.rw));
        (item != Item::Unknown).then_some(item)
    }

    /// The items of a list, one item, or none for [`Item::Absent`].
    fn elements(&self, expr: &Expr) -> Option<SmallVec<[Item; 2]>> {
        let mut items = SmallVec::new();
        flatten(&self.evaluate(expr)?, self.rw, &mut items);
        items.retain(|item| *item != Item::Absent);
        Some(items)
    }

    /// A number with no type takes that of the root's first result.
    fn values(&mut self, expr: &Expr) -> Option<SmallVec<[Value; 2]>> {
        let first_result = self.rw.results(self.root).first();
        let default_type = first_result.map(|&result| self.rw.type_of(result));
        let mut values = SmallVec::new();
        for item in self.elements(expr)? {
            let fold = item.as_fold(default_type, self.rw)?;
            values.push(self.materialize(fold, default_type)?);
        }
        Some(values)
    }

    fn materialize(&mut self, fold: Fold, default_type: Option<Type>) -> Option<Value> {
        match fold {
            Fold::Value(value) => Some(value),
            Fold::Constant(constant) => self.rw.materialize(fold, constant.ty().or(default_type)?),
        }
    }

    fn types(&self, expr: &Expr) -> Option<SmallVec<[Type; 2]>> {
        let items = self.elements(expr)?;
        items.iter().map(|item| item.as_type(self.rw)).collect()
    }

    fn blocks(&self, expr: &Expr) -> Option<SmallVec<[Block; 2]>> {
        let as_block = |item: &Item| match *item {
            Item::Block(block) => Some(block),
            _ => None,
        };
        self.elements(expr)?.iter().map(as_block).collect()
    }

    /// The inner `None` is an attribute that is left out.
    fn attribute(&self, expr: &Expr) -> Option<Option<Attribute>> {
        Some(Some(match self.evaluate(expr)? {
            Item::Absent => return Some(None),
            Item::Type(ty) => ty.into(),
            Item::Truth(holds) => Attribute::bool(holds),
            number @ Item::Integer(_) => number.number_in(Type::I64)?,
            number @ Item::Float(_) => number.number_in(Type::F64)?,
            other => other.as_constant(&Folder::new(self.rw))?,
        }))
    }

    /// The op that has these parts. Result types that are not given are inferred, where they can be.
    fn describe(&mut self, kind: OpKind, parts: &[(Part, Expr)]) -> Option<NewOp> {
        let info = kind.0;
        let mut operands = vec![SmallVec::new(); info.operands.len().max(1)];
        let mut types = Vec::new();
        let mut all_types = None;
        let mut properties = vec![None; info.properties.len()];
        let mut successors = Vec::new();
        let mut attributes = Vec::new();
        for (part, expr) in parts {
            match *part {
                Part::Field(FieldPlace::Operand(index)) => {
                    operands[usize::from(index)] = self.values(expr)?;
                }
                Part::Field(FieldPlace::Result(_)) => types.push(self.types(expr)?),
                Part::Field(FieldPlace::Property(slot)) => {
                    properties[usize::from(slot)] = self.attribute(expr)?;
                }
                Part::Field(FieldPlace::Successor(_)) => successors.push(self.blocks(expr)?),
                Part::OperandsFrom(0) => operands = vec![self.values(expr)?],
                Part::ResultsFrom(0) => all_types = Some(self.types(expr)?),
                Part::Attribute(name) => {
                    attributes.extend(self.attribute(expr)?.map(|value| (name, value)));
                }
                _ => return None,
            }
        }

        let has_edges = operands.iter().any(|it| !it.is_empty()) || !successors.is_empty();
        if kind.has_own_body() && (has_edges || all_types.iter().any(|it| !it.is_empty())) {
            return self.rw.fail(format!(
                "makes invalid IR: a '{kind}' has no operands, results or successors"
            ));
        }

        fn slices<T>(lists: &[SmallVec<[T; 2]>]) -> Vec<&[T]> {
            lists.iter().map(|list| &list[..]).collect()
        }
        let new: NewOp = NewOp::declared(
            kind,
            &slices(&operands),
            &slices(&types),
            &properties,
            &slices(&successors),
        );
        let new = new.with_attributes(&attributes);
        Some(match all_types {
            Some(types) => new.with_result_types(&types),
            None => new,
        })
    }

    fn verify(&mut self, op: Op) -> Option<()> {
        match self.rw.verify_alone(op, self.rw.enclosing) {
            Ok(()) => Some(()),
            Err(error) => self
                .rw
                .fail(format!("makes invalid IR: {}", error.message())),
        }
    }

    fn replacement(&mut self, op: Op, by: &Expr) -> Option<SmallVec<[Option<Value>; 2]>> {
        let folds = folds_for(&self.evaluate(by)?, op, self.rw)?;
        let results = SmallVec::<[Value; 2]>::from(self.rw.results(op));
        if folds.len() != results.len() {
            return self.rw.fail(format!(
                "replaces the {} results of '{}' by {} values",
                results.len(),
                self.rw.kind(op),
                folds.len()
            ));
        }
        let mut values = SmallVec::new();
        for (fold, result) in folds.into_iter().zip(results) {
            require(fold.is_some() || self.rw.is_unused(result))?;
            values.push(match fold {
                Some(fold) => Some(self.materialize(fold, Some(self.rw.type_of(result)))?),
                None => None,
            });
        }
        Some(values)
    }

    fn replace_alone(&mut self, op: Op, values: &[Option<Value>]) -> Option<()> {
        let mut new_values = values.iter().flatten();
        require(new_values.all(|&value| self.rw.defining_op(value) != Some(op)))?;
        for (position, value) in values.iter().enumerate() {
            if let Some(value) = *value {
                self.rw.replace_uses(self.rw.results(op)[position], value);
            }
        }
        self.rw.erase(op)
    }

    /// Replaces and erases several ops at once, unless that would leave a use of one of them.
    fn commit(&mut self, replaced: &[Replacement], mut removed: Vec<Op>) -> Option<()> {
        let rw = &mut *self.rw;
        let mut substitutes = Vec::new();
        for (op, values) in replaced {
            removed.push(*op);
            let pairs = rw.results(*op).iter().zip(values);
            substitutes.extend(pairs.filter_map(|(&old, &new)| Some((old, new?))));
        }
        // An op that is inside another goes with that.
        let all = removed.clone();
        let mut seen = foldhash::HashSet::default();
        removed.retain(|&op| {
            seen.insert(op) && !rw.ancestors(op).skip(1).any(|outer| all.contains(&outer))
        });
        let is_removed = |op: Op| rw.ancestors(op).any(|outer| all.contains(&outer));

        // A value that takes the place of another may itself be replaced.
        for position in 0..substitutes.len() {
            for _ in 0..substitutes.len() {
                let new = substitutes[position].1;
                let Some(&(_, newer)) = substitutes.iter().find(|pair| pair.0 == new) else {
                    break;
                };
                substitutes[position].1 = newer;
            }
        }
        let is_lost = |&(old, new): &(Value, Value)| {
            !rw.is_unused(old) && rw.defining_op(new).is_some_and(is_removed)
        };
        let stays_used = |&result: &Value| {
            substitutes.iter().all(|pair| pair.0 != result) && !rw.users(result).all(is_removed)
        };
        let mut results = removed.iter().flat_map(|&op| rw.results(op));
        if removed.contains(&rw.root())
            || substitutes.iter().any(is_lost)
            || results.any(stays_used)
        {
            return rw.decline(self.root, "an op that the rule removes would still be used");
        }

        let mut retyped_users = Vec::new();
        for &(old, new) in &substitutes {
            // In a conversion, the users get a cast.
            if rw.type_of(old) != rw.type_of(new) && rw.types.is_none() {
                retyped_users.extend(
                    rw.users(old)
                        .filter(|&user| !rw.ancestors(user).any(|outer| all.contains(&outer))),
                );
            }
            rw.replace_uses(old, new);
        }
        rw.erase_all(&removed);
        retyped_users
            .into_iter()
            .try_for_each(|user| self.verify(user))
    }
}
