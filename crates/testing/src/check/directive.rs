//! Finds the directives in a file, and refuses near misses, which would otherwise check nothing.

use anyhow::{Context, Result, bail, ensure};

use super::pattern::Pattern;
use super::{CheckError, fold_blanks};

/// These make the rest of their line a comment.
const COMMENT_PREFIXES: [&str; 2] = ["COM", "RUN"];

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
            _ => Self::Count(
                suffix
                    .strip_prefix("-COUNT-")?
                    .parse()
                    .ok()
                    .filter(|&count| count > 0)?,
            ),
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
    /// Reads the directives with one of `prefixes`. Those with one of `others` belong to another
    /// run.
    pub(crate) fn parse(
        source: &str,
        prefixes: &[String],
        others: &[String],
    ) -> Result<Self, CheckError> {
        let mut unused: Vec<_> = prefixes.iter().collect();
        let mut directives: Vec<Directive> = Vec::new();
        for (line, text) in numbered_lines(source) {
            let locate = |problem| CheckError::at(line, text, format_args!("{problem:#}"));
            match find_directive(text, prefixes, others) {
                Found::Directive {
                    prefix,
                    suffix,
                    rest,
                } => {
                    unused.retain(|&other| other != prefix);
                    let (kind, pattern) =
                        parse_directive(suffix, rest, line, &directives).map_err(locate)?;
                    directives.push(Directive {
                        kind,
                        pattern,
                        line,
                        text: text.to_owned(),
                    });
                }
                Found::Comment => {}
                Found::Nothing => refuse_near_miss(text, prefixes).map_err(locate)?,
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
    let prefixes = [prefix.to_owned()];
    numbered_lines(source).any(|(_, line)| {
        matches!(
            find_directive(line, &prefixes, others),
            Found::Directive { .. }
        )
    })
}

/// A carriage return alone ends a directive, but does not count as a line.
fn numbered_lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(source.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |text| (number, text)))
}

fn is_word_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_".contains(character)
}

/// What a line holds.
enum Found<'a> {
    /// `suffix` lies between the prefix and the colon.
    Directive {
        prefix: &'a str,
        suffix: &'a str,
        rest: &'a str,
    },
    /// A comment, or a directive of another run.
    Comment,
    Nothing,
}

fn find_directive<'a>(line: &'a str, prefixes: &'a [String], others: &'a [String]) -> Found<'a> {
    let mut found = Found::Nothing;
    for (colon, _) in line.match_indices(':') {
        let before = &line[..colon];
        let modifier = before
            .rfind('{')
            .filter(|_| before.ends_with('}'))
            .unwrap_or(colon);
        let word = &before[before[..modifier].trim_end_matches(is_word_part).len()..];
        // In the pattern of another run, this defines a variable.
        if matches!(found, Found::Comment) && before[..colon - word.len()].ends_with("[[") {
            continue;
        }
        let starts_word = |prefix: &&String| {
            word.strip_prefix(*prefix)
                .is_some_and(|it| it.is_empty() || it.starts_with(['-', '_', '{']))
        };
        match prefixes
            .iter()
            .chain(others)
            .filter(starts_word)
            .max_by_key(|prefix| prefix.len())
        {
            Some(prefix) if prefixes.contains(prefix) => {
                return Found::Directive {
                    prefix,
                    suffix: &word[prefix.len()..],
                    rest: &line[colon + 1..],
                };
            }
            Some(_) => found = Found::Comment,
            None if COMMENT_PREFIXES.contains(&word) => return Found::Comment,
            None => {}
        }
    }
    found
}

/// Fails on a comment that opens like a directive, but lacks the colon or has a slip in the prefix.
fn refuse_near_miss(line: &str, prefixes: &[String]) -> Result<()> {
    let comment = line
        .split_once("//")
        .map_or(line, |(_, comment)| comment)
        .trim_start_matches(['/', ' ', '\t']);
    let (word, rest) = comment.split_at(
        comment
            .find(|character| !is_word_part(character))
            .unwrap_or(comment.len()),
    );
    for prefix in prefixes {
        let head = word.split('-').next().unwrap_or(word);
        ensure!(head != prefix, "a colon must follow `{word}` directly");
        let is_slip = prefix.len() > 3 && strsim::osa_distance(head, prefix) == 1;
        let lost_dash = word
            .strip_prefix(prefix)
            .and_then(|tail| Kind::from_suffix(&format!("-{tail}")));
        if rest.starts_with(':') && (is_slip || lost_dash.is_some()) {
            bail!("`{word}` looks like a misspelt {prefix} directive");
        }
    }
    Ok(())
}

fn parse_directive(
    suffix: &str,
    rest: &str,
    line: usize,
    earlier: &[Directive],
) -> Result<(Kind, Pattern)> {
    let literal = suffix.strip_suffix("{LITERAL}");
    let kind = Kind::from_suffix(literal.unwrap_or(suffix)).with_context(|| {
        format!("`{suffix}` is not one of -NEXT, -SAME, -EMPTY, -NOT, -DAG, -LABEL and -COUNT-n")
    })?;
    let text = fold_blanks(rest.trim_matches([' ', '\t']));
    ensure!(
        kind == Kind::Empty || !text.is_empty(),
        "the pattern is missing"
    );
    ensure!(
        kind != Kind::Empty || text.is_empty(),
        "-EMPTY takes no pattern"
    );
    let has_anchor = || {
        earlier
            .iter()
            .any(|directive| !matches!(directive.kind, Kind::Not | Kind::Dag))
    };
    ensure!(
        !matches!(kind, Kind::Next | Kind::Same | Kind::Empty) || has_anchor(),
        "no match comes before this"
    );
    let pattern = if literal.is_some() {
        Pattern::literal(&text)
    } else {
        Pattern::parse(&text, line)?
    };
    ensure!(
        kind != Kind::Label || !pattern.has_variables(),
        "a label cannot define or use a variable"
    );
    Ok((kind, pattern))
}
