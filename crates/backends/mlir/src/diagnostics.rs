//! Upstream's diagnostics and locations, as ours.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use laminir::{Attribute, Diagnostic, LocationKind, Severity};
use melior::diagnostic::DiagnosticSeverity;
use melior::ir::Location;
use mlir_sys::*;

use crate::text;

/// What a context has reported. Its handler runs on upstream's threads if a user turns those on.
#[derive(Default)]
pub(crate) struct Reports(Mutex<Vec<Diagnostic>>);

impl Reports {
    /// Starts to collect all that `context` reports, so that it prints nothing.
    pub fn of(context: &melior::Context) -> Arc<Self> {
        unsafe extern "C" fn keep(
            theirs: MlirDiagnostic,
            reports: *mut c_void,
        ) -> MlirLogicalResult {
            // SAFETY: the context holds a count of `reports`, and the diagnostic is alive during
            // the call.
            let (reports, ours) = unsafe { (&*reports.cast::<Reports>(), diagnostic(theirs)) };
            reports.lock().push(ours);
            MlirLogicalResult { value: 1 }
        }
        unsafe extern "C" fn release(reports: *mut c_void) {
            // SAFETY: the context calls this once, when it is destroyed.
            drop(unsafe { Arc::from_raw(reports.cast::<Reports>()) });
        }
        let reports = Arc::<Self>::default();
        let shared = Arc::into_raw(reports.clone()).cast_mut().cast();
        // SAFETY: both callbacks take `shared` for what it is.
        unsafe {
            mlirContextAttachDiagnosticHandler(context.to_raw(), Some(keep), shared, Some(release))
        };
        reports
    }

    pub fn lock(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// # Safety
///
/// `theirs` must be alive, as it is only while a handler runs.
unsafe fn diagnostic(theirs: MlirDiagnostic) -> Diagnostic {
    // SAFETY: the caller vouches for the diagnostic, which owns its notes.
    unsafe {
        let read = |part| {
            let place = location(Location::from_raw(mlirDiagnosticGetLocation(part)));
            (
                place.into(),
                text::printed(|callback, data| mlirDiagnosticPrint(part, callback, data)).1,
            )
        };
        let severity = match DiagnosticSeverity::try_from(mlirDiagnosticGetSeverity(theirs)) {
            Ok(DiagnosticSeverity::Warning) => Severity::Warning,
            Ok(DiagnosticSeverity::Remark) => Severity::Remark,
            Ok(DiagnosticSeverity::Note) => Severity::Note,
            Ok(DiagnosticSeverity::Error) | Err(_) => Severity::Error,
        };
        let (place, message) = read(theirs);
        let notes = (0..mlirDiagnosticGetNumNotes(theirs))
            .map(|at| read(mlirDiagnosticGetNote(theirs, at)));
        // This one shows the op in the generic form, where ours show its source.
        let notes = notes.filter(|note| !note.1.starts_with("see current operation"));
        notes.fold(Diagnostic::new(severity, place, message), |ours, note| {
            ours.note(note.0, note.1)
        })
    }
}

pub(crate) fn location(theirs: Location) -> LocationKind {
    let child = |child| Attribute::from(location(child));
    // SAFETY: the identifier borrows its context.
    let name =
        |name: melior::ir::Identifier| unsafe { text::identifier(name.to_raw()) }.as_str().into();
    if theirs.is_file_line_col_range() {
        // Upstream's numbers are `unsigned`, as ours, though the C API returns them as `int`.
        let place = |line: usize, column: usize| (line as u32, column as u32);
        LocationKind::File {
            file: name(theirs.file_line_col_range_filename()),
            start: place(
                theirs.file_line_col_range_start_line(),
                theirs.file_line_col_range_start_column(),
            ),
            end: place(
                theirs.file_line_col_range_end_line(),
                theirs.file_line_col_range_end_column(),
            ),
        }
    } else if theirs.is_name() {
        LocationKind::Name(
            name(theirs.name_value()),
            Some(child(theirs.name_child_location())),
        )
    } else if theirs.is_call_site() {
        LocationKind::CallSite(
            child(theirs.call_site_callee()),
            child(theirs.call_site_caller()),
        )
    } else if theirs.is_fused() {
        // Melior's accessor copies all of the parts for each.
        let mut parts = vec![theirs.to_raw(); theirs.fused_num_locations()];
        // SAFETY: there is room for every part, and they are of the context of `theirs`.
        unsafe {
            mlirLocationFusedGetLocations(theirs.to_raw(), parts.as_mut_ptr());
            LocationKind::Fused(
                parts
                    .into_iter()
                    .map(|part| child(Location::from_raw(part)))
                    .collect(),
                None,
            )
        }
    } else {
        LocationKind::Unknown
    }
}
