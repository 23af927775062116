//! One version of an open file, and the answers about it.

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laminir_core::{
    Body, Context, Definition, Diagnostic, Location, OpKind, ParseOptions, Severity, Source,
};
use serde_json::{Value, json};

use super::client::Client;
use super::index::Index;
use super::lines::Lines;
use super::tokens::Tokens;
use super::without_nulls;
use crate::doc::markdown;
use crate::doc::markup::{code, code_block};
use crate::opt::{SPLIT_MARKER, split};

pub struct Document {
    context: Context,
    uri: String,
    pub lines: Lines,
    /// Where each line starts as the parser counts them, by line feeds alone.
    line_feeds: Vec<usize>,
    tokens: Tokens,
    errors: Vec<Diagnostic>,
    facts: Facts,
}

/// What the IR knows about tokens, by their numbers.
#[derive(Default)]
struct Facts {
    ops: HashMap<usize, OpKind>,
    /// The token that defines each value token.
    values: HashMap<usize, usize>,
    /// For a defining token, the type and the origin of each value that it names.
    descriptions: HashMap<usize, Vec<String>>,
}

impl Document {
    pub fn new(context: Context, uri: &str, text: String) -> Self {
        let line_feeds = [0]
            .into_iter()
            .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
            .collect();
        let tokens = Tokens::new(&text);
        let lines = Lines::new(text);

        let mut document = Self {
            context,
            uri: uri.into(),
            lines,
            line_feeds,
            tokens,
            errors: Default::default(),
            facts: Default::default(),
        };
        // A dialect under development may well panic on text that is half written.
        let analyzed = catch_unwind(AssertUnwindSafe(|| {
            document.context.clone().run(|| document.analyze())
        }));
        let panic = || {
            Err(Diagnostic::error(
                Location::UNKNOWN,
                "a parser or verifier panicked; see the server's log",
            ))
        };
        document
            .errors
            .extend(analyzed.unwrap_or_else(|_| panic()).err());
        document
    }

    fn index(&self) -> Index<'_> {
        Index {
            context: &self.context,
            text: &self.lines.text,
            tokens: &self.tokens,
            values: &self.facts.values,
        }
    }

    fn analyze(&mut self) -> laminir_core::Result {
        let context = self.context.clone();
        let index = self.index();
        // Blanks keep the offsets. Without its `loc(...)`, each op is located where it is written.
        let written = self
            .lines
            .text
            .strip_prefix('\u{feff}')
            .map_or(self.lines.text.clone(), |rest| format!("   {rest}"));
        let mut plain = written.clone().into_bytes();
        for token in (1..self.tokens.all.len())
            .filter(|&it| index.word(it) == "loc" && index.word(it - 1) != "=")
        {
            if let Some(end) = index
                .closing(token + 1)
                .filter(|_| index.word(token + 1) == "(")
            {
                let bytes =
                    &mut plain[self.tokens.all[token].bytes.start..self.tokens.all[end].bytes.end];
                bytes
                    .iter_mut()
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
            }
        }
        let plain = (plain != written.as_bytes())
            .then(|| context.add_source(&self.uri, String::from_utf8_lossy(&plain)));
        let plain = plain.transpose()?;
        let written = context.add_source(&self.uri, written)?;
        for piece in split(written.text(), Some(SPLIT_MARKER)) {
            let mut options = ParseOptions::default();
            options.range = Some(piece);
            let parse = |source: &Source| context.parse_source(source, &options);
            match parse(written)
                .map(|body| plain.and_then(|plain| parse(plain).ok()).unwrap_or(body))
            {
                Ok(body) => {
                    self.learn(&body);
                    self.errors
                        .extend(body.verify(None).err().into_iter().flatten());
                }
                Err(error) => self.errors.push(error),
            }
        }
        Ok(())
    }

    fn offset(&self, location: Location) -> Option<usize> {
        let (_, line, column) = self
            .context
            .file_position(location)
            .filter(|found| found.0.as_str() == self.uri)?;
        Some(
            self.line_feeds.get((line as usize).checked_sub(1)?)?
                + (column as usize).saturating_sub(1),
        )
    }

    fn token(&self, location: Location) -> Option<usize> {
        let offset = self.offset(location)?;
        self.tokens
            .all
            .binary_search_by_key(&offset, |token| token.bytes.start)
            .ok()
    }

    fn learn(&mut self, body: &Body) {
        for value in body.values_in(body.root()) {
            let Some(token) = self.token(body.source_name_location(value)) else {
                continue;
            };
            let origin = match body.definition(value) {
                Definition::Result(op, index) => {
                    format!("result #{index} of {}", code(body.kind(op).name()))
                }
                Definition::Argument(_, index) => format!("argument #{index}"),
            };
            self.facts.values.insert(token, token);
            self.facts
                .descriptions
                .entry(token)
                .or_default()
                .push(format!(
                    "{}, {origin}",
                    code(&body.type_of(value).to_string())
                ));
        }
        let mut starts = Vec::new();
        for op in body.walk(body.root()) {
            // An implicit op has the location of the one around it, which came first.
            if let Some(token) = self.token(body.location(op))
                && self
                    .index()
                    .word(token)
                    .trim_matches('"')
                    .rsplit('.')
                    .next()
                    == body.kind(op).name().rsplit('.').next()
            {
                self.facts.ops.insert(token, body.kind(op));
                starts.push((token, op));
            }
            body.nested(op).inspect(|nested| self.learn(nested));
        }
        starts.sort_by_key(|start| start.0);
        for (position, &(start, op)) in starts.iter().enumerate() {
            let end = starts.get(position + 1).map(|next| next.0).or_else(|| {
                // The last op reaches to where the next one of an outer body starts.
                (start + 1..self.tokens.all.len())
                    .find(|&token| self.index().op_kind(token).is_some())
            });
            for token in start..end.unwrap_or(self.tokens.all.len()) {
                let word = &self.lines.text[self.tokens.all[token].bytes.clone()];
                if word.starts_with('%') && !self.facts.values.contains_key(&token) {
                    // What follows a region belongs to an op further out.
                    let mut operands = body.ancestors(op).flat_map(|user| body.operands(user));
                    let value = operands.find(|&&value| body.source_name(value) == Some(word));
                    let definition =
                        value.and_then(|&value| self.token(body.source_name_location(value)));
                    self.facts
                        .values
                        .extend(definition.map(|definition| (token, definition)));
                }
            }
        }
    }

    fn place(&self, token: usize) -> Value {
        json!({ "uri": self.uri, "range": self.lines.range(&self.tokens.all[token].bytes) })
    }

    /// The token at `location`, or else the point.
    fn span(&self, location: Location) -> Option<Range<usize>> {
        let offset = self.offset(location)?;
        Some(
            self.token(location)
                .map_or(offset..offset, |token| self.tokens.all[token].bytes.clone()),
        )
    }

    pub fn diagnostics(&self, client: Client) -> Vec<Value> {
        let convert = |error: &Diagnostic| {
            let span = self.span(error.location()).unwrap_or_default();
            let note = |note: &Diagnostic| {
                let range = self
                    .lines
                    .range(&self.span(note.location()).unwrap_or(span.clone()));
                json!({ "location": { "uri": self.uri, "range": range }, "message": note.message() })
            };
            let mut message = error.message().to_owned();
            let mut notes = None;
            if client.takes_notes {
                notes = Some(error.notes().iter().map(note).collect::<Vec<_>>());
            } else {
                message.extend(
                    error
                        .notes()
                        .iter()
                        .flat_map(|note| ["\nnote: ", note.message()]),
                );
            }
            without_nulls(json!({
                "range": self.lines.range(&span),
                "severity": if error.severity() == Severity::Error { 1 } else { 2 },
                "source": "laminir",
                "message": message,
                "relatedInformation": notes,
            }))
        };
        self.errors.iter().map(convert).collect()
    }

    fn defining_token(&self, token: usize) -> Option<usize> {
        self.index()
            .definition(token, &self.index().namesakes(token))
    }

    pub fn definition(&self, offset: usize) -> Option<Value> {
        self.defining_token(self.tokens.at(offset)?)
            .map(|token| self.place(token))
    }

    pub fn references(&self, offset: usize, includes_definition: bool) -> Option<Vec<Value>> {
        let index = self.index();
        let token = self.tokens.at(offset)?;
        let namesakes = index.namesakes(token);
        let definition = index.definition(token, &namesakes)?;
        let is_reference = |&&other: &&usize| {
            (includes_definition || other != definition)
                && index.definition(other, &namesakes) == Some(definition)
        };
        Some(
            namesakes
                .iter()
                .filter(is_reference)
                .map(|&token| self.place(token))
                .collect(),
        )
    }

    /// The name, with its sigil, and the reference of each type and attribute.
    fn entities(&self) -> impl Iterator<Item = (String, String)> {
        let bases = self.context.bases();
        bases.map(|base| (base.to_string(), markdown::entity(base)))
    }

    pub fn hover(&self, offset: usize, client: Client) -> Option<Value> {
        let index = self.index();
        let token = self.tokens.at(offset)?;
        let text = match self.defining_token(token) {
            Some(definition) if let Some(values) = self.facts.descriptions.get(&definition) => {
                let member = index
                    .word(token + 1)
                    .strip_prefix('#')
                    .and_then(|it| values.get(it.parse::<usize>().ok()?));
                format!(
                    "{}: {}",
                    code(index.word(token)),
                    member.cloned().unwrap_or_else(|| values.join("; "))
                )
            }
            Some(definition) => {
                let start = self.tokens.all[definition].bytes.start;
                let line = self.line_feeds[self.line_feeds.partition_point(|&it| it <= start) - 1];
                code_block(
                    "mlir",
                    &format!("{:.400}", self.lines.text[line..].lines().next()?.trim()),
                )
            }
            None => {
                match self
                    .facts
                    .ops
                    .get(&token)
                    .copied()
                    .or_else(|| self.context.op_kind(index.word(token)))
                {
                    Some(kind) => markdown::op(Some(kind).filter(|kind| kind.is_registered())?),
                    None => {
                        self.entities()
                            .find(|entity| entity.0 == index.word(token))?
                            .1
                    }
                }
            }
        };
        Some(json!({ "contents": client.hover(text), "range": self.place(token)["range"] }))
    }

    pub fn completions(&self, offset: usize, client: Client) -> Vec<Value> {
        let before = self.lines.text[..offset]
            .trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "_.".contains(it));
        let start = before
            .strip_suffix(['!', '#', '%', '@', '^'])
            .unwrap_or(before)
            .len();
        let typed = &self.lines.text[start..offset];
        let range = self.lines.range(&(start..offset));
        let ops = self
            .context
            .op_kinds()
            .map(|kind| (kind.name().to_owned(), kind.docs().to_owned()));
        // The editor does the matching, which may be fuzzy, within the dialect if one has been
        // typed.
        let sigil = |name: &str| name.chars().next().filter(char::is_ascii_punctuation);
        let dialect = typed.find('.').map_or("", |dot| &typed[..=dot]);
        let fitting = ops
            .chain(self.entities())
            .filter(|(name, _)| sigil(name) == sigil(typed) && name.starts_with(dialect));
        let item = |(name, docs)| {
            let documentation = client.documentation(docs);
            json!({ "label": name, "documentation": documentation, "textEdit": { "range": range, "newText": name } })
        };
        fitting.map(item).collect()
    }

    pub fn symbols(&self) -> Vec<Value> {
        const MODULE: u8 = 2;
        const FUNCTION: u8 = 12;
        const VARIABLE: u8 = 13;
        let index = self.index();
        let symbol = |token| {
            // The protocol allows no name that is blank.
            let name = |token| {
                Some(index.name(token))
                    .filter(|it| !it.trim().is_empty())
                    .unwrap_or(index.word(token))
            };
            let container = index.owner(index.symbol_scope(token)?).map(name);
            let is_op = |it: &usize| {
                self.tokens
                    .scopes_of(token)
                    .take(2)
                    .any(|scope| scope == self.tokens.all[*it].scope)
            };
            let kind = match (0..token)
                .rev()
                .filter(is_op)
                .find_map(|earlier| index.op_kind(earlier))
            {
                Some(kind) if kind.has(laminir_core::Trait::SymbolTable) => MODULE,
                Some(kind) if kind.has_own_body() => FUNCTION,
                _ => VARIABLE,
            };
            Some(without_nulls(
                json!({ "name": name(token), "kind": kind, "location": self.place(token), "containerName": container }),
            ))
        };
        (0..self.tokens.all.len()).filter_map(symbol).collect()
    }
}
