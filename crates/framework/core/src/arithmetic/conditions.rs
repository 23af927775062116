//! When arithmetic gives poison, or has undefined behaviour.

use super::{Computed, Formula, Number, Scalar, Term};

/// Adds conditions to the value of a `computes` expression, as in
/// `lhs.udiv(rhs).outcome().undefined_if(&rhs.is_zero(), "divides by zero")`.
///
/// Undefined behaviour outweighs poison. Of two reasons for it that both hold, the one that is
/// added first is given.
pub trait Conditions<S>: From<S> {
    /// It is poison where `condition` holds, and the value means nothing there.
    #[must_use]
    fn poison_if(self, condition: &S) -> Self;

    /// It is poison where `condition` holds, because a flag's promise is broken. The folder may
    /// still use the value.
    #[must_use]
    fn flagged_if(self, condition: &S) -> Self;

    /// It has undefined behaviour where `condition` holds. `reason` follows the name of the op.
    #[must_use]
    fn undefined_if(self, condition: &S, reason: &'static str) -> Self;

    /// The result is defined, but there is no way to compute it in this type.
    #[must_use]
    fn unsupported(self) -> Self;
}

impl Conditions<Number> for Computed {
    #[inline(always)]
    fn poison_if(self, condition: &Number) -> Self {
        match self {
            Self::Number(_) | Self::Poison(_) if condition.holds() => Self::Poison(None),
            other => other,
        }
    }

    #[inline(always)]
    fn flagged_if(self, condition: &Number) -> Self {
        match self {
            Self::Number(value) if condition.holds() => Self::Poison(Some(value)),
            other => other,
        }
    }

    #[inline(always)]
    fn undefined_if(self, condition: &Number, reason: &'static str) -> Self {
        match self {
            Self::Undefined(_) => self,
            _ if condition.holds() => Self::Undefined(reason),
            _ => self,
        }
    }

    #[inline]
    fn unsupported(self) -> Self {
        Self::Unsupported
    }
}

impl Conditions<Term> for Formula {
    fn poison_if(mut self, condition: &Term) -> Self {
        self.poison.push(condition.clone());
        self
    }

    fn flagged_if(mut self, condition: &Term) -> Self {
        self.flagged.push(condition.clone());
        self
    }

    fn undefined_if(mut self, condition: &Term, reason: &'static str) -> Self {
        self.undefined.push((condition.clone(), reason));
        self
    }

    fn unsupported(mut self) -> Self {
        self.is_supported = false;
        self
    }
}

impl Formula {
    /// What it yields where symbol `i` is `symbols[i]`.
    pub fn evaluate(&self, symbols: &[Number]) -> Computed {
        let mut computed = self.value.evaluate(symbols).outcome();
        if !self.is_supported {
            computed = computed.unsupported();
        }
        for condition in &self.flagged {
            computed = computed.flagged_if(&condition.evaluate(symbols));
        }
        for condition in &self.poison {
            computed = computed.poison_if(&condition.evaluate(symbols));
        }
        for (condition, reason) in &self.undefined {
            computed = computed.undefined_if(&condition.evaluate(symbols), reason);
        }
        computed
    }
}
