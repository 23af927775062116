//! The expressions of a rule, for constants that are symbols.
//!
//! A test that has no form here may come out either way, so the rule is proved for more cases than it
//! rewrites.

mod calls;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::rule::{Expr, Guard, Item, Match, Part, Step, Variable};
use laminir_terms::{Model, Term, Terms};

use self::calls::ON_TYPES;
use super::failure::Attempt;
use super::instance::Instance;
use super::shape::{Slot, Source, is_attribute};
use crate::inputs::Inputs;
use crate::modules::signature;
use crate::symbolic::{Lane, Symbol, bits_of, number_of};

/// A constant, or with the type `i1` the outcome of a test.
#[derive(Clone, Copy)]
struct Open<'t> {
    bits: Term<'t>,
    ty: Type,
    /// Whether there is an answer at all.
    exists: Term<'t>,
}

/// What an expression gives.
#[derive(Clone)]
enum Outcome<'t> {
    /// The same for all constants.
    Known(Item),
    /// A value of the IR that may be a constant.
    Leaf(Value, Open<'t>),
    Constant(Open<'t>),
    Truth(Open<'t>),
}

pub(super) struct Constants<'t> {
    pub inputs: Inputs<'t>,
    /// One for each argument of the function.
    pub arguments: Vec<Symbol<'t>>,
    /// That the rule applies.
    pub assumption: Term<'t>,
    pub found: Match,
    /// By the argument, and by the stand-in for it.
    leaves: HashMap<Value, (Slot, Value, Open<'t>)>,
    variables: HashMap<Variable, Outcome<'t>>,
    /// The variables that the steps have bound, and that are only known when those run.
    late: Vec<Variable>,
}

impl<'t> Constants<'t> {
    /// `values` are those of the slots in `function`, whose stand-ins for constants it takes out of use.
    pub fn new(
        terms: &'t Terms,
        instance: &Instance,
        values: &[Option<Value>],
        found: Match,
        function: &mut Body,
    ) -> Attempt<Self> {
        let mut inputs = Inputs::new(terms, &[]);
        let arguments = inputs.arguments(function)?;
        let mut this = Self {
            inputs,
            arguments,
            assumption: terms.truth(true),
            found,
            leaves: HashMap::default(),
            variables: HashMap::default(),
            late: Vec::new(),
        };
        for (position, slot) in instance.shape.leaves().into_iter().enumerate() {
            let argument = function.arguments(entry(function))[position];
            let value = values[slot].expect("a leaf is built");
            let Symbol::Scalar(lane) = this.arguments[position] else {
                return Err("it needs a vector or a tensor".into());
            };
            let mut open = Open {
                bits: lane.bits,
                ty: instance.type_of(slot),
                exists: !lane.is_poison & terms.variable("is a constant", 1),
            };
            match &instance.shape.sources[slot] {
                Source::Literal(_) | Source::Op => continue,
                Source::Free => {}
                Source::Constant(_, variables) => {
                    this.arguments[position] = Lane::new(lane.bits).into();
                    open.exists = terms.truth(true);
                    variables
                        .iter()
                        .for_each(|&variable| this.bind_attribute(variable, open));
                    Rewriter::new(function, None).replace_uses(value, argument);
                }
            }
            this.leaves
                .extend([value, argument].map(|it| (it, (slot, argument, open))));
        }
        Ok(this)
    }

    /// Two constants that bind one variable are equal.
    fn bind_attribute(&mut self, variable: Variable, open: Open<'t>) {
        if let Some(Outcome::Constant(other)) =
            self.variables.insert(variable, Outcome::Constant(open))
        {
            self.assumption &= other.bits.equals(open.bits);
        }
    }

    /// Gives the leaves of `instance` that are constants in `model` their values.
    pub fn choose(&self, model: &Model, instance: &mut Instance) {
        for &(slot, _, open) in self.leaves.values().filter(|it| model.holds(it.2.exists)) {
            instance.constants[slot] = Some(crate::example::constant(
                &number_of(&model.value(open.bits), open.ty),
                open.ty,
            ));
        }
    }

    pub fn assume_guards(&mut self, guards: &[Guard], function: &Body) -> Attempt<()> {
        for guard in guards {
            match guard {
                Guard::Let(variable, expr) => {
                    let outcome = self.evaluate(expr, function)?;
                    self.variables.insert(*variable, outcome);
                }
                Guard::Require(expr, _) => {
                    let test = self.truth(&self.evaluate(expr, function)?);
                    self.assumption &= test.exists & test.bits;
                }
            }
        }
        Ok(())
    }

    /// `steps` with a new argument of `function` in the place of each constant that they compute.
    pub fn without_symbols(&mut self, steps: &[Step], function: &mut Body) -> Attempt<Vec<Step>> {
        let mut plain = Vec::new();
        for step in steps {
            match step {
                Step::Let(variable, expr) if !self.is_late(expr) => {
                    let outcome = self.evaluate(expr, function)?;
                    if matches!(outcome, Outcome::Known(Item::Unknown)) {
                        self.assumption = self.assumption.like(0);
                    }
                    self.variables.insert(*variable, outcome);
                }
                Step::Let(variable, expr) => {
                    plain.push(Step::Let(*variable, self.plain(expr, function)?));
                    self.late.push(*variable);
                }
                Step::Build(variable, kind, parts) => {
                    plain.extend(self.plain_build(*variable, *kind, parts, function)?)
                }
                Step::Replace(variable, by) => {
                    plain.push(Step::Replace(*variable, self.plain(by, function)?))
                }
                Step::Erase(variable) => plain.push(Step::Erase(*variable)),
            }
        }
        Ok(plain)
    }

    /// There is no step for a constant op with a symbol in it.
    fn plain_build(
        &mut self,
        variable: Variable,
        kind: OpKind,
        parts: &[(Part, Expr)],
        function: &mut Body,
    ) -> Attempt<Option<Step>> {
        for (_, expr) in parts
            .iter()
            .filter(|part| is_attribute(part.0) && !self.is_late(&part.1))
        {
            match self.evaluate(expr, function)? {
                Outcome::Known(_) => {}
                Outcome::Constant(open) | Outcome::Leaf(_, open)
                    if kind.has(Trait::ConstantLike) =>
                {
                    let argument = self.add_argument(open, function);
                    self.variables
                        .insert(variable, Outcome::Leaf(argument, open));
                    return Ok(None);
                }
                _ => return Err("it puts a constant into a property".into()),
            }
        }
        let parts = parts
            .iter()
            .map(|(part, expr)| Ok((*part, self.plain(expr, function)?)))
            .collect::<Attempt<_>>()?;
        self.late.push(variable);
        Ok(Some(Step::Build(variable, kind, parts)))
    }

    fn is_late(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Variable(variable) | Expr::Part(variable, _) => self.late.contains(variable),
            Expr::List(all) | Expr::Call(_, all) => all.iter().any(|it| self.is_late(it)),
            Expr::Known(_) => false,
        }
    }

    fn plain(&mut self, expr: &Expr, function: &mut Body) -> Attempt<Expr> {
        let mut each = |this: &mut Self, all: &[Expr]| {
            all.iter()
                .map(|it| this.plain(it, function))
                .collect::<Attempt<Vec<_>>>()
        };
        Ok(match expr {
            Expr::List(all) => Expr::List(each(self, all)?),
            Expr::Call(called, all) if self.is_late(expr) && ON_TYPES.contains(&called.name()) => {
                Expr::Call(called, each(self, all)?)
            }
            Expr::Call(..) if self.is_late(expr) => {
                return Err("it computes with what it has built".into());
            }
            _ if self.is_late(expr) => expr.clone(),
            _ => Expr::Known(match self.evaluate(expr, function)? {
                Outcome::Known(item) => item,
                Outcome::Leaf(value, _) => Item::Value(value),
                Outcome::Constant(open) => Item::Value(self.add_argument(open, function)),
                Outcome::Truth(_) => return Err("it builds the outcome of a test".into()),
            }),
        })
    }

    fn add_argument(&mut self, open: Open<'t>, function: &mut Body) -> Value {
        self.assumption &= open.exists;
        self.arguments.push(Lane::new(open.bits).into());
        let FunctionType { inputs, results } = signature(function);
        let ty = Type::function([&inputs[..], &[open.ty]].concat(), results.clone());
        let root = function.root();
        let head =
            function.ask::<dyn FunctionLike, _>(root, |it| it.with_signature(function, root, ty));
        Rewriter::new(function, None).update(
            root,
            head.flatten().expect("a function can change its signature"),
        );
        function.add_argument(entry(function), open.ty, Location::UNKNOWN)
    }

    fn of_item(&self, item: Item, function: &Body) -> Outcome<'t> {
        match item
            .as_value(function)
            .and_then(|value| self.leaves.get(&value))
        {
            Some(&(_, argument, open)) => Outcome::Leaf(argument, open),
            None => Outcome::Known(item),
        }
    }

    fn evaluate(&self, expr: &Expr, function: &Body) -> Attempt<Outcome<'t>> {
        let directly =
            || self.of_item(expr.evaluate(&self.found, &Folder::new(function)), function);
        Ok(match expr {
            Expr::Variable(variable) => self
                .variables
                .get(variable)
                .cloned()
                .unwrap_or_else(directly),
            Expr::Part(variable, part) => {
                match self.evaluate(&Expr::Variable(*variable), function)? {
                    Outcome::Leaf(_, open) if is_attribute(*part) => Outcome::Constant(open),
                    leaf @ Outcome::Leaf(..) => leaf,
                    _ if self.variables.contains_key(variable) => {
                        return Err("it looks into an op that it has worked out".into());
                    }
                    _ => directly(),
                }
            }
            Expr::Known(item) => Outcome::Known(item.clone()),
            Expr::List(all) => {
                let item = |it| match self.evaluate(it, function)? {
                    Outcome::Known(item) => Ok(item),
                    Outcome::Leaf(value, _) => Ok(Item::Value(value)),
                    _ => Attempt::Err("it makes a list of constants".into()),
                };
                Outcome::Known(Item::List(all.iter().map(item).collect::<Attempt<_>>()?))
            }
            Expr::Call(called, all) => {
                let arguments = all
                    .iter()
                    .map(|it| self.evaluate(it, function))
                    .collect::<Attempt<Vec<_>>>()?;
                self.call(called, &arguments, &Folder::new(function))?
            }
        })
    }

    fn terms(&self) -> &'t Terms {
        self.inputs.terms
    }

    fn test(&self, holds: Term<'t>, exists: Term<'t>) -> Outcome<'t> {
        Outcome::Truth(Open {
            bits: holds,
            ty: Type::I1,
            exists,
        })
    }

    fn either_way(&self) -> Outcome<'t> {
        self.test(self.terms().variable("a test", 1), self.terms().truth(true))
    }

    fn truth(&self, outcome: &Outcome<'t>) -> Open<'t> {
        let known = |holds, exists| Open {
            bits: self.terms().truth(holds),
            ty: Type::I1,
            exists: self.terms().truth(exists),
        };
        match outcome {
            Outcome::Truth(open) => *open,
            Outcome::Known(Item::Truth(holds)) => known(*holds, true),
            _ => known(false, false),
        }
    }

    /// `outcome` as a constant. A number with no type takes `ty`.
    fn constant(&self, outcome: &Outcome<'t>, ty: Type, f: &Folder) -> Option<Open<'t>> {
        let attribute = match outcome {
            Outcome::Leaf(_, open) | Outcome::Constant(open) => return Some(*open),
            Outcome::Known(Item::Attribute(attribute)) => *attribute,
            Outcome::Known(item) => item
                .number_in(ty)
                .or_else(|| f.constant(item.as_value(f)?))?,
            Outcome::Truth(_) => return None,
        };
        let bits = self
            .terms()
            .constant(bits_of(&Number::of_constant(attribute, 0)?));
        Some(Open {
            bits,
            ty: attribute.ty().filter(|it| !it.is_shaped())?,
            exists: self.terms().truth(true),
        })
    }
}

fn entry(function: &Body) -> Block {
    function
        .entry(function.regions(function.root())[0])
        .expect("it has code")
}
