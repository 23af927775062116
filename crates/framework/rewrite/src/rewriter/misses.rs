//! Why a pattern did not match. A rule says so itself. A function leaves by a silent `?`, so the
//! look-ups that patterns lean on most note where they last failed.

use std::fmt;
use std::panic::Location as Caller;

use laminir_core::{Attribute, OpFamily, OpKind, Value, View};

use super::Rewriter;

#[derive(Clone, Copy, Default)]
pub(crate) enum Miss {
    #[default]
    Silent,
    /// How many steps of a rule came before the one that failed, and what that one asks for.
    Step(usize, &'static str),
    /// Where a producer of this kind was looked for, or else a constant.
    LookUp(&'static Caller<'static>, Option<OpKind>),
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Silent => f.write_str("it gives no reason"),
            Self::Step(_, reason) => f.write_str(reason),
            Self::LookUp(caller, kind) => {
                let wanted = kind.map_or("constant".into(), |kind| format!("'{kind}'"));
                write!(
                    f,
                    "it last found no {wanted} at {}:{}",
                    caller.file(),
                    caller.line()
                )
            }
        }
    }
}

impl Rewriter<'_> {
    /// Of several steps of a rule that fail, in different orders of operands, the latest counts.
    #[inline]
    pub(crate) fn note_miss(&self, miss: Miss) {
        if !self.is_watched {
            return;
        }
        match (self.miss.get(), miss) {
            (Miss::Step(furthest, _), Miss::Step(progress, _)) if furthest >= progress => {}
            _ => self.miss.set(miss),
        }
    }

    #[inline]
    #[track_caller]
    fn looked_up<T>(&self, found: Option<T>, kind: Option<OpKind>) -> Option<T> {
        if self.is_watched && found.is_none() && !matches!(self.miss.get(), Miss::Step(..)) {
            self.miss.set(Miss::LookUp(Caller::caller(), kind));
        }
        found
    }

    /// As [`Body::producer`](laminir_core::Body::producer). `--explain-patterns` can tell where it
    /// failed.
    #[inline]
    #[track_caller]
    pub fn producer<T: OpFamily>(&self, value: Value) -> Option<View<T>> {
        self.looked_up(self.body.producer(value), T::kinds().next())
    }

    /// As [`Body::constant`](laminir_core::Body::constant). `--explain-patterns` can tell where it
    /// failed.
    #[inline]
    #[track_caller]
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        self.looked_up(self.body.constant(value), None)
    }

    /// As [`Body::constant_int`](laminir_core::Body::constant_int). `--explain-patterns` can tell
    /// where it failed.
    #[inline]
    #[track_caller]
    pub fn constant_int(&self, value: Value) -> Option<i64> {
        self.looked_up(self.body.constant_int(value), None)
    }
}
