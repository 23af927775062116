//! The names of values and blocks in printed text.
//!
//! A region is numbered before the regions inside it, and those all continue from the same numbers.
//! In the generic form they continue from each other instead, the last one first.

use std::fmt::{self, Write};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::lexical::SUFFIX_BYTES;
use crate::{Block, Body, Handle, Op, Region, Table, Value};

#[derive(Clone, Copy, Default)]
enum Stem {
    #[default]
    Unknown,
    Number(u32),
    Argument(u32),
    /// A range of [`Names::text`].
    Text(u32, u32),
}

#[derive(Clone, Copy, Default)]
struct Name {
    stem: Stem,
    /// One more than its position among the results that share the stem, or 0 if it is alone.
    member: u32,
}

/// The words that are taken in a region and in those around it.
struct Taken {
    words: HashSet<Box<str>>,
    outer: Option<Arc<Taken>>,
}

/// Where the numbering of a region starts.
#[derive(Clone, Default)]
pub(super) struct Start {
    value: u32,
    argument: u32,
    conflict: u32,
    taken: Option<Arc<Taken>>,
    /// Numbers come from handles instead.
    is_stable: bool,
}

impl Start {
    pub fn new(is_stable: bool) -> Self {
        Self {
            is_stable,
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub(super) struct Names {
    values: Table<Value, Name>,
    blocks: Table<Block, u32>,
    text: String,
    nested: HashMap<Op, Start>,
}

/// Lets an op suggest names for its results, in the `names` hook, and for the arguments of its
/// region, in `argument_names`.
pub struct ResultNamer<'a> {
    body: &'a Body,
    names: Names,
    next: Start,
    words: HashSet<Box<str>>,
    word: String,
}

impl<'a> ResultNamer<'a> {
    /// The body that holds the op.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    /// Calls `value` `%name`, or `%name_1` if that is taken. Later results with no name of their
    /// own share this one.
    pub fn name(&mut self, value: Value, name: impl fmt::Display) {
        let word = &mut self.word;
        word.clear();
        write!(word, "{name}").expect("formatting into a string");
        make_lexable(word);
        if word.is_empty() {
            return;
        }
        if self.next.is_stable {
            write!(word, "_{}", value.index()).expect("formatting into a string");
        }

        let length = word.len();
        let is_taken = |word: &str| {
            let mut outer =
                std::iter::successors(self.next.taken.as_deref(), |taken| taken.outer.as_deref());
            self.words.contains(word)
                || outer.any(|taken| taken.words.contains(word))
                || word
                    .strip_prefix("arg")
                    .is_some_and(|rest| rest.parse::<u32>().is_ok())
        };
        while is_taken(word) {
            word.truncate(length);
            word.push('_');
            word.push_str(itoa::Buffer::new().format(self.next.conflict));
            self.next.conflict += 1;
        }

        self.words.insert(word.as_str().into());
        let start = self.names.text.len() as u32;
        self.names.text.push_str(word);
        self.names.values[value].stem = Stem::Text(start, self.names.text.len() as u32);
    }

    fn number(&mut self, value: Value) -> Stem {
        self.next.value += 1;
        Stem::Number(if self.next.is_stable {
            value.index() as u32
        } else {
            self.next.value - 1
        })
    }

    #[inline]
    fn results(&mut self, op: Op, is_generic: bool) {
        let body = self.body;
        let info = self.body.kind(op).0;
        let results = body.results(op);
        let Some(&first) = results.first() else {
            return;
        };
        if !is_generic {
            if let Some(hook) = info.names {
                hook(self, op);
            }
            for (index, field) in info.results.iter().enumerate() {
                if let Some(name) = field.printed_as
                    && let Some(segments) = body.result_segments(op)
                    && let Some(&value) = results[segments.range(index)].first()
                {
                    self.name(value, name);
                }
            }
        }
        if let Stem::Unknown = self.names.values[first].stem {
            self.names.values[first].stem = self.number(first);
        }
        for pair in results.windows(2) {
            if let Stem::Unknown = self.names.values[pair[1]].stem {
                let before = &mut self.names.values[pair[0]];
                before.member = before.member.max(1);
                self.names.values[pair[1]] = Name {
                    stem: before.stem,
                    member: before.member + 1,
                };
            }
        }
    }

    /// Names what is directly in `region`, and returns the ops that hold more.
    fn region(&mut self, region: Region, is_generic: bool) -> Vec<Op> {
        let body = self.body;
        if !is_generic
            && let Some(owner) = body.owner_of(region)
            && let Some(hook) = body.kind(owner).0.argument_names
        {
            hook(self, owner);
        }

        let mut holders = Vec::new();
        for (number, block) in body.blocks(region).enumerate() {
            let is_stable = self.next.is_stable;
            self.names.blocks[block] = if is_stable { block.index() } else { number } as u32;
            for &argument in body.arguments(block) {
                if let Stem::Text(..) = self.names.values[argument].stem {
                    continue;
                }
                self.names.values[argument].stem = if number == 0 {
                    self.next.argument += 1;
                    Stem::Argument(if is_stable {
                        argument.index() as u32
                    } else {
                        self.next.argument - 1
                    })
                } else {
                    self.number(argument)
                };
            }
            for op in body.ops(block) {
                self.results(op, is_generic);
                if !body.regions(op).is_empty() || body.nested(op).is_some() {
                    holders.push(op);
                }
            }
        }
        holders
    }
}

/// Advances `next` past all that the generic form numbers in `body`.
fn skip(body: &Body, next: &mut Start) {
    for op in body.walk(body.root()) {
        next.value += u32::from(!body.results(op).is_empty());
        for (number, block) in body
            .regions(op)
            .iter()
            .flat_map(|&region| body.blocks(region).enumerate())
        {
            *if number == 0 {
                &mut next.argument
            } else {
                &mut next.value
            } += body.arguments(block).len() as u32;
        }
        if let Some(nested) = body.nested(op) {
            skip(nested, next);
        }
    }
}

/// Changes `word` so that it can follow a `%`, and is not taken for a number.
#[inline]
fn make_lexable(word: &mut String) {
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        word.insert(0, '_');
    }
    if !word.bytes().all(|byte| SUFFIX_BYTES[byte as usize]) {
        let escape = |byte: u8| match byte {
            b' ' => "_".to_owned(),
            _ if SUFFIX_BYTES[byte as usize] => char::from(byte).to_string(),
            _ => format!("{byte:X}"),
        };
        *word = word.bytes().map(escape).collect();
    }
}

/// Most numbers in names are too short to be worth a call to copy them.
#[inline]
fn push_number(out: &mut String, number: u32) {
    if number >= 1000 {
        return out.push_str(itoa::Buffer::new().format(number));
    }
    let digit = |place: u32| char::from(b'0' + (number / place % 10) as u8);
    if number >= 100 {
        out.push(digit(100));
    }
    if number >= 10 {
        out.push(digit(10));
    }
    out.push(digit(1));
}

impl Names {
    pub fn new(body: &Body, start: Start, is_generic: bool) -> Self {
        let mut namer = ResultNamer {
            body,
            names: Self {
                values: body.value_table(),
                ..Self::default()
            },
            next: start,
            words: HashSet::default(),
            word: String::new(),
        };
        namer.results(body.root(), is_generic);

        // Each item is an op with one of its regions, or with `None` for its own body.
        let regions = |op| {
            body.regions(op)
                .iter()
                .map(move |&region| (op, Some(region)))
        };
        let mut pending: Vec<_> = regions(body.root())
            .map(|item| (item, namer.next.clone()))
            .collect();
        while let Some(((op, region), start)) = pending.pop() {
            if !is_generic {
                namer.next = start;
            }
            let Some(region) = region else {
                namer.names.nested.insert(op, namer.next.clone());
                if is_generic && let Some(nested) = body.nested(op) {
                    skip(nested, &mut namer.next);
                }
                continue;
            };

            let holders = namer.region(region, is_generic);
            let words = std::mem::take(&mut namer.words);
            if !words.is_empty() && !holders.is_empty() {
                namer.next.taken = Some(Arc::new(Taken {
                    words,
                    outer: namer.next.taken.take(),
                }));
            }
            for op in holders {
                let items = regions(op).chain(body.nested(op).map(|_| (op, None)));
                pending.extend(items.map(|item| (item, namer.next.clone())));
            }
        }
        namer.names
    }

    pub fn start_of_nested(&self, op: Op) -> Start {
        self.nested.get(&op).cloned().unwrap_or_default()
    }

    pub fn block_number(&self, block: Block) -> u32 {
        self.blocks[block]
    }

    /// Whether `value` shares the name of the result before it.
    pub fn continues_group(&self, value: Value) -> bool {
        self.values[value].member > 1
    }

    #[inline]
    pub fn write(&self, value: Value, with_member: bool, out: &mut String) {
        let Name { stem, member } = self.values[value];
        out.push('%');
        match stem {
            Stem::Unknown => out.push_str("<unknown>"),
            Stem::Number(number) => push_number(out, number),
            Stem::Argument(number) => {
                out.push_str("arg");
                push_number(out, number);
            }
            Stem::Text(start, end) => out.push_str(&self.text[start as usize..end as usize]),
        }
        if with_member && member > 0 {
            out.push('#');
            push_number(out, member - 1);
        }
    }
}
