//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units, and whose
//! lines end with `\n`, `\r\n` or `\r`.

use std::ops::Range;

use lsp_types::{Position, TextDocumentContentChangeEvent};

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
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut units = 0;
        for (length, character) in self.text[start..].char_indices() {
            units += character.len_utf16();
            if units > position.character as usize || matches!(character, '\n' | '\r') {
                return start + length;
            }
        }
        self.text.len()
    }

    fn position(&self, offset: usize) -> Position {
        let mut offset = self.text.floor_char_boundary(offset);
        // No position lies between the two characters that end a line.
        if self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n') {
            offset -= 1;
        }
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.text[self.starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}

/// `text` after one of the protocol's changes.
pub fn apply_change(text: String, change: TextDocumentContentChangeEvent) -> String {
    let Some(range) = change.range else {
        return change.text;
    };
    let mut lines = Lines::new(text);
    let start = lines.offset(range.start);
    let end = lines.offset(range.end).max(start);
    lines.text.replace_range(start..end, &change.text);
    lines.text
}
