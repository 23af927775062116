//! Errors, warnings and remarks, as values.

mod render;

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use crate::{Location, OwnedLocation};

/// The result of work that can end in one located error.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Severity {
    /// The work cannot be finished.
    Error,
    /// The work was done, but something is probably not as meant.
    Warning,
    /// Says what the compiler did, or why it did not.
    Remark,
    /// Adds to another diagnostic.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        })
    }
}

/// A message about a place in the source, with notes about other places.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Fields>);

#[derive(Clone, Debug)]
struct Fields {
    severity: Severity,
    location: OwnedLocation,
    message: String,
    notes: Vec<Diagnostic>,
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl Diagnostic {
    /// A diagnostic with no notes.
    #[cold]
    pub fn new(severity: Severity, location: Location, message: impl fmt::Display) -> Self {
        Self(Box::new(Fields {
            severity,
            location: location.into(),
            message: message.to_string(),
            notes: Vec::new(),
            cause: None,
        }))
    }

    /// An error with no notes.
    pub fn error(location: Location, message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, location, message)
    }

    /// Adds a note.
    #[must_use]
    pub fn note(mut self, location: Location, message: impl fmt::Display) -> Self {
        self.0
            .notes
            .push(Self::new(Severity::Note, location, message));
        self
    }

    /// Keeps the error that has led to this one, as its [`source`](Error::source).
    #[must_use]
    pub fn caused_by(mut self, cause: impl Error + Send + Sync + 'static) -> Self {
        self.0.cause = Some(Arc::new(cause));
        self
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The place that it is about.
    pub fn location(&self) -> Location {
        *self.0.location
    }

    /// The text, without place or severity.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The notes, in the order in which they were added.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity(), self.message())
    }
}

impl Error for Diagnostic {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&**self.0.cause.as_ref()?)
    }
}

/// `; did you mean 'x'?` for the candidate closest to `name`, or nothing if none is close.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    // The distance takes quadratic time.
    const LONGEST_COMPARED: usize = 200;
    if name.len() > LONGEST_COMPARED {
        return String::new();
    }
    let near = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 8);
    let closest = near
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .min();
    match closest {
        Some((distance, candidate)) if distance <= name.len().div_ceil(3) => {
            format!("; did you mean '{candidate}'?")
        }
        _ => String::new(),
    }
}
