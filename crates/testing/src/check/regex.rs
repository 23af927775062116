//! POSIX extended regular expressions over bytes, in FileCheck's dialect.
//!
//! Rust's engines prefer the first alternative that matches, and POSIX the longest. So an
//! expression here gives all the places where it can end, and the caller chooses.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

/// The largest count in `{m,n}`.
const MAX_COUNT: usize = 255;

/// Which bytes are members.
type ByteSet = Box<[bool; 256]>;

#[derive(Clone)]
pub(super) enum Regex {
    Text(Vec<u8>),
    Set(ByteSet),
    Anchor(Anchor),
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    Repeat {
        item: Box<Regex>,
        least: usize,
        most: Option<usize>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

impl Anchor {
    fn holds(self, input: &[u8], at: usize) -> bool {
        let before = input[..at].last();
        let after = input.get(at);
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&it| it.is_ascii_alphanumeric() || it == b'_');
        match self {
            Self::LineStart => matches!(before, None | Some(b'\n')),
            Self::LineEnd => matches!(after, None | Some(b'\n')),
            Self::WordStart => !is_word(before) && is_word(after),
            Self::WordEnd => is_word(before) && !is_word(after),
        }
    }
}

impl Regex {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader(text.as_bytes());
        let regex = reader.choice().and_then(|regex| {
            ensure!(reader.0.is_empty(), "a `)` has no `(`");
            Ok(regex)
        });
        regex.with_context(|| format!("`{text}` is not a POSIX regular expression"))
    }

    /// Where the matches end that begin at one of `starts`. Both lists ascend.
    pub(super) fn ends(&self, input: &[u8], mut starts: Vec<usize>) -> Vec<usize> {
        let advance =
            |starts: Vec<usize>, length| starts.into_iter().map(|at| at + length).collect();
        match self {
            _ if starts.is_empty() => starts,
            Self::Text(text) => {
                starts.retain(|&at| input[at..].starts_with(text));
                advance(starts, text.len())
            }
            Self::Set(members) => {
                starts.retain(|&at| {
                    input
                        .get(at)
                        .is_some_and(|&byte| members[usize::from(byte)])
                });
                advance(starts, 1)
            }
            Self::Anchor(anchor) => {
                starts.retain(|&at| anchor.holds(input, at));
                starts
            }
            Self::Sequence(items) => items
                .iter()
                .fold(starts, |starts, item| item.ends(input, starts)),
            Self::Choice(items) => {
                let all = items
                    .iter()
                    .flat_map(|item| item.ends(input, starts.clone()));
                BTreeSet::from_iter(all).into_iter().collect()
            }
            Self::Repeat { item, least, most } => {
                let starts = (0..*least).fold(starts, |starts, _| item.ends(input, starts));
                item.ends_of_repeats(input, starts, most.map_or(usize::MAX, |most| most - least))
            }
        }
    }

    /// As [`ends`](Self::ends), for up to `most` matches in a row.
    fn ends_of_repeats(&self, input: &[u8], starts: Vec<usize>, most: usize) -> Vec<usize> {
        let mut reached = BTreeSet::from_iter(starts.iter().copied());
        let mut latest = starts;
        for _ in 0..most {
            latest = self.ends(input, latest);
            latest.retain(|&end| reached.insert(end));
            if latest.is_empty() {
                break;
            }
        }
        reached.into_iter().collect()
    }

    pub(super) fn has_anchor(&self) -> bool {
        match self {
            Self::Text(_) | Self::Set(_) => false,
            Self::Anchor(_) => true,
            Self::Sequence(items) | Self::Choice(items) => items.iter().any(Self::has_anchor),
            Self::Repeat { item, .. } => item.has_anchor(),
        }
    }
}

fn set_of(is_member: impl Fn(u8) -> bool) -> ByteSet {
    Box::new(std::array::from_fn(|byte| is_member(byte as u8)))
}

/// The text that is left to read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.0
            .strip_prefix(token.as_bytes())
            .inspect(|rest| self.0 = rest)
            .is_some()
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Takes the text before `close`, and `close`.
    fn until(&mut self, close: &str) -> Result<&'a str> {
        let found = self
            .0
            .windows(close.len())
            .position(|window| window == close.as_bytes());
        let (inside, rest) = self
            .0
            .split_at(found.with_context(|| format!("a `{close}` is missing"))?);
        self.0 = &rest[close.len()..];
        Ok(str::from_utf8(inside)?)
    }

    fn is_at_repetition(&self) -> bool {
        matches!(self.0, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn choice(&mut self) -> Result<Regex> {
        let mut alternatives = vec![self.sequence()?];
        while self.eat("|") {
            alternatives.push(self.sequence()?);
        }
        Ok(if alternatives.len() == 1 {
            alternatives.remove(0)
        } else {
            Regex::Choice(alternatives)
        })
    }

    fn sequence(&mut self) -> Result<Regex> {
        let mut items = Vec::new();
        while !matches!(self.0.first(), None | Some(b'|' | b')')) {
            ensure!(
                !self.is_at_repetition(),
                "a repetition has nothing before it to repeat"
            );
            let can_repeat = !self.0.starts_with(b"^");
            let atom = self.atom()?;
            items.push(if can_repeat && self.is_at_repetition() {
                self.repetition(atom)?
            } else {
                atom
            });
        }
        ensure!(!items.is_empty(), "it or one of its alternatives is empty");
        Ok(Regex::Sequence(items))
    }

    fn repetition(&mut self, item: Regex) -> Result<Regex> {
        let (least, most) = match self.byte() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => parse_counts(self.until("}")?).with_context(|| {
                format!("the counts of a repetition must ascend, up to {MAX_COUNT}")
            })?,
        };
        // FileCheck's engine does not match these as POSIX says.
        ensure!(
            least < 2 || !item.has_anchor(),
            "an anchor inside a counted repetition is not supported"
        );
        Ok(Regex::Repeat {
            item: Box::new(item),
            least,
            most,
        })
    }

    fn atom(&mut self) -> Result<Regex> {
        Ok(match self.byte().expect("the caller saw a byte") {
            b'(' if self.eat(")") => Regex::Text(Vec::new()),
            b'(' => {
                let inner = self.choice()?;
                ensure!(self.eat(")"), "a `(` is not closed");
                inner
            }
            b'^' => Regex::Anchor(Anchor::LineStart),
            b'$' => Regex::Anchor(Anchor::LineEnd),
            b'.' => Regex::Set(set_of(|byte| byte != b'\n')),
            b'[' if self.eat("[:<:]]") => Regex::Anchor(Anchor::WordStart),
            b'[' if self.eat("[:>:]]") => Regex::Anchor(Anchor::WordEnd),
            b'[' => Regex::Set(self.bracket()?),
            b'\\' => match self.byte().context("it ends in a backslash")? {
                b'1'..=b'9' => {
                    bail!("numbered back-references are not supported; use [[X:...]] and [[X]]")
                }
                b'g' if self.0.starts_with(b"{") => {
                    bail!("`\\g` back-references are not supported")
                }
                escaped => Regex::Text(vec![escaped]),
            },
            other => Regex::Text(vec![other]),
        })
    }

    /// Takes what follows `[`. A backslash has no meaning here, and a negated set holds no line
    /// break.
    fn bracket(&mut self) -> Result<ByteSet> {
        let is_negated = self.eat("^");
        let mut members = set_of(|_| false);
        if let Some(&first @ (b']' | b'-')) = self.0.first() {
            members[usize::from(first)] = true;
            self.byte();
        }

        while !self.eat("]") {
            if self.eat("[:") {
                let is_member = named_class(self.until(":]")?)?;
                members = set_of(|byte| members[usize::from(byte)] || is_member(&byte));
                continue;
            }
            ensure!(
                !self.0.starts_with(b"-") || self.0.starts_with(b"-]"),
                "in brackets, a `-` must come first, last or between the ends of a range"
            );
            let first = self.bracket_member()?;
            let is_range = !self.0.starts_with(b"-]") && self.eat("-");
            let last = if is_range {
                self.bracket_member()?
            } else {
                first
            };
            ensure!(first <= last, "a range runs backwards");
            members[first.into()..=last.into()].fill(true);
        }
        Ok(if is_negated {
            set_of(|byte| byte != b'\n' && !members[usize::from(byte)])
        } else {
            members
        })
    }

    fn bracket_member(&mut self) -> Result<u8> {
        for (open, close) in [("[.", ".]"), ("[=", "=]")] {
            if self.eat(open) {
                let &[byte] = self.until(close)?.as_bytes() else {
                    bail!("only one character is supported between `{open}` and `{close}`")
                };
                return Ok(byte);
            }
        }
        self.byte().context("a `[` is not closed")
    }
}

/// Reads `m`, `m,` or `m,n`.
fn parse_counts(text: &str) -> Option<(usize, Option<usize>)> {
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    let least: usize = least.parse().ok()?;
    let most = if most.is_empty() {
        None
    } else {
        Some(most.parse().ok()?)
    };
    (least..=MAX_COUNT)
        .contains(&most.unwrap_or(least))
        .then_some((least, most))
}

fn named_class(name: &str) -> Result<fn(&u8) -> bool> {
    Ok(match name {
        "alnum" => u8::is_ascii_alphanumeric,
        "alpha" => u8::is_ascii_alphabetic,
        "blank" => |byte| matches!(byte, b' ' | b'\t'),
        "cntrl" => u8::is_ascii_control,
        "digit" => u8::is_ascii_digit,
        "graph" => u8::is_ascii_graphic,
        "lower" => u8::is_ascii_lowercase,
        "print" => |byte| matches!(byte, b' '..=b'~'),
        "punct" => u8::is_ascii_punctuation,
        "space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        "upper" => u8::is_ascii_uppercase,
        "xdigit" => u8::is_ascii_hexdigit,
        _ => bail!("there is no class `[:{name}:]`"),
    })
}
