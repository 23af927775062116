//! One version of an open file, and the answers about it.

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laminir_core::{
    Body, Context, Definition, Diagnostic, Location, Op, OpKind, ParseOptions, Severity, Source,
    Trait,
};
use lsp_types::{
    CompletionItem, DiagnosticRelatedInformation, DiagnosticSeverity, Hover, SymbolInformation,
    SymbolKind, TextEdit, Uri,
};

use super::client::Client;
use super::index::Index;
use super::lines::Lines;
use super::tokens::Tokens;
use crate::doc::markdown;
use crate::doc::markup::{code, code_block};
use crate::files::split;
use crate::opt::SPLIT_MARKER;

pub struct Document {
    context: Context,
    uri: Uri,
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
    pub fn new(context: Context, uri: Uri, text: String) -> Self {
        let line_feeds = [0]
            .into_iter()
            .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
            .collect();
        let tokens = Tokens::new(&text);
        let lines = Lines::new(text);

        let mut document = Self {
            context,
            uri,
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
        match analyzed {
            Ok(Ok(())) => {}
            Ok(Err(error)) => document.errors.push(error),
            Err(_) => {
                let message = "a parser or verifier panicked; see the server's log";
                document
                    .errors
                    .push(Diagnostic::error(Location::UNKNOWN, message));
            }
        }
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

    /// Parses and verifies each piece of the file.
    fn analyze(&mut self) -> laminir_core::Result {
        let context = self.context.clone();
        let name = self.uri.as_str();
        // Blanks for the byte order mark keep the offsets.
        let written = match self.lines.text.strip_prefix('\u{feff}') {
            Some(rest) => format!("   {rest}"),
            None => self.lines.text.clone(),
        };
        let plain = self.without_locations(&written);
        let plain = if plain == written {
            None
        } else {
            Some(context.add_source(name, plain)?)
        };
        let written = context.add_source(name, written)?;

        for piece in split(written.text(), Some(SPLIT_MARKER)) {
            let mut options = ParseOptions::default();
            options.range = Some(piece);
            let parse = |source: &Source| context.parse_source(source, &options);
            match parse(&written) {
                Ok(body) => {
                    let body = plain
                        .as_ref()
                        .and_then(|plain| parse(plain).ok())
                        .unwrap_or(body);
                    self.learn(&body);
                    self.errors
                        .extend(body.verify(None).err().into_iter().flatten());
                }
                Err(error) => self.errors.push(error),
            }
        }
        Ok(())
    }

    /// `text` with blanks for each `loc(...)`, so that each op is located where it is written.
    fn without_locations(&self, text: &str) -> String {
        let index = self.index();
        let tokens = &self.tokens.all;
        let mut bytes = text.as_bytes().to_vec();
        for token in 1..tokens.len() {
            if index.word(token) == "loc"
                && index.word(token - 1) != "="
                && index.word(token + 1) == "("
                && let Some(last) = index.closing(token + 1)
            {
                let location = &mut bytes[tokens[token].bytes.start..tokens[last].bytes.end];
                for byte in location.iter_mut().filter(|byte| **byte != b'\n') {
                    *byte = b' ';
                }
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn offset(&self, location: Location) -> Option<usize> {
        let (_, line, column) = self
            .context
            .file_position(location)
            .filter(|found| found.0.as_str() == self.uri.as_str())?;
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

    /// Notes what `body`, and the bodies in it, say about their tokens.
    fn learn(&mut self, body: &Body) {
        self.learn_definitions(body);

        let mut starts = Vec::new();
        for op in body.walk(body.root()) {
            if let Some(token) = self.name_token(body, op) {
                self.facts.ops.insert(token, body.kind(op));
                starts.push((token, op));
            }
            if let Some(nested) = body.nested(op) {
                self.learn(nested);
            }
        }
        starts.sort_by_key(|start| start.0);

        let count = self.tokens.all.len();
        for (position, &(start, op)) in starts.iter().enumerate() {
            let end = match starts.get(position + 1) {
                Some(&(next, _)) => Some(next),
                // The last op reaches to where the next one of an outer body starts.
                None => (start + 1..count).find(|&token| self.index().op_kind(token).is_some()),
            };
            self.learn_uses(body, op, start..end.unwrap_or(count));
        }
    }

    fn learn_definitions(&mut self, body: &Body) {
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
            let description = format!("{}, {origin}", code(&body.type_of(value).to_string()));
            self.facts.values.insert(token, token);
            self.facts
                .descriptions
                .entry(token)
                .or_default()
                .push(description);
        }
    }

    /// The token that names `op`. An implicit op has none, only the location of the one around it.
    fn name_token(&self, body: &Body, op: Op) -> Option<usize> {
        let token = self.token(body.location(op))?;
        let written = self.index().word(token).trim_matches('"');
        let is_its_name = written.rsplit('.').next() == body.kind(op).name().rsplit('.').next();
        is_its_name.then_some(token)
    }

    /// Finds the definitions of the values among `tokens`, which follow the name of `op`.
    fn learn_uses(&mut self, body: &Body, op: Op, tokens: Range<usize>) {
        for token in tokens {
            let word = self.index().word(token);
            if !word.starts_with('%') || self.facts.values.contains_key(&token) {
                continue;
            }
            // What follows a region belongs to an op further out.
            let mut operands = body.ancestors(op).flat_map(|user| body.operands(user));
            if let Some(&value) = operands.find(|&&value| body.source_name(value) == Some(word))
                && let Some(definition) = self.token(body.source_name_location(value))
            {
                self.facts.values.insert(token, definition);
            }
        }
    }

    fn place(&self, token: usize) -> lsp_types::Location {
        self.place_of_bytes(&self.tokens.all[token].bytes)
    }

    fn place_of_bytes(&self, bytes: &Range<usize>) -> lsp_types::Location {
        lsp_types::Location::new(self.uri.clone(), self.lines.range(bytes))
    }

    /// The token at `location`, or else the point.
    fn span(&self, location: Location) -> Option<Range<usize>> {
        let offset = self.offset(location)?;
        Some(
            self.token(location)
                .map_or(offset..offset, |token| self.tokens.all[token].bytes.clone()),
        )
    }

    pub fn diagnostics(&self, client: Client) -> Vec<lsp_types::Diagnostic> {
        self.errors
            .iter()
            .map(|error| self.diagnostic(error, client))
            .collect()
    }

    fn diagnostic(&self, error: &Diagnostic, client: Client) -> lsp_types::Diagnostic {
        let span = self.span(error.location()).unwrap_or_default();
        let related = |note: &Diagnostic| DiagnosticRelatedInformation {
            location: self.place_of_bytes(&self.span(note.location()).unwrap_or(span.clone())),
            message: note.message().to_owned(),
        };

        let mut message = error.message().to_owned();
        let mut related_information = None;
        if client.takes_notes {
            related_information = Some(error.notes().iter().map(related).collect());
        } else {
            for note in error.notes() {
                message.extend(["\nnote: ", note.message()]);
            }
        }

        let severity = match error.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            _ => DiagnosticSeverity::WARNING,
        };
        lsp_types::Diagnostic {
            range: self.lines.range(&span),
            severity: Some(severity),
            source: Some("laminir".to_owned()),
            message,
            related_information,
            ..Default::default()
        }
    }

    fn defining_token(&self, token: usize) -> Option<usize> {
        self.index()
            .definition(token, &self.index().namesakes(token))
    }

    pub fn definition(&self, offset: usize) -> Option<lsp_types::Location> {
        self.defining_token(self.tokens.at(offset)?)
            .map(|token| self.place(token))
    }

    pub fn references(
        &self,
        offset: usize,
        includes_definition: bool,
    ) -> Option<Vec<lsp_types::Location>> {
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

    pub fn hover(&self, offset: usize, client: Client) -> Option<Hover> {
        let token = self.tokens.at(offset)?;
        let text = match self.defining_token(token) {
            Some(definition) => self
                .describe_value(token, definition)
                .or_else(|| self.quote_line(definition))?,
            None => self.reference_page(token)?,
        };
        Some(Hover {
            contents: client.hover(text),
            range: Some(self.place(token).range),
        })
    }

    /// The type and origin of the value that `token` names, or of all in its group.
    fn describe_value(&self, token: usize, definition: usize) -> Option<String> {
        let index = self.index();
        let group = self.facts.descriptions.get(&definition)?;
        let member = index.word(token + 1).strip_prefix('#');
        let description = match member.and_then(|it| group.get(it.parse::<usize>().ok()?)) {
            Some(description) => description.clone(),
            None => group.join("; "),
        };
        Some(format!("{}: {description}", code(index.word(token))))
    }

    fn quote_line(&self, token: usize) -> Option<String> {
        let offset = self.tokens.all[token].bytes.start;
        let number = self.line_feeds.partition_point(|&start| start <= offset) - 1;
        let line = self.lines.text[self.line_feeds[number]..].lines().next()?;
        Some(code_block("mlir", &format!("{:.400}", line.trim())))
    }

    /// The reference of the op, type or attribute that `token` names.
    fn reference_page(&self, token: usize) -> Option<String> {
        let word = self.index().word(token);
        let known = self.facts.ops.get(&token).copied();
        match known.or_else(|| self.context.op_kind(word)) {
            Some(kind) => kind.is_registered().then(|| markdown::op(kind)),
            None => self
                .entities()
                .find(|(name, _)| name == word)
                .map(|(_, page)| page),
        }
    }

    pub fn completions(&self, offset: usize, client: Client) -> Vec<CompletionItem> {
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || "_.".contains(it);
        let before = self.lines.text[..offset].trim_end_matches(is_in_name);
        let before = before
            .strip_suffix(['!', '#', '%', '@', '^'])
            .unwrap_or(before);
        let typed = &self.lines.text[before.len()..offset];
        let range = self.lines.range(&(before.len()..offset));

        // The editor does the matching, which may be fuzzy, within the dialect if one has been
        // typed.
        let sigil = |name: &str| name.chars().next().filter(char::is_ascii_punctuation);
        let dialect = typed.find('.').map_or("", |dot| &typed[..=dot]);
        let ops = self
            .context
            .op_kinds()
            .map(|kind| (kind.name().to_owned(), kind.docs().to_owned()));
        ops.chain(self.entities())
            .filter(|(name, _)| sigil(name) == sigil(typed) && name.starts_with(dialect))
            .map(|(name, docs)| CompletionItem {
                label: name.clone(),
                documentation: Some(client.documentation(docs)),
                text_edit: Some(TextEdit::new(range, name).into()),
                ..Default::default()
            })
            .collect()
    }

    pub fn symbols(&self) -> Vec<SymbolInformation> {
        (0..self.tokens.all.len())
            .filter_map(|token| self.symbol(token))
            .collect()
    }

    /// The symbol that `token` defines, if any.
    #[expect(deprecated, reason = "the field `deprecated` has no default")]
    fn symbol(&self, token: usize) -> Option<SymbolInformation> {
        let index = self.index();
        let scope = index.symbol_scope(token)?;
        // The protocol allows no name that is blank.
        let name = |token| match index.name(token) {
            name if name.trim().is_empty() => index.word(token).to_owned(),
            name => name.to_owned(),
        };

        // In generic form the name is within the braces of the properties.
        let is_nearby = |&earlier: &usize| {
            let mut scopes = self.tokens.scopes_of(token).take(2);
            scopes.any(|scope| scope == self.tokens.all[earlier].scope)
        };
        let op = (0..token)
            .rev()
            .filter(is_nearby)
            .find_map(|earlier| index.op_kind(earlier));
        let kind = match op {
            Some(kind) if kind.has(Trait::SymbolTable) => SymbolKind::MODULE,
            Some(kind) if kind.has_own_body() => SymbolKind::FUNCTION,
            _ => SymbolKind::VARIABLE,
        };
        Some(SymbolInformation {
            name: name(token),
            kind,
            tags: None,
            deprecated: None,
            location: self.place(token),
            container_name: index.owner(scope).map(name),
        })
    }
}
