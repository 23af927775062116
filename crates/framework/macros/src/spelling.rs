//! The text of tokens as their author wrote it, for reference pages and messages.

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// `tokens` on one line, with a space wherever the source has white space between two.
pub fn spelling(tokens: &impl ToTokens) -> String {
    let mut speller = Speller::default();
    speller.stream(tokens.to_token_stream());
    speller.text
}

#[derive(Default)]
struct Speller {
    text: String,
    previous_end: Option<LineColumn>,
}

impl Speller {
    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                self.word(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => {
                    self.stream(group.stream());
                    continue;
                }
            };
            self.word(open, group.span_open());
            self.stream(group.stream());
            self.word(close, group.span_close());
        }
    }

    fn word(&mut self, word: &str, span: Span) {
        // The characters of `::` or `=>` may share one span, so they can overlap.
        let start = span.start();
        let end = span.end();
        let is_apart = self
            .previous_end
            .is_some_and(|previous| previous != start && previous != end);
        let is_padding = self.text.ends_with(['(', '[']) || matches!(word, ")" | "]");
        if is_apart && !is_padding && !word.starts_with('.') || is_apart && self.is_range(word) {
            self.text.push(' ');
        }
        self.text.push_str(word);
        self.previous_end = Some(end);
    }

    /// Whether a dot starts `..`, rather than a method call on a new line.
    fn is_range(&self, word: &str) -> bool {
        word == "." && self.text.ends_with([',', '{'])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn spaces_are_kept_and_lines_are_joined() {
        let cases = [
            ("a::B(x, -1) if !f(&x)? => y", "a::B(x, -1) if !f(&x)? => y"),
            ("Op { x: y, .. }", "Op { x: y, .. }"),
            ("f(\n  a,\n  b\n)\n  .g()", "f(a, b).g()"),
        ];
        for (source, expected) in cases {
            let tokens: proc_macro2::TokenStream = source.parse().unwrap();
            assert_eq!(super::spelling(&tokens), expected);
        }
    }
}
