//! `--verify-diagnostics`: compares the diagnostics of a run with comments in its input.
//!
//! A line that ends in `expected-error {{text}}` asks for an error on that line whose message
//! contains `text`; `warning`, `remark` and `note` work likewise. With `expected-error-re`, each
//! `{{...}}` inside the text is a regular expression. Before the text, `@+2` and `@-2` move the
//! line, `@above` and `@below` name the nearest line that expects nothing, and `@unknown` asks for
//! a diagnostic with no place.

use std::cell::OnceCell;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use laminir_core::{Context, Diagnostic, Location, Severity, Source};
use regex::Regex;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let form = r"expected-(error|warning|remark|note)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$";
    Regex::new(form).expect("a valid pattern")
});

/// Whether a diagnostic that no comment expects is a failure.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strictness {
    /// It is.
    All,
    /// It is ignored.
    OnlyExpected,
}

/// The line of a diagnostic, or `None` if it has no place.
type Line = Option<i64>;

struct Expectation<'a> {
    comment: Location,
    line: Line,
    severity: Severity,
    text: &'a str,
    pattern: Option<Regex>,
    is_met: bool,
}

impl Expectation<'_> {
    fn describes(&self, message: &str) -> bool {
        self.pattern.as_ref().map_or_else(
            || message.contains(self.text),
            |pattern| pattern.is_match(message),
        )
    }
}

/// Expectations that are the same, by their positions.
struct Group {
    first: usize,
    unmet: VecDeque<usize>,
}

/// The expectations of one line.
#[derive(Default)]
struct OnLine {
    groups: Vec<Group>,
    /// Finds the texts of all groups at once. Of a regular expression, it has the plain start.
    searcher: OnceCell<Option<AhoCorasick>>,
}

impl OnLine {
    /// The groups that describe `message`.
    fn matching(&self, message: &str, expectations: &[Expectation]) -> Vec<usize> {
        const FEW: usize = 16;
        let plain = |group: &Group| match &expectations[group.first] {
            Expectation {
                text,
                pattern: Some(_),
                ..
            } => text.split("{{").next().unwrap_or_default(),
            Expectation { text, .. } => text,
        };
        let build = || AhoCorasick::new(self.groups.iter().map(plain)).ok();
        let mut groups: Vec<usize> = match self
            .searcher
            .get_or_init(|| (self.groups.len() > FEW).then(build)?)
        {
            Some(all) => all
                .find_overlapping_iter(message)
                .map(|found| found.pattern().as_usize())
                .collect(),
            None => (0..self.groups.len()).collect(),
        };
        groups.sort_unstable();
        groups.dedup();
        groups.retain(|&group| expectations[self.groups[group].first].describes(message));
        groups
    }
}

/// Compares `emitted`, and their notes, with the comments in the bytes `range` of `source`.
///
/// Returns an error for each malformed comment, each unexpected diagnostic and each unmet
/// expectation. A diagnostic meets one expectation, but may be repeated.
pub fn check_expected(
    context: &Context,
    source: &Source,
    range: Range<usize>,
    emitted: &[Diagnostic],
    strictness: Strictness,
) -> Vec<Diagnostic> {
    let mut failures = Vec::new();
    let mut expectations = read_comments(source, range, &mut failures);
    let mut by_line = group_by_line(&expectations);

    let with_notes = emitted
        .iter()
        .flat_map(|parent| std::iter::once(parent).chain(parent.notes()));
    for diagnostic in with_notes {
        let severity = diagnostic.severity();
        let message = diagnostic.message();
        let on_line = match context.file_position(diagnostic.location()) {
            None => by_line.get_mut(&None),
            Some((file, line, _)) if file.as_str() == source.name() => {
                by_line.get_mut(&Some(line.into()))
            }
            Some(_) => None,
        };

        // Failing a match, an expectation that differs only in its severity.
        let mut near_miss = None;
        if let Some(on_line) = on_line {
            let matching = on_line.matching(message, &expectations);
            let sample = |group: usize| on_line.groups[group].first;
            let fitting = matching
                .iter()
                .filter(|&&group| expectations[sample(group)].severity == severity);
            let next_unmet =
                |group: &&usize| *on_line.groups[**group].unmet.front().unwrap_or(&usize::MAX);
            if let Some(&group) = fitting.min_by_key(next_unmet) {
                if let Some(at) = on_line.groups[group].unmet.pop_front() {
                    expectations[at].is_met = true;
                }
                continue;
            }
            near_miss = matching
                .into_iter()
                .map(sample)
                .min()
                .map(|at| &expectations[at]);
        }

        if strictness == Strictness::All {
            let failure = Diagnostic::error(
                diagnostic.location(),
                format_args!("unexpected {severity}: {message}"),
            );
            failures.push(match near_miss {
                Some(other) => failure.note(
                    other.comment,
                    format_args!("this comment asks for the severity '{}'", other.severity),
                ),
                None => failure,
            });
        }
    }

    for unmet in expectations
        .iter()
        .filter(|expectation| !expectation.is_met)
    {
        let message = format_args!("no {} matches \"{}\"", unmet.severity, unmet.text);
        failures.push(Diagnostic::error(unmet.comment, message));
    }
    failures
}

fn group_by_line(expectations: &[Expectation]) -> HashMap<Line, OnLine> {
    let mut by_line: HashMap<Line, OnLine> = HashMap::new();
    let mut groups = HashMap::new();
    for (index, it) in expectations.iter().enumerate() {
        let on_line = by_line.entry(it.line).or_default();
        let key = (it.line, it.severity, it.text, it.pattern.is_some());
        let group = *groups.entry(key).or_insert_with(|| {
            on_line.groups.push(Group {
                first: index,
                unmet: VecDeque::new(),
            });
            on_line.groups.len() - 1
        });
        on_line.groups[group].unmet.push_back(index);
    }
    by_line
}

fn read_comments<'a>(
    source: &'a Source,
    range: Range<usize>,
    failures: &mut Vec<Diagnostic>,
) -> Vec<Expectation<'a>> {
    let mut expectations: Vec<Expectation> = Vec::new();
    let mut waiting_for_below: Vec<usize> = Vec::new();
    let mut last_plain_line = None;
    let mut next_start = range.start;
    let first_line = i64::from(source.line_and_column(range.start).0);

    for (number, text) in (first_line..).zip(source.text()[range].split('\n')) {
        let start = next_start;
        next_start += text.len() + 1;
        let Some(parts) = text
            .contains("expected-")
            .then(|| COMMENT.captures(text.trim_end()))
            .flatten()
        else {
            for at in waiting_for_below.drain(..) {
                expectations[at].line = Some(number);
            }
            last_plain_line = Some(number);
            continue;
        };

        let part = |group| parts.get(group).map_or("", |found| found.as_str());
        let comment = source.location(start + parts.get_match().start());
        let pattern = match (part(2) == "-re").then(|| compile(part(4))).transpose() {
            Ok(pattern) => pattern,
            Err(message) => {
                failures.push(Diagnostic::error(comment, message));
                continue;
            }
        };
        let severity = match part(1) {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            "remark" => Severity::Remark,
            _ => Severity::Note,
        };
        let line = match part(3) {
            "" => Some(number),
            "unknown" => None,
            "above" => last_plain_line.or(Some(number)),
            "below" => {
                waiting_for_below.push(expectations.len());
                Some(number)
            }
            // An offset too large to read names a line that no file has.
            offset => Some(number.saturating_add(offset.parse().unwrap_or(i64::MAX))),
        };

        expectations.push(Expectation {
            comment,
            line,
            severity,
            text: part(4),
            pattern,
            is_met: false,
        });
    }
    expectations
}

/// The pattern for plain text with `{{regular expressions}}` in it.
fn compile(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{") {
        let close = rest.find("}}").ok_or("a '{{' in this text has no '}}'")?;
        // In `{{a{2}}}`, the first brace ends the count.
        let is_counting = rest[..close].matches('{').count() > rest[..close].matches('}').count();
        let close = close + usize::from(is_counting && rest[close..].starts_with("}}}"));
        pattern.extend([&regex::escape(plain), "(?:", &rest[..close], ")"]);
        text = &rest[close + 2..];
    }
    Regex::new(&(pattern + &regex::escape(text))).map_err(|error| {
        // The last line of the library's message is the reason; the others draw the pattern.
        let error = error.to_string();
        let reason = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        format!("this regular expression is not valid: {reason}")
    })
}

#[cfg(test)]
mod tests {
    use laminir_core::LocationKind;
    use laminir_core::Severity::{Error, Note, Remark, Warning};

    use super::*;

    /// The failures as `line: message`. Line 0 is no place.
    fn check(text: &str, emitted: &[(u32, Severity, &str)], strictness: Strictness) -> Vec<String> {
        let context = Context::default();
        let source = context.add_source("a.mlir", text).unwrap();
        let at = |line| match line {
            0 => Location::UNKNOWN,
            _ => LocationKind::File {
                file: "a.mlir".into(),
                start: (line, 1),
                end: (line, 1),
            }
            .into(),
        };
        let emitted: Vec<_> = emitted
            .iter()
            .map(|&(line, severity, message)| Diagnostic::new(severity, at(line), message))
            .collect();
        let failures = check_expected(&context, &source, 0..text.len(), &emitted, strictness);
        let line = |failure: &Diagnostic| {
            context
                .file_position(failure.location())
                .map_or(0, |place| place.1)
        };
        failures
            .iter()
            .map(|failure| format!("{}: {}", line(failure), failure.message()))
            .collect()
    }

    #[test]
    fn every_form_names_its_line() {
        let text = "// expected-error @below {{a}}\n// expected-note@below{{b}}\nop\n\
                    // expected-remark @above {{c}} \r\n// expected-warning @above {{d}}\n\
                    op // expected-error {{e}}\n// expected-error@+2 {{f}}\n// expected-error @-2 {{g}}\n\
                    // expected-error @unknown {{h}}\n";
        let emitted = [
            (3, Error, "xax"),
            (3, Note, "b"),
            (3, Remark, "c"),
            (3, Warning, "d"),
            (6, Error, "e"),
            (9, Error, "f"),
            (6, Error, "g"),
            (0, Error, "h"),
        ];
        assert_eq!(check(text, &emitted, Strictness::All), [""; 0]);
        let moved = emitted.map(|(line, severity, message)| (line + 1, severity, message));
        assert_eq!(check(text, &moved, Strictness::All).len(), 16);
    }

    #[test]
    fn unexpected_and_missing_diagnostics_fail() {
        let text = "op // expected-error {{a}}";
        let emitted = [(1, Warning, "a"), (1, Error, "b")];
        let all = [
            "1: unexpected warning: a",
            "1: unexpected error: b",
            "1: no error matches \"a\"",
        ];
        assert_eq!(check(text, &emitted, Strictness::All), all);
        assert_eq!(check(text, &emitted, Strictness::OnlyExpected), all[2..]);
    }

    #[test]
    fn a_diagnostic_meets_one_expectation_and_may_repeat() {
        let text = "// expected-error @below {{a}}\n// expected-error @below {{a}}\nop";
        assert_eq!(
            check(text, &[(3, Error, "a")], Strictness::All),
            ["2: no error matches \"a\""]
        );
        assert_eq!(check(text, &[(3, Error, "a"); 3], Strictness::All), [""; 0]);
    }

    #[test]
    fn only_the_braces_hold_regular_expressions() {
        let text = "// expected-error-re {{f(.) {{a|b}} {{[0-9]{2}}}}}";
        let meets = |message| check(text, &[(1, Error, message)], Strictness::All).is_empty();
        assert_eq!(
            ["f(.) b 12", "f(x) b 12", "b 12", "f(.) a 1"].map(meets),
            [true, false, false, false]
        );
        let failures = check(
            "// expected-error-re {{{{(}}}}\n// expected-note-re {{a{{b}}",
            &[],
            Strictness::All,
        );
        let invalid = "1: this regular expression is not valid: unclosed group";
        assert_eq!(failures, [invalid, "2: a '{{' in this text has no '}}'"]);
    }

    #[test]
    fn only_the_range_and_its_file_count() {
        let context = Context::default();
        let text = "// expected-error {{a}}\n// expected-note {{b}}\n";
        let source = context.add_source("a.mlir", text).unwrap();
        let other = context.add_source("b.mlir", text).unwrap();
        let error = Diagnostic::new(Note, other.location(30), "b, elsewhere")
            .note(source.location(30), "b");
        let failures = check_expected(&context, &source, 24..text.len(), &[error], Strictness::All);
        assert_eq!(
            failures.iter().map(Diagnostic::message).collect::<Vec<_>>(),
            ["unexpected note: b, elsewhere"]
        );
    }

    #[test]
    fn many_expectations_on_one_line_are_met_in_any_order() {
        let plain: String = (0..40)
            .map(|at| format!("expected-error@unknown {{{{<{at}>}}}}\n"))
            .collect();
        let text = plain + "expected-error-re@unknown {{{{a|b}}c}}\nexpected-note@unknown {{}}";
        let messages: Vec<_> = (1..40).rev().map(|at| format!("x<{at}>")).collect();
        let mut emitted = vec![(0, Note, "any"), (0, Error, "bc"), (0, Error, "dc")];
        emitted.extend(messages.iter().map(|text| (0, Error, &**text)));
        let failures = ["0: unexpected error: dc", "1: no error matches \"<0>\""];
        assert_eq!(check(&text, &emitted, Strictness::All), failures);
    }

    #[test]
    fn many_diagnostics_on_many_lines_or_on_one() {
        let count = 100_000;
        let messages: Vec<_> = (0..count).map(|index| format!("<{index}>")).collect();
        let place = |index| if index % 2 == 0 { "@unknown" } else { "" };
        let text: String = (0..count)
            .map(|at| format!("expected-note{} {{{{<{at}>}}}}\n", place(at)))
            .collect();
        let emitted: Vec<_> = (0..)
            .zip(&messages)
            .map(|(at, text)| (at % 2 * (at + 1), Note, &**text))
            .collect();
        assert_eq!(
            check(&text, &emitted[..count - 1], Strictness::All),
            ["100000: no note matches \"<99999>\""]
        );
    }
}
