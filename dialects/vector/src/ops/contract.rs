//! Products of lanes.

use laminir::prelude::*;

use super::{Maskable, Rows, expect_type, verify_kind, verify_same_lanes};
use crate::shape::{Dim, dims, is_scalable, is_vector, shape, vector_of, vector_or_scalar};
use crate::{CombiningKind, IteratorType};

/// `lhs * rhs + acc` in each lane, rounded once.
#[derive(Op)]
#[op(
    name = "vector.fma",
    format = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"
)]
#[op(traits(Pure, SameType, Elementwise), computes = lhs.fma(rhs, acc))]
pub struct Fma {
    /// One factor.
    pub lhs: Operand<Of<AnyVector, AnyFloat>>,
    /// The other.
    pub rhs: Operand<Of<AnyVector, AnyFloat>>,
    /// What is added.
    pub acc: Operand<Of<AnyVector, AnyFloat>>,
    /// The outcome.
    pub result: Output<Of<AnyVector, AnyFloat>>,
}

/// Each lane of a vector times each of another, or times a scalar. Floats are added with one
/// rounding.
#[derive(Op)]
#[op(name = "vector.outerproduct", syntax, traits(Pure), verify = verify_outer_product)]
#[op(implements(Semantics, Maskable))]
pub struct OuterProduct {
    /// One lane for each row of the result.
    pub lhs: Operand<Rows>,
    /// One lane for each column, or a scalar.
    pub rhs: Operand,
    /// What the products are combined with.
    pub acc: Option<Operand<Rows>>,
    /// How they are combined.
    #[op(default = CombiningKind::Add)]
    pub kind: Prop<CombiningKind>,
    /// The outcome.
    pub result: Output<Rows>,
}

fn outer_type(lhs: Type, rhs: Type) -> Option<Type> {
    let is_valid = shape(lhs).len() == 1 && shape(rhs).len() == usize::from(is_vector(rhs));
    is_valid.then(|| vector_of([dims(lhs), dims(rhs)].concat(), lhs.element()))
}

const OUTER_OPERANDS: &str = "needs a vector of one dimension, and another such vector or a scalar";

fn verify_outer_product(op: &View<OuterProduct>, v: &Verifier) -> Result {
    verify_same_lanes(op.lhs, op.rhs, v)?;
    let lhs = v.type_of(op.lhs);
    let rhs = v.type_of(op.rhs);
    let product = outer_type(lhs, rhs).ok_or_else(|| v.error(OUTER_OPERANDS))?;
    let is_supported = !is_scalable(lhs) || !is_vector(rhs) || is_scalable(rhs);
    ensure!(
        v,
        is_supported,
        "can have scalable rows only if its columns are scalable too"
    );
    expect_type("its result", op.result, product, v)?;
    op.acc.map_or(Ok(()), |acc| {
        expect_type("its accumulator", acc, product, v)
    })?;
    verify_kind(op.kind, op.result, v)
}

impl Maskable for OuterProduct {
    fn mask_type(&self, body: &Body) -> Type {
        body.type_of(self.result).with_element(Type::I1)
    }
}

impl Syntax for OuterProduct {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let start = p.location();
        let values = p.values()?;
        let attributes = p.attributes()?;
        let lhs = p.colon_type()?;
        p.expect(",")?;
        let rhs = p.ty()?;
        let product = outer_type(lhs, rhs).ok_or_else(|| {
            Diagnostic::error(
                start,
                format_args!("'vector.outerproduct' op {OUTER_OPERANDS}"),
            )
        })?;
        let operands = p.resolve_all(&values, &[lhs, rhs, product][..values.len().clamp(2, 3)])?;
        Ok(
            Self::new(operands[0], operands[1], operands.get(2).copied(), product)
                .with_attributes(&attributes),
        )
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.values(p.body().operands(op.id));
        // As upstream does, it writes no attributes unless it has an accumulator, and then always
        // the kind.
        if op.acc.is_some() {
            let others = p
                .body()
                .attributes(op.id)
                .iter()
                .map(|&(name, value)| (name.as_str(), value));
            let mut entries: Vec<_> = others
                .chain([("kind", CombiningKind::encode(op.kind))])
                .collect();
            entries.sort_by_key(|&(name, _)| name);
            p.text(" ");
            p.dictionary(entries);
        }
        p.text(" : ");
        p.types_of(&[op.lhs, op.rhs]);
    }
}

/// Products of the lanes of two vectors, combined into an accumulator: a matrix product, in general
/// form.
#[derive(Op)]
#[op(name = "vector.contract", syntax, traits(Pure))]
#[op(verify = verify_contract, implements(Semantics, Maskable))]
pub struct Contract {
    /// One factor. Narrow lanes are extended to those of the result, integers by their sign.
    pub lhs: Operand<Rows>,
    /// The other.
    pub rhs: Operand<Rows>,
    /// What the products are combined with.
    pub acc: Operand,
    /// For each operand, the iterator that runs along each of its dimensions.
    pub indexing_maps: Prop<Vec<AffineMap>>,
    /// What each iterator does.
    pub iterator_types: Prop<Vec<IteratorType>>,
    /// How the products are combined.
    #[op(default = CombiningKind::Add)]
    pub kind: Prop<CombiningKind>,
    /// The outcome.
    #[op(ty = acc)]
    pub result: Output,
}

impl Contract {
    /// The iterator along each dimension of `lhs`, of `rhs` and of `acc`.
    pub(crate) fn iterators(&self) -> [Vec<usize>; 3] {
        let along = |map: &AffineMap| {
            map.results()
                .iter()
                .filter_map(|expr| Some(expr.as_dim()? as usize))
                .collect()
        };
        std::array::from_fn(|operand| along(self.indexing_maps[operand]))
    }

    /// The range of each iterator, unless one runs along neither factor.
    pub(crate) fn ranges(&self, body: &Body) -> Option<Vec<Dim>> {
        let mut ranges = vec![None; self.iterator_types.len()];
        for (iterators, factor) in self.iterators().iter().zip([self.lhs, self.rhs]) {
            for (&iterator, dim) in iterators.iter().zip(dims(body.type_of(factor))) {
                ranges[iterator].get_or_insert(dim);
            }
        }
        ranges.into_iter().collect()
    }
}

fn verify_contract(op: &View<Contract>, v: &Verifier) -> Result {
    verify_same_lanes(op.lhs, op.rhs, v)?;
    let types = [op.lhs, op.rhs, op.acc].map(|value| v.type_of(value));
    let count = op.iterator_types.len();
    let factor = types[0].element();
    ensure!(
        v,
        !factor.is_integer() || factor.is_signless_integer(),
        "needs its integers to be signless"
    );

    ensure!(
        v,
        op.indexing_maps.len() == 3,
        "needs 3 indexing maps, but has {}",
        op.indexing_maps.len()
    );
    for (map, ty) in op.indexing_maps.iter().zip(types) {
        let fits = map.num_dims() as usize == count
            && map.num_symbols() == 0
            && map.results().len() == shape(ty).len();
        let is_valid = fits && map.is_projected_permutation(false);
        ensure!(
            v,
            is_valid,
            "needs the map of {ty} to pick another of its {count} iterators for each dimension"
        );
    }

    let ranges = op
        .ranges(v)
        .ok_or_else(|| v.error("has an iterator that runs along neither factor"))?;
    let [lhs, rhs, acc] = op.iterators();
    for (&iterator, &size) in rhs.iter().zip(shape(types[1])) {
        let other = ranges[iterator].size;
        ensure!(
            v,
            size == other,
            "runs iterator {iterator} along dimensions of sizes {other} and {size}"
        );
    }
    let is_contracted = |iterator: &usize| {
        op.iterator_types[*iterator] == IteratorType::Reduction
            && lhs.contains(iterator)
            && rhs.contains(iterator)
    };
    ensure!(
        v,
        lhs.iter().any(is_contracted),
        "needs a reduction that runs along both factors"
    );

    let kept: Vec<Dim> = acc.iter().map(|&iterator| ranges[iterator]).collect();
    let is_scalar = (0..count).all(|iterator| is_contracted(&iterator));
    let element = types[2].element();
    let expected = if is_scalar {
        element
    } else {
        vector_of(kept.iter().copied(), element)
    };
    expect_type("its accumulator", op.acc, expected, v)?;
    verify_kind(op.kind, op.result, v)
}

impl Maskable for Contract {
    fn mask_type(&self, body: &Body) -> Type {
        vector_or_scalar(&self.ranges(body).unwrap_or_default(), Type::I1)
    }
}

/// Text may give an iterator type as a string.
fn iterator_type(attribute: Attribute) -> Attribute {
    match attribute.as_str() {
        Some("parallel") => IteratorType::encode(IteratorType::Parallel),
        Some("reduction") => IteratorType::encode(IteratorType::Reduction),
        _ => attribute,
    }
}

impl Syntax for Contract {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let start = p.location();
        let leading = p.attribute()?.as_dictionary();
        let mut leading = leading
            .ok_or_else(|| Diagnostic::error(start, "expected a dictionary"))?
            .to_vec();
        for (name, value) in &mut leading {
            if let ("iterator_types", Some(items)) = (name.as_str(), value.as_array()) {
                *value = Attribute::array(items.iter().copied().map(iterator_type));
            }
        }
        let values = p.values()?;
        let attributes = p.attributes()?;
        let lhs = p.colon_type()?;
        p.expect(",")?;
        let rhs = p.ty()?;
        // Older text lists the types of further operands here, which upstream still reads past.
        while p.eat(",") {
            p.ty()?;
        }
        p.expect("into")?;
        let acc = p.ty()?;
        let operands = p.resolve_all(&values, &[lhs, rhs, acc])?;
        let op = Self::new(
            operands[0],
            operands[1],
            operands[2],
            Vec::new(),
            Vec::new(),
        )
        .with_result_types(&[acc]);
        Ok(op.with_attributes(&leading).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let iterators = op
            .iterator_types
            .iter()
            .map(|iterator| Attribute::string(iterator.to_string()));
        let leading = [
            (
                "indexing_maps",
                Vec::<AffineMap>::encode(op.indexing_maps.clone()),
            ),
            ("iterator_types", Attribute::array(iterators)),
            ("kind", CombiningKind::encode(op.kind)),
        ];
        p.text(" ");
        p.dictionary(leading);
        p.text(" ");
        p.values(&[op.lhs, op.rhs, op.acc]);
        p.attributes(op, &leading.map(|(name, _)| name));
        p.text(" : ");
        p.types_of(&[op.lhs, op.rhs]);
        p.text(" into ");
        p.type_of(op.result);
    }
}
