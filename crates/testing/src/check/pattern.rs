//! The text after a directive's colon: literal text, regular expressions and variables.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use fancy_regex::{Regex, escape};

/// The text that each variable last matched.
pub(super) type Variables = HashMap<String, String>;

enum Piece {
    Text(String),
    Regex(String),
    Define { name: String, regex: String },
    Use(String),
}

pub(super) struct Pattern(Vec<Piece>);

impl Pattern {
    pub(super) fn literal(text: &str) -> Self {
        Self(vec![Piece::Text(text.to_owned())])
    }

    pub(super) fn parse(mut text: &str) -> Result<Self> {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(inside) = text.strip_prefix("{{") {
                let (regex, rest) = inside.split_once("}}").context("`{{` is not closed")?;
                pieces.push(Piece::Regex(regex.to_owned()));
                text = rest;
            } else if let Some(inside) = text.strip_prefix("[[").filter(|inside| !inside.starts_with('[')) {
                let end = variable_end(inside).context("`[[` is not closed")?;
                pieces.push(parse_variable(&inside[..end])?);
                text = &inside[end + 2..];
            } else {
                match pieces.last_mut() {
                    Some(Piece::Text(literal)) => literal.push(first),
                    _ => pieces.push(Piece::Text(first.into())),
                }
                text = &text[first.len_utf8()..];
            }
        }
        Ok(Self(pieces))
    }

    pub(super) fn has_variables(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Define { .. } | Piece::Use(_)))
    }

    /// The variables that the pattern reads.
    pub(super) fn uses(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter_map(|piece| if let Piece::Use(name) = piece { Some(name) } else { None })
    }

    /// The first match in `input[within]`, whose definitions go into `variables`.
    pub(super) fn find(
        &self,
        input: &str,
        within: Range<usize>,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>> {
        let (mut start, haystack) = (within.start, &input[within]);
        if let [Piece::Text(text)] = self.0.as_slice() {
            return Ok(haystack.find(text).map(|at| start + at..start + at + text.len()));
        }
        let (regex, defined) = self.compile(variables)?;
        for line in haystack.split('\n') {
            if let Some(captures) = regex.captures(line)? {
                for (group, name) in defined.into_iter().enumerate() {
                    variables.insert(name.to_owned(), captures[format!("v{group}").as_str()].to_owned());
                }
                return Ok(captures.get(0).map(|found| start + found.start()..start + found.end()));
            }
            start += line.len() + 1;
        }
        Ok(None)
    }

    /// The whole pattern as one expression, and the variable that each of its groups `v0`, `v1`, ... defines.
    fn compile(&self, variables: &Variables) -> Result<(Regex, Vec<&str>)> {
        let (mut source, mut defined) = (String::new(), Vec::new());
        for piece in &self.0 {
            source += &match piece {
                Piece::Text(text) => escape(text).into_owned(),
                Piece::Regex(regex) => format!("(?:{regex})"),
                Piece::Define { name, regex } => {
                    defined.push(name.as_str());
                    format!("(?<v{}>{regex})", defined.len() - 1)
                }
                Piece::Use(name) => match defined.iter().rposition(|earlier| earlier == name) {
                    Some(group) => format!(r"\k<v{group}>"),
                    None => {
                        escape(variables.get(name).with_context(|| format!("{name} is not defined"))?).into()
                    }
                },
            };
        }
        Ok((Regex::new(&source).context("the regular expression is not valid")?, defined))
    }
}

/// The offset of the `]]` that ends a variable, skipping the character classes of its expression.
fn variable_end(text: &str) -> Option<usize> {
    let (mut depth, mut characters) = (0usize, text.char_indices());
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

fn parse_variable(text: &str) -> Result<Piece> {
    let (name, regex) = text.split_once(':').map_or((text, None), |(name, regex)| (name, Some(regex)));
    let bare = name.strip_prefix('$').unwrap_or(name);
    ensure!(
        bare.starts_with(|first: char| !first.is_ascii_digit())
            && bare.chars().all(|character| character.is_ascii_alphanumeric() || character == '_'),
        "`{name}` is not a variable name; to match `[[` itself, put {{LITERAL}} before the colon"
    );
    Ok(match regex {
        Some(regex) => Piece::Define { name: name.to_owned(), regex: regex.to_owned() },
        None => Piece::Use(name.to_owned()),
    })
}
