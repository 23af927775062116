//! `--vector-replace-shift`.
//!
//! ```mlir
//! %k = arith.constant 1 : i32
//! %r = vector.shift %v, %k : vector<4xf32>, i32
//! ```
//! becomes
//! ```mlir
//! %zeros = arith.constant dense<0.0> : vector<4xf32>
//! %r = vector.shuffle %v, %zeros [1, 2, 3, 7] : vector<4xf32>, vector<4xf32>
//! ```

use std::sync::Arc;

use laminir::Severity;
use laminir::prelude::*;

use crate::patterns::shuffles;
use crate::shape::lane_count;
use crate::*;

/// The most lanes that the mask of a new shuffle lists.
pub(super) const MAX_SHUFFLED_LANES: i64 = 1 << 20;

/// The shifts of ISPC's standard library, and the lanes that each takes.
const ISPC_SHIFTS: [(&str, Type); 6] = [
    ("shift___vytuni", Type::I8),
    ("shift___vysuni", Type::I16),
    ("shift___vyiuni", Type::I32),
    ("shift___vyIuni", Type::I64),
    ("shift___vyfuni", Type::F32),
    ("shift___vyduni", Type::F64),
];

pub(super) fn is_ispc_shift(function: &str) -> bool {
    ISPC_SHIFTS.iter().any(|(name, _)| *name == function)
}

patterns! {
    /// Turns shifts and rotations by constants into shuffles, and composes chains of shuffles.
    pub REPLACE_SHIFT;
    constant_shift;
    constant_rotate;
    ..shuffles::PATTERNS;
}

fn constant_shift(op: &View<Shift>, rw: &mut Rewriter) -> Option<()> {
    let shuffle = op.slide().as_shuffle(rw)?;
    rw.replace(op, shuffle)
}

fn constant_rotate(op: &View<Rotate>, rw: &mut Rewriter) -> Option<()> {
    let shuffle = op.slide().as_shuffle(rw)?;
    rw.replace(op, shuffle)
}

impl Slide {
    /// Builds it as a shuffle, if its amount is a constant.
    pub(super) fn as_shuffle(self, rw: &mut Rewriter) -> Option<Value> {
        let length = Some(lane_count(rw.type_of(self.source)))
            .filter(|&length| length <= MAX_SHUFFLED_LANES)?;
        let distance = self
            .border
            .distance(&rw.constant(self.amount)?.as_int()?, length);
        shuffle(self.source, self.border, distance, rw)
    }
}

/// A vector of zeros. `arith.constant` has no signed or unsigned integers, so those are cast.
pub(super) fn zeros(ty: Type, rw: &mut Rewriter) -> Option<Value> {
    rw.zero(ty).or_else(|| {
        let bits = rw.zero(ty.with_element(Type::integer(ty.element().width()?)))?;
        Some(rw.value(BitCast::new(bits, ty)))
    })
}

/// `distance` is one that [`Border::distance`] gives.
pub(super) fn shuffle(
    source: Value,
    border: Border,
    distance: i64,
    rw: &mut Rewriter,
) -> Option<Value> {
    let ty = rw.type_of(source);
    let length = lane_count(rw.type_of(source));
    let filler = if border == Border::Zero {
        zeros(ty, rw)?
    } else {
        source
    };
    let mask: Vec<i64> = (0..length)
        .map(|lane| {
            border
                .origin(lane, distance, length)
                .unwrap_or(length + lane)
        })
        .collect();
    Some(rw.value(Shuffle::new(source, filler, &mask)))
}

/// Turns shifts and rotations by constants into shuffles, and warns of the others.
#[derive(Default)]
pub struct ReplaceShift {
    functions: Vec<String>,
    driver: Option<Greedy>,
}

impl Pass for ReplaceShift {
    const NAME: &str = "vector-replace-shift";
    const SUMMARY: &str = "Turn shifts and rotations of lanes by constants into shuffles";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "functions",
            "Further functions that do what vector.shift does",
            &mut self.functions,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        let functions: Arc<[String]> = self.functions.as_slice().into();
        let library_call = move |&op: &Op, rw: &mut Rewriter| {
            let Slide { source, amount, .. } = called_shift(op, &functions, rw)?;
            rw.replace(op, Shift::new(source, amount))
        };
        self.driver = Some(Greedy::new(Patterns::from(&REPLACE_SHIFT).with_fn(
            "library_call",
            1,
            library_call,
        )));
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(self.driver.as_ref().expect("the pass is prepared"))?;
        let slide = |op| {
            cx.cast::<Shift>(op)
                .map(|op| op.slide())
                .or_else(|| Some(cx.cast::<Rotate>(op)?.slide()))
        };
        let is_slow = |&op: &Op| slide(op).is_some_and(|slide| cx.constant(slide.amount).is_none());
        for op in cx.walk(cx.root()).filter(is_slow).collect::<Vec<_>>() {
            let message = format!(
                "performance: the amount of this '{}' is not a constant, so it takes several shuffles",
                cx.kind(op)
            );
            cx.emit(Diagnostic::new(Severity::Warning, cx.location(op), message));
        }
        Ok(())
    }
}

/// What `op` asks for, if it calls one of ISPC's shifts or of `functions`, and the types fit.
fn called_shift(op: Op, functions: &[String], body: &Body) -> Option<Slide> {
    let call = body.interface::<dyn CallLike>(op)?;
    let (Callee::Symbol(name), &[source, amount], &[result]) =
        (call.callee(), call.arguments(), body.results(op))
    else {
        return None;
    };
    let name = name.as_str();
    let ty = body.type_of(source);
    let is_known = ISPC_SHIFTS.contains(&(name, ty.element()))
        || functions.iter().any(|function| function == name);
    let fits = Shiftable::admits(ty)
        && body.type_of(result) == ty
        && SignlessOrIndex::admits(body.type_of(amount));
    (is_known && fits).then_some(Slide {
        source,
        amount,
        border: Border::Zero,
    })
}
