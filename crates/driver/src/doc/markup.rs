//! Putting any text into Markdown, so that it stays text.

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text
        .split(|next| next != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A code span, or nothing for no text.
pub fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let fence = fence(text, 1);
    // Markdown drops one space at each end, and a blank line would end the span.
    let padding = if text.contains('`') { " " } else { "" };
    format!(
        "{fence}{padding}{}{padding}{fence}",
        text.replace(['\r', '\n'], " ")
    )
}

pub fn code_block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Markdown as the cell of a table.
pub fn cell(markdown: &str) -> String {
    let line = markdown.trim().replace('\n', " ").replace('|', "\\|");
    let mut cell = String::new();
    // The length of the run of backticks that opened the current code span.
    let mut open = None;
    for run in line
        .chars()
        .collect::<Vec<_>>()
        .chunk_by(|left, right| left == right)
    {
        match (run[0], open) {
            ('`', None) => open = Some(run.len()),
            ('`', Some(length)) if length == run.len() => open = None,
            // Outside code, it would start a tag.
            ('<', None) => {
                cell += &"\\<".repeat(run.len());
                continue;
            }
            _ => {}
        }
        cell.extend(run);
    }
    cell
}

#[test]
fn backticks_stay_inside() {
    assert_eq!(code("i32"), "`i32`");
    assert_eq!(code("`a``\n\nb"), "``` `a``  b ```");
    assert_eq!(code_block("mlir", "```"), "````mlir\n```\n````");
    assert_eq!(
        cell(&format!("a<b {} c<d|", code("e`<f"))),
        r"a\<b `` e`<f `` c\<d\|"
    );
}
