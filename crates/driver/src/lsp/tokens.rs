//! The words of a text and the braces that they are in. This never fails, so it serves files that
//! do not parse.

use std::ops::Range;

use crate::opt::SPLIT_MARKER;

pub struct Token {
    pub bytes: Range<usize>,
    /// The number of the innermost `{` around it, or of its piece of the file.
    pub scope: usize,
    pub starts_line: bool,
}

pub struct Tokens {
    pub all: Vec<Token>,
    /// For each scope, the one around it and the number of the token that opens it. A piece has
    /// neither.
    pub scopes: Vec<Option<(usize, usize)>>,
}

fn word_length(text: &str, more: &str) -> usize {
    text.find(|it: char| !it.is_ascii_alphanumeric() && !"_$.".contains(it) && !more.contains(it))
        .unwrap_or(text.len())
}

/// One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        match character {
            '\n' | '\r' => return at,
            '"' if !is_escaped => return at + 1,
            _ => is_escaped = character == '\\' && !is_escaped,
        }
    }
    text.len()
}

impl Tokens {
    pub fn new(text: &str) -> Self {
        let mut tokens = Self {
            all: Vec::new(),
            scopes: vec![None],
        };
        let mut at = 0;
        let mut scope = 0;
        let mut starts_line = true;
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let is_comment = rest.starts_with("//");
            let length = match first {
                _ if is_comment => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '"' => string_length(rest),
                '@' if rest[1..].starts_with('"') => 1 + string_length(&rest[1..]),
                '%' | '^' => 1 + word_length(&rest[1..], "-"),
                '@' | '#' | '!' => 1 + word_length(&rest[1..], ""),
                _ => word_length(rest, "").max(first.len_utf8()),
            };
            if is_comment && rest[..length].contains(SPLIT_MARKER) {
                scope = tokens.open(None);
            } else if is_comment || first.is_whitespace() || first == '\u{feff}' {
                starts_line |= matches!(first, '\n' | '\r');
            } else {
                if first == '}' {
                    scope = tokens.outer(scope).unwrap_or(scope);
                }
                tokens.all.push(Token {
                    bytes: at..at + length,
                    scope,
                    starts_line: std::mem::take(&mut starts_line),
                });
                if first == '{' {
                    scope = tokens.open(Some((scope, tokens.all.len() - 1)));
                }
            }
            at += length;
        }
        tokens
    }

    fn open(&mut self, within: Option<(usize, usize)>) -> usize {
        self.scopes.push(within);
        self.scopes.len() - 1
    }

    pub fn outer(&self, scope: usize) -> Option<usize> {
        self.scopes[scope].map(|within| within.0)
    }

    /// The scope of token number `token`, and then those around it.
    pub fn scopes_of(&self, token: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.all[token].scope), |&scope| self.outer(scope))
    }

    /// The number of the token that holds `offset`, or else ends there. A name wins over
    /// punctuation after it.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let first = self.all.partition_point(|token| token.bytes.end < offset);
        let touching =
            (first..self.all.len()).take_while(|&index| self.all[index].bytes.start <= offset);
        touching.max_by_key(|&index| self.all[index].bytes.len() > 1)
    }
}
