//! The ops that have [`Arithmetic`], on scalars and lane by lane.

use std::rc::Rc;

use laminir::prelude::*;
use laminir::{Formula, TermKind};
use laminir_terms::{Term, Terms};

use super::fast_math::Promises;
use super::*;

/// One result of an op, from one lane of each operand.
struct Computation<'t> {
    terms: &'t Terms,
    formula: Formula,
    promises: Promises,
    operand_types: Vec<Type>,
    result_type: Type,
}

impl<'t> Computation<'t> {
    fn translate(&self, term: &laminir::Term, operands: &[Term<'t>]) -> Term<'t> {
        match term.kind() {
            TermKind::Symbol(position) => operands[*position],
            TermKind::Number(number) => self.terms.constant(bits_of(number)),
            TermKind::Apply(primitive, arguments) => {
                let typed = |it: &laminir::Term| (self.translate(it, operands), it.ty());
                apply(
                    *primitive,
                    &arguments.iter().map(typed).collect::<Vec<_>>(),
                    term.ty(),
                )
            }
        }
    }

    fn lane(&self, operands: &[Lane<'t>]) -> Lane<'t> {
        let bits: Vec<Term> = operands.iter().map(|it| it.bits).collect();
        let result = self.translate(&self.formula.value, &bits);
        let conditions = self.formula.poison.iter().chain(&self.formula.flagged);
        let mut is_poison = self.terms.any(operands.iter().map(|it| it.is_poison));
        is_poison |= self
            .terms
            .any(conditions.map(|it| self.translate(it, &bits)));
        let types = self.operand_types.iter().chain([&self.result_type]);
        for (&number, &ty) in bits.iter().chain([&result]).zip(types) {
            is_poison |= self.promises.are_broken_by(number, ty);
        }
        Lane {
            bits: result,
            is_poison,
        }
    }

    fn is_undefined(&self, operands: &[Lane<'t>]) -> Term<'t> {
        // Poison could be any number. Zero is the one that shows a division to be undefined.
        let bits: Vec<Term> = operands
            .iter()
            .map(|it| it.is_poison.select(it.bits.like(0), it.bits))
            .collect();
        self.terms.any(
            self.formula
                .undefined
                .iter()
                .map(|it| self.translate(&it.0, &bits)),
        )
    }
}

fn lanes_at<'t>(operands: &[Symbol<'t>], indices: &[Term<'t>]) -> Vec<Lane<'t>> {
    let lane = |operand: &Symbol<'t>| match operand {
        Symbol::Scalar(lane) => *lane,
        Symbol::Array(array) => array.at(indices),
        Symbol::MemRef(_) => unreachable!("arithmetic takes no memref"),
    };
    operands.iter().map(lane).collect()
}

impl<'t> Execution<'_, 't> {
    pub(super) fn compute(&mut self) -> Encoded {
        let body = self.body;
        let op = self.op;
        let (operands, model) = self.elementwise_operands()?;
        let operand_types: Vec<Type> = body
            .operands(op)
            .iter()
            .map(|&it| body.type_of(it).element())
            .collect();
        let symbols: Vec<_> = operand_types
            .iter()
            .enumerate()
            .map(|(at, &ty)| laminir::Term::symbol(at, ty))
            .collect();
        let promises = self.effects.permissions.note(op, body);

        let mut results = Vec::new();
        for (position, &result) in body.results(op).iter().enumerate() {
            let result_type = body.type_of(result).element();
            let formula =
                body.ask::<dyn Arithmetic, _>(op, |it| it.formula(&symbols, position, result_type));
            let formula = formula
                .flatten()
                .ok_or_else(|| self.obstacle("states its arithmetic in plain Rust"))?;
            if !formula.is_supported || model.is_some() != body.type_of(result).is_shaped() {
                return Err(self.obstacle("cannot be computed in its types"));
            }
            let computation = Rc::new(Computation {
                terms: self.terms,
                formula,
                promises,
                operand_types: operand_types.clone(),
                result_type,
            });
            if !computation.formula.undefined.is_empty() {
                let sizes = model.as_ref().map_or(&[][..], |it| &it.sizes);
                self.undefined_if_any(sizes, |at| {
                    computation.is_undefined(&lanes_at(&operands, at))
                });
            }
            let operands = operands.clone();
            let lane_at = move |at: &[Term<'t>]| computation.lane(&lanes_at(&operands, at));
            results.push(match &model {
                Some(model) => Array::new(self.terms, model.sizes.clone(), lane_at).into(),
                None => lane_at(&[]).into(),
            });
        }
        self.set_results(results)
    }

    /// The operands of an elementwise op, and the first that has lanes. All such must have its sizes.
    pub fn elementwise_operands(&mut self) -> Encoded<(Vec<Symbol<'t>>, Option<Array<'t>>)> {
        let body = self.body;
        let mut operands = Vec::new();
        let mut model: Option<Array> = None;
        for &operand in body.operands(self.op) {
            if !body.type_of(operand).is_shaped() {
                operands.push(self.lane(operand)?.into());
                continue;
            }
            let array = self.array(operand)?;
            let model = model.get_or_insert_with(|| array.clone());
            self.undefined_if(!array.has_sizes_of(model));
            operands.push(array.into());
        }
        Ok((operands, model))
    }

    /// The current op has undefined behaviour if `condition` holds at any indices within `sizes`.
    fn undefined_if_any(
        &mut self,
        sizes: &[Term<'t>],
        condition: impl Fn(&[Term<'t>]) -> Term<'t>,
    ) {
        let terms = self.terms;
        if let Some(shape) = known_sizes(sizes) {
            let anywhere = terms.any(
                positions(&shape)
                    .iter()
                    .map(|at| condition(&self.known_indices(at))),
            );
            return self.undefined_if(anywhere);
        }
        // The solver may choose the place. It finds any fault of the new code so, and overlooking one of
        // the old code only makes a proof harder.
        let indices: Vec<Term> = sizes
            .iter()
            .map(|_| terms.variable("place", INDEX_BITS))
            .collect();
        let is_inside = terms.all(
            indices
                .iter()
                .zip(sizes)
                .map(|(index, &size)| index.ult(size)),
        );
        self.undefined_if(is_inside & condition(&indices));
    }

    /// Combines two numbers of type `ty` as an op with this primitive would.
    pub fn combine(
        &mut self,
        primitive: laminir::Primitive,
        ty: Type,
        [a, b]: [Lane<'t>; 2],
    ) -> Lane<'t> {
        let promises = self.effects.permissions.note(self.op, self.body);
        let bits = apply(primitive, &[(a.bits, ty), (b.bits, ty)], ty);
        let is_broken = self
            .terms
            .any([a.bits, b.bits, bits].map(|it| promises.are_broken_by(it, ty)));
        Lane {
            bits,
            is_poison: a.is_poison | b.is_poison | is_broken,
        }
    }
}
