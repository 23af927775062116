//! Tokens. There is no lexer pass: each method looks at the bytes for the token that its caller
//! expects.

use std::borrow::Cow;
use std::fmt::Display;

use super::builtin::{Definitions, ParseCache};
use super::strays;
use crate::lexical::{KEYWORD_BYTES, SUFFIX_BYTES, starts_keyword};
use crate::{Context, Diagnostic, Ident, Location, Result, Source};

/// How deeply regions, types, attributes and affine expressions may nest in text.
pub const MAX_NESTING: usize = 1000;

/// Reads tokens, types and attributes. It always rests on the first byte of a token.
pub struct Parser<'a> {
    pub(super) context: &'a Context,
    pub(super) source: &'a Source,
    /// The source's text, cut off where this parser must stop.
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Where the token before ended.
    pub(super) last_end: usize,
    pub(super) depth: usize,
    /// Shared with the parsers of other threads, which only read it.
    pub(super) definitions: Cow<'a, Definitions>,
    pub(super) cache: ParseCache<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        context: &'a Context,
        source: &'a Source,
        range: std::ops::Range<usize>,
        definitions: Cow<'a, Definitions>,
    ) -> Self {
        let text = &source.text()[..range.end];
        let cache = ParseCache::default();
        let mut parser = Self {
            context,
            source,
            text,
            at: 0,
            last_end: 0,
            depth: 0,
            definitions,
            cache,
        };
        parser.advance_to(range.start);
        parser
    }

    /// The byte at `offset`, or 0 past the end.
    #[inline]
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    /// The first offset from `start` whose byte is not in `class`.
    #[inline]
    pub(super) fn scan(&self, start: usize, class: impl Fn(u8) -> bool) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = start;
        while end < bytes.len() && class(bytes[end]) {
            end += 1;
        }
        end
    }

    /// Ends the current token at `end` and moves to the next one.
    #[inline]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.last_end = end;
        self.at = self.scan(end, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
        if self.byte(self.at) == b'/' {
            self.skip_comments();
        }
    }

    #[cold]
    fn skip_comments(&mut self) {
        while self.text[self.at..].starts_with("//") {
            let rest = &self.text.as_bytes()[self.at..];
            let line_end = self.at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            self.at = self.scan(line_end, |byte| {
                matches!(byte, b' ' | b'\n' | b'\t' | b'\r')
            });
        }
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The place of the next token.
    pub fn location(&self) -> Location {
        self.source.location(self.at)
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::error(self.location(), message)
    }

    /// The error that `wanted` should have come next. It names what came instead.
    #[cold]
    pub fn expected(&self, wanted: impl Display) -> Diagnostic {
        let found = match self.text[self.at..].chars().next() {
            None => "the end of the input".to_owned(),
            Some(other) if !other.is_ascii_graphic() => strays::describe(other)
                .unwrap_or_else(|| format!("the character U+{:04X}", other as u32)),
            Some(first) => {
                let is_word = KEYWORD_BYTES[first as usize] || "%^#!@".contains(first);
                let end = self.scan(self.at + 1, |byte| is_word && KEYWORD_BYTES[byte as usize]);
                let hint = strays::hint(self.text[end..].chars().take(1));
                format!("'{}'{hint}", &self.text[self.at..end.min(self.at + 60)])
            }
        };
        // What is missing at the end of a line is reported there, not on the line that follows.
        let is_on_later_line =
            self.last_end > 0 && self.text[self.last_end..self.at].contains('\n');
        let offset = if is_on_later_line && self.peek().is_ascii() {
            self.last_end
        } else {
            self.at
        };
        Diagnostic::error(
            self.source.location(offset),
            format_args!("expected {wanted}, found {found}"),
        )
    }

    /// Whether the next token is this keyword or punctuation.
    #[inline]
    pub fn is_at(&self, token: &str) -> bool {
        let wanted = token.as_bytes();
        let end = self.at + wanted.len();
        // Most tokens are one byte, which is not worth a call to compare.
        let is_prefix = self.peek() == wanted[0]
            && (wanted.len() == 1 || self.text.as_bytes().get(self.at..end) == Some(wanted));
        is_prefix
            && match wanted[wanted.len() - 1] {
                b'-' => self.byte(end) != b'>',
                b'{' => self.byte(end) != b'-',
                last => !KEYWORD_BYTES[last as usize] || !KEYWORD_BYTES[self.byte(end) as usize],
            }
    }

    /// Takes the next token if it is this keyword or punctuation.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.is_at(token);
        if found {
            self.advance_to(self.at + token.len());
        }
        found
    }

    /// Takes this keyword or punctuation.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(format_args!("'{token}'")))
        }
    }

    /// The next token, without taking it, if it is a keyword.
    #[inline]
    pub fn peek_keyword(&self) -> Option<&'a str> {
        let end = starts_keyword(self.peek())
            .then(|| self.scan(self.at, |byte| KEYWORD_BYTES[byte as usize]))?;
        Some(&self.text[self.at..end])
    }

    /// Takes any keyword.
    pub fn keyword(&mut self) -> Result<&'a str> {
        let keyword = self
            .peek_keyword()
            .ok_or_else(|| self.expected("a keyword"))?;
        self.advance_to(self.at + keyword.len());
        Ok(keyword)
    }

    /// Takes the next token, whose first byte is `%`, `^`, `#` or `!`, and returns all of it.
    pub(super) fn prefixed_name(&mut self) -> Result<&'a str> {
        let start = self.at;
        self.skip_prefixed_name()?;
        Ok(&self.text[start..self.last_end])
    }

    #[inline(always)]
    pub(super) fn skip_prefixed_name(&mut self) -> Result {
        let first = self.at + 1;
        let end = if self.byte(first).is_ascii_digit() {
            self.scan(first, |byte| byte.is_ascii_digit())
        } else {
            self.scan(first, |byte| SUFFIX_BYTES[byte as usize])
        };
        if end == first {
            return Err(self.missing_name());
        }
        self.advance_to(end);
        Ok(())
    }

    #[cold]
    fn missing_name(&self) -> Diagnostic {
        let sign = self.peek() as char;
        let hint = strays::hint(self.text[self.at..].chars().take(2));
        self.error(format_args!("expected a name right after '{sign}'{hint}"))
    }

    /// Whether the next token starts a number.
    pub fn is_at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.is_at("-")
    }

    /// Takes an integer, decimal or hexadecimal, with an optional minus sign, that fits in `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let location = self.location();
        let is_negative = self.eat("-");
        let is_hex =
            self.text[self.at..].starts_with("0x") && self.byte(self.at + 2).is_ascii_hexdigit();
        let (start, radix) = if is_hex {
            (self.at + 2, 16)
        } else {
            (self.at, 10)
        };
        let end = self.scan(start, |byte| (byte as char).is_digit(radix));
        if end == start {
            return Err(self.expected("an integer"));
        }
        if self.byte(end) == b'.' {
            return Err(self.error("expected an integer, found a floating-point number"));
        }
        let magnitude = i128::from_str_radix(&self.text[start..end], radix).ok();
        self.advance_to(end);
        magnitude
            .and_then(|magnitude| {
                T::try_from(if is_negative { -magnitude } else { magnitude }).ok()
            })
            .ok_or_else(|| Diagnostic::error(location, "this integer is out of range"))
    }

    /// Whether the next token is a string literal.
    pub fn is_at_string(&self) -> bool {
        self.peek() == b'"'
    }

    /// The byte that the escape at `backslash` stands for, and the length of the escape.
    fn escape(&self, backslash: usize) -> Result<(u8, usize)> {
        let digit = |offset: usize| (self.byte(backslash + offset) as char).to_digit(16);
        match (self.byte(backslash + 1), digit(1), digit(2)) {
            (_, Some(high), Some(low)) => Ok(((high * 16 + low) as u8, 3)),
            (b'n', ..) => Ok((b'\n', 2)),
            (b't', ..) => Ok((b'\t', 2)),
            (same @ (b'"' | b'\\'), ..) => Ok((same, 2)),
            _ => {
                let message = r#"an escape is \n, \t, \", \\ or two hexadecimal digits"#;
                Err(Diagnostic::error(self.source.location(backslash), message))
            }
        }
    }

    /// Takes a string literal and undoes its escapes.
    pub fn bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        if !self.is_at_string() {
            return Err(self.expected("a string"));
        }

        let text = self.text.as_bytes();
        let mut unescaped = Vec::new();
        let mut start = self.at + 1;
        loop {
            let end = memchr::memchr3(b'"', b'\\', b'\n', &text[start..])
                .map_or(text.len(), |n| start + n);
            match self.byte(end) {
                b'"' => {
                    self.advance_to(end + 1);
                    if unescaped.is_empty() {
                        return Ok(Cow::Borrowed(&text[start..end]));
                    }
                    unescaped.extend_from_slice(&text[start..end]);
                    return Ok(Cow::Owned(unescaped));
                }
                b'\\' => {
                    unescaped.extend_from_slice(&text[start..end]);
                    let (byte, length) = self.escape(end)?;
                    unescaped.push(byte);
                    start = end + length;
                }
                _ => {
                    let hint = strays::hint(self.text[start..end].chars());
                    return Err(
                        self.error(format_args!("this string does not end on its line{hint}"))
                    );
                }
            }
        }
    }

    /// Takes a string literal that is UTF-8.
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let location = self.location();
        let text = match self.bytes()? {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
            Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
        };
        text.ok_or_else(|| Diagnostic::error(location, "this string must be valid UTF-8"))
    }

    /// Takes a keyword or a string literal.
    pub fn name(&mut self) -> Result<Ident> {
        if self.is_at_string() {
            return Ok(Ident::new(&self.string()?));
        }
        self.keyword()
            .map(Ident::new)
            .map_err(|_| self.expected("a name"))
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Ident> {
        let first = self.byte(self.at + 1);
        if self.peek() != b'@' || !(first == b'"' || starts_keyword(first)) {
            return Err(self.expected("a symbol such as '@name'"));
        }
        self.at += 1;
        self.name()
    }

    /// Runs `parse` one level deeper, or fails past [`MAX_NESTING`]. Syntax that can hold itself
    /// needs this, so that no text overflows the stack.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.enter()?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    #[inline]
    pub(super) fn enter(&mut self) -> Result {
        if self.depth >= MAX_NESTING {
            return Err(self.error(format_args!(
                "this nests deeper than the limit of {MAX_NESTING} levels"
            )));
        }
        self.depth += 1;
        Ok(())
    }
}

/// Gives a parser its lists, whose items are read by a closure on that same parser.
macro_rules! list_methods {
    () => {
        /// Takes one or more items with commas between them.
        pub fn separated<T>(
            &mut self,
            mut item: impl FnMut(&mut Self) -> Result<T>,
        ) -> Result<Vec<T>> {
            let mut items = vec![item(self)?];
            while self.eat(",") {
                items.push(item(self)?);
            }
            Ok(items)
        }

        /// Takes `open`, any number of items with commas between them, and `close`.
        pub fn list<T>(
            &mut self,
            open: &str,
            close: &str,
            item: impl FnMut(&mut Self) -> Result<T>,
        ) -> Result<Vec<T>> {
            self.expect(open)?;
            let items = if self.is_at(close) {
                Vec::new()
            } else {
                self.separated(item)?
            };
            if self.eat(close) {
                Ok(items)
            } else {
                Err(self.expected(format_args!("',' or '{close}'")))
            }
        }
    };
}
pub(super) use list_methods;

impl Parser<'_> {
    list_methods!();
}
