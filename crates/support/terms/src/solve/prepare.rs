//! What is done to a condition before a solver sees it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use laminir_number::Int;

use crate::evaluate::Input;
use crate::store::{Id, Operator};
use crate::{Model, Term};

/// How many earlier applications of a function each is compared with.
const MAX_COMPARED: usize = 200;

/// `condition` without the variables that it leaves only one value, and their values.
pub(super) fn fix_variables(mut condition: Term) -> (Term, Model) {
    let mut fixed = Model::default();
    loop {
        let found = forced_values(condition);
        if found.is_empty() {
            return (condition, fixed);
        }
        condition = substituted(condition, &found);
        fixed.0.extend(
            found
                .into_iter()
                .map(|(id, value)| (Input::Variable(id), value)),
        );
    }
}

fn forced_values(condition: Term) -> HashMap<Id, Int> {
    let is_variable = |term: Term| matches!(term.operator(), Operator::Variable(..));
    let mut forced = HashMap::default();
    let mut seen = HashSet::default();
    let mut pending = vec![(condition, true)];
    while let Some((term, holds)) = pending.pop() {
        if !seen.insert((term, holds)) {
            continue;
        }
        match (term.operator(), holds, &term.operands()[..]) {
            (Operator::Not, _, &[operand]) => pending.push((operand, !holds)),
            (Operator::And, true, &[a, b]) | (Operator::Or, false, &[a, b]) => {
                pending.extend([(a, holds), (b, holds)])
            }
            (Operator::Variable(..), ..) => _ = forced.insert(term.id, Int::from_bool(holds)),
            (Operator::Equal, true, &[a, b]) if is_variable(a) => {
                forced.extend(b.as_constant().map(|it| (a.id, it)))
            }
            _ => {}
        }
    }
    forced
}

fn substituted<'t>(term: Term<'t>, values: &HashMap<Id, Int>) -> Term<'t> {
    let terms = term.terms;
    let mut new = HashMap::<Id, Term>::default();
    for old in term.cone().into_iter().map(|id| terms.at(id)) {
        let operands: Vec<Term> = old.operands().iter().map(|it| new[&it.id]).collect();
        let replacement = match values.get(&old.id) {
            Some(value) => terms.constant(value.clone()),
            None if operands[..] == old.operands()[..] => old,
            None => old.rebuilt(&operands),
        };
        new.insert(old.id, replacement);
    }
    new[&term.id]
}

/// Whether `condition` simplifies to false in each case of what its selects test. A select hides its two
/// sides from the normal form of polynomials.
pub(super) fn fails_in_each_case(condition: Term, depth: usize) -> bool {
    let (condition, _) = fix_variables(condition);
    if condition.is_false() {
        return true;
    }
    let terms = condition.terms;
    let mut all = condition.cone().into_iter().map(|id| terms.at(id));
    let Some([mut test, _, _]) = all.find_map(|it| it.parts(Operator::Select)) else {
        return false;
    };
    while matches!(
        test.operator(),
        Operator::Not | Operator::And | Operator::Or | Operator::Xor
    ) {
        test = test.operands()[0];
    }
    let fails_if = |holds: bool| {
        let case = HashMap::from_iter([(test.id, Int::from_bool(holds))]);
        fails_in_each_case(substituted(condition, &case), depth - 1)
    };
    depth > 0 && fails_if(false) && fails_if(true)
}

/// Adds that a function has one value for equal arguments, so that each application can be taken for
/// a variable. This is Ackermann's reduction.
pub(super) fn with_congruence(mut condition: Term) -> Term {
    let terms = condition.terms;
    let mut applications = BTreeMap::<_, Vec<Term>>::new();
    for term in condition.cone().into_iter().map(|id| terms.at(id)) {
        if let Operator::Apply(function) = term.operator()
            && function.is_congruent
        {
            applications.entry(function.name).or_default().push(term);
        }
    }
    for all in applications.values() {
        for (position, &later) in all.iter().enumerate() {
            for &earlier in &all[position.saturating_sub(MAX_COMPARED)..position] {
                let pairs = earlier.operands().into_iter().zip(later.operands());
                let are_same = terms.all(pairs.map(|(a, b)| a.equals(b)));
                if !are_same.is_false() {
                    condition &= !are_same | earlier.equals(later);
                }
            }
        }
    }
    condition
}
