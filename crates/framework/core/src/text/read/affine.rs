//! Affine expressions that name values where a map has dimensions and symbols.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{OpParser, ValueUse};
use crate::{AffineExpr, AffineMap, Parser, Result, Type, Value};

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

    fn finish(
        self,
        results: impl IntoIterator<Item = AffineExpr>,
        p: &mut OpParser,
    ) -> Result<(AffineMap, Vec<Value>)> {
        let map = AffineMap::new(self.dims.len() as u32, self.symbols.len() as u32, results);
        let operands = self
            .dims
            .iter()
            .chain(&self.symbols)
            .map(|&value| p.resolve(value, Type::INDEX));
        Ok((map, operands.collect::<Result<_>>()?))
    }
}

impl OpParser<'_> {
    /// Takes a list such as `[%i + 1, symbol(%n)]`, as a map and the `index` values that it is
    /// applied to.
    pub fn affine_list(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<Value>)> {
        let mut inputs = Inputs::default();
        let results = self
            .parser
            .list(open, close, |p| p.affine_expr(&mut |p| inputs.leaf(p)))?;
        inputs.finish(results, self)
    }

    /// As [`affine_list`](Self::affine_list), for one expression with no brackets around it.
    pub fn affine_item(&mut self) -> Result<(AffineMap, Vec<Value>)> {
        let mut inputs = Inputs::default();
        let result = self.affine_expr(&mut |p| inputs.leaf(p))?;
        inputs.finish([result], self)
    }
}
