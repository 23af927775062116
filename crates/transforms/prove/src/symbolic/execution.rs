//! The state of one run on terms, and what an op may ask of it.

use std::fmt::Display;
use std::ops::Deref;
use std::time::Instant;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{LocationKind, PlainAccess};
use laminir_terms::{Term, Terms};

use super::*;

/// These take about a gigabyte.
const MAX_TERMS: usize = 3_000_000;
/// How deep the lanes of a tensor may be computed from those of others. It bounds the stack.
const MAX_COMPUTED_ARRAYS: usize = 300;
const MAX_PRINTS: usize = 1000;

/// How far a run goes.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The iterations of a loop that depend on the inputs.
    pub trips: usize,
    pub deadline: Instant,
}

impl Limits {
    /// The limit that the work on `terms` has passed, to follow "needs".
    pub fn passed(&self, terms: &Terms) -> Option<String> {
        if terms.count() > MAX_TERMS {
            return Some(format!("more than {MAX_TERMS} terms"));
        }
        (Instant::now() > self.deadline).then(|| "more time than a query may take".into())
    }
}

/// Something that is written to the output.
pub(crate) struct Print<'t> {
    pub happens: Term<'t>,
    /// How many prints have happened before.
    pub position: Term<'t>,
    /// All that decides its text but the lanes.
    pub form: String,
    pub element: Type,
    pub lanes: Vec<Term<'t>>,
}

/// All that a run does besides giving results.
pub(crate) struct Effects<'t> {
    pub is_undefined: Term<'t>,
    /// Whether it ends at a failed assertion.
    pub is_aborted: Term<'t>,
    /// Where it is not followed to its end, and why.
    pub gaps: Vec<(Term<'t>, Obstacle)>,
    pub is_cut_at_loop: bool,
    pub prints: Vec<Print<'t>>,
    pub print_count: Term<'t>,
    pub heap: Heap<'t>,
    pub permissions: Permissions,
    /// Those of the run. They hold for comparing it with another, too.
    pub limits: Limits,
}

/// One run on terms. It dereferences to the body that holds the current op.
pub struct Execution<'a, 't> {
    pub(super) terms: &'t Terms,
    pub(super) module: Option<&'a Body>,
    pub(super) body: &'a Body,
    pub(super) op: Op,
    pub(super) values: HashMap<Value, Symbol<'t>>,
    /// The conditions of the branches that lead here.
    pub(super) path: Term<'t>,
    /// Whether the run has neither aborted nor met a gap.
    is_running: Term<'t>,
    /// For each successor of the current op, whether it is taken.
    pub(super) jumps: Vec<Term<'t>>,
    pub(super) limits: Limits,
    pub(super) call_depth: usize,
    computed_arrays: usize,
    /// The indices of the point that the body of a structured op is run for.
    pub point: Vec<i64>,
    pub(crate) effects: Effects<'t>,
}

impl Deref for Execution<'_, '_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

/// Whether there is a way to follow an op of this kind.
pub(crate) fn can_encode(op: Op, body: &Body) -> bool {
    let kind = body.kind(op);
    let is_number = |&value: &Value| body.type_of(value).element().width().is_some();
    body.ask::<dyn Symbolic, _>(op, |it| !it.prefers_lowering(body))
        .unwrap_or(false)
        || body.implements::<dyn Arithmetic>(op)
        || body.implements::<dyn CallLike>(op)
        || body.plain_access(op).is_some()
        || kind.has(Trait::ConstantLike) && body.results(op).iter().all(is_number)
        || kind.has(Trait::Symbol)
        || kind.has(Trait::ReturnLike)
        || body.successors(op).len() == 1
}

impl<'a, 't> Execution<'a, 't> {
    /// `module` holds the functions that are called.
    pub(crate) fn new(
        module: Option<&'a Body>,
        body: &'a Body,
        heap: Heap<'t>,
        limits: Limits,
    ) -> Self {
        let terms = heap.terms();
        Self {
            terms,
            module,
            body,
            op: body.root(),
            values: HashMap::default(),
            path: terms.truth(true),
            is_running: terms.truth(true),
            jumps: Vec::new(),
            limits,
            call_depth: 0,
            computed_arrays: 0,
            point: Vec::new(),
            effects: Effects {
                is_undefined: terms.truth(false),
                is_aborted: terms.truth(false),
                gaps: Vec::new(),
                is_cut_at_loop: false,
                prints: Vec::new(),
                print_count: terms.integer(16, 0),
                heap,
                permissions: Permissions::default(),
                limits,
            },
        }
    }

    /// Runs one op, whose operands have their values.
    pub(crate) fn step(&mut self, op: Op) -> Encoded {
        let outer = std::mem::replace(&mut self.op, op);
        if self.body.context().interrupt().is_raised() {
            return Err(self.obstacle("is not reached, as the work was interrupted"));
        }
        if let Some(limit) = self.limits.passed(self.terms) {
            return Err(self.obstacle(format_args!(
                "is not reached, as the code before it needs {limit}"
            )));
        }
        if self.computed_arrays > MAX_COMPUTED_ARRAYS {
            return Err(self.obstacle(format_args!(
                "comes after more than {MAX_COMPUTED_ARRAYS} ops on large tensors"
            )));
        }
        self.dispatch()?;
        self.op = outer;
        Ok(())
    }

    fn dispatch(&mut self) -> Encoded {
        let body = self.body;
        let op = self.op;
        for &result in body.results(op) {
            let ty = body.type_of(result);
            let has_scale = ty.as_vector().is_some_and(|it| it.scalable.contains(&true));
            if scalar_width(ty.element()).is_err()
                || ty.is_shaped() && ty.shape().is_none()
                || has_scale
            {
                return Err(self.obstacle(format_args!("gives a {ty}, which has no symbolic form")));
            }
        }
        if let Some(symbolic) = body.interface::<dyn Symbolic>(op) {
            return symbolic.encode(self);
        }
        if let &[result] = body.results(op)
            && let Some(constant) = body.constant(result)
        {
            return self.set_constant(constant);
        }
        if body.implements::<dyn Arithmetic>(op) {
            return self.compute();
        }
        if let Some(footprint) = body.plain_access(op) {
            let view = self.memref(footprint.memref)?;
            let indices = match &footprint.map {
                Some(map) => self.map_results(map, &footprint.operands)?,
                None => self.indices(&footprint.operands)?,
            };
            let element = body.type_of(footprint.memref).element();
            return match footprint.plain {
                Some(PlainAccess::Store(value)) => {
                    self.store(&view, element, &indices, self.lane(value)?)
                }
                _ => {
                    let lane = self.load(&view, element, &indices)?;
                    self.set_result(lane)
                }
            };
        }
        if let Some(call) = body.interface::<dyn CallLike>(op) {
            return self.call(call.callee(), call.arguments());
        }
        if body.kind(op).has(Trait::ReturnLike) || body.successors(op).len() == 1 {
            return Ok(());
        }
        Err(self.obstacle("has no symbolic meaning"))
    }

    fn set_constant(&mut self, constant: Attribute) -> Encoded {
        let terms = self.terms;
        let ty = self.type_of(self.result(self.op));
        let constant = constant.dense_if_small();
        let lane = |position| {
            Some(Lane::new(terms.constant(bits_of(&Number::of_constant(
                constant, position,
            )?))))
        };
        let symbol = match (ty.shape(), constant.as_dense()) {
            (None, _) => lane(0).map(Symbol::from),
            (Some(shape), Some(dense)) if dense.is_splat() => lane(0)
                .map(|only| Array::new(terms, self.known_indices(shape), move |_| only).into()),
            (Some(shape), Some(dense))
                if !shape.contains(&0) && known_sizes(&self.known_indices(shape)).is_some() =>
            {
                let lanes: Option<Vec<Lane>> = (0..dense.len()).map(lane).collect();
                lanes.map(|lanes| Array::listed(shape, lanes).into())
            }
            _ => None,
        };
        let symbol = symbol.filter(|_| !ty.is_memref());
        self.set_result(symbol.ok_or_else(|| self.obstacle("has a value with no symbolic form"))?)
    }

    /// The table of its terms.
    pub fn terms(&self) -> &'t Terms {
        self.terms
    }

    /// The op that is running.
    pub fn op(&self) -> Op {
        self.op
    }

    /// Why the current op cannot be followed. `reason` comes after its name.
    pub fn obstacle(&self, reason: impl Display) -> Obstacle {
        let location = self.context().location_attribute(self.location(self.op));
        let place = match location.as_location() {
            Some(LocationKind::File { file, start, .. }) => {
                format!(" at {file}:{}:{}", start.0, start.1)
            }
            _ => String::new(),
        };
        Obstacle::new(format_args!("'{}'{place} {reason}", self.kind(self.op)))
    }

    /// What `value` holds.
    pub fn get(&self, value: Value) -> Encoded<Symbol<'t>> {
        let symbol = self.values.get(&value).cloned();
        symbol.ok_or_else(|| self.obstacle("uses a value before it is computed"))
    }

    /// What each of `values` holds.
    pub fn get_all(&self, values: &[Value]) -> Encoded<Vec<Symbol<'t>>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub(crate) fn has(&self, value: Value) -> bool {
        self.values.contains_key(&value)
    }

    pub(crate) fn set(&mut self, value: Value, symbol: Symbol<'t>) {
        let is_computed = matches!(&symbol, Symbol::Array(array) if array.lanes().is_none());
        self.computed_arrays += usize::from(is_computed);
        self.values.insert(value, symbol);
    }

    /// Sets the only result of the current op.
    pub fn set_result(&mut self, symbol: impl Into<Symbol<'t>>) -> Encoded {
        self.set_results(vec![symbol.into()])
    }

    /// Sets all its results.
    pub fn set_results(&mut self, symbols: Vec<Symbol<'t>>) -> Encoded {
        let body = self.body;
        for (&result, symbol) in body.results(self.op).iter().zip(symbols) {
            self.set(result, symbol);
        }
        Ok(())
    }

    /// A scalar, which may be poison.
    pub fn lane(&self, value: Value) -> Encoded<Lane<'t>> {
        match self.get(value)? {
            Symbol::Scalar(lane) => Ok(lane),
            _ => Err(self.obstacle(format_args!(
                "has no symbolic meaning for a {}",
                self.type_of(value)
            ))),
        }
    }

    /// A scalar that decides a branch or an address, so that poison is undefined behaviour.
    pub fn number(&mut self, value: Value) -> Encoded<Term<'t>> {
        let lane = self.lane(value)?;
        self.undefined_if(lane.is_poison);
        Ok(lane.bits)
    }

    /// The [`number`](Self::number) of each.
    pub fn indices(&mut self, values: &[Value]) -> Encoded<Vec<Term<'t>>> {
        values.iter().map(|&value| self.number(value)).collect()
    }

    /// As [`indices`](Self::indices), for a list in which [`DYNAMIC`] stands for the next of `values`.
    pub fn mixed(&mut self, values: &[Value], numbers: &[i64]) -> Encoded<Vec<Term<'t>>> {
        let index = |item| match item {
            Mixed::Static(number) => Ok(self.index(number)),
            Mixed::Dynamic(value) => self.number(value),
        };
        Mixed::join(values, numbers)
            .into_iter()
            .map(index)
            .collect()
    }

    /// A known `index`.
    pub fn index(&self, number: i64) -> Term<'t> {
        self.terms.integer(INDEX_BITS, number)
    }

    /// Several.
    pub fn known_indices(&self, numbers: &[i64]) -> Vec<Term<'t>> {
        numbers.iter().map(|&number| self.index(number)).collect()
    }

    /// A vector or a tensor.
    pub fn array(&mut self, value: Value) -> Encoded<Array<'t>> {
        let Symbol::Array(array) = self.get(value)? else {
            return Err(self.obstacle(format_args!(
                "has no symbolic meaning for a {}",
                self.type_of(value)
            )));
        };
        self.give_up_if(
            array.is_poison,
            "may get a tensor that is poison as a whole",
        );
        Ok(array.without_poison())
    }

    /// Whether the run gets to the current op.
    pub(super) fn is_reached(&self) -> Term<'t> {
        self.path & self.is_running
    }

    /// The current op has undefined behaviour where `condition` holds.
    pub fn undefined_if(&mut self, condition: Term<'t>) {
        if !condition.is_false() {
            self.effects.is_undefined |= self.is_reached() & condition;
        }
    }

    /// The current op ends the program, in a way that must be kept, where `condition` holds.
    pub fn abort_if(&mut self, condition: Term<'t>) {
        let aborts = self.is_reached() & condition;
        self.effects.is_aborted |= aborts;
        self.is_running &= !aborts;
    }

    /// The meaning of the current op is not stated where `condition` holds. If that can happen,
    /// nothing is proved.
    pub fn give_up_if(&mut self, condition: Term<'t>, reason: impl Display) {
        let is_lost = self.is_reached() & condition;
        if !is_lost.is_false() {
            self.effects.gaps.push((is_lost, self.obstacle(reason)));
            self.is_running &= !is_lost;
        }
    }

    /// The current op prints `lanes` of type `element`, in a way that `form` identifies.
    pub fn print(&mut self, form: String, element: Type, lanes: &[Lane<'t>]) -> Encoded {
        if self.effects.prints.len() == MAX_PRINTS {
            return Err(self.obstacle(format_args!("prints after {MAX_PRINTS} others")));
        }
        self.undefined_if(self.terms.any(lanes.iter().map(|it| it.is_poison)));
        let happens = self.is_reached();
        let position = self.effects.print_count;
        self.effects.print_count = position + happens.zext(position.width());
        let lanes = lanes.iter().map(|it| it.bits).collect();
        self.effects.prints.push(Print {
            happens,
            position,
            form,
            element,
            lanes,
        });
        Ok(())
    }
}
