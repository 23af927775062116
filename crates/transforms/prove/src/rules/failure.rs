//! Why a rule is not proved.

use crate::symbolic::Obstacle;

pub(super) enum Failure {
    Refuted(String),
    /// Why there is no proof.
    Open(String),
}

impl From<Obstacle> for Failure {
    fn from(obstacle: Obstacle) -> Self {
        Self::Open(obstacle.0)
    }
}

impl From<&str> for Failure {
    fn from(reason: &str) -> Self {
        Self::Open(reason.to_owned())
    }
}

pub(super) type Attempt<T> = Result<T, Failure>;
