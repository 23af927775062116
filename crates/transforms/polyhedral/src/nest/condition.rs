//! Conditions on polynomials.

use crate::Polynomial;

/// That a polynomial is at least zero, or is zero.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Condition {
    pub polynomial: Polynomial,
    pub is_equation: bool,
}

impl Condition {
    pub fn non_negative(polynomial: Polynomial) -> Self {
        Self {
            polynomial,
            is_equation: false,
        }
    }

    /// The ways for it to fail.
    fn opposites(&self) -> Option<Vec<Self>> {
        let beyond = |sign| {
            Polynomial::from(-1)
                .plus_multiple(&self.polynomial, sign)
                .map(Self::non_negative)
        };
        [-1].into_iter()
            .chain(self.is_equation.then_some(1))
            .map(beyond)
            .collect()
    }
}

/// Alternatives, each a list of conditions, of which one holds whenever something happens.
#[derive(Clone, Debug)]
pub(crate) struct Cases {
    pub all: Vec<Vec<Condition>>,
    /// Whether it happens whenever one holds. Then no two hold at once.
    pub is_exact: bool,
}

const MAX_CASES: usize = 8;

impl From<Condition> for Cases {
    fn from(condition: Condition) -> Self {
        Self::all_of([Some(condition)])
    }
}

impl Cases {
    pub fn always() -> Self {
        Self::all_of([])
    }

    pub fn unknown() -> Self {
        Self::all_of([None])
    }

    /// `None` stands for a condition that is not known.
    pub fn all_of(conditions: impl IntoIterator<Item = Option<Condition>>) -> Self {
        let mut is_exact = true;
        let known = conditions
            .into_iter()
            .inspect(|condition| is_exact &= condition.is_some())
            .flatten();
        Self {
            all: vec![known.collect()],
            is_exact,
        }
    }

    pub fn not_all_of(conditions: &[Option<Condition>]) -> Self {
        let mut all = Vec::new();
        let mut earlier = Vec::new();
        for condition in conditions {
            let Some(opposites) = condition.as_ref().and_then(Condition::opposites) else {
                return Self::unknown();
            };
            all.extend(
                opposites
                    .into_iter()
                    .map(|opposite| [&earlier[..], &[opposite]].concat()),
            );
            earlier.extend(condition.clone());
        }
        Self {
            all,
            is_exact: true,
        }
        .or(Self {
            all: Vec::new(),
            is_exact: true,
        })
    }

    pub fn and(&self, other: &Self) -> Self {
        if self.all.len() * other.all.len() > MAX_CASES {
            return Self {
                is_exact: false,
                ..self.clone()
            };
        }
        let all = self.all.iter().flat_map(|ours| {
            other
                .all
                .iter()
                .map(move |theirs| [&ours[..], theirs].concat())
        });
        Self {
            all: all.collect(),
            is_exact: self.is_exact && other.is_exact,
        }
    }

    /// For two that never hold at once.
    pub fn or(mut self, other: Self) -> Self {
        self.all.extend(other.all);
        if self.is_exact && other.is_exact && self.all.len() <= MAX_CASES {
            self
        } else {
            Self::unknown()
        }
    }

    /// The same without the conditions that fail `test`.
    pub fn retain(self, test: impl Fn(&Condition) -> bool) -> Self {
        match &self.all[..] {
            _ if self.all.iter().flatten().all(&test) => self,
            [only] => Self::all_of(
                only.iter()
                    .map(|condition| test(condition).then(|| condition.clone())),
            ),
            _ => Self::unknown(),
        }
    }

    /// As a fact about parameters, which need not be the whole truth.
    pub fn into_context(self) -> Self {
        if self.all.len() == 1 {
            Self {
                is_exact: true,
                ..self
            }
        } else {
            Self::always()
        }
    }
}
