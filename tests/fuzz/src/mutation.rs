//! Edits of whole tokens and lines. Far more of their results are valid than after edits of bytes.

use fastrand::Rng;

const NUMBERS: &str = "0 0 1 1 2 3 -1 -2 7 8 63 64 65 128 255 65536 2147483647 2147483648 -2147483648 4294967296 \
    4611686018427387904 9223372036854775807 -9223372036854775807 -9223372036854775808 18446744073709551615 \
    340282366920938463463374607431768211456 0x7FC00000 0.0 -0.0 1.0e400 ? [2]";
const TYPES: &str = "i0 i1 i1 i3 i8 i32 i64 i65 i128 si8 ui64 index index f16 bf16 f32 f64 f80 f128 tf32 f8E4M3FN \
    f8E8M0FNU f4E2M1FN none complex<f32> vector<f32> vector<2xi1> vector<[2]xi32> tensor<?xf32> tensor<0xi8> \
    tensor<*xi32> memref<*xf32> memref<0xi8> tuple<> !string.str !other.type";

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Number,
    Type,
    /// A name with a dot, by its first two letters: mostly an op of one dialect.
    Dotted([u8; 2]),
    Word,
    /// A name after this sign, or the sign alone.
    Sign(char),
}

fn tokens(mut text: &str) -> Vec<(&str, Class)> {
    let mut tokens: Vec<(&str, Class)> = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |test: fn(char) -> bool| {
            let rest = &text[first.len_utf8()..];
            text.len() - rest.trim_start_matches(test).len()
        };
        let name = run(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        let follows_size = tokens
            .last()
            .is_some_and(|last| last.1 == Class::Number || "?*]".contains(last.0));
        let word = &text[..name];
        let (length, class) = match first {
            '0'..='9' => (run(|c| c.is_ascii_digit()), Class::Number),
            '%' | '^' | '@' | '#' | '!' => (name, Class::Sign(first)),
            'x' if follows_size => (1, Class::Sign('x')),
            _ if !first.is_ascii_alphabetic() => (first.len_utf8(), Class::Sign(first)),
            _ if TYPES.split(' ').any(|ty| ty == word) => (name, Class::Type),
            _ if word.contains('.') => (
                name,
                Class::Dotted([word.as_bytes()[0], word.as_bytes()[1]]),
            ),
            _ => (name, Class::Word),
        };
        tokens.push((&text[..length], class));
        text = &text[length..];
    }
    tokens
}

/// `input` after one to three edits, which may bring in parts of `samples`.
pub fn mutate(input: &str, samples: &[String], random: &mut Rng) -> String {
    let mut text = input.to_owned();
    for _ in 0..[1, 1, 1, 2, 3][random.usize(..5)] {
        let other = random.choice(samples).map_or("", String::as_str);
        let edited = match random.u8(..8) {
            0 => splice(
                text.split_inclusive('\n').collect(),
                other.split_inclusive('\n').collect(),
                random,
            ),
            1 | 2 => {
                let [words, other] =
                    [&text, other].map(|text| tokens(text).iter().map(|it| it.0).collect());
                splice(words, other, random)
            }
            _ => substitute(&text, other, random),
        };
        text = edited.unwrap_or(text);
    }
    text
}

/// Removes a few parts, adds a few of its own or the other's, or does both.
fn splice<'a>(mut words: Vec<&'a str>, other: Vec<&'a str>, random: &mut Rng) -> Option<String> {
    let mut range = |parts: &[&str]| {
        let start = random.choice(0..parts.len())?;
        Some(
            start
                ..parts
                    .len()
                    .min(start + [0, 1, 1, 2, 3, 6, 12][random.usize(..7)]),
        )
    };
    let removed = range(&words)?;
    let from_words = range(&words)?;
    let from_other = range(&other)?;
    let added = [&words[from_words], &other[from_other], &[]][random.usize(..3)].to_vec();
    words.splice(removed, added);
    Some(words.concat())
}

/// Puts a token of the same class in the place of one, or of all that are equal to it.
fn substitute(text: &str, other: &str, random: &mut Rng) -> Option<String> {
    let words = tokens(text);
    let other = tokens(other);
    let names: Vec<usize> = (0..words.len())
        .filter(|&at| words[at].0.len() > 1 || words[at].1 == Class::Number)
        .collect();
    let place = random.choice(names)?;
    let (old, class) = words[place];
    let of_class = |tokens: &[(&'_ str, Class)]| -> Vec<String> {
        tokens
            .iter()
            .filter(|it| it.1 == class && it.0 != old)
            .map(|it| it.0.to_owned())
            .collect()
    };
    let choices = match (class, random.u8(..4)) {
        (Class::Number, 1..) => NUMBERS.split(' ').map(Into::into).collect(),
        (Class::Type, 1..) => TYPES.split(' ').map(Into::into).collect(),
        (Class::Word | Class::Dotted(_), 2..) => of_class(&other),
        _ => of_class(&words),
    };
    let new = random.choice(choices)?;
    let is_everywhere = matches!(class, Class::Number | Class::Type) && random.bool();
    let replaced = words.iter().enumerate().map(|(at, token)| {
        if at == place || is_everywhere && token.0 == old {
            &*new
        } else {
            token.0
        }
    });
    Some(replaced.collect())
}
