//! Every other op runs by its [`Arithmetic`].

use laminir::prelude::*;

use crate::{AtomicKind, Select};

impl Semantics for Select {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [condition, if_true, if_false] =
            [self.condition, self.if_true, self.if_false].map(|value| d.slot(value));
        let choose = |condition: &Datum, if_true: &Datum, if_false: &Datum| match condition {
            Datum::Bits(0) => if_false.clone(),
            Datum::Bits(_) => if_true.clone(),
            poison => poison.clone(),
        };
        Step::set(d.slot(self.result), move |m| {
            let condition = m.get(condition);
            let if_true = m.get(if_true);
            let if_false = m.get(if_false);
            let lane = |lane| {
                choose(
                    condition.lane(lane),
                    if_true.lane(lane),
                    if_false.lane(lane),
                )
            };
            Ok(match condition.lane_count() {
                Some(count) => Datum::Lanes((0..count).map(lane).collect()),
                None => choose(condition, if_true, if_false),
            })
        })
    }
}

impl AtomicKind {
    /// As [`combine`](Self::combine), on run-time values of type `ty`, which may be vectors or
    /// poison.
    pub fn combine_data(self, old: &Datum, new: &Datum, ty: Type) -> Datum {
        if let Some(count) = old.lane_count().or(new.lane_count()) {
            return Datum::Lanes(
                (0..count)
                    .map(|lane| self.combine_data(old.lane(lane), new.lane(lane), ty))
                    .collect(),
            );
        }
        match (old.number(ty.element(), ""), new.number(ty.element(), "")) {
            (Ok(old), Ok(new)) => self.combine(&old, &new).into(),
            (Err(_), _) if self != Self::Assign => old.clone(),
            _ => new.clone(),
        }
    }
}
