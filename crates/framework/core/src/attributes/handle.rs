//! The 31 bits of an [`Attribute`]. The commonest attributes fit into them whole, and the others
//! are entries of a table. Each attribute has only one encoding.

use std::num::NonZeroU32;

use crate::{Attribute, Ident, Type};

/// What the bits say.
#[derive(Clone, Copy)]
pub(super) enum Handle {
    /// An entry that is never freed.
    Interned(NonZeroU32),
    /// An entry that is freed with its last owner.
    Counted(u32),
    /// A short string.
    String(Ident),
    /// A reference of one name.
    Symbol(Ident),
    /// A small integer of one of the usual types.
    Integer(i64, Type),
}

const NUMBER_BITS: u32 = 28;

/// The numbers of entries and names stay below this.
pub(super) const NUMBER_LIMIT: u32 = 1 << NUMBER_BITS;

const INTERNED: u32 = 0;
const COUNTED: u32 = 1;
const STRING: u32 = 2;
const SYMBOL: u32 = 3;

/// Below this bit are the value, and then the number of the type.
const INTEGER_BIT: u32 = 1 << 30;
const VALUE_BITS: u32 = 27;
const TYPE_BITS: u32 = 3;

impl Handle {
    /// The handle of an integer, if that fits into one.
    #[inline]
    pub fn of_integer(value: i64, ty: Type) -> Option<Self> {
        let bound = 1 << (VALUE_BITS - 1);
        let fits = ty.0 <= Type::INDEX.0 && (-bound..bound).contains(&value);
        fits.then_some(Self::Integer(value, ty))
    }
}

impl From<Handle> for Attribute {
    #[inline]
    fn from(handle: Handle) -> Self {
        let tagged = |tag: u32, number: u32| {
            assert!(number < NUMBER_LIMIT, "too many attributes or names");
            tag << NUMBER_BITS | number
        };
        let bits = match handle {
            Handle::Interned(number) => tagged(INTERNED, number.get()),
            Handle::Counted(number) => tagged(COUNTED, number),
            Handle::String(name) => tagged(STRING, name.0.get()),
            Handle::Symbol(name) => tagged(SYMBOL, name.0.get()),
            Handle::Integer(value, ty) => {
                let value = value as u32 % (1 << VALUE_BITS);
                INTEGER_BIT | value << TYPE_BITS | ty.0.get()
            }
        };
        Self(NonZeroU32::new(bits).expect("interned numbers start at 1"))
    }
}

impl Attribute {
    #[inline]
    pub(super) fn handle(self) -> Handle {
        let nonzero = |number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MAX);
        let bits = self.0.get();
        let number = bits % NUMBER_LIMIT;
        match bits >> NUMBER_BITS {
            INTERNED => Handle::Interned(self.0),
            COUNTED => Handle::Counted(number),
            STRING => Handle::String(Ident(nonzero(number))),
            SYMBOL => Handle::Symbol(Ident(nonzero(number))),
            _ => {
                let at_top = (bits << (32 - VALUE_BITS - TYPE_BITS)) as i32;
                let ty = Type(nonzero(bits % (1 << TYPE_BITS)));
                Handle::Integer((at_top >> (32 - VALUE_BITS)).into(), ty)
            }
        }
    }

    /// Whether it is freed with its last owner.
    #[inline]
    pub(crate) fn is_counted(self) -> bool {
        self.0.get() >> NUMBER_BITS == COUNTED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_keep_their_values_on_both_sides_of_what_fits() {
        let bound = 1 << (VALUE_BITS - 1);
        for ty in [Type::I32, Type::I64, Type::INDEX] {
            for value in [0, -1, bound - 1, bound, -bound, -bound - 1] {
                let attribute = Attribute::integer(ty, value);
                assert_eq!(attribute.as_i64(), Some(value));
                assert_eq!(attribute.ty(), Some(ty));
                assert_eq!(attribute.is_counted(), value == bound || value < -bound);
            }
        }
    }
}
