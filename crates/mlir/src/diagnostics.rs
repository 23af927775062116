//! Upstream's diagnostics and locations, as ours.

use laminir::{Attribute, Diagnostic, LocationKind, Severity};
use melior::diagnostic::DiagnosticSeverity;

pub(crate) fn diagnostic(theirs: &melior::diagnostic::Diagnostic) -> Diagnostic {
    let severity = match theirs.severity() {
        DiagnosticSeverity::Error => Severity::Error,
        DiagnosticSeverity::Warning => Severity::Warning,
        DiagnosticSeverity::Remark => Severity::Remark,
        DiagnosticSeverity::Note => Severity::Note,
    };
    let notes = (0..theirs.note_count()).filter_map(|index| theirs.note(index).ok());
    // This one shows the op in the generic form, where ours show its source.
    let notes = notes.filter(|note| !note.to_string().starts_with("see current operation"));
    notes.fold(Diagnostic::new(severity, location(theirs.location()).into(), theirs), |ours, note| {
        ours.note(location(note.location()).into(), note)
    })
}

pub(crate) fn location(theirs: melior::ir::Location) -> LocationKind {
    let child = |child| Attribute::from(location(child));
    if theirs.is_file_line_col_range() {
        let place = |line: usize, column: usize| (line as u32, column as u32);
        LocationKind::File {
            file: theirs.file_line_col_range_filename().as_string_ref().as_str().unwrap_or("?").into(),
            start: place(theirs.file_line_col_range_start_line(), theirs.file_line_col_range_start_column()),
            end: place(theirs.file_line_col_range_end_line(), theirs.file_line_col_range_end_column()),
        }
    } else if theirs.is_name() {
        let name = theirs.name_value().as_string_ref().as_str().unwrap_or("?").into();
        LocationKind::Name(name, Some(child(theirs.name_child_location())))
    } else if theirs.is_call_site() {
        LocationKind::CallSite(child(theirs.call_site_callee()), child(theirs.call_site_caller()))
    } else if theirs.is_fused() {
        let parts = (0..theirs.fused_num_locations()).map(|index| child(theirs.fused_location(index)));
        LocationKind::Fused(parts.collect(), None)
    } else {
        LocationKind::Unknown
    }
}
