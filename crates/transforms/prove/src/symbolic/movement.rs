//! Ops that only move lanes. The interpreter runs such an op on labels, and where each comes out says
//! where its lane goes. So these ops have no second meaning to keep.

use laminir::interpreter::{Lanes, Object};
use laminir::prelude::*;
use laminir_func::{Func, Return};

use super::*;

/// The number of a lane among all that the op is given.
struct Label(usize);

impl Object for Label {}

/// An operand as the interpreter gets it.
enum Given {
    Number(Number),
    /// The first label, and the shape unless it is a scalar.
    Labels(usize, Option<Vec<i64>>),
}

/// A lane of a result.
enum Origin {
    Label(usize),
    Number(Number),
    Poison,
}

type Moved = (Option<Vec<i64>>, Vec<Origin>);

impl<'t> Execution<'_, 't> {
    /// Runs an op that never looks at the lanes of the operands `data`. Its other operands must be known.
    pub fn move_lanes(&mut self, data: &[Value]) -> Encoded {
        let body = self.body;
        let op = self.op;
        let mut labelled: Vec<Lane> = Vec::new();
        let mut given = Vec::new();
        for &operand in body.operands(op) {
            let first = labelled.len();
            given.push(if !data.contains(&operand) {
                let lane = self.lane(operand)?;
                let known = lane
                    .bits
                    .as_constant()
                    .filter(|_| lane.is_poison.is_false());
                let known =
                    known.ok_or_else(|| self.obstacle("moves lanes by what is not known"))?;
                Given::Number(number_of(&known, body.type_of(operand)))
            } else if body.type_of(operand).is_shaped() {
                let array = self.array(operand)?;
                labelled.extend(
                    array.lanes().ok_or_else(|| {
                        self.obstacle("moves too many lanes, or an unknown number")
                    })?,
                );
                Given::Labels(first, known_sizes(&array.sizes))
            } else {
                labelled.push(self.lane(operand)?);
                Given::Labels(first, None)
            });
        }

        let moved =
            interpret(body, op, &given).ok_or_else(|| self.obstacle("cannot be run on labels"))?;
        let mut results = Vec::new();
        for (&result, (shape, origins)) in body.results(op).iter().zip(moved) {
            let width = scalar_width(body.type_of(result).element())?;
            let lane = |origin: Origin| match origin {
                Origin::Label(number) => labelled[number],
                Origin::Number(number) => Lane::new(self.terms.constant(bits_of(&number))),
                Origin::Poison => Lane::poison(self.terms, width),
            };
            let lanes: Vec<Lane> = origins.into_iter().map(lane).collect();
            results
                .push(shape.map_or(lanes[0].into(), |shape| Array::listed(&shape, lanes).into()));
        }
        self.set_results(results)
    }
}

fn interpret(body: &Body, op: Op, given: &[Given]) -> Option<Vec<Moved>> {
    const MAX_BYTES: usize = 16 << 20;
    let result_types = body.types_of(body.results(op));
    let signature = Type::function(body.types_of(body.operands(op)), result_types.clone());
    let mut function = Body::new(body.context(), Func::private("moves", signature));
    let rw = &mut Rewriter::new(&mut function, None);
    rw.block(
        rw.regions(rw.root())[0],
        &body.types_of(body.operands(op)),
        |rw, arguments| {
            let copy = rw.build(body.blueprint(op).with_operands(arguments));
            let results = rw.results(copy).to_vec();
            rw.build(Return::new(&results));
        },
    );

    let outcome =
        Interpreter::default()
            .max_memory(MAX_BYTES)
            .session(&function, None, |session| {
                let data = session.run(function.root(), &mut std::io::sink(), |m, call| {
                    call(m, given.iter().map(datum).collect())
                });
                data.ok()?
                    .iter()
                    .zip(&result_types)
                    .map(|(datum, &ty)| origins(datum, ty))
                    .collect()
            });
    outcome.ok()?
}

fn datum(given: &Given) -> Datum {
    match given {
        Given::Number(number) => number.clone().into(),
        Given::Labels(first, None) => Datum::object(Label(*first)),
        Given::Labels(first, Some(shape)) => {
            let count = shape.iter().product::<i64>() as usize;
            let lanes: Lanes = (*first..first + count)
                .map(|number| Datum::object(Label(number)))
                .collect();
            lanes.with_shape(shape).into()
        }
    }
}

fn origins(datum: &Datum, ty: Type) -> Option<Moved> {
    const MAX_LANES: i64 = 4096;
    let shape = match datum {
        Datum::Lanes(lanes) if ty.is_tensor() => Some(lanes.shape()),
        _ if ty.is_tensor() => return None,
        _ => ty.shape(),
    };
    let count = shape
        .unwrap_or_default()
        .iter()
        .try_fold(1i64, |count, &size| count.checked_mul(size))?;
    require((1..=MAX_LANES).contains(&count))?;
    let origin = |position| match datum.lane(position) {
        Datum::Object(object) => Some(Origin::Label(
            (&*object as &dyn std::any::Any).downcast_ref::<Label>()?.0,
        )),
        Datum::Poison(_) => Some(Origin::Poison),
        other => other
            .number(ty.element(), "a lane")
            .ok()
            .map(Origin::Number),
    };
    Some((
        shape.map(<[i64]>::to_vec),
        (0..count as usize).map(origin).collect::<Option<_>>()?,
    ))
}
