//! The names that IRDL allows for dialects, definitions and their fields.

/// Why `name` is not allowed, in words that follow it.
pub fn fault(name: &str) -> Option<&'static str> {
    let is_allowed = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '_';
    if name.is_empty() {
        Some("is empty")
    } else if !name.chars().all(is_allowed) {
        Some("may have only lower-case letters, digits and underscores")
    } else if name.starts_with('_') || name.contains("__") {
        Some("may have an underscore only after a letter or a digit")
    } else {
        None
    }
}

/// As [`fault`], for the name of a dialect.
pub fn dialect_fault(name: &str) -> Option<&'static str> {
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return Some("may not start with a digit");
    }
    fault(name)
}
