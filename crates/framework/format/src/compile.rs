//! Checking a format against its op, and compiling it to a table.

use crate::syntax::{self, Element, Values};
use crate::table::{self, Element as Compiled};
use crate::{Arity, Custom, Error, Field, Format, Outline, Result, Role};

/// Checks `format` against `op`, which has at most 64 properties, and compiles it.
pub fn compile(op: &Outline, format: &str) -> Result<Format> {
    let mut compiler = Compiler {
        op,
        shown: Vec::new(),
        typed: Vec::new(),
        declared_arguments: Vec::new(),
        dictionaries: 0,
        has_prop_dict: false,
        optional_depth: 0,
        wants_space: true,
        after_punctuation: false,
    };
    let elements = compiler.sequence(&syntax::parse(op, format)?, Context::Plain)?;
    if compiler.dictionaries != 1 {
        let message = "a format needs exactly one `attr-dict`, so that no attribute is lost";
        return Err(Error::new(message));
    }
    let is_missing = |field: &&Field| {
        !matches!(field.role, Role::Output | Role::Property) && !compiler.is_shown(field)
    };
    if let Some(field) = op.fields.iter().find(is_missing) {
        let message = format!("the format does not mention `${}`", field.name);
        return Err(Error::at(field, message));
    }

    let shown = op.of(Role::Property).filter(|it| compiler.is_shown(it));
    Ok(Format {
        elements,
        steps: op.steps(&compiler.typed)?,
        shown: shown.map(|field| 1 << field.index).sum(),
        has_prop_dict: compiler.has_prop_dict,
    })
}

/// What a sequence of elements is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Plain,
    /// An optional group, with the positions of its anchor and of the element that it is recognized
    /// by.
    Group {
        anchor: usize,
        first: usize,
    },
    Clause,
}

pub(crate) struct Compiler<'a> {
    pub op: &'a Outline,
    /// The positions of the fields that are written.
    shown: Vec<usize>,
    /// The value fields whose types are written.
    pub typed: Vec<u8>,
    /// The regions whose arguments a custom directive names.
    pub declared_arguments: Vec<u8>,
    /// How often `attr-dict` comes. One that is optional counts as too many.
    dictionaries: usize,
    has_prop_dict: bool,
    pub optional_depth: usize,
    pub wants_space: bool,
    pub after_punctuation: bool,
}

impl<'a> Compiler<'a> {
    pub fn is_shown(&self, field: &Field) -> bool {
        self.shown.contains(&field.position)
    }

    pub fn show(&mut self, field: &'a Field) -> Result<()> {
        let name = &field.name;
        if field.role == Role::Output {
            return Err(Error::new(format!(
                "a format can mention only the type of a result: `type(${name})`"
            )));
        }
        if self.is_shown(field) {
            return Err(Error::new(format!("the format mentions `${name}` twice")));
        }
        self.shown.push(field.position);
        Ok(())
    }

    pub fn types(&mut self, values: Values<'a>) -> Result<table::Values> {
        let (fields, compiled): (Vec<&Field>, _) = match values {
            Values::Field(field) => (vec![field], table::Values::Field(field.index)),
            Values::AllOperands => (
                self.op.of(Role::Operand).collect(),
                table::Values::AllOperands,
            ),
            Values::AllResults => (
                self.op.of(Role::Output).collect(),
                table::Values::AllResults,
            ),
        };
        for field in fields {
            if self.typed.contains(&field.index) {
                return Err(Error::new(format!(
                    "the format gives the type of `${}` twice",
                    field.name
                )));
            }
            self.typed.push(field.index);
        }
        Ok(compiled)
    }

    pub fn sequence(
        &mut self,
        elements: &[Element<'a>],
        context: Context,
    ) -> Result<Vec<Compiled>> {
        let mut table = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            match element {
                Element::Literal(text) => table.extend(self.literal(text)),
                Element::Field(field) if field.is_flag => {
                    table.push(self.flag(field, position, context)?);
                }
                Element::Attributes { keyword } => {
                    self.count_dictionary();
                    self.after_punctuation = false;
                    table.push(Compiled::Attributes { keyword: *keyword });
                }
                Element::Optional {
                    anchor,
                    then,
                    otherwise,
                } => table.push(self.group(*anchor, then, otherwise)?),
                Element::Clauses(clauses) => table.push(self.clauses(clauses)?),
                _ => {
                    if self.wants_space || !self.after_punctuation {
                        table.push(Compiled::Space);
                    }
                    self.wants_space = true;
                    self.after_punctuation = false;
                    let starts_group =
                        matches!(context, Context::Group { first, .. } if first == position);
                    table.push(self.variable(element, starts_group)?);
                }
            }
        }
        Ok(table)
    }

    pub fn count_dictionary(&mut self) {
        self.dictionaries += 1 + self.optional_depth;
    }

    /// A flag has no text: it is set where the keyword before it is written.
    fn flag(&mut self, field: &'a Field, position: usize, context: Context) -> Result<Compiled> {
        let follows_keyword = match context {
            Context::Plain => false,
            Context::Group { anchor, first } => position == anchor && position > first,
            Context::Clause => true,
        };
        if !follows_keyword {
            let name = &field.name;
            return Err(Error::new(format!(
                "a flag is the anchor of a group with a keyword: (`{name}` ${name}^)?"
            )));
        }
        self.show(field)?;
        Ok(Compiled::Flag(field.index))
    }

    /// Spaces go where MLIR's formats put them.
    fn literal(&mut self, text: &str) -> Option<Compiled> {
        match text {
            "\n" => return Some(Compiled::Newline),
            "" | " " => {
                self.wants_space = false;
                self.after_punctuation = text.is_empty();
                return (text == " ").then_some(Compiled::Space);
            }
            _ => {}
        }
        let hugging = if self.after_punctuation {
            ">)}],"
        } else {
            "<>(){}[],"
        };
        let has_space = self.wants_space && !(text.len() == 1 && hugging.contains(text));
        self.wants_space = !(text.len() == 1 && "<({[".contains(text));
        self.after_punctuation =
            !text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let printed = if has_space {
            format!(" {text}")
        } else {
            text.to_owned()
        };
        Some(Compiled::Token(text.to_owned(), printed))
    }

    pub fn field(field: &Field) -> Compiled {
        let index = field.index;
        match field.role {
            Role::Operand | Role::Output => Compiled::Operands(table::Values::Field(index)),
            Role::Property => Compiled::Property(index),
            Role::Region => Compiled::Regions(index),
            Role::Successor => Compiled::Successors(index),
        }
    }

    /// Compiles an element that is written after a space.
    fn variable(&mut self, element: &Element<'a>, starts_group: bool) -> Result<Compiled> {
        Ok(match element {
            Element::Field(field) => {
                if field.role == Role::Property
                    && field.arity == Arity::Optional
                    && self.optional_depth == 0
                {
                    let name = &field.name;
                    return Err(Error::new(format!(
                        "`${name}` may be absent, so it needs an optional group: (${name}^)?"
                    )));
                }
                self.show(field)?;
                let index = field.index;
                if field.role == Role::Region && self.declared_arguments.contains(&index) {
                    Compiled::UnlabelledRegion(index)
                } else {
                    Self::field(field)
                }
            }
            Element::Types(values) => Compiled::Types(self.types(*values)?),
            Element::FunctionType(inputs, results) => {
                let inputs = self.types(*inputs)?;
                let results = self.types(*results)?;
                Compiled::FunctionType(inputs, results)
            }
            Element::Custom(path, arguments) => {
                self.take_arguments(arguments)?;
                Compiled::Custom(Custom {
                    path: path.clone(),
                    arguments: arguments.clone(),
                    starts_group,
                })
            }
            Element::Properties => {
                if self.has_prop_dict || self.optional_depth > 0 {
                    let message = "a format has at most one `prop-dict`, and it is not optional";
                    return Err(Error::new(message));
                }
                self.has_prop_dict = true;
                Compiled::Properties
            }
            Element::AllOperands => {
                self.show_all(Role::Operand)?;
                Compiled::Operands(table::Values::AllOperands)
            }
            Element::AllRegions => {
                if !self.declared_arguments.is_empty() {
                    let message = "after `arguments(...)`, a format names its regions one by one";
                    return Err(Error::new(message));
                }
                self.show_all(Role::Region)?;
                Compiled::AllRegions
            }
            Element::AllSuccessors => {
                self.show_all(Role::Successor)?;
                Compiled::AllSuccessors
            }
            Element::Literal(_)
            | Element::Attributes { .. }
            | Element::Optional { .. }
            | Element::Clauses(_) => unreachable!("`sequence` compiles these itself"),
        })
    }

    fn show_all(&mut self, role: Role) -> Result<()> {
        self.op.of(role).try_for_each(|field| self.show(field))
    }
}
