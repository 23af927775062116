//! Lists of indices of which some are integers and some are values.

use crate::{Attribute, Body, DYNAMIC, Fold, Result, Value, Verifier, ensure};

/// An index that is known at compile time, or else a value of type `index`.
///
/// An op stores a list of them as its values, and one integer for each item, which is [`DYNAMIC`]
/// in the place of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Mixed {
    /// Known at compile time.
    Static(i64),
    /// Known at run time.
    Dynamic(Value),
}

impl Mixed {
    /// The items of a stored list.
    pub fn join(values: &[Value], integers: &[i64]) -> Vec<Self> {
        let mut values = values.iter();
        let item = |&integer: &i64| {
            (integer == DYNAMIC)
                .then(|| values.next())
                .flatten()
                .map_or(Self::Static(integer), |&value| Self::Dynamic(value))
        };
        integers.iter().map(item).collect()
    }

    /// The values and integers that store a list.
    pub fn split(items: &[Self]) -> (Vec<Value>, Vec<i64>) {
        (
            items.iter().filter_map(|item| item.as_value()).collect(),
            items
                .iter()
                .map(|item| item.as_static().unwrap_or(DYNAMIC))
                .collect(),
        )
    }

    /// The integer, if it is static.
    pub fn as_static(self) -> Option<i64> {
        if let Self::Static(integer) = self {
            Some(integer)
        } else {
            None
        }
    }

    /// The value, if it is dynamic.
    pub fn as_value(self) -> Option<Value> {
        if let Self::Dynamic(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// The same index, made static if its value is a constant.
    pub fn folded(self, body: &Body) -> Self {
        let constant = self.as_value().and_then(|value| body.constant_int(value));
        constant
            .filter(|&constant| constant != DYNAMIC)
            .map_or(self, Self::Static)
    }
}

impl From<Mixed> for Fold {
    fn from(index: Mixed) -> Self {
        match index {
            Mixed::Static(integer) => Attribute::index(integer).into(),
            Mixed::Dynamic(value) => value.into(),
        }
    }
}

impl Verifier<'_> {
    /// Checks that a stored list of [`Mixed`] indices has `length` items. `what` names them, as in
    /// "sizes".
    pub fn expect_index_list(
        &self,
        what: &str,
        values: &[Value],
        integers: &[i64],
        length: usize,
    ) -> Result {
        ensure!(
            self,
            integers.len() == length,
            "needs {length} {what}, but has {}",
            integers.len()
        );
        let dynamic = integers
            .iter()
            .filter(|&&integer| integer == DYNAMIC)
            .count();
        ensure!(
            self,
            values.len() == dynamic,
            "has {dynamic} dynamic {what}, but {} values for them",
            values.len()
        );
        Ok(())
    }
}

impl From<i64> for Mixed {
    fn from(integer: i64) -> Self {
        Self::Static(integer)
    }
}

impl From<Value> for Mixed {
    fn from(value: Value) -> Self {
        Self::Dynamic(value)
    }
}
