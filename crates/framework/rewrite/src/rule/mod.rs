//! Rules as data: a tree of ops to match, guards, and the steps that rewrite.
//!
//! `patterns!` makes a [`Rule`] of each line with a `=>`, and the `pdl` dialect makes one of each
//! `pdl.pattern`. Drivers, the folder and exporters all read the same data. For example,
//!
//! ```text
//! AddI(AddI(x, Constant(a)), Constant(b)) where has_one_use(x) => AddI(x, const { a + b })
//! ```
//!
//! has an [`OpPattern`] for each of the four ops on its left, one [`Guard`], and two [`Step`]s:
//! one builds the sum, and one replaces the root with it.

pub mod function;
mod item;
mod matcher;
mod steps;
pub(crate) mod tree;

pub use function::Function;
pub use item::{Item, Part};
use laminir_core::__private::Arity;
use laminir_core::{FieldPlace, Folder, OpKind, Trait};
pub use matcher::Match;
pub(crate) use steps::folds_for;

use crate::Rewriter;

/// A name for something that a rule has matched or made, numbered from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Variable(pub usize);

/// What to match, and what to do then.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The name of each [`Variable`], or nothing if its author gave it none.
    pub variables: Vec<&'static str>,
    /// The op that the rule is tried on, with the ops that define its operands.
    pub root: OpPattern,
    /// Further ops, each after a value that it uses, which is known by then.
    pub users: Vec<(Expr, OpPattern)>,
    /// What else must be true, in order.
    pub guards: Vec<Guard>,
    /// Whatever of the rule is not data. It runs after the guards.
    pub rust: Option<RustPart>,
    /// The rewrite. If there are no steps, the Rust part does it.
    pub steps: Vec<Step>,
    /// Whether the ops that it builds are verified before the IR is changed. A rule that no
    /// compiler has checked needs that.
    pub is_verified: bool,
}

/// The tests of a rule that are written in Rust. If they pass and `rewrites` is set, it also does
/// the rewrite. It returns whether they pass, or `None` to abandon the rule.
pub type RustPart = fn(found: &Match, rw: &mut Rewriter, rewrites: bool) -> Option<bool>;

/// An op to match.
#[derive(Clone, Debug)]
pub struct OpPattern {
    /// What the op is bound to.
    pub variable: Variable,
    /// The kinds that it may have. If there is none, it may have any.
    pub kinds: Vec<OpKind>,
    /// In which order its operands are tried.
    pub order: Order,
    /// What its parts must be, in the order of checking.
    pub conditions: Vec<Condition>,
}

/// How the operands of an [`OpPattern`] meet those of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    /// As they are written.
    Written,
    /// As they are written, and then swapped if the op is commutative and has two.
    Either,
    /// The conditions have been swapped, by [`OpPattern::variants`].
    Swapped,
}

/// What one part of an op must be.
#[derive(Clone, Debug)]
pub struct Condition {
    /// Which part.
    pub part: Part,
    /// What it must match.
    pub pattern: Pattern,
    /// Why the rule does not match, if this does not.
    pub reason: &'static str,
}

/// What an [`Item`] must be.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Anything, which the variable then holds. If that is bound already, the two must be equal.
    Bind(Variable),
    /// One of these. A value equals a number if it is that constant.
    OneOf(Vec<Item>),
    /// A value, list or attribute whose type or types match.
    Typed(Box<Pattern>),
    /// The only result of an op, or else this part of its results.
    Produced(OpPattern, Option<Part>),
    /// All of these, in order.
    All(Vec<Pattern>),
}

/// Something to work out, which changes nothing.
#[derive(Clone, Debug)]
pub enum Expr {
    /// What a variable holds.
    Variable(Variable),
    /// A constant.
    Known(Item),
    /// A part of the op that a variable holds, with its operands in the order that matched.
    Part(Variable, Part),
    /// A list.
    List(Vec<Expr>),
    /// A function, with its arguments.
    Call(&'static Function, Vec<Expr>),
}

/// What a rule does between matching its ops and rewriting.
#[derive(Clone, Debug)]
pub enum Guard {
    /// Binds a variable, to [`Item::Unknown`] if the expression has no value.
    Let(Variable, Expr),
    /// The rule matches only if this is true. The text says why it does not otherwise.
    Require(Expr, &'static str),
}

/// A step of a rewrite. Replacing and erasing take effect together, after the last step.
#[derive(Clone, Debug)]
pub enum Step {
    /// Binds a variable.
    Let(Variable, Expr),
    /// Builds an op of this kind from these parts, and binds it. A result is given by its type.
    Build(Variable, OpKind, Vec<(Part, Expr)>),
    /// Replaces an op by a value, a constant or an op, or by a list of those. In a list,
    /// [`Item::Absent`] stands for a result that is not used.
    Replace(Variable, Expr),
    /// Erases an op. The rule does not apply if something would still use it.
    Erase(Variable),
}

impl Rule {
    /// Whether it has no Rust in it.
    pub fn is_data(&self) -> bool {
        self.rust.is_none()
    }

    /// What replaces the root, if that is all that the rule does. Such a rule can serve as a fold.
    pub fn identity(&self) -> Option<&Expr> {
        match &self.steps[..] {
            [Step::Replace(op, by)] if *op == self.root.variable && self.is_data() => Some(by),
            _ => None,
        }
    }
}

impl OpPattern {
    /// One pattern for each way to order the operands of its ops, the written order first. None
    /// has [`Order::Either`].
    pub fn variants(&self) -> Vec<OpPattern> {
        let choices = self.conditions.iter().map(|condition| {
            let patterns = condition.pattern.variants().into_iter();
            let with_pattern = |pattern| Condition {
                part: condition.part,
                pattern,
                reason: condition.reason,
            };
            patterns.map(with_pattern).collect()
        });
        let as_written = |conditions| OpPattern {
            variable: self.variable,
            kinds: self.kinds.clone(),
            order: Order::Written,
            conditions,
        };
        let mut variants: Vec<_> = combinations(choices).into_iter().map(as_written).collect();

        let commutative: Vec<_> = self.kinds.iter().copied().filter(commutes).collect();
        if self.order == Order::Either && !commutative.is_empty() {
            for mut swapped in variants.clone() {
                swapped.kinds.clone_from(&commutative);
                swapped.order = Order::Swapped;
                for condition in &mut swapped.conditions {
                    condition.part = condition.part.swapped();
                }
                variants.push(swapped);
            }
        }
        variants
    }
}

impl OpPattern {
    /// Names by its position each operand that has a fixed one. The decision tree asks only about
    /// those, and they are the quickest to read.
    pub(crate) fn count_operands(&mut self) {
        let fields = self.kinds.first().map_or(&[][..], |kind| kind.0.operands);
        let fixed = fields
            .iter()
            .take_while(|field| field.arity == Arity::One)
            .count();
        for condition in &mut self.conditions {
            if let Part::Field(FieldPlace::Operand(index)) = condition.part
                && usize::from(index) < fixed
            {
                condition.part = Part::Operand(index.into());
            }
            condition.pattern.count_operands();
        }
    }
}

fn commutes(kind: &OpKind) -> bool {
    let is_pair =
        matches!(kind.0.operands, [a, b] if a.arity == Arity::One && b.arity == Arity::One);
    is_pair && kind.has(Trait::Commutative)
}

impl Pattern {
    fn count_operands(&mut self) {
        match self {
            Self::Produced(op, _) => op.count_operands(),
            Self::All(all) => all.iter_mut().for_each(Self::count_operands),
            _ => {}
        }
    }

    fn variants(&self) -> Vec<Pattern> {
        match self {
            Self::Produced(op, part) => {
                let variants = op.variants().into_iter();
                variants.map(|op| Self::Produced(op, *part)).collect()
            }
            Self::All(all) => {
                let variants = combinations(all.iter().map(Self::variants));
                variants.into_iter().map(Self::All).collect()
            }
            other => vec![other.clone()],
        }
    }
}

/// Every way to take one item from each list. The choice from the first list changes slowest.
pub fn combinations<T: Clone>(choices: impl IntoIterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for choice in choices {
        if let [only] = &choice[..] {
            all.iter_mut().for_each(|start| start.push(only.clone()));
            continue;
        }
        let mut longer = Vec::new();
        for start in &all {
            for item in &choice {
                longer.push([&start[..], std::slice::from_ref(item)].concat());
            }
        }
        all = longer;
    }
    all
}

impl Expr {
    /// Its value, or [`Item::Unknown`].
    pub fn evaluate(&self, found: &Match, f: &Folder) -> Item {
        let evaluate = |expr: &Expr| expr.evaluate(found, f);
        match self {
            Self::Variable(variable) => found.item(*variable).clone(),
            Self::Known(item) => item.clone(),
            Self::Part(op, part) => {
                let part = if found.is_swapped(*op) {
                    part.swapped()
                } else {
                    *part
                };
                let op = found.item(*op).as_op();
                op.and_then(|op| part.read(op, f)).unwrap_or(Item::Unknown)
            }
            Self::List(elements) => Item::List(elements.iter().map(evaluate).collect()),
            Self::Call(function, arguments) => {
                let apply = function.apply;
                let result = match &arguments[..] {
                    [only] => apply(&[evaluate(only)], f),
                    [first, second] => apply(&[evaluate(first), evaluate(second)], f),
                    _ => None,
                };
                result.unwrap_or(Item::Unknown)
            }
        }
    }
}
