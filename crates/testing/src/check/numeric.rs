//! Numbers in patterns: `[[#%FORMAT, NAME: == EXPRESSION]]`, of which every part is optional.

use anyhow::{Context, Result, bail, ensure};

use super::number_format::Format;
use super::regex::Regex;
use super::variables::{Variables, split_name};

/// `None` if there is no result.
type Operation = fn(i128, i128) -> Option<i128>;

enum Expression {
    Literal(i128),
    /// `@LINE`, which unlike a literal has a format.
    Line(usize),
    Variable(String),
    Apply(Operation, Box<[Expression; 2]>),
}

impl Expression {
    fn value(&self, variables: &Variables) -> Result<i128> {
        match self {
            Self::Literal(value) => Ok(*value),
            Self::Line(line) => Ok(*line as i128),
            Self::Variable(name) => Ok(variables.number(name)?.0),
            Self::Apply(operation, operands) => {
                operation(operands[0].value(variables)?, operands[1].value(variables)?)
                    .context("the expression divides by zero, or does not fit 128 bits")
            }
        }
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Apply(_, operands) => operands.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

/// What stands between `[[#` and `]]`.
pub(super) struct Numeric {
    format: Option<Format>,
    pub(super) defines: Option<String>,
    expression: Option<Expression>,
}

impl Numeric {
    /// `line` is the value of `@LINE`.
    pub(super) fn parse(text: &str, line: usize) -> Result<Self> {
        let mut rest = text.trim();
        let mut format = None;
        if rest.starts_with('%') {
            let (written, after) = rest
                .split_once(',')
                .context("a comma must follow the format")?;
            let parsed = Format::parse(written.trim());
            format =
                Some(parsed.with_context(|| format!("`{written}` is no format like %d or %#.8x"))?);
            rest = after;
        }

        let mut defines = None;
        if let Some((name, after)) = rest.split_once(':') {
            let Some((name, "")) = split_name(name.trim()) else {
                bail!("`{name}` is not a variable name")
            };
            defines = Some(name.to_owned());
            rest = after;
        }

        let mut reader = Reader {
            rest: rest.trim(),
            line,
        };
        let has_expression = reader.eat("==") || !reader.rest.is_empty();
        let expression = has_expression.then(|| reader.sum()).transpose()?;
        ensure!(
            reader.rest.is_empty(),
            "`{}` cannot continue a numeric expression",
            reader.rest
        );
        Ok(Self {
            format,
            defines,
            expression,
        })
    }

    /// Whether it is only a wildcard.
    pub(super) fn is_plain(&self) -> bool {
        self.defines.is_none() && self.expression.is_none()
    }

    /// The variables that it reads.
    pub(super) fn uses(&self) -> Vec<&str> {
        let leaves = self.expression.iter().flat_map(Expression::leaves);
        leaves
            .filter_map(|it| {
                if let Expression::Variable(name) = it {
                    Some(&**name)
                } else {
                    None
                }
            })
            .collect()
    }

    /// The format that is given, or else that of the variables.
    pub(super) fn format(&self, variables: &Variables) -> Result<Format> {
        if let Some(format) = self.format {
            return Ok(format);
        }
        let mut common = None;
        for leaf in self.expression.iter().flat_map(Expression::leaves) {
            let format = match leaf {
                Expression::Variable(name) => variables.number(name)?.1,
                Expression::Line(_) => Format::UNSIGNED,
                _ => continue,
            };
            ensure!(
                *common.get_or_insert(format) == format,
                "the variables differ in format, so give one"
            );
        }
        Ok(common.unwrap_or(Format::UNSIGNED))
    }

    /// What it matches.
    pub(super) fn regex(&self, variables: &Variables) -> Result<Regex> {
        let format = self.format(variables)?;
        match &self.expression {
            Some(expression) => Ok(Regex::Text(
                format.write(expression.value(variables)?)?.into(),
            )),
            None => format.wildcard(),
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .inspect(|rest| self.rest = rest.trim_start())
            .is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.eat(token), "a numeric expression lacks a `{token}`");
        Ok(())
    }

    fn sum(&mut self) -> Result<Expression> {
        let mut sum = self.operand()?;
        loop {
            let operation: Operation = if self.eat("+") {
                i128::checked_add
            } else if self.eat("-") {
                i128::checked_sub
            } else {
                return Ok(sum);
            };
            sum = Expression::Apply(operation, Box::new([sum, self.operand()?]));
        }
    }

    fn operand(&mut self) -> Result<Expression> {
        if self.eat("(") {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        }
        if self.eat("@LINE") {
            return Ok(Expression::Line(self.line));
        }
        let Some((name, rest)) = split_name(self.rest) else {
            return self.literal();
        };
        self.rest = rest;
        if self.eat("(") {
            self.call(name)
        } else {
            Ok(Expression::Variable(name.to_owned()))
        }
    }

    /// Takes what follows `name(`.
    fn call(&mut self, name: &str) -> Result<Expression> {
        let operation: Operation = match name {
            "add" => i128::checked_add,
            "sub" => i128::checked_sub,
            "mul" => i128::checked_mul,
            "div" => i128::checked_div,
            "min" => |left, right| Some(left.min(right)),
            "max" => |left, right| Some(left.max(right)),
            _ => bail!("`{name}` is not one of add, sub, mul, div, min and max"),
        };
        let left = self.sum()?;
        self.expect(",")?;
        let right = self.sum()?;
        self.expect(")")?;
        Ok(Expression::Apply(operation, Box::new([left, right])))
    }

    fn literal(&mut self) -> Result<Expression> {
        let (sign, text) = self
            .rest
            .strip_prefix('-')
            .map_or((1, self.rest), |rest| (-1, rest));
        let end = text
            .find(|next: char| !next.is_ascii_alphanumeric())
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        let (radix, digits) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &word[2..]),
            [b'0', b'b' | b'B', ..] => (2, &word[2..]),
            [b'0', b'o', ..] => (8, &word[2..]),
            [b'0', ..] => (8, word),
            _ => (10, word),
        };
        let magnitude = i128::from_str_radix(digits, radix)
            .with_context(|| format!("a number or a variable is needed, not `{}`", self.rest))?;
        self.rest = rest;
        Ok(Expression::Literal(sign * magnitude))
    }
}
