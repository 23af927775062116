//! The text after a directive's colon: literal text, regular expressions and variables.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::numeric::Numeric;
use super::regex::Regex;
use super::search::{Part, search};
use super::variables::{Value, Variables, split_name};

enum Piece {
    Regex(Regex),
    Define { name: String, regex: Regex },
    Use(String),
    Numeric(Numeric),
}

pub(super) struct Pattern(Vec<Piece>);

impl Pattern {
    pub(super) fn literal(text: &str) -> Self {
        Self(vec![Piece::Regex(Regex::Text(text.into()))])
    }

    /// `line` is the value of `@LINE`.
    pub(super) fn parse(mut text: &str, line: usize) -> Result<Self> {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(inside) = text.strip_prefix("{{") {
                let (regex, rest) = inside.split_once("}}").context("`{{` is not closed")?;
                pieces.push(Piece::Regex(Regex::parse(regex)?));
                text = rest;
            } else if let Some(inside) = text
                .strip_prefix("[[")
                .filter(|inside| !inside.starts_with('['))
            {
                let end = variable_end(inside).context("`[[` is not closed")?;
                pieces.push(parse_variable(&inside[..end], line, &pieces)?);
                text = &inside[end + 2..];
            } else {
                let (character, rest) = text.split_at(first.len_utf8());
                match pieces.last_mut() {
                    Some(Piece::Regex(Regex::Text(literal))) => literal.extend(character.bytes()),
                    _ => pieces.push(Piece::Regex(Regex::Text(character.into()))),
                }
                text = rest;
            }
        }
        Ok(Self(pieces))
    }

    pub(super) fn has_variables(&self) -> bool {
        self.0.iter().any(|piece| match piece {
            Piece::Regex(_) => false,
            Piece::Numeric(numeric) => !numeric.is_plain(),
            Piece::Define { .. } | Piece::Use(_) => true,
        })
    }

    /// The variables that the pattern reads.
    pub(super) fn uses(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|piece| match piece {
            Piece::Use(name) => vec![name.as_str()],
            Piece::Numeric(numeric) => numeric.uses(),
            Piece::Regex(_) | Piece::Define { .. } => Vec::new(),
        })
    }

    /// The first match in `input[within]`, whose definitions go into `variables`.
    pub(super) fn find(
        &self,
        input: &[u8],
        within: Range<usize>,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>> {
        // As in FileCheck, a pattern of nothing but empty variables matches nowhere.
        let is_empty = |piece: &Piece| matches!(piece, Piece::Use(name) if matches!(variables.text(name), Ok([])));
        if self.0.iter().all(is_empty) {
            return Ok(None);
        }

        let haystack = &input[within.clone()];
        let parts: Vec<_> = (0..self.0.len())
            .map(|index| self.part(index, variables))
            .collect::<Result<_>>()?;
        let Some(bounds) = search(&parts, haystack) else {
            return Ok(None);
        };

        for (piece, &[start, end]) in self.0.iter().zip(bounds.array_windows()) {
            let text = &haystack[start..end];
            match piece {
                Piece::Define { name, .. } => variables.define(name, Value::Text(text.to_vec()))?,
                Piece::Numeric(
                    numeric @ Numeric {
                        defines: Some(name),
                        ..
                    },
                ) => {
                    let format = numeric.format(variables)?;
                    variables.define(name, Value::Number(format.read(text)?, format))?;
                }
                _ => {}
            }
        }
        Ok(Some(
            within.start + bounds[0]..within.start + bounds[parts.len()],
        ))
    }

    fn part(&self, index: usize, variables: &Variables) -> Result<Part<'_>> {
        let regex = match &self.0[index] {
            Piece::Regex(regex) | Piece::Define { regex, .. } => Cow::Borrowed(regex),
            Piece::Numeric(numeric) => Cow::Owned(numeric.regex(variables)?),
            Piece::Use(used) => {
                for (position, earlier) in self.0[..index].iter().enumerate().rev() {
                    if let Piece::Define { name, regex } = earlier
                        && name == used
                    {
                        ensure!(
                            !regex.has_anchor(),
                            "{name} holds an anchor, so its own line cannot use it"
                        );
                        return Ok(Part {
                            regex: Cow::Borrowed(regex),
                            repeats: Some(position),
                        });
                    }
                }
                Cow::Owned(Regex::Text(variables.text(used)?.to_vec()))
            }
        };
        Ok(Part {
            regex,
            repeats: None,
        })
    }
}

/// The offset of the `]]` that ends a variable, skipping the character classes of its expression.
fn variable_end(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            ']' if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            ']' => depth -= 1,
            '[' => depth += 1,
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    None
}

/// Reads what stands between `[[` and `]]`, after the pieces `earlier`.
fn parse_variable(text: &str, line: usize, earlier: &[Piece]) -> Result<Piece> {
    if text.starts_with('#') || text.starts_with("@LINE") {
        let numeric = Numeric::parse(text.strip_prefix('#').unwrap_or(text), line)?;
        for piece in earlier {
            if let Piece::Numeric(Numeric {
                defines: Some(name),
                ..
            }) = piece
            {
                ensure!(
                    !numeric.uses().contains(&&**name),
                    "{name} cannot be used on the line that defines it"
                );
            }
        }
        return Ok(Piece::Numeric(numeric));
    }

    let (name, regex) = text
        .split_once(':')
        .map_or((text, None), |(name, regex)| (name, Some(regex)));
    let Some((name, "")) = split_name(name) else {
        bail!(
            "`{name}` is not a variable name; to match `[[` itself, put {{LITERAL}} before the colon"
        )
    };
    let name = name.to_owned();
    Ok(match regex {
        Some("") => Piece::Define {
            name,
            regex: Regex::Text(Vec::new()),
        },
        Some(regex) => Piece::Define {
            name,
            regex: Regex::parse(regex)?,
        },
        None => Piece::Use(name),
    })
}
