//! Moving a box of elements, in any orientation and past the edges, between a vector and a buffer
//! or tensor.

use laminir::prelude::*;
use laminir_memref::IndexedAccess;

use super::*;
use crate::shape::{Dim, dims, is_vector, shape, vector_of};

/// Reads a box of elements.
#[derive(Op)]
#[op(name = "vector.transfer_read", verify = verify_read, implements(Semantics, Maskable))]
#[op(format = "$base `[` $indices `]` `,` $padding (`,` $mask^)? ``
               custom<ReadTail>(ref($mask), attr-dict, type($base), type($result), type($mask))")]
#[op(effects = |op, body| effects_on(op.base, EffectKind::Read, body))]
#[op(speculatable = |op, body| op.transfer().cannot_fail(body))]
#[op(implements(MemoryAccess, IndexedAccess))]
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
    pub in_bounds: Prop<Vec<bool>>,
    /// The elements.
    pub result: Output<AnyVector>,
}

impl TransferRead {
    /// What it has in common with any transfer.
    pub fn transfer(&self) -> Transfer<'_> {
        Transfer {
            base: self.base,
            indices: &self.indices,
            map: self.permutation_map,
            mask: self.mask,
            in_bounds: &self.in_bounds,
            vector: self.result,
        }
    }
}

impl Maskable for TransferRead {
    fn mask_type(&self, body: &Body) -> Type {
        mask_type(body.type_of(self.result), self.permutation_map)
    }

    fn takes_passthru(&self) -> bool {
        true
    }
}

impl IndexedAccess for TransferRead {
    fn place(&self) -> (Value, &[Value]) {
        (self.base, &self.indices)
    }

    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp> {
        let map = self.transfer().map_in_source(indices.len(), steps)?;
        let changed = body
            .copy_of(&body.cast::<Self>(op)?)
            .with(Self::BASE, memref)
            .with(Self::INDICES, indices)
            .with(Self::PERMUTATION_MAP, &map);
        Some(changed.untyped())
    }
}

impl MemoryAccess for TransferRead {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(self.transfer().footprint(body))
    }
}

/// Writes a box of elements, but for those that are out of bounds.
#[derive(Op)]
#[op(name = "vector.transfer_write", verify = verify_write, implements(Semantics, Maskable))]
#[op(format = "$value `,` $base `[` $indices `]` (`,` $mask^)?
               `` custom<WriteTail>(ref($mask), attr-dict, type($value), type($base), type($mask),
                                    type($result))")]
#[op(effects = |op, body| effects_on(op.base, EffectKind::Write, body))]
#[op(speculatable = |op, body| op.transfer().cannot_fail(body))]
#[op(implements(MemoryAccess, IndexedAccess))]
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
    pub in_bounds: Prop<Vec<bool>>,
    /// The changed tensor.
    pub result: Option<Output<RankedTensor>>,
}

impl TransferWrite {
    /// What it has in common with any transfer.
    pub fn transfer(&self) -> Transfer<'_> {
        Transfer {
            base: self.base,
            indices: &self.indices,
            map: self.permutation_map,
            mask: self.mask,
            in_bounds: &self.in_bounds,
            vector: self.value,
        }
    }
}

impl Maskable for TransferWrite {
    fn mask_type(&self, body: &Body) -> Type {
        mask_type(body.type_of(self.value), self.permutation_map)
    }

    fn takes_passthru(&self) -> bool {
        false
    }
}

impl IndexedAccess for TransferWrite {
    fn place(&self) -> (Value, &[Value]) {
        (self.base, &self.indices)
    }

    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp> {
        let map = self.transfer().map_in_source(indices.len(), steps)?;
        let changed = body
            .copy_of(&body.cast::<Self>(op)?)
            .with(Self::BASE, memref)
            .with(Self::INDICES, indices)
            .with(Self::PERMUTATION_MAP, &map);
        Some(changed.untyped())
    }
}

impl MemoryAccess for TransferWrite {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(self.transfer().footprint(body))
    }
}

/// What a read and a write have in common.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Transfer<'a> {
    /// The buffer or tensor.
    pub base: Value,
    /// Where the access starts.
    pub indices: &'a [Value],
    /// From the dimensions of the base to those of the vector.
    pub map: &'a AffineMap,
    /// The lanes that are moved, unless they all are.
    pub mask: Option<Value>,
    /// For each dimension of the vector, whether it is promised to stay in bounds.
    pub in_bounds: &'a [bool],
    /// The result of a read, or the value that is written.
    pub vector: Value,
}

impl Transfer<'_> {
    /// Whether it is on a tensor, and constants show that it starts within that and keeps its promises.
    /// Once the tensor is a buffer, an access out of bounds would not be harmless.
    fn cannot_fail(&self, body: &Body) -> bool {
        let Some(tensor) = body.type_of(self.base).as_tensor() else {
            return false;
        };
        let mut lengths = vec![1; self.indices.len()];
        let vector_dims = dims(body.type_of(self.vector));
        for ((axis, dim), &is_promised) in
            self.axes().into_iter().zip(vector_dims).zip(self.in_bounds)
        {
            if let Some(axis) = axis.filter(|_| is_promised) {
                lengths[axis] = if dim.is_scalable { i64::MAX } else { dim.size };
            }
        }
        let mut places = self.indices.iter().zip(lengths).zip(&tensor.shape);
        places.all(|((&index, length), &size)| {
            let end = body
                .constant_int(index)
                .filter(|&start| start >= 0)
                .and_then(|start| start.checked_add(length));
            size != DYNAMIC && end.is_some_and(|end| end <= size)
        })
    }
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

    /// The permutation map that reaches the same elements in the source of a view. That has `rank`
    /// dimensions, and `steps` are as [`IndexedAccess::redirect`] takes them.
    fn map_in_source(&self, rank: usize, steps: &[Option<usize>]) -> Option<AffineMap> {
        // Past the end of the view there is padding, where the source has elements.
        require(self.in_bounds.iter().all(|&is_inside| is_inside))?;
        // A mask's dimensions are in the order of the memref's.
        require(steps.iter().flatten().is_sorted())?;
        let mut results = Vec::new();
        for result in self.map.results() {
            results.push(match result.as_dim() {
                Some(dimension) => AffineExpr::dim(steps[dimension as usize]? as u32),
                None => result.clone(),
            });
        }
        Some(AffineMap::new(rank as u32, 0, results))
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
        let fits = map.num_dims() as usize == inputs
            && map.num_symbols() == 0
            && map.results().len() == rank;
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

type Entries = Vec<NamedAttribute>;

/// `{attributes} : base, vector`
struct ReadTail;

impl ReadTail {
    fn parse(
        p: &mut OpParser,
        mask: Option<ValueUse>,
    ) -> Result<(Entries, Type, Type, Option<Type>)> {
        let mut attributes = p.attributes()?;
        let (location, base, vector) = parse_two_types(p)?;
        let map = add_implied(&mut attributes, base, vector, location)?;
        Ok((
            attributes,
            base,
            vector,
            mask.map(|_| mask_type(vector, &map)),
        ))
    }

    fn print(
        p: &mut OpPrinter,
        _: Option<Value>,
        attributes: Vec<(&str, Attribute)>,
        base: Type,
        vector: Type,
        _: Option<Type>,
    ) {
        print_tail(p, attributes, [base, vector]);
    }
}

/// `{attributes} : vector, base`. A base that is a tensor is also the type of the result.
struct WriteTail;

/// The attributes, and the types of the vector, the base, the mask and the result.
type ParsedWrite = (Entries, Type, Type, Option<Type>, Option<Type>);

impl WriteTail {
    fn parse(p: &mut OpParser, mask: Option<ValueUse>) -> Result<ParsedWrite> {
        let mut attributes = p.attributes()?;
        let (location, vector, base) = parse_two_types(p)?;
        let map = add_implied(&mut attributes, base, vector, location)?;
        let mask = mask.map(|_| mask_type(vector, &map));
        Ok((
            attributes,
            vector,
            base,
            mask,
            base.is_tensor().then_some(base),
        ))
    }

    fn print(
        p: &mut OpPrinter,
        _: Option<Value>,
        attributes: Vec<(&str, Attribute)>,
        vector: Type,
        base: Type,
        _: Option<Type>,
        _: Option<Type>,
    ) {
        print_tail(p, attributes, [vector, base]);
    }
}

/// Takes `: type, type`, and tells where that starts.
fn parse_two_types(p: &mut OpParser) -> Result<(Location, Type, Type)> {
    let location = p.location();
    let first = p.colon_type()?;
    p.expect(",")?;
    Ok((location, first, p.ty()?))
}

/// Adds the properties that text may leave out: a map to the last dimensions, and no promise about
/// the bounds. Returns the map.
fn add_implied(
    attributes: &mut Entries,
    base: Type,
    vector: Type,
    location: Location,
) -> Result<AffineMap> {
    if !Container::admits(base) || !is_vector(vector) {
        let message = format_args!(
            "expected a ranked memref or tensor and a vector, found {base} and {vector}"
        );
        return Err(Diagnostic::error(location, message));
    }
    let given = attributes
        .iter()
        .find(|(name, _)| name.as_str() == "permutation_map")
        .and_then(|(_, map)| map.as_affine_map());
    let rank = base.rank().unwrap_or_default();
    let map = match (given, transfer_rank(base, vector)) {
        (Some(map), _) => map.clone(),
        (None, Some(results)) if results <= rank => {
            AffineMap::minor_identity(rank as u32, results as u32)
        }
        _ => {
            let message = format_args!("{vector} does not lie along the last dimensions of {base}");
            return Err(Diagnostic::error(location, message));
        }
    };

    // Of two entries with one name, the later counts.
    let no_promises = Vec::<bool>::encode(vec![false; map.results().len()]);
    let implied = [
        ("permutation_map".into(), AffineMap::encode(&map)),
        ("in_bounds".into(), no_promises),
    ];
    attributes.splice(..0, implied);
    Ok(map)
}

fn print_tail(p: &mut OpPrinter, mut attributes: Vec<(&str, Attribute)>, types: [Type; 2]) {
    attributes.retain(|&(name, value)| match name {
        "permutation_map" => !value
            .as_affine_map()
            .is_some_and(AffineMap::is_minor_identity),
        "in_bounds" => Vec::<bool>::decode(value).is_some_and(|all| all.contains(&true)),
        _ => true,
    });
    if !attributes.is_empty() {
        p.text(" ");
        p.dictionary(attributes);
    }
    p.text(" : ");
    p.types(types);
}
