//! Parsing an op's `format` string.

use crate::{Argument, Arity, Error, Field, Outline, Part, Result, Role, unknown};

pub enum Element<'a> {
    Literal(String),
    Field(&'a Field),
    AllOperands,
    AllRegions,
    AllSuccessors,
    Properties,
    Types(Values<'a>),
    FunctionType(Values<'a>, Values<'a>),
    Attributes {
        keyword: bool,
    },
    Optional {
        anchor: usize,
        then: Vec<Element<'a>>,
        otherwise: Vec<Element<'a>>,
    },
    /// An `oilist`: the elements of each clause, from its keyword on.
    Clauses(Vec<Vec<Element<'a>>>),
    Custom(String, Vec<Argument>),
}

#[derive(Clone, Copy)]
pub enum Values<'a> {
    Field(&'a Field),
    AllOperands,
    AllResults,
}

const DIRECTIVES: [&str; 11] = [
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "operands",
    "regions",
    "successors",
    "type",
    "qualified",
    "functional-type",
    "oilist",
    "custom",
];

pub fn parse<'a>(op: &'a Outline, format: &str) -> Result<Vec<Element<'a>>> {
    let mut parser = Parser { op, rest: format };
    let (elements, anchor) = parser.sequence()?;
    match anchor {
        Some(_) => Err(Error::new(
            "`^` marks an anchor, and belongs inside an optional group `(...)?`",
        )),
        None if parser.rest.is_empty() => Ok(elements),
        None => Err(parser.expected("a `$field`, a directive, or a literal in backquotes")),
    }
}

struct Parser<'a, 't> {
    op: &'a Outline,
    rest: &'t str,
}

impl<'a, 't> Parser<'a, 't> {
    fn expected(&self, what: &str) -> Error {
        let found = self
            .rest
            .split_whitespace()
            .next()
            .map_or("the end".to_owned(), |word| format!("`{word}`"));
        Error::new(format!("expected {what} in the format, found {found}"))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    fn word(&mut self) -> &'t str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) = rest.split_at(
            rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
                .unwrap_or(rest.len()),
        );
        word
    }

    fn until(&mut self, end: char) -> Result<&'t str> {
        let text;
        (text, self.rest) = self
            .rest
            .split_once(end)
            .ok_or_else(|| Error::new(format!("a closing {end} is missing in the format")))?;
        Ok(text)
    }

    fn field(&mut self) -> Result<&'a Field> {
        self.expect("$")?;
        self.op.field(self.word())
    }

    fn value_field(&mut self) -> Result<&'a Field> {
        let field = self.field()?;
        let message = || format!("`${}` has no type: it is no operand or result", field.name);
        if field.is_value() {
            Ok(field)
        } else {
            Err(Error::new(message()))
        }
    }

    fn values(&mut self) -> Result<Values<'a>> {
        if self.eat("operands") {
            Ok(Values::AllOperands)
        } else if self.eat("results") {
            Ok(Values::AllResults)
        } else {
            self.value_field().map(Values::Field)
        }
    }

    fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let parsed = inside(self)?;
        self.expect(")").map(|()| parsed)
    }

    /// The elements up to `)`, `|` or the end, and the position of the one marked `^`.
    fn sequence(&mut self) -> Result<(Vec<Element<'a>>, Option<usize>)> {
        let mut elements = Vec::new();
        let mut anchor = None;
        while self.eat("") && !self.rest.is_empty() && !self.rest.starts_with([')', '|']) {
            elements.push(self.element()?);
            if self.eat("^") && anchor.replace(elements.len() - 1).is_some() {
                return Err(Error::new("an optional group has only one anchor `^`"));
            }
        }
        Ok((elements, anchor))
    }

    fn element(&mut self) -> Result<Element<'a>> {
        if self.eat("`") {
            return Ok(Element::Literal(self.until('`')?.replace("\\n", "\n")));
        }
        if self.rest.starts_with('$') {
            return self.field().map(Element::Field);
        }
        if self.rest.starts_with('(') {
            let (then, anchor) = self.parenthesized(Self::sequence)?;
            let otherwise = if self.eat(":") {
                self.parenthesized(Self::sequence)?.0
            } else {
                Vec::new()
            };
            self.expect("?")?;
            let anchor = anchor.ok_or_else(|| {
                Error::new(
                    "an optional group needs an anchor: put `^` after the field that decides",
                )
            })?;
            return Ok(Element::Optional {
                anchor,
                then,
                otherwise,
            });
        }
        Ok(match self.word() {
            "attr-dict" => Element::Attributes { keyword: false },
            "attr-dict-with-keyword" => Element::Attributes { keyword: true },
            "operands" => Element::AllOperands,
            "regions" => Element::AllRegions,
            "successors" => Element::AllSuccessors,
            "prop-dict" => Element::Properties,
            "oilist" => Element::Clauses(self.parenthesized(Self::clauses)?),
            "type" => Element::Types(self.parenthesized(Self::values)?),
            "qualified" => self.parenthesized(Self::element)?,
            "functional-type" => self.parenthesized(|parser| {
                let inputs = parser.values()?;
                parser.expect(",")?;
                Ok(Element::FunctionType(inputs, parser.values()?))
            })?,
            "custom" => {
                self.expect("<")?;
                let path = self.until('>')?.to_owned();
                Element::Custom(path, self.parenthesized(Self::arguments)?)
            }
            "" => return Err(self.expected("a `$field`, a directive, or a literal in backquotes")),
            other => return Err(Error::new(unknown("directive", other, &DIRECTIVES))),
        })
    }

    fn clauses(&mut self) -> Result<Vec<Vec<Element<'a>>>> {
        let mut clauses = Vec::new();
        loop {
            let (elements, anchor) = self.sequence()?;
            if anchor.is_some() {
                return Err(Error::new("a clause of an `oilist` takes no anchor `^`"));
            }
            clauses.push(elements);
            if !self.eat("|") {
                return Ok(clauses);
            }
        }
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        let mut arguments = vec![self.argument()?];
        while self.eat(",") {
            arguments.push(self.argument()?);
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Argument> {
        if self.eat("ref") {
            return self.parenthesized(Self::part).map(Argument::Reference);
        }
        if self.eat("attr-dict") {
            return Ok(Argument::Attributes);
        }
        if !self.eat("arguments") {
            return self.part().map(Argument::Own);
        }
        let field = self.parenthesized(Self::field)?;
        if field.role != Role::Region || field.arity != Arity::One {
            return Err(Error::new("`arguments` takes a field that is one `Region`"));
        }
        Ok(Argument::EntryArguments(field.position))
    }

    fn part(&mut self) -> Result<Part> {
        let is_type = self.eat("type");
        let field = if is_type {
            self.parenthesized(Self::value_field)?
        } else {
            self.field()?
        };
        Ok(Part {
            field: field.position,
            is_type,
        })
    }
}
