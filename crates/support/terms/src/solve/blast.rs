//! Terms as gates, one wire for each bit from the lowest up.

use batsat::{Lit, SolverInterface, lbool};
use foldhash::HashMap;
use laminir_number::Int;

use super::deadline::Deadline;
use super::gates::Gates;
use super::{Assignment, observed};
use crate::Term;
use crate::store::{Id, Node, Operator};

/// These take about a gigabyte.
const MAX_GATES: u64 = 3_000_000;

type Word = Vec<Lit>;

/// What becomes of products and quotients, which take most of the gates.
#[derive(Clone, Copy, PartialEq)]
enum Products {
    Exact,
    /// Each may have any value. If no input fits then, none does.
    Arbitrary,
}

/// The error has no reason if the time has run out.
pub(super) fn solve(query: Term, deadline: &Deadline) -> Result<Assignment, Option<String>> {
    let cone = query.cone();
    let has_products = cone.iter().any(|&id| is_quadratic(&query.terms.node(id)));
    if has_products
        && let Ok(None) = solve_with(Products::Arbitrary, query, &deadline.first_part(4))
    {
        return Ok(None);
    }
    solve_with(Products::Exact, query, deadline)
}

fn is_quadratic(node: &Node) -> bool {
    matches!(
        node.operator,
        Operator::Mul | Operator::UDiv | Operator::URem
    )
}

fn solve_with(
    products: Products,
    query: Term,
    deadline: &Deadline,
) -> Result<Assignment, Option<String>> {
    let mut gates = Gates::new();
    let mut words = HashMap::<Id, Word>::default();
    for id in query.cone() {
        let node = query.terms.node(id);
        if products == Products::Arbitrary && is_quadratic(&node) {
            words.insert(id, (0..node.width).map(|_| gates.input()).collect());
            continue;
        }
        let more = if is_quadratic(&node) {
            u64::from(node.width).pow(2)
        } else {
            0
        };
        if u64::from(gates.solver.num_vars()) + more > MAX_GATES {
            return Err(Some(format!("it needs more than {MAX_GATES} gates")));
        }
        if deadline.has_passed() {
            return Err(None);
        }
        let operands: Vec<&[Lit]> = node.operands.iter().map(|id| &words[id][..]).collect();
        let word = gates.node(&node, &operands);
        words.insert(id, word);
    }
    gates.require(&words[&query.id]);

    let solver = &mut gates.solver;
    let deadline = deadline.clone();
    solver.cb_mut().set_stop(move || deadline.has_passed());
    match solver.solve_limited(&[]) {
        outcome if outcome == lbool::FALSE => return Ok(None),
        outcome if outcome == lbool::TRUE => {}
        _ => return Err(None),
    }
    let value = |word: &Word| {
        let byte = |bits: &[Lit]| {
            bits.iter().rfold(0, |byte, &bit| {
                byte << 1 | u8::from(solver.value_lit(bit) == lbool::TRUE)
            })
        };
        Int::from_le_bytes(
            word.len() as u32,
            &word.chunks(8).map(byte).collect::<Vec<u8>>(),
        )
    };
    Ok(Some(
        observed(query)
            .into_iter()
            .map(|id| (id, value(&words[&id])))
            .collect(),
    ))
}

impl Gates {
    fn node(&mut self, node: &Node, operands: &[&[Lit]]) -> Word {
        let width = node.width as usize;
        let zero = !self.one;
        match (&node.operator, operands) {
            (Operator::Constant(value), _) => (0..node.width)
                .map(|at| if value.bit(at) { !zero } else { zero })
                .collect(),
            (Operator::Variable(..) | Operator::Apply(_), _) => {
                (0..width).map(|_| self.input()).collect()
            }
            (Operator::Not, [a]) => complement(a),
            (Operator::And, [a, b]) => self.each(a, b, Self::and),
            (Operator::Or, [a, b]) => self.each(a, b, Self::or),
            (Operator::Xor, [a, b]) => self.each(a, b, Self::xor),
            (Operator::Add, [a, b]) => self.sum(a, b, zero).0,
            (Operator::Sub, [a, b]) => self.difference(a, b).0,
            (Operator::Mul, [a, b]) => self.product(a, b),
            (Operator::UDiv, [a, b]) => self.division(a, b).0,
            (Operator::URem, [a, b]) => self.division(a, b).1,
            (Operator::Shl, [a, amount]) => reversed(&self.shift_right(&reversed(a), amount, zero)),
            (Operator::LShr, [a, amount]) => self.shift_right(a, amount, zero),
            (Operator::AShr, [a, amount]) => self.shift_right(a, amount, a[width - 1]),
            (Operator::Equal, [a, b]) => {
                let differences = self.each(a, b, Self::xor);
                vec![!self.any(&differences)]
            }
            (Operator::ULess, [a, b]) => vec![self.less(a, b)],
            (Operator::Select, [condition, a, b]) => self.choice(condition[0], a, b),
            (Operator::Concat, [high, low]) => [*low, *high].concat(),
            (Operator::Extract(low), [a]) => a[*low as usize..][..width].to_vec(),
            (Operator::SignExtend, [a]) => (0..width).map(|at| a[at.min(a.len() - 1)]).collect(),
            _ => unreachable!("a node has the operands of its operator"),
        }
    }

    fn each(&mut self, a: &[Lit], b: &[Lit], gate: impl Fn(&mut Self, Lit, Lit) -> Lit) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn any(&mut self, bits: &[Lit]) -> Lit {
        bits.iter().fold(!self.one, |any, &bit| self.or(any, bit))
    }

    fn choice(&mut self, condition: Lit, a: &[Lit], b: &[Lit]) -> Word {
        self.each(a, b, |gates, a, b| gates.select(condition, a, b))
    }

    /// With the carry out of it.
    fn sum(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Word, Lit) {
        let mut word = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            let (bit, next) = self.add(a, b, carry);
            word.push(bit);
            carry = next;
        }
        (word, carry)
    }

    /// With whether `a` is at least `b`.
    fn difference(&mut self, a: &[Lit], b: &[Lit]) -> (Word, Lit) {
        self.sum(a, &complement(b), self.one)
    }

    fn less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let mut is_less = !self.one;
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            is_less = self.select(differ, b, is_less);
        }
        is_less
    }

    fn product(&mut self, a: &[Lit], b: &[Lit]) -> Word {
        let zero = !self.one;
        let mut total = vec![zero; a.len()];
        for (position, &bit) in b.iter().enumerate().filter(|it| *it.1 != zero) {
            let row: Word = a[..a.len() - position]
                .iter()
                .map(|&it| self.and(it, bit))
                .collect();
            let (high, _) = self.sum(&total[position..], &row, zero);
            total[position..].copy_from_slice(&high);
        }
        total
    }

    /// The quotient and the remainder, by long division.
    fn division(&mut self, dividend: &[Lit], divisor: &[Lit]) -> (Word, Word) {
        let mut quotient = Vec::new();
        let mut remainder = Vec::new();
        for &bit in dividend.iter().rev() {
            remainder.insert(0, bit);
            let (low, high) = divisor.split_at(remainder.len());
            let (less, holds_low) = self.difference(&remainder, low);
            let is_too_large = self.any(high);
            let goes_in = self.and(holds_low, !is_too_large);
            remainder = self.choice(goes_in, &less, &remainder);
            quotient.push(goes_in);
        }
        (reversed(&quotient), remainder)
    }

    fn shift_right(&mut self, word: &[Lit], amount: &[Lit], fill: Lit) -> Word {
        let levels = word.len().next_power_of_two().ilog2() as usize;
        let mut word = word.to_vec();
        for (level, &bit) in amount[..levels].iter().enumerate() {
            let shifted: Word = (0..word.len())
                .map(|at| word.get(at + (1 << level)).copied().unwrap_or(fill))
                .collect();
            word = self.choice(bit, &shifted, &word);
        }
        let is_too_long = self.any(&amount[levels..]);
        self.choice(is_too_long, &vec![fill; word.len()], &word)
    }
}

fn complement(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

fn reversed(word: &[Lit]) -> Word {
    word.iter().rev().copied().collect()
}
