//! Why a pipeline cannot be built, and where in its text.

use std::fmt;

use laminir_core::{Context, Diagnostic, Location};

/// Why a pipeline cannot be built. It displays its message alone.
#[derive(Clone, Debug)]
pub struct PipelineError {
    message: String,
    place: Option<Place>,
    /// The error at a place in a file, which takes that of `place`.
    in_file: Option<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Place {
    /// What a diagnostic calls the text.
    name: &'static str,
    text: String,
    offset: usize,
}

impl PipelineError {
    pub(super) fn new(message: String) -> Self {
        Self {
            message,
            place: None,
            in_file: None,
        }
    }

    pub(super) fn at(name: &'static str, text: &str, offset: usize, message: String) -> Self {
        Self {
            message,
            place: Some(Place {
                name,
                text: text.into(),
                offset,
            }),
            in_file: None,
        }
    }

    pub(super) fn or_in_file(self, in_file: Option<Diagnostic>) -> Self {
        Self { in_file, ..self }
    }

    /// The error at its place in the text of the pipeline or the options, which becomes a source of
    /// `context`, or else in the file that an option names.
    pub fn to_diagnostic(&self, context: &Context) -> Diagnostic {
        if let Some(error) = &self.in_file {
            return error.clone();
        }
        let locate = |place: &Place| {
            let source = context.add_source(place.name, &*place.text).ok()?;
            Some(Diagnostic::error(
                source.location(place.offset),
                &self.message,
            ))
        };
        let located = self.place.as_ref().and_then(locate);
        located.unwrap_or_else(|| Diagnostic::error(Location::UNKNOWN, &self.message))
    }
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}
