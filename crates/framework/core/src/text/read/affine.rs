//! Affine expressions that name values where a map has dimensions and symbols.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{OpParser, ValueUse};
use crate::{AffineExpr, AffineMap, Parser, Result};

/// The values met so far. The first use of each decides whether it is a dimension or a symbol.
#[derive(Default)]
struct Inputs<'a> {
    dims: SmallVec<[ValueUse; 4]>,
    symbols: SmallVec<[ValueUse; 4]>,
    /// What each value stands for. One that is a dimension and then a symbol is both, and a symbol
    /// from there on.
    by_name: HashMap<(&'a str, u32), AffineExpr>,
}

impl<'a> Inputs<'a> {
    fn leaf(&mut self, p: &mut Parser<'a>) -> Result<Option<AffineExpr>> {
        let is_dim = p.is_at_value();
        let (value, list, leaf): (_, _, fn(u32) -> AffineExpr) = if is_dim {
            (p.value()?, &mut self.dims, AffineExpr::dim)
        } else if p.eat("symbol") {
            p.expect("(")?;
            let value = p.value()?;
            p.expect(")")?;
            (value, &mut self.symbols, AffineExpr::symbol)
        } else {
            return Ok(None);
        };
        let mut declare = || {
            list.push(value);
            leaf(list.len() as u32 - 1)
        };
        let known = self
            .by_name
            .entry(p.value_key(value))
            .or_insert_with(&mut declare);
        if !is_dim && !known.is_symbolic_or_constant() {
            *known = declare();
        }
        Ok(Some(known.clone()))
    }

    fn finish(self, results: impl IntoIterator<Item = AffineExpr>) -> (AffineMap, Vec<ValueUse>) {
        let map = AffineMap::new(self.dims.len() as u32, self.symbols.len() as u32, results);
        (map, [&self.dims[..], &self.symbols].concat())
    }
}

impl OpParser<'_> {
    /// Takes a list such as `[%i + 1, symbol(%n)]`, as a map and the values that it is
    /// applied to.
    pub fn affine_list(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<ValueUse>)> {
        let mut inputs = Inputs::default();
        let results = self
            .parser
            .list(open, close, |p| p.affine_expr(&mut |p| inputs.leaf(p)))?;
        Ok(inputs.finish(results))
    }

    /// As [`affine_list`](Self::affine_list), for one expression with no brackets around it.
    pub fn affine_item(&mut self) -> Result<(AffineMap, Vec<ValueUse>)> {
        let mut inputs = Inputs::default();
        let result = self.affine_expr(&mut |p| inputs.leaf(p))?;
        Ok(inputs.finish([result]))
    }
}
