//! A recursive-descent parser.

use laminir::{Diagnostic, Result, Source};

use super::ast::*;
use super::lexer::{Token, tokens};

/// The deepest that an expression may be. The parser and the emitter recurse through it.
const MAX_DEPTH: usize = 100;

pub fn parse(source: &Source) -> Result<Vec<Item<'_>>> {
    let mut parser = Parser { tokens: tokens(source)?, position: 0, depth: 0 };
    let mut items = Vec::new();
    while !parser.peek().text.is_empty() {
        items.push(parser.item()?);
    }
    Ok(items)
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.position += usize::from(is_next);
        is_next
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let Token { text, location } = self.peek();
        let found = if text.is_empty() { "the end of the file".to_owned() } else { format!("'{text}'") };
        Diagnostic::error(location, format!("expected {what}, found {found}"))
    }

    fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("'{text}'"))) }
    }

    fn is_at_name(&self) -> bool {
        self.peek().text.starts_with(char::is_alphabetic)
    }

    fn name(&mut self) -> Result<Name<'a>> {
        if !self.is_at_name() {
            return Err(self.expected("a name"));
        }
        let Token { text, location } = self.peek();
        self.position += 1;
        Ok(Name { text, location })
    }

    fn number<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        let number = self.peek().text.parse().ok().filter(|_| !self.is_at_name());
        let number = number.ok_or_else(|| self.expected(what))?;
        self.position += 1;
        Ok(number)
    }

    /// Items with commas between them, and then `close`.
    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("',' or '{close}'")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if self.eat("struct") {
            let name = self.name()?;
            self.expect("{")?;
            return Ok(Item::Struct { name, fields: self.list("}", Self::variable)? });
        }
        if !self.eat("def") {
            return Err(self.expected("'def' or 'struct'"));
        }
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(")", Self::variable)?;
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            statements.push(self.statement()?);
            self.expect(";")?;
        }
        Ok(Item::Function { name, parameters, statements })
    }

    /// `name`, or `Struct name`.
    fn variable(&mut self) -> Result<Variable<'a>> {
        let first = self.name()?;
        if self.is_at_name() {
            return Ok(Variable { name: self.name()?, struct_name: Some(first) });
        }
        Ok(Variable { name: first, struct_name: None })
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let location = self.peek().location;
        if self.eat("return") {
            return Ok(Statement::Return(location, self.sum()?));
        }
        if !self.eat("var") {
            return Ok(Statement::Expr(self.sum()?));
        }
        let name = self.name()?;
        let size = |parser: &mut Self| parser.number("a size");
        let shape = self.eat("<").then(|| self.list(">", size)).transpose()?;
        self.expect("=")?;
        Ok(Statement::Var { name, shape, value: self.sum()? })
    }

    fn go_deeper(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Diagnostic::error(
                self.peek().location,
                format!("this is more than {MAX_DEPTH} levels deep"),
            ));
        }
        Ok(())
    }

    fn sum(&mut self) -> Result<Expr<'a>> {
        let outer_depth = self.depth;
        self.go_deeper()?;
        let mut sum = self.product()?;
        while let Token { text: "+", location } = self.peek() {
            self.position += 1;
            self.go_deeper()?;
            sum = Expr { location, kind: ExprKind::Add(sum.into(), self.product()?.into()) };
        }
        self.depth = outer_depth;
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expr<'a>> {
        let mut product = self.access()?;
        while let Token { text: "*", location } = self.peek() {
            self.position += 1;
            self.go_deeper()?;
            product = Expr { location, kind: ExprKind::Multiply(product.into(), self.access()?.into()) };
        }
        Ok(product)
    }

    fn access(&mut self) -> Result<Expr<'a>> {
        let mut value = self.primary()?;
        while self.eat(".") {
            self.go_deeper()?;
            let field = self.name()?;
            value = Expr { location: field.location, kind: ExprKind::Field(value.into(), field) };
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Expr<'a>> {
        let location = self.peek().location;
        if self.eat("(") {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        }
        if !self.is_at_name() {
            let (shape, elements) = self.tensor()?;
            return Ok(Expr { location, kind: ExprKind::Tensor { shape, elements } });
        }
        let name = self.name()?.text;
        let kind = if self.eat("(") {
            ExprKind::Call(name, self.list(")", Self::sum)?)
        } else {
            ExprKind::Variable(name)
        };
        Ok(Expr { location, kind })
    }

    /// The shape and the elements of a literal.
    fn tensor(&mut self) -> Result<(Vec<i64>, Vec<f64>)> {
        let location = self.peek().location;
        if !self.eat("[") {
            return Ok((Vec::new(), vec![self.number("a value")?]));
        }
        self.go_deeper()?;
        let rows = self.list("]", Self::tensor)?;
        self.depth -= 1;

        let Some((row_shape, _)) = rows.first().filter(|first| rows.iter().all(|row| row.0 == first.0))
        else {
            return Err(Diagnostic::error(location, "a list needs one or more items, all of one shape"));
        };
        let shape = [&[rows.len() as i64], &row_shape[..]].concat();
        Ok((shape, rows.into_iter().flat_map(|row| row.1).collect()))
    }
}
