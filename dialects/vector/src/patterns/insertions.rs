//! Insertions that change nothing, and those whose work is overwritten.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_ub::PoisonValue;

use super::elements::only_scalar;
use super::selections::Selection;
use crate::movement::Movement;
use crate::shape::{is_vector, lane_count};
use crate::*;

/// The most lanes of a vector whose insertions are gathered.
const MAX_LANES: i64 = 4096;

patterns! {
    pub PATTERNS;
    /// An insertion of the lanes that are there already changes nothing.
    insert_same::<Insert>;
    /// An insertion of the lanes that are there already changes nothing.
    insert_same::<InsertSlice>;
    /// Putting back what was taken from the same place changes nothing.
    insert_extracted;
    /// An insertion that a later one covers is passed over.
    insert_over_insert;
    /// A chain that sets every lane does not need the vector that it starts from. It becomes a list
    /// of elements, unless that would only take whole rows apart to put them together again.
    complete_chain;
}

/// The box gets the lanes that it has.
fn insert_same<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let &[value, dest, ..] = rw.operands(op.id) else {
        return None;
    };
    let origin = Selection::whole(value, rw)?.earlier(rw)?;
    let (_, Movement::Overlay(window)) = Movement::behind(rw.result(op.id), rw)? else {
        return None;
    };
    require(
        origin
            == Selection {
                source: dest,
                lanes: window.layout(),
            },
    )?;
    rw.replace(op, dest)
}

fn insert_extracted(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    let extract = rw.producer::<Extract>(op.value)?;
    require(extract.source == op.dest && extract.position() == op.position())?;
    rw.replace(op, op.dest)
}

fn insert_over_insert(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    let earlier = rw.producer::<Insert>(op.dest)?;
    require(earlier.position().starts_with(&op.position()))?;
    rw.set(op, Insert::DEST, earlier.dest)
}

/// A chain of insertions that sets every lane of a vector.
struct Chain {
    /// For each lane, the inserted value and its lane.
    lanes: Vec<(Value, i64)>,
    length: usize,
    first: View<Insert>,
}

impl Chain {
    /// Of the insertions before `last`, it takes in only those that nothing else uses.
    fn ending_in(last: Op, body: &Body) -> Option<Self> {
        let mut op = body.cast::<Insert>(last)?;
        let ty = body.type_of(body.result(last));
        let mut missing =
            Some(lane_count(ty)).filter(|&count| count <= MAX_LANES && Fixed::admits(ty))?;
        let mut lanes = vec![None; missing as usize];
        for length in 1..=body.op_count() {
            let (_, Movement::Overlay(window)) = Movement::behind(op.result, body)? else {
                return None;
            };
            let part = window.layout();
            for inner in 0..part.count() {
                let lane = &mut lanes[part.lane(inner) as usize];
                missing -= i64::from(lane.is_none());
                lane.get_or_insert((op.value, inner));
            }
            if missing == 0 {
                return Some(Self {
                    lanes: lanes.into_iter().flatten().collect(),
                    length,
                    first: op,
                });
            }
            op = body
                .producer::<Insert>(op.dest)
                .filter(|earlier| body.has_one_use(earlier.result))?;
        }
        None
    }
}

fn complete_chain(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    let continues = |user| {
        rw.cast::<Insert>(user)
            .is_some_and(|next| next.dest == op.result)
    };
    require(!rw.has_one_use(op.result) || !rw.users(op.result).any(continues))?;
    let chain = Chain::ending_in(op.id, rw)?;
    let ty = rw.type_of(op.result);
    let is_opaque = |part: Value| {
        only_scalar(part, rw).is_none() && rw.producer::<FromElements>(part).is_none()
    };
    let mut parts: HashMap<Value, Option<Op>> =
        chain.lanes.iter().map(|&(part, _)| (part, None)).collect();
    if parts.keys().filter(|&&part| is_opaque(part)).count() == chain.length {
        rw.defining_op(chain.first.dest)
            .filter(|_| rw.constant(chain.first.dest).is_none())?;
        let before = InsertPoint::Before(chain.first.id);
        let poison = rw.at(before, |rw| {
            rw.materialize(PoisonValue::encode(&PoisonValue), ty)
        })?;
        return rw.set(&chain.first, Insert::DEST, poison);
    }
    let mut element = |(part, lane): (Value, i64)| {
        if !is_vector(rw.type_of(part)) {
            return part;
        }
        let all = *parts
            .entry(part)
            .or_default()
            .get_or_insert_with(|| rw.build(ToElements::new(part)));
        rw.results(all)[lane as usize]
    };
    let elements: Vec<Value> = chain.lanes.into_iter().map(&mut element).collect();
    rw.replace(op, FromElements::new(&elements, ty))
}
