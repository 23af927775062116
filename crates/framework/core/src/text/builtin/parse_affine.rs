//! Reading affine expressions, maps and integer sets.

use foldhash::HashMap;

use crate::{
    AffineExpr, AffineMap, AffineOp, Attribute, Constraint, IntegerSet, MAX_NESTING, Parser,
    Result, did_you_mean,
};

type Leaf<'l, 'a> = &'l mut dyn FnMut(&mut Parser<'a>) -> Result<Option<AffineExpr>>;

/// The `(i, j)[n]` that opens a map or a set.
#[derive(Default)]
struct Inputs<'a> {
    by_name: HashMap<&'a str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

impl<'a> Parser<'a> {
    /// Takes an affine expression. `leaf` is asked first at every operand, and takes a dimension or
    /// symbol if it sees one.
    pub fn affine_expr(
        &mut self,
        leaf: &mut dyn FnMut(&mut Parser<'a>) -> Result<Option<AffineExpr>>,
    ) -> Result<AffineExpr> {
        let mut sum = self.affine_term(leaf)?;
        loop {
            let operator = self.at;
            let term = match self.peek() {
                b'+' if self.eat("+") => self.affine_term(leaf)?,
                b'-' if self.eat("-") => -self.affine_term(leaf)?,
                _ => return Ok(sum),
            };
            sum = self.affine_binary(AffineOp::Add, sum, term, operator)?;
        }
    }

    fn affine_term(&mut self, leaf: Leaf<'_, 'a>) -> Result<AffineExpr> {
        let mut term = self.affine_operand(leaf)?;
        loop {
            let operator = self.at;
            let op = match self.peek() {
                b'*' if self.eat("*") => AffineOp::Mul,
                b'm' if self.eat("mod") => AffineOp::Mod,
                b'f' if self.eat("floordiv") => AffineOp::FloorDiv,
                b'c' if self.eat("ceildiv") => AffineOp::CeilDiv,
                _ => return Ok(term),
            };
            let operand = self.affine_operand(leaf)?;
            term = self.affine_binary(op, term, operand, operator)?;
        }
    }

    fn affine_binary(
        &self,
        op: AffineOp,
        lhs: AffineExpr,
        rhs: AffineExpr,
        operator: usize,
    ) -> Result<AffineExpr> {
        if op != AffineOp::Add && !rhs.is_symbolic_or_constant() {
            if op != AffineOp::Mul {
                return Err(self.error_at(
                    operator,
                    "this is not affine: the divisor depends on a dimension",
                ));
            }
            if !lhs.is_symbolic_or_constant() {
                return Err(self.error_at(
                    operator,
                    "this is not affine: both factors depend on dimensions",
                ));
            }
        }
        let expr = AffineExpr::binary(op, lhs, rhs);
        if expr.depth() > MAX_NESTING {
            let message =
                format_args!("this expression nests deeper than the limit of {MAX_NESTING} levels");
            return Err(self.error_at(operator, message));
        }
        Ok(expr)
    }

    fn affine_operand(&mut self, leaf: Leaf<'_, 'a>) -> Result<AffineExpr> {
        if let Some(expr) = leaf(self)? {
            return Ok(expr);
        }
        // The sign is read with the digits, or the least integer could not be written.
        if self
            .byte(self.at + usize::from(self.peek() == b'-'))
            .is_ascii_digit()
        {
            return self.integer().map(AffineExpr::constant);
        }
        if self.eat("-") {
            return self
                .nested(|parser| parser.affine_operand(leaf))
                .map(|operand| -operand);
        }
        if !self.eat("(") {
            return Err(self.expected("an operand of an affine expression"));
        }
        let expr = self.nested(|parser| parser.affine_expr(leaf))?;
        self.expect(")")?;
        Ok(expr)
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::default();
        let mut declare = |parser: &mut Self, count: &mut u32, input: fn(u32) -> AffineExpr| {
            let name = parser
                .peek_keyword()
                .ok_or_else(|| parser.expected("a name such as 'd0'"))?;
            if inputs.by_name.insert(name, input(*count)).is_some() {
                return Err(parser.error(format_args!("'{name}' is declared twice")));
            }
            *count += 1;
            parser.keyword().map(drop)
        };
        self.list("(", ")", |parser| {
            declare(parser, &mut inputs.dims, AffineExpr::dim)
        })?;
        if self.is_at("[") {
            self.list("[", "]", |parser| {
                declare(parser, &mut inputs.symbols, AffineExpr::symbol)
            })?;
        }
        Ok(inputs)
    }

    fn affine_expr_of(&mut self, inputs: &Inputs) -> Result<AffineExpr> {
        self.affine_expr(&mut |parser| {
            let Some(name) = parser.peek_keyword() else {
                return Ok(None);
            };
            let Some(input) = inputs.by_name.get(name) else {
                let hint = did_you_mean(name, inputs.by_name.keys().copied());
                return Err(parser.error(format_args!(
                    "'{name}' is not a declared dimension or symbol{hint}"
                )));
            };
            parser.keyword().map(|_| Some(input.clone()))
        })
    }

    pub(super) fn affine_map_attribute(&mut self) -> Result<Attribute> {
        let start = self.at;
        let text = self.self_contained_text();
        if let Some(text) = text
            && let Some(&map) = self.cache.affine_maps.get(text)
        {
            self.advance_to(start + text.len());
            return Ok(map);
        }
        self.expect("affine_map")?;
        let map = self.angled(|parser| {
            let inputs = parser.affine_inputs()?;
            parser.expect("->")?;
            let results = parser.list("(", ")", |parser| parser.affine_expr_of(&inputs))?;
            Ok(AffineMap::new(inputs.dims, inputs.symbols, results).into())
        })?;
        self.cache.affine_maps.extend(text.map(|text| (text, map)));
        Ok(map)
    }

    pub(super) fn affine_set_attribute(&mut self) -> Result<Attribute> {
        self.expect("affine_set")?;
        self.angled(|parser| {
            let inputs = parser.affine_inputs()?;
            parser.expect(":")?;
            let mut constraints =
                parser.list("(", ")", |parser| parser.affine_constraint(&inputs))?;
            if constraints.is_empty() {
                constraints.push(Constraint {
                    expr: AffineExpr::constant(0),
                    is_equality: true,
                });
            }
            Ok(IntegerSet::new(inputs.dims, inputs.symbols, constraints).into())
        })
    }

    fn affine_constraint(&mut self, inputs: &Inputs) -> Result<Constraint> {
        let lhs = self.affine_expr_of(inputs)?;
        let operator = self.at;
        let relation = self.peek();
        if !((self.eat(">") || self.eat("<") || self.eat("=")) && self.eat("=")) {
            return Err(self.error_at(operator, "expected '>=', '<=' or '=='"));
        }
        let rhs = self.affine_expr_of(inputs)?;
        let (greater, lesser) = if relation == b'<' {
            (rhs, lhs)
        } else {
            (lhs, rhs)
        };
        let expr = self.affine_binary(AffineOp::Add, greater, -lesser, operator)?;
        Ok(Constraint {
            expr,
            is_equality: relation == b'=',
        })
    }
}
