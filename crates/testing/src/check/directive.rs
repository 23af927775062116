//! Finds the directives in a file, and refuses near misses, which would otherwise check nothing.

use anyhow::{Context, Result, bail, ensure};

use super::pattern::Pattern;
use super::{CheckError, fold_blanks};
use crate::script::run_command;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A plain check is a count of one.
    Count(usize),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

impl Kind {
    fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "" => Self::Count(1),
            "-NEXT" => Self::Next,
            "-SAME" => Self::Same,
            "-EMPTY" => Self::Empty,
            "-NOT" => Self::Not,
            "-DAG" => Self::Dag,
            "-LABEL" => Self::Label,
            _ => Self::Count(suffix.strip_prefix("-COUNT-")?.parse().ok().filter(|&count| count > 0)?),
        })
    }
}

pub(super) struct Directive {
    pub(super) kind: Kind,
    pub(super) pattern: Pattern,
    pub(super) line: usize,
    pub(super) text: String,
}

/// The directives of a file, in order.
pub(crate) struct Checks(pub(super) Vec<Directive>);

impl Checks {
    /// Reads the directives with one of `prefixes`. Those with one of `others` belong to another run.
    pub(crate) fn parse(source: &str, prefixes: &[String], others: &[String]) -> Result<Self, CheckError> {
        let known: Vec<_> = prefixes.iter().chain(others).map(String::as_str).collect();
        let mut unused: Vec<_> = prefixes.iter().collect();
        let mut directives: Vec<Directive> = Vec::new();
        for (line, text) in (1..).zip(source.lines()) {
            let locate = |problem| CheckError::at(line, text, format_args!("{problem:#}"));
            let Some((prefix, suffix, rest)) = find_directive(text, &known) else {
                refuse_near_miss(text, prefixes).map_err(locate)?;
                continue;
            };
            if prefixes.iter().any(|wanted| wanted == prefix) {
                unused.retain(|&other| other != prefix);
                let (kind, pattern) = parse_directive(suffix, rest, &directives).map_err(locate)?;
                directives.push(Directive { kind, pattern, line, text: text.to_owned() });
            }
        }
        match unused.first() {
            Some(prefix) => Err(CheckError(format!("there is no {prefix} line"))),
            None => Ok(Self(directives)),
        }
    }
}

/// Whether a directive has `prefix`, and not just a longer one among `others`.
pub(crate) fn mentions_prefix(source: &str, prefix: &str, others: &[String]) -> bool {
    let known: Vec<_> = others.iter().map(String::as_str).chain([prefix]).collect();
    source.lines().filter_map(|line| find_directive(line, &known)).any(|(found, ..)| found == prefix)
}

fn is_word_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_{}".contains(character)
}

/// The prefix, what lies between it and the colon, and the rest of the line.
fn find_directive<'a>(line: &'a str, prefixes: &[&'a str]) -> Option<(&'a str, &'a str, &'a str)> {
    if run_command(line).is_some() {
        return None;
    }
    line.match_indices(':').find_map(|(colon, _)| {
        let word = line[..colon].rsplit(|character| !is_word_part(character)).next()?;
        let suffixes = prefixes.iter().filter_map(|&prefix| Some((prefix, word.strip_prefix(prefix)?)));
        let (prefix, suffix) = suffixes
            .filter(|(_, suffix)| suffix.is_empty() || suffix.starts_with(['-', '_', '{']))
            .min_by_key(|(_, suffix)| suffix.len())?;
        Some((prefix, suffix, &line[colon + 1..]))
    })
}

/// Fails on a comment that opens like a directive, but lacks the colon or has a slip in the prefix.
fn refuse_near_miss(line: &str, prefixes: &[String]) -> Result<()> {
    let comment =
        line.split_once("//").map_or(line, |(_, comment)| comment).trim_start_matches(['/', ' ', '\t']);
    let (word, rest) =
        comment.split_at(comment.find(|character| !is_word_part(character)).unwrap_or(comment.len()));
    for prefix in prefixes {
        let head = word.split(['-', '{']).next().unwrap_or(word);
        ensure!(head != prefix, "a colon must follow `{word}` directly");
        let is_slip = prefix.len() > 3 && strsim::osa_distance(head, prefix) == 1;
        let lost_dash = word.strip_prefix(prefix).and_then(|tail| Kind::from_suffix(&format!("-{tail}")));
        if rest.starts_with(':') && (is_slip || lost_dash.is_some()) {
            bail!("`{word}` looks like a misspelt {prefix} directive");
        }
    }
    Ok(())
}

fn parse_directive(suffix: &str, rest: &str, earlier: &[Directive]) -> Result<(Kind, Pattern)> {
    let literal = suffix.strip_suffix("{LITERAL}");
    let kind = Kind::from_suffix(literal.unwrap_or(suffix)).with_context(|| {
        format!("`{suffix}` is not one of -NEXT, -SAME, -EMPTY, -NOT, -DAG, -LABEL and -COUNT-n")
    })?;
    let text = fold_blanks(rest.trim());
    ensure!(kind == Kind::Empty || !text.is_empty(), "the pattern is missing");
    ensure!(kind != Kind::Empty || text.is_empty(), "-EMPTY takes no pattern");
    let has_anchor = || earlier.iter().any(|directive| !matches!(directive.kind, Kind::Not | Kind::Dag));
    ensure!(
        !matches!(kind, Kind::Next | Kind::Same | Kind::Empty) || has_anchor(),
        "no match comes before this"
    );
    let pattern = if literal.is_some() { Pattern::literal(&text) } else { Pattern::parse(&text)? };
    ensure!(kind != Kind::Label || !pattern.has_variables(), "a label cannot define or use a variable");
    Ok((kind, pattern))
}
