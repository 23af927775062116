//! `--vector-fix-scale`: scalable vectors become fixed ones. With `scale=2`,
//!
//! ```mlir
//! %scale = vector.vscale
//! %lanes = vector.step : vector<[4]xindex>
//! ```
//! becomes
//! ```mlir
//! %scale = arith.constant 2 : index
//! %lanes = vector.step : vector<8xindex>
//! ```

use laminir::prelude::*;
use laminir_ub::PoisonValue;

use crate::shape::{Dim, dims, is_scalable, lane_count, vector_of};
use crate::*;

/// The largest scale. RISC-V, which has the longest vectors, goes no further.
const MAX_SCALE: i64 = 1024;

/// What constants, functions and globals call the properties that can hold a scalable type.
const TYPED_PROPERTIES: [&str; 3] = ["value", "function_type", "type"];

/// Gives `vector.vscale` a value, and every scalable dimension the size that follows from it.
pub struct FixScale {
    scale: i64,
}

impl Default for FixScale {
    fn default() -> Self {
        Self {
            scale: crate::shape::Scale::RUNNING.0,
        }
    }
}

impl Pass for FixScale {
    const NAME: &str = "vector-fix-scale";
    const SUMMARY: &str = "Turn scalable vectors into fixed ones, for one value of vector.vscale";
    const SCOPE: Scope = Scope::Whole;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("scale", "The value of vector.vscale", &mut self.scale);
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        let is_valid = (1..=MAX_SCALE).contains(&self.scale);
        require(is_valid).ok_or_else(|| format!("the scale must be from 1 to {MAX_SCALE}"))
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let found = cx.find_all(&|op, body| require(depends_on_scale(op, body)));
        if !found.is_empty() {
            self.fix_body(cx.body_mut());
        }
        Ok(())
    }
}

/// Whether [`FixScale`] rewrites `op`.
pub(crate) fn depends_on_scale(op: Op, body: &Body) -> bool {
    let pass = FixScale::default();
    body.is::<VScale>(op)
        || defined_values(op, body)
            .any(|value| pass.fixed(body.type_of(value)) != body.type_of(value))
        || pass.changed_properties(op, body).next().is_some()
}

fn defined_values(op: Op, body: &Body) -> impl Iterator<Item = Value> {
    let blocks = body
        .regions(op)
        .iter()
        .flat_map(|&region| body.blocks(region));
    body.results(op)
        .iter()
        .chain(blocks.flat_map(|block| body.arguments(block)))
        .copied()
}

impl FixScale {
    fn fixed(&self, ty: Type) -> Type {
        let all = |types: &[Type]| types.iter().map(|&ty| self.fixed(ty)).collect::<Vec<_>>();
        match ty.as_function() {
            Some(function) => Type::function(all(&function.inputs), all(&function.results)),
            None if is_scalable(ty) => vector_of(
                dims(ty)
                    .into_iter()
                    .map(|dim| Dim::fixed(self.scaled(dim.size, dim))),
                ty.element(),
            ),
            None if is_scalable(ty.element()) => ty.with_element(self.fixed(ty.element())),
            None if let TypeKind::Tuple(parts) = ty.kind() => {
                Type::new(TypeKind::Tuple(all(parts)))
            }
            None => ty,
        }
    }

    fn scaled(&self, count: i64, along: Dim) -> i64 {
        if along.is_scalable {
            count.saturating_mul(self.scale)
        } else {
            count
        }
    }

    /// The properties that are types or constants, and change.
    fn changed_properties(&self, op: Op, body: &Body) -> impl Iterator<Item = NamedAttribute> {
        TYPED_PROPERTIES.into_iter().filter_map(move |name| {
            let old = body.attribute(op, name)?;
            let new = match old
                .as_dense()
                .filter(|dense| dense.is_splat() && is_scalable(dense.ty()))
            {
                Some(splat) => crate::movement::constant_of(
                    self.fixed(splat.ty()),
                    &[Number::of_constant(old, 0)?],
                )?,
                None => self.fixed(old.as_type()?).into(),
            };
            (new != old).then(|| (name.into(), new))
        })
    }

    fn fix_body(&self, body: &mut Body) {
        for op in body.nested_ops() {
            body.edit_nested(op, |nested| self.fix_body(nested));
        }
        let own_ops = |body: &Body| {
            body.walk(body.root())
                .filter(|&op| body.nested(op).is_none())
                .collect::<Vec<_>>()
        };
        let rw = &mut Rewriter::new(body, None);
        // These rewrites need to see which dimensions are scalable, so the types change after them.
        for op in own_ops(rw).into_iter().skip(1) {
            rw.focus(op);
            self.fix_counts(op, rw);
        }
        for op in own_ops(rw) {
            for value in defined_values(op, rw).collect::<Vec<_>>() {
                rw.set_type(value, self.fixed(rw.type_of(value)));
            }
            let changed: Vec<NamedAttribute> = self.changed_properties(op, rw).collect();
            if !changed.is_empty() {
                rw.update(op, rw.blueprint(op).with_attributes(&changed));
            }
        }
    }

    /// Scales the sizes and positions that `op` states in units of the scale.
    fn fix_counts(&self, op: Op, rw: &mut Rewriter) -> Option<()> {
        let scaled = |counts: &[i64], vector: Value| -> Vec<i64> {
            let dims = dims(rw.type_of(vector)).into_iter().chain([Dim::UNIT]);
            counts
                .iter()
                .zip(dims)
                .map(|(&count, dim)| self.scaled(count, dim))
                .collect()
        };
        let start = |position: i64, part: Value, whole: Value| {
            let room = lane_count(self.fixed(rw.type_of(whole)))
                - lane_count(self.fixed(rw.type_of(part)));
            (scaled(&[position], part)[0], room)
        };

        if let Some(op) = rw.cast::<ConstantMask>(op) {
            rw.set(&op, ConstantMask::SIZES, &scaled(op.sizes, op.result))
        } else if let Some(op) = rw.cast::<ExtractSlice>(op) {
            rw.set(&op, ExtractSlice::SIZES, scaled(&op.sizes, op.source))
        } else if let Some(op) = rw.cast::<ScalableExtract>(op) {
            let (start, _) = start(op.pos, op.result, op.source);
            let [count, end] =
                [op.result, op.source].map(|value| lane_count(self.fixed(rw.type_of(value))));
            let lane = |lane| {
                start
                    .checked_add(lane)
                    .filter(|at| (0..end).contains(at))
                    .unwrap_or(POISON_INDEX)
            };
            let mask: Vec<i64> = (0..count).map(lane).collect();
            rw.replace(
                &op,
                Shuffle::new(op.source, op.source, &mask)
                    .with_result_types(&[rw.type_of(op.result)]),
            )
        } else if let Some(op) = rw.cast::<ScalableInsert>(op) {
            match start(op.pos, op.value, op.dest) {
                (start, room) if (0..=room).contains(&start) => rw.replace(
                    &op,
                    InsertSlice::new(op.value, op.dest, vec![start], vec![1]),
                ),
                _ => rw.replace(&op, PoisonValue::encode(&PoisonValue)),
            }
        } else if rw.is::<VScale>(op) {
            rw.replace(op, Attribute::index(self.scale))
        } else {
            None
        }
    }
}
