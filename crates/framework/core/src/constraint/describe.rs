//! A constraint in words, to follow "must be".

use std::fmt;

use super::{Bindings, ConstraintTree};
use crate::Sort;

impl ConstraintTree {
    /// The set in words, where a variable that is bound reads as what it stands for.
    pub(super) fn describe_under(&self, bindings: &Bindings) -> String {
        let list = |sets: &[Self], separator| {
            let words: Vec<_> = sets.iter().map(|it| it.describe_part(bindings)).collect();
            words.join(separator)
        };
        match self {
            Self::Any => "anything".to_owned(),
            Self::Is(only) => only.to_string(),
            Self::Base(sort, name) => describe_base(*sort, name),
            Self::Parametric(..) if let Some(only) = self.only_member(bindings) => only.to_string(),
            Self::Parametric(base, sets) => {
                let mut words = describe_base(base.sort(), base.name());
                let narrowed = base.parameter_names().zip(sets);
                let narrowed = narrowed.filter(|(_, set)| !matches!(set, Self::Any));
                for (index, (name, set)) in narrowed.enumerate() {
                    let link = if index == 0 { "whose" } else { "and whose" };
                    words += &format!(" {link} '{name}' is {}", set.describe_part(bindings));
                }
                words
            }
            Self::AnyOf(sets) => list(sets, " or "),
            Self::AllOf(sets) => list(sets, " and "),
            Self::Variable(name, _) if let Some(bound) = bindings.get(*name) => bound.to_string(),
            Self::Variable(name, set) => {
                format!("{} (call it {name})", set.describe_part(bindings))
            }
            Self::Predicate(words, _) | Self::Named(words, _) => words.clone(),
        }
    }

    /// The same, in parentheses if it could otherwise merge with the words around it.
    fn describe_part(&self, bindings: &Bindings) -> String {
        let words = self.describe_under(bindings);
        match self {
            Self::AnyOf(sets) | Self::AllOf(sets) if sets.len() > 1 => format!("({words})"),
            _ => words,
        }
    }
}

fn describe_base(sort: Sort, name: &str) -> String {
    format!("a {}{name}", sort.sigil())
}

impl fmt::Display for ConstraintTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe_under(&Bindings::default()))
    }
}
