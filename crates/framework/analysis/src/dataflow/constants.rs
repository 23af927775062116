//! Which values are constants.

use laminir_core::{Attribute, Body, Fold, Folder, Op, Value};

use super::{Forward, Known, Lattice};

/// The one constant that a value always is, if there is one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Constancy(pub Option<Attribute>);

impl Lattice for Constancy {
    fn join(&self, other: &Self) -> Self {
        Self(self.0.filter(|_| self == other))
    }
}

/// Finds the [`Constancy`] of each value, through the folds of ops.
pub struct ConstantAnalysis;

impl Forward for ConstantAnalysis {
    type Fact = Constancy;

    fn opaque(&self, _: Value, _: &Known<Constancy>) -> Constancy {
        Constancy(None)
    }

    fn results(&self, op: Op, known: &Known<Constancy>) -> Option<Vec<Constancy>> {
        if let Some(constant) = known.constant(known.results(op)[0]) {
            return Some(vec![Constancy(Some(constant))]);
        }
        let assumed = |value| known.get(value)?.0;
        let fact = |fold: &Fold| match *fold {
            Fold::Value(value) => Constancy(assumed(value)),
            Fold::Constant(constant) => Constancy(Some(constant)),
        };
        Some(
            Folder::assuming(known, &assumed)
                .fold(op)?
                .iter()
                .map(fact)
                .collect(),
        )
    }

    fn constant(&self, fact: &Constancy, _: Value, _: &Body) -> Option<Attribute> {
        fact.0
    }
}
