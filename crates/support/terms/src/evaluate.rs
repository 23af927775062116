//! The values of terms, once their inputs have some.

use std::rc::Rc;

use foldhash::HashMap;
use laminir_number::Int;

use crate::store::{Id, Node, Operator};
use crate::{Function, Term};

/// The value of a node that is no input, from those of its operands.
pub(crate) fn compute<'a>(
    operator: &Operator,
    operand: impl Fn(usize) -> &'a Int,
    width: u32,
) -> Int {
    let zero = || Int::zero(width);
    match operator {
        Operator::Constant(value) => value.clone(),
        Operator::Not => operand(0).not(),
        Operator::And => operand(0).and(operand(1)),
        Operator::Or => operand(0).or(operand(1)),
        Operator::Xor => operand(0).xor(operand(1)),
        Operator::Add => operand(0).add(operand(1)),
        Operator::Sub => operand(0).sub(operand(1)),
        Operator::Mul => operand(0).mul(operand(1)),
        Operator::UDiv => operand(0)
            .udiv(operand(1))
            .unwrap_or_else(|| Int::all_ones(width)),
        Operator::URem => operand(0)
            .urem(operand(1))
            .unwrap_or_else(|| operand(0).clone()),
        Operator::Shl => operand(0).shl(operand(1)).unwrap_or_else(zero),
        Operator::LShr => operand(0).lshr(operand(1)).unwrap_or_else(zero),
        Operator::AShr => {
            let signs = || Int::from_bool(operand(0).is_negative()).sext(width);
            operand(0).ashr(operand(1)).unwrap_or_else(signs)
        }
        Operator::Equal => Int::from_bool(operand(0) == operand(1)),
        Operator::ULess => Int::from_bool(operand(0).cmp_unsigned(operand(1)).is_lt()),
        Operator::Select => operand(if operand(0).is_zero() { 2 } else { 1 }).clone(),
        Operator::Concat => {
            let distance = Int::from_u64(width, operand(1).width().into());
            let high = operand(0).zext(width).shl(&distance).unwrap_or_else(zero);
            high.or(&operand(1).zext(width))
        }
        Operator::Extract(low) => {
            let distance = Int::from_u64(operand(0).width(), (*low).into());
            operand(0)
                .lshr(&distance)
                .map_or_else(zero, |it| it.zext(width))
        }
        Operator::SignExtend => operand(0).sext(width),
        Operator::Variable(..) | Operator::Apply(_) => unreachable!("it is an input"),
    }
}

/// A variable, or an unknown function at some arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    Variable(Id),
    Entry(Rc<str>, Vec<Int>),
}

/// A value for each input. It is zero for any that does not matter.
#[derive(Clone, Default)]
pub struct Model(pub(crate) HashMap<Input, Int>);

impl Model {
    /// Gives `variable` a value of its width.
    pub fn set(&mut self, variable: Term, value: Int) {
        self.0.insert(Input::Variable(variable.id), value);
    }

    /// The value that `term` has.
    pub fn value(&self, term: Term) -> Int {
        Program::new(term).run(|input, width| self.get(input, width))
    }

    /// Whether `condition` is true.
    pub fn holds(&self, condition: Term) -> bool {
        !self.value(condition).is_zero()
    }

    /// The arguments at which it gives the [unknown](Function::unknown) `function` a value, with that, in
    /// no order.
    pub fn entries<'a>(
        &'a self,
        function: &'a Function,
    ) -> impl Iterator<Item = (&'a [Int], &'a Int)> {
        self.0.iter().filter_map(|(input, value)| match input {
            Input::Entry(name, arguments) if *name == function.name => {
                Some((&arguments[..], value))
            }
            _ => None,
        })
    }

    pub(crate) fn get(&self, input: Input, width: u32) -> Int {
        self.0
            .get(&input)
            .cloned()
            .unwrap_or_else(|| Int::zero(width))
    }
}

/// A term, ready to be evaluated many times.
pub(crate) struct Program {
    /// Each with its place among the terms. Its operands are positions in this list.
    pub steps: Vec<(Id, Node)>,
    values: Vec<Int>,
}

impl Program {
    pub fn new(term: Term) -> Self {
        let ids = term.cone();
        let step = |&id: &Id| {
            let mut node = term.terms.node(id).clone();
            for operand in &mut node.operands {
                *operand = ids.partition_point(|it| it < operand) as Id;
            }
            (id, node)
        };
        Self {
            steps: ids.iter().map(step).collect(),
            values: Vec::new(),
        }
    }

    /// `input` is also told the width.
    pub fn run(&mut self, mut input: impl FnMut(Input, u32) -> Int) -> Int {
        self.values.clear();
        for (id, node) in &self.steps {
            let operand = |at: usize| &self.values[node.operands[at] as usize];
            let value = match &node.operator {
                Operator::Variable(..) => input(Input::Variable(*id), node.width),
                Operator::Apply(function) => {
                    let arguments: Vec<Int> =
                        (0..node.operands.len()).map(operand).cloned().collect();
                    match &function.code {
                        Some(code) => code(&arguments),
                        None => input(Input::Entry(function.name.clone(), arguments), node.width),
                    }
                }
                operator => compute(operator, operand, node.width),
            };
            self.values.push(value);
        }
        self.values.pop().expect("a term has a root")
    }

    pub fn holds(&mut self, model: &Model) -> bool {
        !self.run(|input, width| model.get(input, width)).is_zero()
    }
}
