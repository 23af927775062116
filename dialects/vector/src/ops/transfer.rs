//! Moving a box of elements, in any orientation and past the edges, between a vector and a buffer
//! or tensor.

use laminir::prelude::*;

use super::*;
use crate::ArrayOf;
use crate::shape::{Dim, dims, is_vector, shape, vector_of};

/// Reads a box of elements.
#[derive(Op)]
#[op(name = "vector.transfer_read", syntax, verify = verify_read, implements(Semantics, Maskable))]
#[op(effects = |op, body| effects_on(op.base, EffectKind::Read, body))]
#[op(speculatable = |op, body| body.type_of(op.base).is_tensor())]
#[op(implements(MemoryAccess))]
pub struct TransferRead {
    /// The buffer or tensor.
    pub base: Operand<Container>,
    /// Where the box starts.
    pub indices: Vec<Operand<Index>>,
    /// For each dimension of the vector, the one of the base that it runs along, or 0 to repeat an
    /// element.
    pub permutation_map: Prop<AffineMap>,
    /// What a lane gets if it is out of bounds or not selected.
    #[op(ty = Type::element(base))]
    pub padding: Operand,
    /// The elements that are read, with the dimensions in the order that they have in the base.
    pub mask: Option<Operand<Predicate>>,
    /// For each result of the map, a promise that the box stays within that dimension.
    pub in_bounds: Prop<ArrayOf<bool>>,
    /// The elements.
    pub result: Output<AnyVector>,
}

impl MemoryAccess for TransferRead {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(self.transfer().footprint(body))
    }
}

/// Writes a box of elements, but for those that are out of bounds.
#[derive(Op)]
#[op(name = "vector.transfer_write", syntax, verify = verify_write, implements(Semantics, Maskable))]
#[op(effects = |op, body| effects_on(op.base, EffectKind::Write, body))]
#[op(speculatable = |op, body| body.type_of(op.base).is_tensor())]
#[op(implements(MemoryAccess))]
pub struct TransferWrite {
    /// The elements.
    pub value: Operand<AnyVector>,
    /// The buffer or tensor.
    pub base: Operand<Container>,
    /// Where the box starts.
    pub indices: Vec<Operand<Index>>,
    /// For each dimension of the vector, the one of the base that it runs along.
    pub permutation_map: Prop<AffineMap>,
    /// The elements that are written, with the dimensions in the order that they have in the base.
    pub mask: Option<Operand<Predicate>>,
    /// For each result of the map, a promise that the box stays within that dimension.
    pub in_bounds: Prop<ArrayOf<bool>>,
    /// The changed tensor.
    pub result: Option<Output<RankedTensor>>,
}

impl MemoryAccess for TransferWrite {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(self.transfer().footprint(body))
    }
}

/// What a read and a write have in common.
#[derive(Clone, Copy)]
pub(crate) struct Transfer<'a> {
    pub base: Value,
    pub indices: &'a [Value],
    pub map: &'a AffineMap,
    pub mask: Option<Value>,
    pub in_bounds: &'a [bool],
    pub vector: Value,
}

macro_rules! transfers {
    ($($op:ident $vector:ident $takes_passthru:literal;)*) => {$(
        impl $op {
            pub(crate) fn transfer(&self) -> Transfer<'_> {
                let Self { base, ref indices, permutation_map: map, mask, ref in_bounds, $vector: vector, .. } = *self;
                Transfer { base, indices, map, mask, in_bounds, vector }
            }
        }

        impl Maskable for $op {
            fn mask_type(&self, body: &Body) -> Type {
                mask_type(body.type_of(self.$vector), self.permutation_map)
            }

            fn takes_passthru(&self) -> bool {
                $takes_passthru
            }
        }
    )*};
}

transfers! {
    TransferRead result true;
    TransferWrite value false;
}

/// The dimensions of the vector that run along one of the base, in the order of the latter.
pub(crate) fn mask_order(map: &AffineMap) -> Vec<usize> {
    let mut order: Vec<usize> = (0..map.results().len())
        .filter(|&at| map.results()[at].as_dim().is_some())
        .collect();
    order.sort_by_key(|&at| map.results()[at].as_dim());
    order
}

fn mask_type(vector: Type, map: &AffineMap) -> Type {
    let all = dims(vector);
    let ordered: Vec<Dim> = mask_order(map)
        .into_iter()
        .filter_map(|at| all.get(at).copied())
        .collect();
    vector_of(
        if ordered.is_empty() {
            vec![Dim::UNIT]
        } else {
            ordered
        },
        Type::I1,
    )
}

/// How many dimensions of `vector` are not part of an element of `base`.
fn transfer_rank(base: Type, vector: Type) -> Option<usize> {
    shape(vector).len().checked_sub(shape(base.element()).len())
}

impl Transfer<'_> {
    /// For each result of the map, the dimension of the base that it is, or `None` where it
    /// repeats.
    pub fn axes(&self) -> Vec<Option<usize>> {
        self.map
            .results()
            .iter()
            .map(|expr| expr.as_dim().map(|dimension| dimension as usize))
            .collect()
    }

    fn footprint(&self, body: &Body) -> Footprint {
        Footprint::element(self.base, self.indices)
            .along(body.type_of(self.vector), self.axes())
            .partly()
    }

    fn verify(&self, v: &Verifier) -> Result {
        verify_indices(self.base, self.indices, v)?;
        let base = v.type_of(self.base);
        let vector = v.type_of(self.vector);
        let element = base.element();
        let row_bits = |ty: Type| {
            Some(i128::from(ty.element().width()?) * i128::from(*shape(ty).last().unwrap_or(&1)))
        };
        let fills_rows = element == vector.element()
            || row_bits(vector)
                .zip(row_bits(element))
                .is_some_and(|(row, one)| row.checked_rem(one) == Some(0));
        let rank = transfer_rank(base, vector).filter(|_| fills_rows);
        let rank = rank.ok_or_else(|| {
            v.error(format_args!(
                "cannot make {vector} of whole elements of {base}"
            ))
        })?;
        let inputs = self.indices.len();
        let map = self.map;
        let fits = (
            map.num_dims() as usize,
            map.num_symbols(),
            map.results().len(),
        ) == (inputs, 0, rank);
        ensure!(
            v,
            fits,
            "needs a permutation map from {inputs} dimensions and no symbols to {rank} results"
        );
        let mut seen = vec![false; inputs];
        for expr in map
            .results()
            .iter()
            .filter(|expr| expr.as_constant() != Some(0))
        {
            let is_new = expr
                .as_dim()
                .is_some_and(|dim| !std::mem::replace(&mut seen[dim as usize], true));
            ensure!(
                v,
                is_new,
                "needs each result of its permutation map to be another dimension, or 0"
            );
        }
        ensure!(
            v,
            self.in_bounds.len() == rank,
            "needs {rank} items in 'in_bounds', but has {}",
            self.in_bounds.len()
        );
        let Some(mask) = self.mask else { return Ok(()) };
        ensure!(
            v,
            !is_vector(element),
            "cannot mask elements that are vectors"
        );
        expect_type("its mask", mask, mask_type(vector, map), v)
    }

    /// Writes `%base[%indices], %padding, %mask {attributes}`.
    fn print(&self, op: Op, padding: Option<Value>, p: &mut OpPrinter) {
        p.value(self.base);
        p.value_list("[", "]", self.indices);
        for value in padding.into_iter().chain(self.mask) {
            p.text(", ");
            p.value(value);
        }
        let implied = [
            ("permutation_map", self.map.is_minor_identity()),
            ("in_bounds", !self.in_bounds.contains(&true)),
        ];
        p.attributes(
            op,
            &implied.map(|(name, is_implied)| if is_implied { name } else { "" }),
        );
        p.text(" : ");
    }
}

fn verify_read(op: &View<TransferRead>, v: &Verifier) -> Result {
    op.transfer().verify(v)
}

fn verify_write(op: &View<TransferWrite>, v: &Verifier) -> Result {
    op.transfer().verify(v)?;
    ensure!(
        v,
        !op.transfer().axes().contains(&None),
        "cannot write several lanes to one element"
    );
    verify_written(op.base, op.result, v)
}

/// The text from the mask to the end of either op.
struct Tail {
    base: Type,
    vector: Type,
    map: AffineMap,
    mask: Option<Value>,
    attributes: Vec<NamedAttribute>,
}

impl Tail {
    fn parse(p: &mut OpParser, is_base_first: bool) -> Result<Self> {
        let mask = if p.eat(",") { Some(p.value()?) } else { None };
        let attributes = p.attributes()?;
        let location = p.location();
        let first = p.colon_type()?;
        p.expect(",")?;
        let (base, vector) = if is_base_first {
            (first, p.ty()?)
        } else {
            (p.ty()?, first)
        };
        if !Container::admits(base) || !is_vector(vector) {
            let message = format_args!(
                "expected a ranked memref or tensor and a vector, found {base} and {vector}"
            );
            return Err(Diagnostic::error(location, message));
        }
        let given = attributes
            .iter()
            .find(|(name, _)| name.as_str() == "permutation_map");
        let rank = base.rank().unwrap_or_default();
        let map = match (
            given.and_then(|(_, map)| map.as_affine_map()),
            transfer_rank(base, vector),
        ) {
            (Some(map), _) => map.clone(),
            (None, Some(results)) if results <= rank => {
                AffineMap::minor_identity(rank as u32, results as u32)
            }
            _ => {
                let message =
                    format_args!("{vector} does not lie along the last dimensions of {base}");
                return Err(Diagnostic::error(location, message));
            }
        };
        let mask = mask
            .map(|mask| p.resolve(mask, mask_type(vector, &map)))
            .transpose()?;
        Ok(Self {
            base,
            vector,
            map,
            mask,
            attributes,
        })
    }

    fn no_promises(&self) -> Vec<bool> {
        vec![false; self.map.results().len()]
    }
}

impl Syntax for TransferRead {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let base = p.value()?;
        let indices = p.operand_list("[", "]", Type::INDEX)?;
        p.expect(",")?;
        let padding = p.value()?;
        let tail = Tail::parse(p, true)?;
        let base = p.resolve(base, tail.base)?;
        let padding = p.resolve(padding, tail.base.element())?;
        let op = Self::new(
            base,
            &indices,
            &tail.map,
            padding,
            tail.mask,
            tail.no_promises(),
            tail.vector,
        );
        Ok(op.with_attributes(&tail.attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        op.transfer().print(op.id, Some(op.padding), p);
        p.types_of(&[op.base, op.result]);
    }
}

impl Syntax for TransferWrite {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let value = p.value()?;
        p.expect(",")?;
        let base = p.value()?;
        let indices = p.operand_list("[", "]", Type::INDEX)?;
        let tail = Tail::parse(p, false)?;
        let value = p.resolve(value, tail.vector)?;
        let base = p.resolve(base, tail.base)?;
        let result = Some(tail.base).filter(|base| base.is_tensor());
        let op = Self::new(
            value,
            base,
            &indices,
            &tail.map,
            tail.mask,
            tail.no_promises(),
            result,
        );
        Ok(op.with_attributes(&tail.attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.value(op.value);
        p.text(", ");
        op.transfer().print(op.id, None, p);
        p.types_of(&[op.value, op.base]);
    }
}
