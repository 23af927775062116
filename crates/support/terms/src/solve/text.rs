//! Conditions as SMT-LIB.

use std::fmt::Write;

use super::prepare::with_congruence;
use crate::Term;
use crate::store::{Id, Operator};

/// A script in the logic `QF_BV` that is unsatisfiable if `condition` never holds. The values of
/// functions are variables in it.
pub fn smtlib(condition: Term) -> String {
    script(with_congruence(condition))
}

pub(super) fn script(query: Term) -> String {
    let mut text = String::from("(set-option :produce-models true)\n(set-logic QF_BV)\n");
    for term in query.cone().into_iter().map(|id| query.terms.at(id)) {
        let name = name(term.id);
        let sort = format!("(_ BitVec {})", term.width());
        _ = match term.operator() {
            Operator::Variable(meaning, _) => {
                writeln!(text, "(declare-const {name} {sort}) ; {meaning:?}")
            }
            Operator::Apply(function) => writeln!(
                text,
                "(declare-const {name} {sort}) ; {:?} of {}",
                function.name,
                operands(term)
            ),
            _ => writeln!(text, "(define-fun {name} () {sort} {})", definition(term)),
        };
    }
    text + &format!("(assert (= {} #b1))\n(check-sat)\n", name(query.id))
}

pub(super) fn name(id: Id) -> String {
    format!("t{id}")
}

fn operands(term: Term) -> String {
    let names: Vec<String> = term.operands().iter().map(|it| name(it.id)).collect();
    names.join(" ")
}

fn definition(term: Term) -> String {
    let width = term.width();
    let all = operands(term);
    let operator = match term.operator() {
        Operator::Constant(value) => {
            let digits = (0..width)
                .rev()
                .map(|at| if value.bit(at) { '1' } else { '0' });
            return format!("#b{}", digits.collect::<String>());
        }
        Operator::Equal => return format!("(ite (= {all}) #b1 #b0)"),
        Operator::ULess => return format!("(ite (bvult {all}) #b1 #b0)"),
        Operator::Select => return format!("(ite (= #b1 {})", all.replacen(' ', ") ", 1)),
        Operator::Extract(low) => &format!("(_ extract {} {low})", low + width - 1),
        Operator::SignExtend => &format!("(_ sign_extend {})", width - term.operands()[0].width()),
        Operator::Not => "bvnot",
        Operator::And => "bvand",
        Operator::Or => "bvor",
        Operator::Xor => "bvxor",
        Operator::Add => "bvadd",
        Operator::Sub => "bvsub",
        Operator::Mul => "bvmul",
        Operator::UDiv => "bvudiv",
        Operator::URem => "bvurem",
        Operator::Shl => "bvshl",
        Operator::LShr => "bvlshr",
        Operator::AShr => "bvashr",
        Operator::Concat => "concat",
        Operator::Variable(..) | Operator::Apply(_) => unreachable!("it is declared"),
    };
    format!("({operator} {all})")
}
