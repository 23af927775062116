//! `--vector-legalize`: to ops that work on one row, as the instructions of a processor do.
//!
//! ```mlir
//! %v = vector.transfer_read %a[%i, %j], %pad {in_bounds = [true, false]} : memref<?x?xf32>, vector<2x4xf32>
//! ```
//! becomes, for each of the two rows,
//! ```mlir
//! %row = vector.maskedload %a[%i, %j], %within, %pads : memref<?x?xf32>, vector<4xi1>, vector<4xf32> ...
//! %v = vector.insert %row, %rest [0] : vector<4xf32> into vector<2x4xf32>
//! ```
//!
//! Upstream has lowerings for many of these ops, but not for every rank, layout and element type,
//! and they choose their own order for float operations. This one computes exactly what the
//! interpreter does.

mod access;
mod bits;
mod combine;
mod elements;
mod elementwise;
mod lanes;
mod memory;

pub use elements::lane_alignment;
pub use elementwise::split_into_rows;
use laminir::prelude::*;

use crate::shape::{is_scalable, is_vector, lane_count, shape};
use crate::*;

/// The most lanes of a vector, or points of a contraction, that are written out.
const MAX_LANES: i64 = 1 << 20;
/// The rows that the ops of a module may have together, if each has more than a few.
const MAX_ROWS: usize = 1 << 17;
const FEW_ROWS: i64 = 1024;

/// Lowers vector ops to shuffles, accesses and arithmetic on single rows.
///
/// It leaves ops on tensors, and those on scalable vectors, which [`FixScale`] removes.
pub struct Legalize {
    conversion: Conversion,
    takes: fn(Op, &Body) -> bool,
}

impl Default for Legalize {
    fn default() -> Self {
        Self::only(|_, _| true)
    }
}

impl Legalize {
    /// One that lowers only the ops that it `takes`.
    pub fn only(takes: fn(Op, &Body) -> bool) -> Self {
        // Arithmetic is split into rows afterwards, when the patterns have made all of it.
        let is_legal = move |op, body: &Body| {
            !needs_lowering(op, body) || !takes(op, body) || elementwise::is_complex(op, body)
        };
        let conversion = Conversion::new(&LOWER)
            .max_rewrites(16 * MAX_LANES as usize)
            .others_legal_if(is_legal);
        Self { conversion, takes }
    }

    fn work(&self, body: &Body) -> Vec<Op> {
        let ops = body.walk(body.root());
        ops.filter(|&op| needs_lowering(op, body) && (self.takes)(op, body))
            .collect()
    }
}

impl Pass for Legalize {
    const NAME: &str = "vector-legalize";
    const SUMMARY: &str = "Lower vector ops to shuffles, accesses and arithmetic on single rows";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut room = cx.room_to_grow(MAX_ROWS);
        for op in self.work(cx) {
            let space = cx.interface::<dyn Maskable>(op).map(|op| op.mask_type(cx));
            if types(op, cx)
                .chain(space)
                .any(|ty| lane_count(ty) > MAX_LANES)
            {
                let message =
                    format_args!("cannot be lowered, as it works on more than {MAX_LANES} lanes");
                return Err(cx.error_at(op, message));
            }
            let rows = types(op, cx)
                .chain(space)
                .map(|ty| lane_count(ty) / row_length(ty).max(1))
                .max();
            let rows = rows.filter(|&rows| rows > FEW_ROWS).unwrap_or(0) as usize;
            room = room.checked_sub(rows).ok_or_else(|| {
                cx.error_at(
                    op,
                    format_args!(
                        "cannot be lowered, as the module would pass the limit of {MAX_ROWS} rows"
                    ),
                )
            })?;
            elements::check_view(op, cx)?;
        }
        cx.apply(&self.conversion)?;
        let arithmetic = self.work(cx);
        cx.rewrite(|rw| {
            arithmetic
                .into_iter()
                .for_each(|op| split_into_rows(op, rw))
        });
        Ok(())
    }
}

patterns! {
    LOWER;
    ..lanes::PATTERNS;
    ..bits::PATTERNS;
    ..combine::PATTERNS;
    ..memory::PATTERNS;
    ..elements::PATTERNS;
}

pub(super) fn types(op: Op, body: &Body) -> impl Iterator<Item = Type> {
    body.operands(op)
        .iter()
        .chain(body.results(op))
        .map(|&value| body.type_of(value))
}

/// Whether [`Legalize`] rewrites `op`.
pub(crate) fn needs_lowering(op: Op, body: &Body) -> bool {
    let judges = [
        lanes::is_complex,
        bits::is_complex,
        combine::is_complex,
        memory::is_complex,
        elements::is_complex,
        elementwise::is_complex,
    ];
    let is_out_of_reach = |ty: Type| ty.is_tensor() || is_scalable(ty) || is_scalable(ty.element());
    types(op, body).any(|ty| is_vector(ty) || is_vector(ty.element()))
        && !types(op, body).any(is_out_of_reach)
        && judges.iter().any(|is_complex| is_complex(op, body))
}

/// A vector of one dimension.
fn row_type(length: i64, element: Type) -> Type {
    VectorType::new([length], element).into()
}

fn row_length(ty: Type) -> i64 {
    *shape(ty).last().unwrap_or(&1)
}

/// Makes `rw` build before `op`, or before the `vector.mask` around it. Gives the one of these that
/// the new code replaces, and the mask.
fn unwrap_mask(op: Op, rw: &mut Rewriter) -> (Op, Option<Value>) {
    let (root, mask) =
        Mask::around(op, rw).map_or((op, None), |around| (around.id, Some(around.mask)));
    rw.go_to(InsertPoint::Before(root));
    (root, mask)
}
