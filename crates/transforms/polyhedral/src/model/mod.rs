//! A part of a program with static control, as statements with domains, accesses and dependences.

mod area;
mod describe;
mod edges;
mod expansion;
mod prepare;
mod scalars;
mod separation;
mod simplify;
mod splitting;
mod statements;
mod text;
mod updates;

pub(crate) use area::{Area, is_control, is_free, obstacle, run_from, tighten};
pub(crate) use describe::working_ops;
pub(crate) use expansion::stored_value;
use foldhash::{HashMap, HashSet};
use laminir::OverlapChecks;
use laminir::prelude::*;
use laminir_presburger::{Linear, Polyhedron};
pub(crate) use separation::Separation;
pub(crate) use statements::inputs;

use crate::guard::WidthLimit;
use crate::nest::Condition;
use crate::{Atom, AtomKind, CallFacts, Pairs, Polynomial};

/// Some loops, taken out of the program to be generated anew. It must end in
/// [`generate`](Self::generate) or in [`abandon`](Self::abandon), with no other edit of those loops
/// before.
#[must_use = "the loops are half taken apart until it is generated or abandoned"]
pub struct Model {
    pub(crate) area: Area,
    pub(crate) description: Description,
}

/// The variables of a statement's sets are the parameters, and then its counters.
pub(crate) struct Description {
    pub kinds: Vec<AtomKind>,
    pub anchor: Op,
    pub parameters: Vec<Polynomial>,
    /// What is known of the parameters.
    pub context: Polyhedron,
    pub statements: Vec<Statement>,
    pub edges: Vec<Edge>,
    /// The values in the loops that follow from counters and parameters.
    pub formulas: HashMap<Value, Polynomial>,
    pub temporaries: Vec<Temporary>,
    /// What must be at least zero for the shapes to hold.
    pub needs: Vec<Polynomial>,
    /// What must hold for those to be computed.
    pub widths: Vec<WidthLimit>,
    /// The values that must be within [`MODEST`] of zero, if new bounds could otherwise wrap.
    pub modest: Vec<Value>,
    /// Whether the description itself rests on that.
    pub is_modesty_assumed: bool,
    /// What must hold of the memrefs.
    pub checks: OverlapChecks,
    /// The loops that were parallel in the source.
    pub parallel: HashSet<Op>,
    /// Those of the parameters.
    pub names: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Statement {
    /// Those that touch memory or depend on what does, in order.
    pub ops: Vec<Op>,
    pub loops: Vec<Op>,
    pub counters: Vec<Atom>,
    pub names: Vec<String>,
    /// It has no existential variables, and is exact but for `tests`.
    pub domain: Polyhedron,
    pub tests: Vec<Condition>,
    pub references: Vec<Reference>,
}

/// One way in which an op of a statement touches memory.
#[derive(Clone)]
pub(crate) struct Reference {
    pub op: Op,
    pub is_write: bool,
    /// References with different numbers have no element in common, unless an edge says so.
    pub array: usize,
    /// For a load or store of one number, its subscripts in the array, if they have no quotients.
    pub place: Option<Vec<Linear>>,
    /// Where a load or a store goes, if that is affine.
    pub address: Option<Address>,
    /// For each counter, how many elements further on in memory the next iteration is, if that is a
    /// constant.
    pub steps: Vec<Option<i64>>,
    pub text: String,
}

#[derive(Clone)]
pub(crate) enum Address {
    Memref(Value, Vec<Polynomial>),
    /// With a subscript for each dimension that it may have.
    Temporary(usize, Vec<Polynomial>),
    /// The map takes the counters, and these symbols.
    Mapped(Value, AffineMap, Vec<Value>),
}

/// A buffer that stands for a scalar, with an element for each iteration.
pub(crate) struct Temporary {
    pub element: Type,
    pub sizes: Vec<Polynomial>,
    /// Sums of parameters that are at least zero if it is used at all.
    pub conditions: Vec<Linear>,
    /// The dependences that there would be with only one element.
    pub if_contracted: Vec<Edge>,
    pub is_contracted: bool,
}

/// Iterations of two statements that must stay in their order.
#[derive(Clone)]
pub(crate) struct Edge {
    pub source: usize,
    pub target: usize,
    /// The first of the loops around both in which they differ, or else the number of those.
    pub level: usize,
    pub pairs: Pairs,
    /// Whether it is between two arrays that may overlap.
    pub is_opaque: bool,
    /// Whether both only update one element, so that the opposite order would do too.
    pub commutes: bool,
}

/// How large a parameter or a constant of a model that is rescheduled may be.
pub(crate) const MODEST: i64 = 1 << 40;

/// Why some loops have no model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is.
    pub location: Location,
    /// What it is.
    pub reason: String,
}

impl Model {
    /// Models an `affine.for` or an `affine.parallel`. If that fails, an equal op has taken its
    /// place.
    pub fn new(rw: &mut Rewriter, facts: &CallFacts, op: Op) -> Result<Self, Obstacle> {
        let plain = (!is_control(rw, op)).then_some((op, "it is not an affine loop"));
        match plain.or_else(|| obstacle(rw, &crate::Aliases::new(rw, facts), op)) {
            Some((op, reason)) => Err(Obstacle {
                location: rw.location(op),
                reason: reason.into(),
            }),
            None => Self::of_run(rw, facts, &[op], false).map_err(|failure| failure.0),
        }
    }

    /// If it `is_for_speed`, some loops and accesses may go, and it may rest on run-time checks.
    /// The error comes with the ops that stand for `run`.
    pub(crate) fn of_run(
        rw: &mut Rewriter,
        facts: &CallFacts,
        run: &[Op],
        is_for_speed: bool,
    ) -> Result<Self, (Obstacle, Vec<Op>)> {
        let location = rw.location(run[0]);
        let local = expansion::unread_after(rw, run);
        let mut area = Area::open(rw, run);
        let unrolled = if is_for_speed {
            simplify::unroll_short_loops(rw, &area)
        } else {
            HashSet::default()
        };
        let parallel = prepare::prepare(rw, &mut area);
        if is_for_speed {
            simplify::forward_scalars(rw, &area, &local);
        }
        match describe::describe(rw, facts, &area, &local, &unrolled, is_for_speed) {
            Ok(description) => Ok(Self {
                area,
                description: Description {
                    parallel,
                    ..description
                },
            }),
            Err(reason) => Err((Obstacle { location, reason }, area.restore(rw))),
        }
    }

    /// The loads and stores of single elements that [`redirect`](Self::redirect) takes, each with
    /// the number of loops of the model around it.
    pub fn accesses(&self) -> Vec<(Op, usize)> {
        let of_statement = |statement: &Statement| {
            let plain = statement
                .references
                .iter()
                .filter(|reference| reference.address.is_some());
            plain
                .map(|reference| (reference.op, statement.loops.len()))
                .collect::<Vec<_>>()
        };
        self.description
            .statements
            .iter()
            .flat_map(of_statement)
            .collect()
    }

    /// Gives one of the [`accesses`](Self::accesses) a new relation. The dimensions of `map` are
    /// the counters around it, counting trips where a loop has a step, and its symbols are
    /// `symbols`. The caller vouches that the program means what it should in the order, and with
    /// the parallel loops, that it has.
    ///
    /// # Errors
    /// If `access` is none of those, or the map does not fit it, `symbols` or `memref`.
    pub fn redirect(
        &mut self,
        body: &Body,
        access: Op,
        memref: Value,
        map: &AffineMap,
        symbols: &[Value],
    ) -> Result<(), Obstacle> {
        let refusal = |reason: &str| Obstacle {
            location: body.location(access),
            reason: reason.into(),
        };
        let (_, depth) = self
            .accesses()
            .into_iter()
            .find(|known| known.0 == access)
            .ok_or_else(|| refusal("it is not an access of the model"))?;
        let element =
            body.type_of(stored_value(body, access).unwrap_or_else(|| body.result(access)));
        let fits = body
            .type_of(memref)
            .as_memref()
            .is_some_and(|ty| ty.shape.len() == map.results().len() && ty.element == element);
        if !fits || (map.num_dims() as usize, map.num_symbols() as usize) != (depth, symbols.len())
        {
            return Err(refusal(
                "the new relation does not fit its loops, its symbols or the memref",
            ));
        }
        let references = self
            .description
            .statements
            .iter_mut()
            .flat_map(|statement| &mut statement.references);
        for reference in references.filter(|reference| reference.op == access) {
            reference.address = Some(Address::Mapped(memref, map.clone(), symbols.to_vec()));
        }
        Ok(())
    }

    /// Puts the loops back as they were.
    pub fn abandon(self, rw: &mut Rewriter) {
        self.area.restore(rw);
    }
}
