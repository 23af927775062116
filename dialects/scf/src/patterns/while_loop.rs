//! What the condition of an `scf.while` tells.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_arith::CmpI;

use super::{is_idle, yielded};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A loop whose condition is `false` is its first region.
    never_repeats;
    /// The second region runs only if the condition is true.
    passed_condition;
    /// The second region knows the outcome of the comparison that let it run.
    repeated_comparison;
    /// Work that the first region does last, and only if the loop goes on, belongs in the second.
    sink_guarded_work;
    /// A condition that passes on all the arguments of its block does so in their order.
    align_arguments;
}

fn test_of(op: &While, body: &Body) -> Option<View<Condition>> {
    body.cast(terminator(op.before, body))
}

fn never_repeats(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    rw.constant(test_of(op, rw)?.condition)
        .filter(|condition| condition.is_zero())?;
    let test = rw.splice_block(block(op.before, rw), InsertPoint::Before(op.id), &op.inits);
    rw.replace(op, &test[1..])
}

/// The arguments of the second region that are sent `value`.
fn receivers(value: Value, op: &While, test: &Condition, body: &Body) -> Vec<Value> {
    let pairs = test
        .values
        .iter()
        .zip(body.arguments(block(op.after, body)));
    pairs
        .filter(|(sent, _)| **sent == value)
        .map(|(_, &argument)| argument)
        .collect()
}

fn passed_condition(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let test = test_of(op, rw)?;
    let argument = receivers(test.condition, op, &test, rw)
        .into_iter()
        .find(|&found| !rw.is_unused(found))?;
    let yes = rw.literal(Attribute::bool(true));
    rw.replace_uses(argument, yes);
    Some(())
}

fn repeated_comparison(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let test = test_of(op, rw)?;
    let after = block(op.after, rw);
    let known = rw.producer::<CmpI>(test.condition)?;
    let as_sent = |value| match rw.definition(value) {
        Definition::Argument(block, index) if block == after => test.values[index],
        _ => value,
    };
    let outcome = |user| {
        let again = rw.cast::<CmpI>(user)?;
        let is_decided =
            again.predicate == known.predicate || again.predicate == known.predicate.inverse();
        (is_decided && [again.lhs, again.rhs].map(as_sent) == [known.lhs, known.rhs])
            .then_some((user, again.predicate == known.predicate))
    };
    let arguments = [known.lhs, known.rhs]
        .into_iter()
        .flat_map(|side| receivers(side, op, &test, rw));
    let decided: Vec<_> = arguments
        .flat_map(|argument| rw.users(argument))
        .filter_map(outcome)
        .collect();
    decided.first()?;
    for (user, truth) in decided {
        if rw.contains(user) {
            rw.replace(user, Attribute::bool(truth));
        }
    }
    Some(())
}

fn sink_guarded_work(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let test = test_of(op, rw)?;
    let before = block(op.before, rw);
    let after = block(op.after, rw);
    let guard = rw.cast::<If>(rw.previous_op(test.id)?)?;
    require(guard.condition == test.condition && is_idle(guard.otherwise, rw))?;

    let going_on = yielded(guard.then, rw);
    let ending = yielded(guard.otherwise, rw);
    let mut sent = test.values.to_vec();
    for (position, value) in sent.iter_mut().enumerate() {
        if let Definition::Result(owner, index) = rw.definition(*value)
            && owner == guard.id
        {
            *value = ending[index];
            rw.replace_uses(rw.arguments(after)[position], going_on[index]);
        }
    }
    rw.splice_block(block(guard.then, rw), InsertPoint::Start(after), &[]);

    // The second region cannot see the values of the first, so those that it now needs are passed
    // too.
    let mut passed = HashMap::new();
    for user in rw.ops(after).flat_map(|op| rw.walk(op)).collect::<Vec<_>>() {
        for (index, value) in rw.operands(user).to_vec().into_iter().enumerate() {
            if rw.defining_block(value) == Some(before) {
                let argument = *passed.entry(value).or_insert_with(|| {
                    sent.push(value);
                    rw.add_argument(after, rw.type_of(value))
                });
                rw.set_operand(user, index, argument);
            }
        }
    }
    rw.set(&test, Condition::VALUES, &sent);
    rw.erase(&guard);
    let wider = rw.rebuild(op, rw.copy_of(op).with_result_types(&rw.types_of(&sent)));
    rw.replace(op, rw.results(wider)[..op.results.len()].to_vec())
}

fn align_arguments(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let test = test_of(op, rw)?;
    let before = block(op.before, rw);
    let after = block(op.after, rw);
    let position = |&value: &Value| match rw.definition(value) {
        Definition::Argument(block, index) if block == before => Some(index),
        _ => None,
    };
    let order: Vec<usize> = test.values.iter().map(position).collect::<Option<_>>()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    require(sorted != order && sorted.into_iter().eq(0..op.inits.len()))?;

    let types = rw.types_of(&op.inits);
    rw.update(
        &test,
        rw.copy_of(&test)
            .with(Condition::VALUES, rw.arguments(before)),
    );
    let aligned = rw.rebuild(op, rw.copy_of(op).with_result_types(&types));
    let new_after = rw.create_block(rw.regions(aligned)[1], None, &types);
    let reordered = |values: &[Value]| order.iter().map(|&index| values[index]).collect::<Vec<_>>();
    rw.inline_block(
        after,
        InsertPoint::End(new_after),
        &reordered(rw.arguments(new_after)),
    );
    rw.replace(op, reordered(rw.results(aligned)))
}
