//! Diagnostics as text: the place, the message, the source line and a caret.

use foldhash::HashSet;
use unicode_width::UnicodeWidthChar;

use crate::source::Position;
use crate::{Attribute, Context, Diagnostic, Location, LocationKind, Severity, Source};

/// The most bytes of a source line that are shown.
const WINDOW_BYTES: usize = 200;

/// The most bytes of a message that are shown. One may spell out a huge type.
const MESSAGE_BYTES: usize = 1 << 16;

/// The most "called from" notes for one location.
const MAX_CALLERS: usize = 10;

impl Context {
    /// The file, line and column of `location`, or of the first file location inside it.
    /// Columns count bytes from 1.
    pub fn file_position(&self, location: Location) -> Option<Position> {
        match location.attribute() {
            Some(attribute) => first_position(attribute),
            None => location
                .in_source()
                .and_then(|(source, offset)| source.position(offset)),
        }
    }

    /// `diagnostic` and its notes for a person to read, with ANSI colours if `colour` is set.
    ///
    /// Each is a line `file:line:column: severity: message`, followed by the source line and a
    /// caret if that file is a living source. The text ends with a line break.
    pub fn render(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let mut page = Page {
            text: String::new(),
            colour,
        };
        self.render_onto(&mut page, diagnostic);
        page.text
    }

    fn render_onto(&self, page: &mut Page, diagnostic: &Diagnostic) {
        let location = diagnostic.location();
        let named = |position: Option<Position>| self.sources().named(position?.0);
        let position = self.file_position(location);
        let source = location
            .in_source()
            .map(|(source, _)| source)
            .filter(|source| source.has_text())
            .or_else(|| named(position));
        page.entry(
            position,
            source.as_deref(),
            diagnostic.severity(),
            diagnostic.message(),
        );
        for caller in location
            .attribute()
            .map(call_stack)
            .into_iter()
            .flatten()
            .skip(1)
            .map(Some)
        {
            page.entry(
                caller,
                named(caller).as_deref(),
                Severity::Note,
                "called from",
            );
        }
        diagnostic
            .notes()
            .iter()
            .for_each(|note| self.render_onto(page, note));
    }
}

fn first_position(location: Attribute) -> Option<Position> {
    // Aliases let a small text name one location exponentially often.
    let mut seen = HashSet::default();
    let mut pending = vec![location];
    while let Some(next) = pending.pop() {
        match next.as_location().filter(|_| seen.insert(next)) {
            Some(LocationKind::File {
                file,
                start: (line, column),
                ..
            }) => {
                return Some((file, line, column));
            }
            Some(LocationKind::Name(_, child)) => pending.extend(child),
            Some(LocationKind::CallSite(callee, caller)) => pending.extend([caller, callee]),
            Some(LocationKind::Fused(parts, _)) => pending.extend(parts.iter().rev()),
            Some(LocationKind::Unknown) | None => {}
        }
    }
    None
}

/// The first position in `location`, then those of its callers.
fn call_stack(location: Attribute) -> Vec<Position> {
    let is_in_file = |part: &Attribute| first_position(*part).is_some();
    let mut frames = Vec::new();
    let mut pending = vec![location];
    while let Some(next) = pending.pop().filter(|_| frames.len() <= MAX_CALLERS) {
        match next.as_location() {
            Some(LocationKind::Name(_, child)) => pending.extend(child),
            Some(LocationKind::CallSite(callee, caller)) => {
                pending.extend([caller, callee].into_iter().filter(is_in_file));
            }
            Some(LocationKind::Fused(parts, _)) => {
                pending.extend(parts.into_iter().find(is_in_file))
            }
            _ => frames.extend(first_position(next)),
        }
    }
    frames
}

struct Page {
    text: String,
    colour: bool,
}

impl Page {
    /// Adds `text` in the ANSI style `style`.
    fn styled(&mut self, style: &str, text: &str) {
        if self.colour {
            self.text.extend(["\x1b[", style, "m", text, "\x1b[0m"]);
        } else {
            self.text.push_str(text);
        }
    }

    fn entry(
        &mut self,
        position: Option<Position>,
        source: Option<&Source>,
        severity: Severity,
        message: &str,
    ) {
        let (file, line, column) = position.unwrap_or_else(|| ("<unknown>".into(), 0, 0));
        let style = match severity {
            Severity::Error => "1;31",
            Severity::Warning => "1;35",
            Severity::Remark => "1;34",
            Severity::Note => "1;36",
        };
        self.styled("1", &format!("{file}:{line}:{column}: "));
        self.styled(style, &format!("{severity}: "));
        self.styled("1", &message[..message.floor_char_boundary(MESSAGE_BYTES)]);
        self.text.push_str(if message.len() > MESSAGE_BYTES {
            "..."
        } else {
            ""
        });
        self.text.push('\n');
        if let Some(text) = source.and_then(|source| source.line(line)) {
            self.excerpt(text, column.saturating_sub(1) as usize, style);
        }
    }

    /// Adds the part of `line` around byte `offset`, and a caret below that byte.
    fn excerpt(&mut self, line: &str, offset: usize, style: &str) {
        let offset = line.floor_char_boundary(offset);
        let start = offset
            .saturating_sub(WINDOW_BYTES / 2)
            .min(line.len().saturating_sub(WINDOW_BYTES));
        let end = line.ceil_char_boundary(start + WINDOW_BYTES);
        let start = line.floor_char_boundary(start);

        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" }.chars();
        // A control character could move the cursor, or start an escape sequence.
        let visible = |next: char| {
            if next.is_control() && next != '\t' {
                '\u{fffd}'
            } else {
                next
            }
        };
        let before = ellipsis(start > 0)
            .chain(line[start..offset].chars())
            .map(visible);
        let after = line[offset..end]
            .chars()
            .map(visible)
            .chain(ellipsis(end < line.len()));

        self.text.extend(before.clone().chain(after).chain(['\n']));
        self.text.extend(before.flat_map(|above| match above {
            '\t' => std::iter::repeat_n('\t', 1),
            _ => std::iter::repeat_n(' ', above.width().unwrap_or(1)),
        }));
        self.styled(style, "^");
        self.text.push('\n');
    }
}
