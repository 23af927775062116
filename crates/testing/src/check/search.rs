//! Finds a row of expressions as POSIX does: the leftmost match, of those the longest, and within
//! it each expression in turn as long as it can be.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::regex::Regex;

pub(super) struct Part<'a> {
    /// All that the part can match.
    pub(super) regex: Cow<'a, Regex>,
    /// The earlier part whose text this one must repeat.
    pub(super) repeats: Option<usize>,
}

/// Where each part starts, and then where the last one ends.
pub(super) fn search(parts: &[Part], input: &[u8]) -> Option<Vec<usize>> {
    // This takes no account of repeats, so it may allow too much.
    let furthest_end = |starts: Range<usize>| {
        parts
            .iter()
            .fold(starts.collect(), |starts, part| {
                part.regex.ends(input, starts)
            })
            .pop()
    };
    let mut line_start = 0;
    for line in input.split(|&byte| byte == b'\n') {
        let starts = line_start..line_start + line.len() + 1;
        line_start = starts.end;
        if furthest_end(starts.clone()).is_none() {
            continue;
        }
        for start in starts {
            let Some(limit) = furthest_end(start..start + 1) else {
                continue;
            };
            let mut attempt = Attempt {
                parts,
                input,
                limit,
                seen: HashSet::new(),
                longest: None,
            };
            attempt.extend(&mut vec![start]);
            if attempt.longest.is_some() {
                return attempt.longest;
            }
        }
    }
    None
}

/// The search for the longest match from one start.
struct Attempt<'a> {
    parts: &'a [Part<'a>],
    input: &'a [u8],
    /// No match ends later.
    limit: usize,
    /// A part, its start, and the texts that later parts repeat. Nothing else bears on how a match
    /// can go on.
    seen: HashSet<(usize, usize, Vec<&'a [u8]>)>,
    longest: Option<Vec<usize>>,
}

impl Attempt<'_> {
    fn longest_end(&self) -> Option<usize> {
        self.longest.as_ref()?.last().copied()
    }

    /// Tries each way to go on from the parts that `bounds` places.
    fn extend(&mut self, bounds: &mut Vec<usize>) {
        let index = bounds.len() - 1;
        let at = bounds[index];
        let Some(part) = self.parts.get(index) else {
            if Some(at) > self.longest_end() {
                self.longest = Some(bounds.clone());
            }
            return;
        };

        let input = self.input;
        let text_of = |earlier: usize| &input[bounds[earlier]..bounds[earlier + 1]];
        let repeated = self.parts[index..].iter().filter_map(|later| later.repeats);
        let texts = repeated
            .filter(|&earlier| earlier < index)
            .map(text_of)
            .collect();
        if !self.seen.insert((index, at, texts)) {
            return;
        }

        let ends = match part.repeats {
            Some(earlier) => Regex::Text(text_of(earlier).to_vec()).ends(input, vec![at]),
            None => part.regex.ends(input, vec![at]),
        };
        for end in ends.into_iter().rev() {
            bounds.push(end);
            self.extend(bounds);
            bounds.pop();
            if self.longest_end() == Some(self.limit) {
                return;
            }
        }
    }
}
