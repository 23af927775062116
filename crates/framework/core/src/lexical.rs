//! The bytes that the names in MLIR's text are made of.

const fn byte_class(extra: &[u8]) -> [bool; 256] {
    let mut class = [false; 256];
    let mut at = 0;
    while at < 256 {
        class[at] = (at as u8).is_ascii_alphanumeric();
        at += 1;
    }
    at = 0;
    while at < extra.len() {
        class[extra[at] as usize] = true;
        at += 1;
    }
    class
}

/// The bytes that continue a keyword.
pub(crate) static KEYWORD_BYTES: [bool; 256] = byte_class(b"_$.");
/// The bytes that continue a name after `%`, `^`, `#` or `!`.
pub(crate) static SUFFIX_BYTES: [bool; 256] = byte_class(b"_$.-");

pub(crate) fn starts_keyword(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// The name, such as `%m`, whose sigil is at `start`.
pub(crate) fn value_name_at(text: &str, start: usize) -> &str {
    let rest = &text.as_bytes()[start + 1..];
    let is_number = rest.first().is_some_and(u8::is_ascii_digit);
    let continues = |&&byte: &&u8| {
        if is_number {
            byte.is_ascii_digit()
        } else {
            SUFFIX_BYTES[byte as usize]
        }
    };
    let length = rest.iter().take_while(continues).count();
    &text[start..=start + length]
}
