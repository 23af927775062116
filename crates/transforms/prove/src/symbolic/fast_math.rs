//! What fast-math flags mean to a proof.
//!
//! `nnan` and `ninf` are promises, and an op that breaks one gives poison. The other flags permit a pass
//! to change results. A run takes no such permission, and only notes which there are.

use std::collections::BTreeSet;

use laminir::Primitive;
use laminir::prelude::*;
use laminir_terms::Term;

use super::apply;

const PERMISSIONS: [&str; 5] = ["reassoc", "nsz", "arcp", "contract", "afn"];

#[derive(Clone, Copy, Default)]
pub(super) struct Promises {
    has_no_nan: bool,
    has_no_infinity: bool,
}

#[derive(Default)]
pub(crate) struct Permissions(pub BTreeSet<&'static str>);

impl Promises {
    pub fn are_broken_by(self, number: Term, ty: Type) -> Term {
        let tests = [
            (self.has_no_nan, Primitive::IsNan),
            (self.has_no_infinity, Primitive::IsInfinite),
        ];
        let promised = tests.into_iter().filter(|test| test.0 && ty.is_float());
        number
            .terms()
            .any(promised.map(|test| apply(test.1, &[(number, ty)], Type::I1)))
    }
}

impl Permissions {
    /// Whether any op of `function` has a flag, which the interpreter would pass over.
    pub fn are_in(function: &Body) -> bool {
        let mut all = Self::default();
        let mut promises = function
            .walk(function.root())
            .map(|op| all.note(op, function));
        promises.any(|it| it.has_no_nan || it.has_no_infinity) || !all.0.is_empty()
    }

    /// Adds those of `op`, and returns its promises.
    pub(super) fn note(&mut self, op: Op, body: &Body) -> Promises {
        // `arith` and `llvm` each have an attribute of their own, with the same words.
        let Some(flags) = body
            .attribute(op, "fastmath")
            .or_else(|| body.attribute(op, "fastmathFlags"))
        else {
            return Promises::default();
        };
        let text = flags.to_string();
        let has = |flag: &str| {
            text.split(['<', ',', ' ', '>'])
                .any(|word| word == flag || word == "fast")
        };
        self.0
            .extend(PERMISSIONS.into_iter().filter(|flag| has(flag)));
        Promises {
            has_no_nan: has("nnan"),
            has_no_infinity: has("ninf"),
        }
    }
}
