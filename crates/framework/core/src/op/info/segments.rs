//! Which of an op's operands or results belong to which field.

use std::ops::Range;

use super::{Arity, ValueField};
use crate::{Attribute, Property};

/// Cuts a flat list of operands or results into the fields that an op declares.
#[derive(Clone, Copy)]
pub struct Segments {
    fields: &'static [ValueField],
    /// The length of every field, where a property gives them.
    sizes: Option<&'static [i32]>,
    /// Otherwise, the length of each field that is optional or variadic.
    shared_size: usize,
}

impl Segments {
    /// `None` if `count` values cannot fill the fields. `sizes` is the property, if the op has one.
    #[inline]
    pub(crate) fn new(
        fields: &'static [ValueField],
        count: usize,
        sizes: Option<Option<Attribute>>,
    ) -> Option<Self> {
        let fixed = fields
            .iter()
            .take_while(|field| field.arity == Arity::One)
            .count();
        match &fields[fixed..] {
            [] => (count == fixed).then_some(Self {
                fields,
                sizes: None,
                shared_size: 1,
            }),
            [last] if last.arity == Arity::Many && sizes.is_none() => Some(Self {
                fields,
                sizes: None,
                shared_size: count.checked_sub(fixed)?,
            }),
            _ => Self::variable(fields, count, sizes),
        }
    }

    fn variable(
        fields: &'static [ValueField],
        count: usize,
        sizes: Option<Option<Attribute>>,
    ) -> Option<Self> {
        let mut segments = Self {
            fields,
            sizes: None,
            shared_size: 0,
        };
        let variable = fields
            .iter()
            .filter(|field| field.arity != Arity::One)
            .count();
        match sizes {
            Some(sizes) => {
                let sizes = <[i32]>::decode(sizes?)?;
                let is_well_formed =
                    sizes.len() == fields.len() && sizes.iter().all(|&size| size >= 0);
                segments.sizes = Some(is_well_formed.then_some(sizes)?);
            }
            None if variable == 1 => {
                segments.shared_size = (count + 1).checked_sub(fields.len())?
            }
            None => segments.shared_size = (count + variable).checked_sub(fields.len())? / variable,
        }
        let mut total = 0;
        for (index, field) in fields.iter().enumerate() {
            let size = segments.size(index);
            total += size;
            if field.arity != Arity::Many && size > 1 || field.arity == Arity::One && size == 0 {
                return None;
            }
        }
        (total == count).then_some(segments)
    }

    #[inline]
    pub(crate) fn size(self, field: usize) -> usize {
        match self.sizes {
            Some(sizes) => sizes[field] as usize,
            None if self.fields[field].arity == Arity::One => 1,
            None => self.shared_size,
        }
    }

    #[inline]
    pub fn range(self, field: usize) -> Range<usize> {
        if self.sizes.is_none() && self.shared_size == 1 {
            return field..field + 1;
        }
        let start = (0..field).map(|before| self.size(before)).sum();
        start..start + self.size(field)
    }
}
