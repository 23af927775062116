//! Polynomials for people to read.

use laminir::{LoopHead, Op, Value};

use super::{Atom, AtomKind, Polynomial, Recurrences};

impl Recurrences<'_> {
    /// The name that the source gives `value`, or else one made of its place.
    pub(crate) fn value_name(&self, value: Value) -> String {
        self.body.source_name(value).map_or_else(
            || format!("%v{}", self.atom(AtomKind::Value(value)).0),
            String::from,
        )
    }

    /// The name of a loop: that of its first counter or carried value.
    pub(crate) fn loop_name(&self, head: LoopHead) -> String {
        let block = match head {
            LoopHead::Op(op) => self
                .body
                .regions(op)
                .first()
                .and_then(|&region| self.body.entry(region)),
            LoopHead::Block(block) => Some(block),
        };
        block
            .and_then(|block| self.body.arguments(block).first())
            .map_or("loop".into(), |&value| self.value_name(value))
    }

    pub(crate) fn atom_name(&self, atom: Atom) -> String {
        match self.kind(atom) {
            AtomKind::Value(value) => self.value_name(value),
            AtomKind::Trips(head) => format!("trips<{}>", self.loop_name(head)),
            AtomKind::Quotient(inner, divisor) => {
                format!("floor(({}) / {divisor})", self.display(&inner))
            }
            AtomKind::Group(inner) => format!("({})", self.display(&inner)),
            AtomKind::Clamp(inner) => format!("max(0, {})", self.display(&inner)),
        }
    }

    /// `polynomial` as a sum, such as `2 * %i * %m + %j + 3`.
    pub fn display(&self, polynomial: &Polynomial) -> String {
        let (constant, terms): (Vec<_>, Vec<_>) =
            polynomial.terms().partition(|term| term.0.is_empty());
        let sum = laminir_presburger::Linear::new(
            terms.iter().map(|term| term.1),
            constant.first().map_or(0, |term| term.1),
        );
        let text = sum.display(|at| {
            terms[at]
                .0
                .iter()
                .map(|&atom| self.atom_name(atom))
                .collect::<Vec<_>>()
                .join(" * ")
        });
        if polynomial.denominator() == 1 {
            text
        } else {
            format!("({text}) / {}", polynomial.denominator())
        }
    }

    /// `polynomial` as a chain of recurrences over the loops around `user`, such as
    /// `{{0, +, %m}<%i>, +, 1}<%j>`.
    pub(crate) fn display_chain(&self, polynomial: &Polynomial, user: Op) -> String {
        self.chain(
            polynomial,
            &self
                .body
                .block_of(user)
                .map_or(Vec::new(), |block| self.loops_around(block)),
        )
    }

    fn chain(&self, polynomial: &Polynomial, loops: &[LoopHead]) -> String {
        let Some((&head, outer)) = loops.split_first() else {
            return self.display(polynomial);
        };
        match self
            .in_trips(polynomial, head)
            .and_then(|(polynomial, trips)| polynomial.differences(trips))
            .as_deref()
        {
            None => self.display(polynomial),
            Some([only]) => self.chain(only, outer),
            Some(operands) => {
                let operands: Vec<String> = operands
                    .iter()
                    .map(|operand| self.chain(operand, outer))
                    .collect();
                format!("{{{}}}<{}>", operands.join(", +, "), self.loop_name(head))
            }
        }
    }
}
