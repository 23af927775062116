//! Whether a loop is long enough for a transformation to pay.

use laminir_presburger::Linear;

use super::Threshold;

pub(super) enum Length {
    TooShort,
    /// Or nothing simple says.
    LongEnough,
    DependsOn(Threshold),
}

/// Whether `variable` takes at least `trips` values under `constraints`, whose first `parameters`
/// variables are the parameters.
pub(super) fn length(
    constraints: &[Linear],
    parameters: usize,
    variable: usize,
    trips: i64,
) -> Length {
    let bound = |sign: i64| {
        let is_bound = |row: &&Linear| {
            row.coefficient(variable) == sign
                && row.terms().all(|(at, _)| at == variable || at < parameters)
        };
        constraints.iter().find(is_bound)
    };
    let (Some(lower), Some(upper)) = (bound(1), bound(-1)) else {
        return Length::LongEnough;
    };
    let span = lower + upper;
    let least = (trips - 1).saturating_sub(span.constant());
    match span.terms().collect::<Vec<_>>()[..] {
        [] if least > 0 => Length::TooShort,
        [(parameter, 1)] => Length::DependsOn(Threshold { parameter, least }),
        _ => Length::LongEnough,
    }
}

impl Length {
    pub fn threshold(self) -> Option<Threshold> {
        match self {
            Self::DependsOn(threshold) => Some(threshold),
            _ => None,
        }
    }
}
