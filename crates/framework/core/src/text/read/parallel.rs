//! Reading functions ahead, on all threads.
//!
//! No token spans lines, so a line that starts as the last function's did is very likely another
//! one. Each such guess is read alone, up to the next. The main parser still goes through the text
//! in order, and takes a finished body when it arrives at its offset. A wrong guess or an error
//! costs only time: the main parser then reads that op itself, so errors are the same at any thread
//! count.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::OpParser;
use crate::threads::finely;
use crate::{Body, OpKind, Parser, Result, Trait};

/// Less text than this is not worth the threads.
const LEAST_BYTES: usize = 16 << 10;
/// Each search scans the rest of the text, so their number is bounded.
const MOST_SEARCHES: usize = 8;
/// Tables are sized ahead for no more ops than this, since lines may be comments.
const MOST_EXPECTED_OPS: usize = 1 << 19;

/// About how many ops `text` holds, with some room for those that passes add.
fn expected_ops(kind: OpKind, text: &str) -> usize {
    if kind.has(Trait::SymbolTable) {
        return 0;
    }
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    (lines + lines / 16)
        .min(text.len() / 8)
        .min(MOST_EXPECTED_OPS)
}

#[derive(Default)]
pub(super) struct Lookahead<'a> {
    searched: Vec<&'a str>,
    /// Set in the parsers that read ahead.
    is_disabled: bool,
    /// By the offset of the op's name.
    parsed: HashMap<usize, Parsed>,
}

struct Parsed {
    body: Box<Body>,
    end: usize,
    /// What the guess assumed about its surroundings.
    depth: usize,
    default_dialect: &'static str,
}

impl<'a> OpParser<'a> {
    /// The body of the op whose name has just been taken from `start`.
    pub(super) fn nested_body(&mut self, kind: OpKind, start: usize) -> Result<Box<Body>> {
        let is_alone =
            !self.lookahead.parsed.contains_key(&start) && self.parse_ahead(start) == Some(1);
        match self.lookahead.parsed.remove(&start) {
            Some(parsed)
                if parsed.depth == self.depth && parsed.default_dialect == self.default_dialect =>
            {
                self.advance_to(parsed.end);
                Ok(parsed.body)
            }
            _ if is_alone => self.own_body(kind, start, expected_ops(kind, &self.text[start..])),
            _ => self.own_body(kind, start, 0),
        }
    }

    /// If it searches, returns how many ops start as this one does. Where there are several, it
    /// reads them.
    fn parse_ahead(&mut self, start: usize) -> Option<usize> {
        let mut bounds = self.similar_starts(start)?;
        let count = bounds.len();
        if count == 1 {
            return Some(1);
        }
        bounds.push(self.parser.text.len());

        let main = &self.parser;
        let default_dialect = self.default_dialect;
        let new_parser = || {
            let definitions = Cow::Borrowed(&*main.definitions);
            let mut parser =
                OpParser::new(Parser::new(main.context, main.source, 0..0, definitions));
            parser.lookahead.is_disabled = true;
            parser
        };
        let guess = |parser: &mut OpParser<'_>, window: &[usize]| {
            let parsed = parser.guess(window[0]..window[1], main.depth, default_dialect)?;
            Some((window[0], parsed))
        };
        let guesses = finely(bounds.par_windows(2)).map_init(new_parser, guess);
        let parsed: Vec<_> = guesses.flatten_iter().collect();

        self.lookahead.parsed.extend(parsed);
        Some(count)
    }

    /// `start`, and the offset of the name in each later line that begins as this one does, up to
    /// the end of the op's name. `None` if a search is not worth it.
    fn similar_starts(&mut self, start: usize) -> Option<Vec<usize>> {
        let text = self.parser.text;
        let lookahead = &mut self.lookahead;
        if lookahead.is_disabled
            || text.len() - start < LEAST_BYTES
            || lookahead.searched.len() == MOST_SEARCHES
        {
            return None;
        }

        let before = text[..start].trim_end_matches([' ', '\t']);
        let is_first_on_line = before.is_empty() || before.ends_with('\n');
        let line_start = &text[before.len()..self.parser.last_end];
        if !is_first_on_line || lookahead.searched.contains(&line_start) {
            return None;
        }
        lookahead.searched.push(line_start);

        let indent = start - before.len();
        let needle = format!("\n{line_start}");
        let newlines = memchr::memmem::find_iter(&text.as_bytes()[start..], &needle);
        let mut starts = vec![start];
        starts.extend(newlines.map(|newline| start + newline + 1 + indent));
        Some(starts)
    }

    /// Reads the op with a body of its own that `range` is guessed to start with.
    fn guess(
        &mut self,
        range: Range<usize>,
        depth: usize,
        default_dialect: &'static str,
    ) -> Option<Parsed> {
        self.parser.text = &self.parser.source.text()[..range.end];
        self.parser.depth = depth;
        self.default_dialect = default_dialect;
        self.advance_to(range.start);

        let kind = self.op_name().ok().filter(|kind| kind.has_own_body())?;
        let expected = expected_ops(kind, &self.text[range.start..]);
        let body = self.own_body(kind, range.start, expected).ok()?;
        Some(Parsed {
            body,
            end: self.last_end,
            depth,
            default_dialect,
        })
    }
}
