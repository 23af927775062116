//! Reading functions ahead, on all threads.
//!
//! No token spans lines, so a line that starts as the last function's did is very likely another one.
//! Each such guess is read alone, up to the next. The main parser still goes through the text in order,
//! and takes a finished body when it arrives at its offset. A wrong guess or an error costs only time:
//! the main parser then reads that op itself, so errors are the same at any thread count.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::OpParser;
use crate::{Body, Parser};

/// Less text than this is not worth the threads.
const LEAST_BYTES: usize = 16 << 10;
/// Each search scans the rest of the text, so their number is bounded.
const MOST_SEARCHES: usize = 8;
/// About how long the line of an op is, to size tables by.
const BYTES_PER_OP: usize = 36;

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
    /// The body of the op whose name has just been taken from `start`, if it was, or now is, read ahead.
    pub(super) fn take_parsed_ahead(&mut self, start: usize) -> Option<Box<Body>> {
        if !self.lookahead.parsed.contains_key(&start) {
            self.parse_ahead(start);
        }
        let parsed = self.lookahead.parsed.remove(&start)?;
        (parsed.depth == self.depth && parsed.default_dialect == self.default_dialect).then(|| {
            self.advance_to(parsed.end);
            parsed.body
        })
    }

    fn parse_ahead(&mut self, start: usize) {
        let (text, lookahead) = (self.parser.text, &mut self.lookahead);
        if lookahead.is_disabled
            || text.len() - start < LEAST_BYTES
            || lookahead.searched.len() == MOST_SEARCHES
        {
            return;
        }
        let before = text[..start].trim_end_matches([' ', '\t']);
        let line_start = &text[before.len()..self.parser.last_end];
        if !(before.is_empty() || before.ends_with('\n')) || lookahead.searched.contains(&line_start) {
            return;
        }
        lookahead.searched.push(line_start);
        let needle = format!("\n{line_start}");
        let later = memchr::memmem::find_iter(&text.as_bytes()[start..], &needle);
        let mut starts = vec![start];
        starts.extend(later.map(|found| start + found + 1 + (start - before.len())));
        if starts.len() == 1 {
            return;
        }
        starts.push(text.len());
        let (main, default_dialect) = (&self.parser, self.default_dialect);
        let (context, source, definitions, depth) =
            (main.context, main.source, &*main.definitions, main.depth);
        let new_parser = || {
            let mut parser = OpParser::new(Parser::new(context, source, 0..0, Cow::Borrowed(definitions)));
            parser.lookahead.is_disabled = true;
            parser
        };
        let guesses = starts.par_windows(2).map_init(new_parser, |parser, window| {
            let (start, limit) = (window[0], window[1]);
            (parser.parser.text, parser.parser.depth, parser.default_dialect) =
                (&text[..limit], depth, default_dialect);
            parser.advance_to(start);
            let kind = parser.op_name().ok().filter(|kind| kind.has_own_body())?;
            let body = parser.own_body(kind, start, ((limit - start) / BYTES_PER_OP).min(1 << 16)).ok()?;
            Some((start, Parsed { body, end: parser.last_end, depth, default_dialect }))
        });
        let parsed: Vec<_> = guesses.flatten_iter().collect();
        self.lookahead.parsed.extend(parsed);
    }
}
