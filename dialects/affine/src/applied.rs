//! Maps together with their operands.

use foldhash::HashMap;
use laminir::prelude::*;

/// A map, and the values of its dimensions and then its symbols.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Applied {
    /// The map.
    pub map: AffineMap,
    /// The values.
    pub operands: Vec<Value>,
}

/// Numbers the inputs of a new map, so that no value is two dimensions or two symbols.
#[derive(Default)]
pub struct Inputs {
    dims: Vec<Value>,
    symbols: Vec<Value>,
    leaves: HashMap<(Value, bool), AffineExpr>,
}

impl Inputs {
    /// The dimension or symbol that stands for `value`.
    pub fn leaf(&mut self, value: Value, is_symbol: bool) -> AffineExpr {
        let (list, leaf): (_, fn(u32) -> AffineExpr) = if is_symbol {
            (&mut self.symbols, AffineExpr::symbol)
        } else {
            (&mut self.dims, AffineExpr::dim)
        };
        let declare = || {
            list.push(value);
            leaf(list.len() as u32 - 1)
        };
        self.leaves
            .entry((value, is_symbol))
            .or_insert_with(declare)
            .clone()
    }

    /// The results of `map` at `operands`, over these inputs.
    pub fn import(&mut self, map: &AffineMap, operands: &[Value]) -> Vec<AffineExpr> {
        let leaves: Vec<_> = inputs(map, operands)
            .map(|(value, is_symbol)| self.leaf(value, is_symbol))
            .collect();
        substitute(map, &leaves)
    }

    /// The map with these results, over all the inputs.
    pub fn finish(self, results: impl IntoIterator<Item = AffineExpr>) -> Applied {
        let map = AffineMap::new(self.dims.len() as u32, self.symbols.len() as u32, results);
        Applied {
            map,
            operands: [self.dims, self.symbols].concat(),
        }
    }
}

/// Each of `operands`, and whether `map` takes it as a symbol.
pub(crate) fn inputs(map: &AffineMap, operands: &[Value]) -> impl Iterator<Item = (Value, bool)> {
    (0..)
        .zip(operands)
        .map(|(position, &value)| (value, position >= map.num_dims()))
}

/// The results of `map` with `inputs` in the place of its dimensions and then its symbols.
pub(crate) fn substitute(map: &AffineMap, inputs: &[AffineExpr]) -> Vec<AffineExpr> {
    let (dims, symbols) = inputs.split_at(map.num_dims() as usize);
    map.results()
        .iter()
        .map(|result| result.replace(dims, symbols))
        .collect()
}
