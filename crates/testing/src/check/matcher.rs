//! Walks the input, placing each directive's match.

use std::fmt::Display;
use std::ops::Range;

use super::directive::{Checks, Directive, Kind};
use super::variables::Variables;
use super::{CheckError, fold_blanks};

type Result<T = ()> = std::result::Result<T, CheckError>;

/// How many lines of the input a failure shows before and after its place.
const CONTEXT: (usize, usize) = (4, 12);

impl Checks {
    pub(crate) fn run(&self, input: &str) -> Result {
        if input.is_empty() {
            return Err(CheckError("the input to check is empty".to_owned()));
        }
        let folded = fold_blanks(input);
        let mut matcher = Matcher {
            original: input,
            input: folded.as_bytes(),
            variables: Variables::default(),
            rest: 0..0,
        };
        for section in self
            .0
            .split_inclusive(|directive| directive.kind == Kind::Label)
        {
            matcher.rest.end = folded.len();
            if let Some(label) = section.last().filter(|last| last.kind == Kind::Label) {
                matcher.rest.end = matcher.expect(label, matcher.rest.start)?.end;
            }
            matcher.section(section)?;
            matcher.rest.start = matcher.rest.end;
        }
        Ok(())
    }
}

struct Matcher<'a> {
    original: &'a str,
    /// The input with blanks folded. All offsets are into this.
    input: &'a [u8],
    variables: Variables,
    /// From the end of the last match to the end of the next label.
    rest: Range<usize>,
}

impl Matcher<'_> {
    fn section(&mut self, directives: &[Directive]) -> Result {
        let mut forbidden: &[Directive] = &[];
        for group in
            directives.chunk_by(|a, b| a.kind == b.kind && matches!(a.kind, Kind::Not | Kind::Dag))
        {
            let span = match group[0].kind {
                Kind::Not => {
                    forbidden = group;
                    continue;
                }
                Kind::Dag => self.unordered(group)?,
                _ => self.ordered(&group[0])?,
            };
            self.forbid(std::mem::take(&mut forbidden), span.start)?;
            self.rest.start = span.end;
        }
        self.forbid(forbidden, self.rest.end)
    }

    fn ordered(&mut self, directive: &Directive) -> Result<Range<usize>> {
        let from = self.rest.start;
        if directive.kind == Kind::Empty {
            let next_line = self
                .rest
                .clone()
                .find(|&at| self.input[at] == b'\n')
                .map(|end| end + 1);
            let empty = next_line.filter(|&at| at == self.rest.end || self.input[at] == b'\n');
            let fail = || {
                self.error(
                    directive,
                    next_line.unwrap_or(from),
                    "the next line is not empty",
                )
            };
            return empty.map(|at| at..at).ok_or_else(fail);
        }
        let mut span = self.expect(directive, from)?;
        match (directive.kind, line_breaks(&self.input[from..span.start])) {
            (Kind::Same, 1..) => {
                return Err(self.error(directive, from, "the match is on a later line"));
            }
            (Kind::Next, 0) => {
                return Err(self.error(directive, from, "the match is on the same line"));
            }
            (Kind::Next, 2..) => {
                return Err(self.error(directive, from, "the match is past the next line"));
            }
            (Kind::Count(count), _) => {
                for _ in 1..count {
                    span.end = self.expect(directive, span.end)?.end;
                }
            }
            _ => {}
        }
        Ok(span)
    }

    /// Gives the span from the group's earliest match to its latest.
    fn unordered(&mut self, group: &[Directive]) -> Result<Range<usize>> {
        // In the order of the input.
        let mut taken: Vec<Range<usize>> = Vec::new();
        let mut span = Range {
            start: self.rest.end,
            end: self.rest.start,
        };
        for directive in group {
            let mut found = self.expect(directive, self.rest.start)?;
            while let Some(other) = taken
                .iter()
                .find(|other| other.start < found.end && found.start < other.end)
            {
                found = self.expect(directive, other.end)?;
            }
            span = span.start.min(found.start)..span.end.max(found.end);
            taken.insert(
                taken.partition_point(|other| other.end <= found.start),
                found,
            );
        }
        Ok(span)
    }

    fn forbid(&mut self, directives: &[Directive], until: usize) -> Result {
        for directive in directives {
            if let Some(found) = self.find(directive, self.rest.start..until)? {
                return Err(self.error(directive, found.start, "the forbidden pattern matches"));
            }
        }
        Ok(())
    }

    fn expect(&mut self, directive: &Directive, from: usize) -> Result<Range<usize>> {
        let found = self.find(directive, from..self.rest.end)?;
        let limit = if self.rest.end < self.input.len() {
            "the next label"
        } else {
            "the end"
        };
        found.ok_or_else(|| {
            self.error(
                directive,
                from,
                format_args!("no match from the marked line to {limit}"),
            )
        })
    }

    fn find(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Option<Range<usize>>> {
        let found = directive
            .pattern
            .find(self.input, within, &mut self.variables);
        found.map_err(|problem| {
            CheckError::at(directive.line, &directive.text, format_args!("{problem:#}"))
        })
    }

    /// Shows the directive, the variables that it reads, and the input around `offset`.
    fn error(&self, directive: &Directive, offset: usize, problem: impl Display) -> CheckError {
        let CheckError(mut report) = CheckError::at(directive.line, &directive.text, problem);
        for (name, value) in directive
            .pattern
            .uses()
            .filter_map(|name| Some((name, self.variables.show(name)?)))
        {
            report += &format!("\n    where {name} is `{value}`");
        }
        report += "\nin the input:";
        let marked = self.input[..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let lines = self
            .original
            .lines()
            .enumerate()
            .take(marked + CONTEXT.1 + 1);
        for (index, line) in lines.skip(marked.saturating_sub(CONTEXT.0)) {
            report += &format!(
                "\n{} {:4} | {line}",
                if index == marked { '>' } else { ' ' },
                index + 1
            );
        }
        CheckError(report)
    }
}

/// A carriage return alone also ends a line.
fn line_breaks(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| matches!(byte, b'\n' | b'\r'))
        .count()
}
