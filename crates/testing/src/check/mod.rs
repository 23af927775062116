//! A matcher for the directives of LLVM's FileCheck.

mod directive;
mod matcher;
mod number_format;
mod numeric;
mod pattern;
mod regex;
mod search;
mod variables;

use std::fmt;

pub(crate) use directive::{Checks, mentions_prefix};

pub(crate) const DEFAULT_PREFIX: &str = "CHECK";

/// Matches `input` against the `CHECK` lines in `checks`.
///
/// | Directive | The pattern must be |
/// |---|---|
/// | `CHECK:` | after the previous match |
/// | `CHECK-NEXT:`, `CHECK-SAME:` | on the line after, or the line of, the previous match |
/// | `CHECK-EMPTY:` | left out: the next line is empty |
/// | `CHECK-COUNT-3:` | found three times in turn |
/// | `CHECK-NOT:` | nowhere between the matches around it |
/// | `CHECK-DAG:` | found in any order with its neighbours, without overlapping them |
/// | `CHECK-LABEL:` | found first; other checks stay between their labels |
/// | `COM:` | anything: the rest of the line is a comment |
///
/// A pattern is text to find, with every run of blanks counting as one space. Unless the directive
/// is written as in `CHECK{LITERAL}:`, it may hold these:
///
/// | Form | Matches |
/// |---|---|
/// | `{{regex}}` | A POSIX extended regular expression, over bytes. The longest match counts. Only `[[:space:]]` and `[[:cntrl:]]` match a line break, and `\d` is the letter. |
/// | `[[NAME:regex]]`, `[[NAME]]` | The same, and remembers the text; that text again. |
/// | `[[#N:]]`, `[[#]]` | A number, which the first remembers. |
/// | `[[#N+1]]`, `[[#M:mul(N,2)]]`, `[[#@LINE-1]]` | The value of an expression of `+`, `-`, `add`, `sub`, `mul`, `div`, `min` and `max`. |
/// | `[[#%#.8x,N:]]` | A number in a format: `%u`, `%d`, `%x` or `%X`, with `#` for `0x` and `.8` for at least 8 digits. |
///
/// Having no checks, a misspelt directive and empty input are errors too. So is what FileCheck has
/// beyond this: numbered back-references such as `\1`, named collating elements, anchors inside a
/// counted repetition or in a variable that its own line uses, and numbers of more than 128 bits.
///
/// ```
/// let checks = "CHECK: [[X:%[0-9]+]] = load \n CHECK-NEXT: return [[X]]";
/// assert!(laminir_testing::check(checks, "%0 = load\nreturn %0").is_ok());
/// assert!(laminir_testing::check(checks, "%0 = load\nreturn %1").is_err());
/// ```
pub fn check(checks: &str, input: &str) -> Result<(), CheckError> {
    Checks::parse(checks, &[DEFAULT_PREFIX.to_owned()], &[])?.run(input)
}

/// Why [`check`] failed. It displays the check's line and the place in the input.
pub struct CheckError(String);

impl CheckError {
    fn at(line: usize, text: &str, problem: impl fmt::Display) -> Self {
        Self(format!("line {line}: {problem}\n    {}", text.trim()))
    }
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that `unwrap` gives a readable report.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CheckError {}

/// Replaces each run of spaces and tabs with one space, and CRLF with a line feed.
fn fold_blanks(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            ' ' | '\t' if folded.ends_with(' ') => {}
            '\t' => folded.push(' '),
            other => folded.push(other),
        }
    }
    folded
}
