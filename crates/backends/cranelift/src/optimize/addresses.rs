//! Rewrites each address in a loop as a constant offset from a base in a canonical form.
//!
//! An address is expanded into a polynomial, which is exact because integers wrap. That is then
//! factored by the variables of the loops, the innermost first:
//!
//! ```text
//! a + 8 * ((i + 1) * n + j - 1)     becomes     ((a + n * 8) + i * (n * 8)) + j * 8,  offset -8
//! ```
//!
//! Neighbouring elements then share a base, and all but the last addition can leave the inner loop.

use std::rc::Rc;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, InstBuilder, InstructionData, Opcode, Value};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::edit::{
    Access, constant, defining_block, definition, instructions, integer, set_address,
};
use super::flow::Flow;

/// A value whose polynomial would be larger, or lie deeper, counts as a variable.
const MOST_TERMS: usize = 24;
const HIGHEST_DEGREE: usize = 4;
const DEEPEST_EXPRESSION: usize = 48;

/// A sorted product of variables.
type Monomial = SmallVec<[Value; HIGHEST_DEGREE]>;

/// Monomials in order, each with a coefficient that is not zero.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Polynomial(Vec<(Monomial, i64)>);

impl Polynomial {
    fn new(mut terms: Vec<(Monomial, i64)>) -> Polynomial {
        terms.sort_unstable();
        terms.dedup_by(|later, earlier| {
            let is_like = later.0 == earlier.0;
            if is_like {
                earlier.1 = earlier.1.wrapping_add(later.1);
            }
            is_like
        });
        terms.retain(|&(_, coefficient)| coefficient != 0);
        Polynomial(terms)
    }

    fn constant(number: i64) -> Polynomial {
        Polynomial::new(vec![(Monomial::new(), number)])
    }

    fn plus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::new([&self.0[..], &other.0[..]].concat())
    }

    fn times(&self, other: &Polynomial) -> Polynomial {
        let mut terms = Vec::new();
        for (left, left_coefficient) in &self.0 {
            for (right, right_coefficient) in &other.0 {
                let mut product: Monomial = left.iter().chain(right).copied().collect();
                product.sort_unstable();
                terms.push((product, left_coefficient.wrapping_mul(*right_coefficient)));
            }
        }
        Polynomial::new(terms)
    }

    fn constant_term(&self) -> i64 {
        match self.0.first() {
            Some((monomial, number)) if monomial.is_empty() => *number,
            _ => 0,
        }
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MOST_TERMS
            && self
                .0
                .iter()
                .all(|(monomial, _)| monomial.len() <= HIGHEST_DEGREE)
    }

    /// `(rest, factor)` such that this is `rest + variable * factor`.
    fn factor_out(&self, variable: Value) -> (Polynomial, Polynomial) {
        let mut rest = Vec::new();
        let mut factor = Vec::new();
        for (mut monomial, coefficient) in self.0.iter().cloned() {
            match monomial.iter().position(|&other| other == variable) {
                Some(index) => {
                    monomial.remove(index);
                    factor.push((monomial, coefficient));
                }
                None => rest.push((monomial, coefficient)),
            }
        }
        (Polynomial(rest), Polynomial::new(factor))
    }
}

struct Rewriter<'a> {
    flow: &'a Flow,
    expanded: HashMap<Value, Rc<Polynomial>>,
    /// What has been built in the current block.
    built: HashMap<Polynomial, Value>,
}

pub fn canonicalize(function: &mut Function, flow: &Flow) {
    let mut rewriter = Rewriter {
        flow,
        expanded: HashMap::default(),
        built: HashMap::default(),
    };
    for &block in flow.dominators.cfg_rpo() {
        if flow.depth(block) == 0 {
            continue;
        }
        rewriter.built = HashMap::default();
        for inst in instructions(function, block) {
            let Some(access) = Access::of(function, inst) else {
                continue;
            };
            let address = rewriter.expand(function, access.address, 0);
            let moved = address.constant_term();
            let Ok(offset) = i32::try_from(moved.wrapping_add(access.offset.into())) else {
                continue;
            };
            let base = address.plus(&Polynomial::constant(moved.wrapping_neg()));
            let base = rewriter.build(&mut FuncCursor::new(function).at_inst(inst), base);
            set_address(function, inst, base, offset);
        }
    }
}

impl Rewriter<'_> {
    fn expand(&mut self, function: &Function, value: Value, depth: usize) -> Rc<Polynomial> {
        if let Some(known) = self.expanded.get(&value) {
            return known.clone();
        }
        let polynomial = self
            .expand_definition(function, value, depth)
            .filter(Polynomial::is_small);
        let polynomial =
            Rc::new(polynomial.unwrap_or_else(|| Polynomial(vec![(smallvec![value], 1)])));
        self.expanded.insert(value, polynomial.clone());
        polynomial
    }

    fn expand_definition(
        &mut self,
        function: &Function,
        value: Value,
        depth: usize,
    ) -> Option<Polynomial> {
        if depth == DEEPEST_EXPRESSION {
            return None;
        }
        let mut expand = |operand| self.expand(function, operand, depth + 1);
        let scaled =
            |polynomial: Rc<Polynomial>, factor| polynomial.times(&Polynomial::constant(factor));
        Some(match definition(function, value)? {
            InstructionData::Unary {
                opcode: Opcode::Ineg,
                arg,
            } => scaled(expand(arg), -1),
            InstructionData::Binary {
                opcode,
                args: [lhs, rhs],
            } => match opcode {
                Opcode::Iadd => expand(lhs).plus(&expand(rhs)),
                Opcode::Isub => expand(lhs).plus(&scaled(expand(rhs), -1)),
                Opcode::Imul => expand(lhs).times(&expand(rhs)),
                Opcode::Ishl => scaled(expand(lhs), 1 << (constant(function, rhs)? & 63)),
                _ => return None,
            },
            _ => Polynomial::constant(constant(function, value)?),
        })
    }

    fn build(&mut self, cursor: &mut FuncCursor, polynomial: Polynomial) -> Value {
        if let Some(&known) = self.built.get(&polynomial) {
            return known;
        }
        let variables = polynomial
            .0
            .iter()
            .flat_map(|(monomial, _)| monomial)
            .copied();
        let depth_of = |variable| self.flow.depth(defining_block(cursor.func, variable));
        let Some(innermost) = variables.max_by_key(|&variable| (depth_of(variable), variable))
        else {
            return integer(cursor, I64, polynomial.constant_term());
        };

        let (rest, factor) = polynomial.factor_out(innermost);
        let factor = self.build(cursor, factor);
        let mut value = cursor.ins().imul(innermost, factor);
        if !rest.0.is_empty() {
            let rest = self.build(cursor, rest);
            value = cursor.ins().iadd(rest, value);
        }
        self.built.insert(polynomial, value);
        value
    }
}
