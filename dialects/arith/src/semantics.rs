//! Every other op runs by its [`Arithmetic`].

use laminir::interpreter::Lanes;
use laminir::prelude::*;

use crate::{AtomicKind, Select};

impl Semantics for Select {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [condition, if_true, if_false] =
            [self.condition, self.if_true, self.if_false].map(|value| d.slot(value));
        Step::set(d.slot(self.result), move |m| {
            let [condition, if_true, if_false] = [condition, if_true, if_false].map(|it| m.get(it));
            let chosen = |condition: &Datum| match condition {
                Datum::Bits(0) => Ok(if_false),
                Datum::Bits(_) => Ok(if_true),
                poison => Err(poison.clone()),
            };
            let Datum::Lanes(conditions) = condition else {
                return Ok(chosen(condition).map_or_else(|poison| poison, Datum::clone));
            };

            Lanes::common([condition, if_true, if_false])?;
            let lane = |(lane, condition)| {
                chosen(&condition).map_or_else(|poison| poison, |chosen| chosen.lane(lane))
            };
            let lanes: Lanes = conditions.iter().enumerate().map(lane).collect();
            Ok(lanes.with_shape(conditions.shape()).into())
        })
    }
}

impl AtomicKind {
    /// As [`combine`](Self::combine), on run-time values of type `ty`, which may be vectors or
    /// poison.
    pub fn combine_data(self, old: &Datum, new: &Datum, ty: Type) -> Datum {
        if let Some(count) = old.lane_count().or(new.lane_count()) {
            return (0..count)
                .map(|lane| self.combine_data(&old.lane(lane), &new.lane(lane), ty))
                .collect();
        }
        match (old.number(ty.element(), ""), new.number(ty.element(), "")) {
            (Ok(old), Ok(new)) => self.combine(&old, &new).into(),
            (Err(_), _) if self != Self::Assign => old.clone(),
            _ => new.clone(),
        }
    }
}
