//! Characters that editors, shells and web pages put into text, and that are hard to see there.

/// What `stray` is and what to do about it, if it is such a character.
pub(super) fn describe(stray: char) -> Option<String> {
    Some(match stray {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a non-breaking space; use a plain one".into(),
        '“' | '”' | '„' | '‘' | '’' => format!("the typographic quote {stray}; use \""),
        '–' | '—' | '−' => format!("the typographic dash {stray}; use -"),
        '\u{feff}' => "a byte order mark, which may only start the file".into(),
        '\u{1b}' => "a terminal's escape code".into(),
        '\0' => "a NUL byte, as in UTF-16 without a byte order mark; save the file as UTF-8".into(),
        _ => return None,
    })
}

/// Words to add to an error about `text`, if such a character is in it.
pub(super) fn hint(mut text: impl Iterator<Item = char>) -> String {
    text.find_map(describe)
        .map(|stray| format!(" (there is {stray})"))
        .unwrap_or_default()
}
