//! Which token defines the name that another uses.
//!
//! Symbols, blocks and aliases follow from the tokens alone. Only an op's own syntax knows which
//! values it defines, so those come from the IR, and are guessed in a piece that does not parse.

use std::collections::HashMap;

use laminir_core::{Context, OpKind, Trait};

use super::tokens::Tokens;

pub struct Index<'a> {
    pub context: &'a Context,
    pub text: &'a str,
    pub tokens: &'a Tokens,
    /// For each value token of the pieces that parse, the token that defines it.
    pub values: &'a HashMap<usize, usize>,
}

impl<'a> Index<'a> {
    /// The text of token number `token`, or nothing if there is none.
    pub fn word(&self, token: usize) -> &'a str {
        self.tokens
            .all
            .get(token)
            .map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// What all the spellings of one name share.
    pub fn name(&self, token: usize) -> &'a str {
        self.word(token).trim_start_matches('@').trim_matches('"')
    }

    /// The tokens that spell the same name, in order.
    pub fn namesakes(&self, token: usize) -> Vec<usize> {
        (0..self.tokens.all.len())
            .filter(|&other| self.name(other) == self.name(token))
            .collect()
    }

    /// The op that the token names, guessing at a dialect that is left out.
    pub fn op_kind(&self, token: usize) -> Option<OpKind> {
        let name = self.word(token).trim_matches('"');
        ["", "builtin.", "func."]
            .iter()
            .find_map(|prefix| self.context.op_kind(&format!("{prefix}{name}")))
    }

    /// The token that closes the parenthesis at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.all.len()).find(|&token| {
            depth += i32::from(self.word(token) == "(") - i32::from(self.word(token) == ")");
            depth <= 0
        })
    }

    fn line_start(&self, token: usize) -> usize {
        (0..=token)
            .rfind(|&earlier| self.tokens.all[earlier].starts_line)
            .unwrap_or(0)
    }

    /// If the token defines a symbol, the scope that it is defined in.
    pub fn symbol_scope(&self, token: usize) -> Option<usize> {
        let scope = self.tokens.all[token].scope;
        if self.word(token).starts_with('"') {
            let is_name =
                self.word(token.checked_sub(2)?) == "sym_name" && self.word(token - 1) == "=";
            return self.tokens.outer(scope).filter(|_| is_name);
        }
        // Only keywords and strings, such as a visibility, stand between an op and its name.
        let is_keyword = |earlier: &usize| {
            self.word(*earlier)
                .starts_with(|it: char| it.is_ascii_alphabetic() || it == '"')
        };
        let mut before = (0..token)
            .rev()
            .take_while(is_keyword)
            .take_while(|_| self.word(token).starts_with('@'));
        before
            .find_map(|earlier| self.op_kind(earlier))?
            .has(Trait::Symbol)
            .then_some(scope)
    }

    /// The symbol whose braces `scope` is.
    pub fn owner(&self, scope: usize) -> Option<usize> {
        let (outer, open) = self.tokens.scopes[scope]?;
        (self.line_start(open)..open).rfind(|&token| self.symbol_scope(token) == Some(outer))
    }

    /// Whether the token looks like the definition of a value: a result, a counter, or an argument.
    fn may_define_value(&self, token: usize) -> bool {
        let is_result =
            |word: &str| word.starts_with(['%', ',', ':']) || word.parse::<u32>().is_ok();
        let next = (token..)
            .find(|&later| !is_result(self.word(later)))
            .unwrap_or(token);
        let start = self.line_start(token);
        let is_header = self.word(start).starts_with('^')
            || (start..token).any(|it| self.symbol_scope(it).is_some());
        let is_on_the_line = (token + 1..=next)
            .all(|later| self.tokens.all.get(later).is_some_and(|it| !it.starts_line));
        self.word(next) == "=" && is_on_the_line || is_header && self.word(token + 1) == ":"
    }

    /// The token that defines what `token` names, among its `namesakes`.
    pub fn definition(&self, token: usize, namesakes: &[usize]) -> Option<usize> {
        let all = &self.tokens.all;
        let mut namesakes = namesakes.iter().copied();
        let mut scopes = self.tokens.scopes_of(token);
        match self.word(token).chars().next()? {
            '%' => self.values.get(&token).copied().or_else(|| {
                let is_visible = |other: usize| {
                    self.tokens
                        .scopes_of(token)
                        .any(|scope| scope == all[other].scope)
                };
                namesakes.rfind(|&other| {
                    other <= token && is_visible(other) && self.may_define_value(other)
                })
            }),
            '^' => namesakes.find(|&other| {
                let end = if self.word(other + 1) == "(" {
                    self.closing(other + 1)
                } else {
                    Some(other)
                };
                all[other].scope == all[token].scope
                    && end.is_some_and(|end| self.word(end + 1) == ":")
            }),
            '#' | '!' => {
                let piece = scopes.last();
                namesakes
                    .find(|&other| Some(all[other].scope) == piece && self.word(other + 1) == "=")
            }
            _ if self.symbol_scope(token).is_some() => Some(token),
            '@' if token >= 3 && self.word(token - 1) == ":" && self.word(token - 2) == ":" => {
                let table = self.definition(token - 3, &self.namesakes(token - 3))?;
                namesakes.find(|&other| {
                    self.symbol_scope(other).and_then(|scope| self.owner(scope)) == Some(table)
                })
            }
            '@' => scopes.find_map(|scope| {
                namesakes
                    .clone()
                    .find(|&other| self.symbol_scope(other) == Some(scope))
            }),
            _ => None,
        }
    }
}
