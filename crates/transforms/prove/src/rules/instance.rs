//! One choice of kinds, types and properties for a shape, and the function that holds it.

use std::ops::ControlFlow;

use fastrand::Rng;
use laminir::FieldPlace;
use laminir::prelude::*;
use laminir::rule::{Expr, Item, Part, Rule, Step, combinations};
use laminir_func::{Func, Return};

use super::domains::{Domain, Signatures, Universe, new_op};
use super::shape::{Shape, ShapeOp, Slot, Source};

/// What the function of an instance is called.
pub(super) const NAME: &str = "rule";

#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub shape: &'a Shape,
    pub kinds: Vec<OpKind>,
    pub types: Vec<Option<Type>>,
    /// Those of each op.
    pub properties: Vec<Vec<Option<Attribute>>>,
    /// The value of each leaf that is a constant. The others are arguments.
    pub constants: Vec<Option<Attribute>>,
}

/// An instance as IR.
pub(super) struct Built {
    pub function: Body,
    pub root: Op,
    /// That of each slot.
    pub values: Vec<Option<Value>>,
}

impl<'a> Instance<'a> {
    /// Visits the choices of kinds and types, with no properties or constants yet. With `random`, they
    /// come in a random order.
    pub fn for_each_typing<T>(
        shape: &'a Shape,
        signatures: &Signatures,
        universe: &Universe,
        random: Option<&mut Rng>,
        visit: &mut dyn FnMut(&Self) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let slots = shape.sources.len();
        let empty = Self {
            shape,
            kinds: Vec::new(),
            types: vec![None; slots],
            properties: Vec::new(),
            constants: vec![None; slots],
        };
        empty.extend(signatures, universe, random, visit)
    }

    fn extend<T>(
        &self,
        signatures: &Signatures,
        universe: &Universe,
        mut random: Option<&mut Rng>,
        visit: &mut dyn FnMut(&Self) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let Some(op) = self.shape.ops.get(self.kinds.len()) else {
            return visit(self);
        };
        let mut choices = Vec::new();
        for &kind in &op.kinds {
            for signature in signatures.of(kind, universe).iter() {
                let mut types = self.types.clone();
                if op
                    .slots
                    .iter()
                    .zip(signature)
                    .all(|(&slot, &ty)| *types[slot].get_or_insert(ty) == ty)
                {
                    choices.push((kind, types));
                }
            }
        }
        if let Some(random) = &mut random {
            random.shuffle(&mut choices);
        }
        for (kind, types) in choices {
            let longer = Self {
                kinds: [&self.kinds[..], &[kind]].concat(),
                types,
                ..self.clone()
            };
            longer.extend(signatures, universe, random.as_deref_mut(), visit)?;
        }
        ControlFlow::Continue(())
    }

    pub fn type_of(&self, slot: Slot) -> Type {
        self.types[slot].expect("an op has the slot")
    }

    /// For each op, the domain of each property. `named` gives the attributes that the rule mentions, if
    /// it reads a property of that op.
    pub fn domains<'n>(
        &self,
        named: impl Fn(&ShapeOp) -> Option<&'n [Attribute]>,
    ) -> Vec<Vec<Domain>> {
        let of_op = |(op, kind): (&ShapeOp, &OpKind)| {
            let domain = |(position, field): (usize, &laminir::__private::PropertyField)| {
                let is_it = |part: Part| {
                    part == Part::Field(FieldPlace::Property(position as u8))
                        || part == Part::Attribute(field.name.into())
                };
                let listed = op
                    .attributes
                    .iter()
                    .find(|it| is_it(it.0) && !it.1.is_empty());
                let value = |item: &Item| match *item {
                    Item::Attribute(attribute) => Some(Some(attribute)),
                    Item::Absent => Some(None),
                    _ => None,
                };
                match listed.and_then(|it| it.1.iter().map(value).collect()) {
                    Some(values) => Domain {
                        values,
                        is_complete: true,
                    },
                    None => Domain::of(field, named(op)),
                }
            };
            kind.0.properties.iter().enumerate().map(domain).collect()
        };
        self.shape.ops.iter().zip(&self.kinds).map(of_op).collect()
    }

    /// For each slot, the constants that its pattern lists, or just `None` if it lists none.
    pub fn literals(&self) -> Vec<Vec<Option<Attribute>>> {
        let of_slot = |(source, ty): (&Source, &Option<Type>)| match (source, *ty) {
            (Source::Literal(items), Some(ty)) => {
                let constant = |item: &Item| match *item {
                    Item::Attribute(attribute) => Some(attribute).filter(|it| it.ty() == Some(ty)),
                    _ => item.number_in(ty),
                };
                items.iter().filter_map(constant).map(Some).collect()
            }
            _ => vec![None],
        };
        self.shape
            .sources
            .iter()
            .zip(&self.types)
            .map(of_slot)
            .collect()
    }

    /// It with each choice of properties and literals.
    pub fn completions(&self, domains: &[Vec<Domain>]) -> Vec<Self> {
        let of_op =
            |domains: &Vec<Domain>| combinations(domains.iter().map(|it| it.values.clone()));
        let mut all = Vec::new();
        for properties in combinations(domains.iter().map(of_op)) {
            for constants in combinations(self.literals()) {
                all.push(Self {
                    properties: properties.clone(),
                    constants,
                    ..self.clone()
                });
            }
        }
        all
    }

    /// A function that returns the results at `returned`. `None` if it is not valid.
    pub fn build(&self, context: &Context, returned: &[Slot]) -> Option<Built> {
        let mut parameters = self.shape.leaves();
        parameters.retain(|&slot| self.constants[slot].is_none());
        self.build_taking(context, &parameters, returned)
    }

    /// As [`build`](Self::build). `parameters` are the leaves that are no constants, and any others.
    pub fn build_taking(
        &self,
        context: &Context,
        parameters: &[Slot],
        returned: &[Slot],
    ) -> Option<Built> {
        let types =
            |slots: &[Slot]| -> Vec<Type> { slots.iter().map(|&it| self.type_of(it)).collect() };
        let head = Func::private(NAME, Type::function(types(parameters), types(returned)))
            .without_attribute("sym_visibility");
        let mut function = Body::new(context, head);
        let block = function.append_block(
            function.regions(function.root())[0],
            &types(parameters),
            Location::UNKNOWN,
        );
        let mut values = vec![None; self.types.len()];
        let append = |function: &mut Body, new: NewOp| {
            let op = function.create(new);
            function.move_op(op, InsertPoint::End(block));
            op
        };
        for slot in self.shape.leaves() {
            let constant = self.constants[slot].map(|value| self.constant(context, slot, value));
            values[slot] = Some(match constant {
                Some(new) => {
                    let op = append(&mut function, new?);
                    function.result(op)
                }
                None => function.arguments(block)[parameters.iter().position(|&it| it == slot)?],
            });
        }

        // Each round builds the ops whose operands are there.
        let mut ops = vec![None; self.kinds.len()];
        for _ in 0..ops.len() {
            for (number, op) in self.shape.ops.iter().enumerate().rev() {
                let kind = self.kinds[number];
                let (operands, results) = op.slots.split_at(kind.0.operands.len());
                let operands: Option<Vec<Value>> = operands.iter().map(|&it| values[it]).collect();
                if let (None, Some(operands)) = (ops[number], operands) {
                    let built = append(
                        &mut function,
                        new_op(kind, &operands, &types(results), &self.properties[number]),
                    );
                    results
                        .iter()
                        .zip(function.results(built))
                        .for_each(|(&slot, &value)| values[slot] = Some(value));
                    ops[number] = Some(built);
                }
            }
        }
        let results: Vec<Value> = returned
            .iter()
            .map(|&it| values[it])
            .collect::<Option<_>>()?;
        append(&mut function, Return::new(&results).untyped());
        function.verify(None).ok()?;
        Some(Built {
            function,
            root: ops[0]?,
            values,
        })
    }

    fn constant(&self, context: &Context, slot: Slot, value: Attribute) -> Option<NewOp> {
        let ty = self.type_of(slot);
        match self.shape.sources[slot] {
            Source::Constant(kind, _) => Some(new_op(kind, &[], &[ty], &[Some(value)])),
            _ => context.constant_op(value, ty, Some(self.kinds[0])),
        }
    }

    /// The slots of the results of an op of the shape.
    pub fn results(&self, op: usize) -> &'a [Slot] {
        &self.shape.ops[op].slots[self.kinds[op].0.operands.len()..]
    }
}

/// A module that holds only `function`.
pub(super) fn in_module(function: Body) -> Body {
    let mut module = Body::new(function.context(), NewOp::of_kind(Module::kind()));
    let block = module.append_block(module.regions(module.root())[0], &[], Location::UNKNOWN);
    let adopted = module.adopt(function);
    module.move_op(adopted, InsertPoint::End(block));
    module
}

/// The results that `rule` replaces, but for those that it needs to be unused.
pub(super) fn replaced_slots(rule: &Rule, instance: &Instance) -> Vec<Slot> {
    let mut slots = Vec::new();
    for step in &rule.steps {
        let Step::Replace(variable, by) = step else {
            continue;
        };
        let is_absent = |position| matches!(by, Expr::List(all) if matches!(all.get(position), Some(Expr::Known(Item::Absent))));
        if let Some(op) = instance
            .shape
            .ops
            .iter()
            .position(|it| it.variable == *variable)
        {
            slots.extend(
                instance
                    .results(op)
                    .iter()
                    .enumerate()
                    .filter(|it| !is_absent(it.0))
                    .map(|it| *it.1),
            );
        }
    }
    slots
}
