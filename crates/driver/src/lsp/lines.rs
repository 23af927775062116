//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units, and whose
//! lines end with `\n`, `\r\n` or `\r`.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::{Value, json};

pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
            .filter(|&at| !text[at..].starts_with("\r\n"));
        Self {
            starts: [0].into_iter().chain(ends.map(|end| end + 1)).collect(),
            text,
        }
    }

    /// A position past the end of a line or of the text means that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let line = position["line"].as_u64()?;
        let column = position["character"].as_u64()?;
        let Some(&start) = self.starts.get(line as usize) else {
            return Some(self.text.len());
        };
        let mut units = 0;
        let is_there = |found: char| {
            units += found.len_utf16() as u64;
            units > column || matches!(found, '\n' | '\r')
        };
        Some(
            self.text[start..]
                .find(is_there)
                .map_or(self.text.len(), |length| start + length),
        )
    }

    fn position(&self, offset: usize) -> Value {
        let offset = self.text.floor_char_boundary(offset);
        // No position lies between the two characters that end a line.
        let offset = offset
            - usize::from(
                self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n'),
            );
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.starts[line]..offset].encode_utf16().count() })
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }
}

/// An editor's text may hold half of a surrogate pair. To refuse that change would put all later
/// ones out of step, so its escape becomes that of U+FFFD, which is one unit too.
pub fn without_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
            .expect("the pattern is valid")
    });
    ESCAPE.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| br"\ufffd").to_vec()
    })
}

/// `text` after one of the protocol's changes.
pub fn apply_change(text: String, change: &Value) -> Option<String> {
    let new = change["text"].as_str()?;
    let range = &change["range"];
    if range.is_null() {
        return Some(new.to_owned());
    }
    let mut lines = Lines::new(text);
    let start = lines.offset(&range["start"])?;
    let end = lines.offset(&range["end"])?;
    lines.text.replace_range(start..end.max(start), new);
    Some(lines.text)
}
