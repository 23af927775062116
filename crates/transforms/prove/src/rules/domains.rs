//! The types and the properties that an op can have.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use laminir::__private::{Presence, PropertyField};
use laminir::prelude::*;
use laminir::rule::combinations;
use laminir_func::Func;

/// The types of an op's operands, and then of its results.
pub(super) type Signature = Vec<Type>;

/// Of more flags than this, not every set is tried.
const MAX_FLAGS: usize = 5;
const PROMISES: [&str; 2] = ["nnan", "ninf"];

/// The values of one property. `None` leaves it out.
#[derive(Clone)]
pub(super) struct Domain {
    pub values: Vec<Option<Attribute>>,
    /// Whether any other value would behave as one of these.
    pub is_complete: bool,
}

impl Domain {
    /// `named` are the attributes that a rule mentions. If it does not read this property, it has none.
    pub fn of(field: &PropertyField, named: Option<&[Attribute]>) -> Self {
        let mut values: Vec<Attribute>;
        let mut is_complete = true;
        if let Some(table) = (field.enumeration)() {
            let count = table.cases.len();
            let all = (1u64 << count.min(63)) - 1;
            let sets: Vec<u64> = match table.flags {
                None => (0..count as u64).collect(),
                // Only the promises change what an op computes. The others matter where a rule names them.
                Some(_) if PROMISES.iter().all(|it| table.cases.contains(it)) => {
                    let promises = PROMISES.map(|word| table.read_word(word).unwrap_or(0));
                    let named_flags = named
                        .into_iter()
                        .flatten()
                        .filter_map(|&it| table.decode(it));
                    let groups = if named.is_some() {
                        promises.into_iter().chain(named_flags).collect()
                    } else {
                        vec![promises[0] | promises[1]]
                    };
                    let choices = combinations(groups.iter().map(|&group| vec![0, group]));
                    choices
                        .iter()
                        .map(|it| it.iter().fold(0, |set, flag| set | flag))
                        .chain(named.map(|_| all))
                        .collect()
                }
                Some(_) if count <= MAX_FLAGS => (0..=all).collect(),
                Some(_) => {
                    is_complete = false;
                    vec![0, all]
                }
            };
            values = sets
                .into_iter()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .map(|bits| table.encode(bits))
                .collect();
        } else {
            values = vec![
                Attribute::unit(),
                Attribute::bool(false),
                Attribute::bool(true),
            ];
            let flags = values.len();
            let types = [Type::I64, Type::I32, Type::I8, Type::INDEX];
            values.extend(
                types
                    .into_iter()
                    .flat_map(|ty| [0, 1, 2, 5, -1].map(|it| Attribute::integer(ty, it))),
            );
            values.extend([
                Attribute::from(Float::from(1.5f32)),
                Attribute::from(Float::from(1.5f64)),
            ]);
            is_complete = !values[flags..]
                .iter()
                .any(|&it| field.constraint.admits(it));
            values.retain(|&it| field.constraint.admits(it));
            is_complete &= !values.is_empty();
        }
        let mut values: Vec<_> = values.into_iter().map(Some).collect();
        if matches!(field.presence, Presence::Optional) || values.is_empty() {
            values.insert(0, None);
        }
        Self {
            values,
            is_complete,
        }
    }
}

/// The scalar types at which rules are proved. `f80` and `f8E8M0FNU` have no circuits.
fn scalar_types() -> Vec<Type> {
    let integers = [1, 8, 16, 32, 64]
        .map(Type::integer)
        .into_iter()
        .chain([Type::INDEX]);
    let formats = FloatFormat::ALL
        .iter()
        .filter(|it| !matches!(it, FloatFormat::F80 | FloatFormat::F8E8M0FNU));
    integers.chain(formats.map(|&it| Type::float(it))).collect()
}

/// A few types with lanes, at which rules are only tested.
fn sample_types() -> Vec<Type> {
    let elements = [Type::I1, Type::I32, Type::F32];
    let vectors = elements.map(|it| Type::from(VectorType::new([4], it)));
    let tensors = elements.map(|it| Type::from(TensorType::new([2, 2], it)));
    [&elements[..], &[Type::INDEX], &vectors, &tensors].concat()
}

/// Which types the ops of an instance have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Universe {
    /// With these too, which a pattern names.
    Scalars(Vec<Type>),
    Samples,
}

type SignatureTable = HashMap<(OpKind, Universe), Arc<[Signature]>>;

/// Finds the signatures of ops by asking their verifiers, once for all rules.
pub(super) struct Signatures<'a> {
    pub context: &'a Context,
    known: Mutex<SignatureTable>,
}

impl<'a> Signatures<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            known: Mutex::default(),
        }
    }

    /// `kind` is [simple](super::shape::is_simple).
    pub fn of(&self, kind: OpKind, universe: &Universe) -> Arc<[Signature]> {
        let key = (kind, universe.clone());
        let known = || self.known.lock().expect("a table cannot panic");
        if let Some(found) = known().get(&key) {
            return found.clone();
        }
        let mut types = match universe {
            Universe::Scalars(named) => [scalar_types(), named.clone()].concat(),
            Universe::Samples => sample_types(),
        };
        let mut seen = foldhash::HashSet::default();
        types.retain(|&ty| seen.insert(ty));
        let valid = candidates(kind, &types)
            .into_iter()
            .filter(|it| self.is_valid(kind, it))
            .collect();
        known().entry(key).or_insert(valid).clone()
    }

    fn is_valid(&self, kind: OpKind, signature: &[Type]) -> bool {
        let (operands, results) = signature.split_at(kind.0.operands.len());
        let mut function = Body::new(
            self.context,
            Func::private("trial", Type::function(operands.to_vec(), [])),
        );
        let block = function.append_block(
            function.regions(function.root())[0],
            operands,
            Location::UNKNOWN,
        );
        let arguments = function.arguments(block).to_vec();
        // A constant has a value of its type, which only an instance can give it.
        let domains = kind
            .0
            .properties
            .iter()
            .map(|field| Domain::of(field, Some(&[])).values);
        let mut attempts = combinations(domains.map(|values| values.into_iter().take(3).collect()))
            .into_iter()
            .take(8);
        kind.has(Trait::ConstantLike)
            || attempts.any(|properties| {
                let op = function.create(new_op(kind, &arguments, results, &properties));
                function.move_op(op, InsertPoint::End(block));
                function.verify_alone(op, None).is_ok()
            })
    }
}

/// `properties` has an entry for each that `kind` declares.
pub(super) fn new_op(
    kind: OpKind,
    operands: &[Value],
    results: &[Type],
    properties: &[Option<Attribute>],
) -> NewOp {
    let named = kind
        .0
        .properties
        .iter()
        .zip(properties)
        .filter_map(|(field, &value)| Some((field.name.into(), value?)));
    NewOp::of_kind(kind)
        .with_operands(operands)
        .with_result_types(results)
        .with_attributes(&named.collect::<Vec<_>>())
}

/// The signatures over `types` that the constraints and the traits of `kind` do not rule out.
fn candidates(kind: OpKind, types: &[Type]) -> Vec<Signature> {
    /// An op with many values that may all differ is only tried with this many different types.
    const MAX_DISTINCT: usize = 3;
    let info = kind.0;
    let tied = match () {
        _ if kind.has(Trait::SameType) => usize::MAX,
        _ if kind.has(Trait::SameOperandType) => info.operands.len(),
        _ => 0,
    };
    let most_distinct = if info.operands.len() + info.results.len() > MAX_DISTINCT {
        MAX_DISTINCT - 1
    } else {
        MAX_DISTINCT
    };

    let mut signatures = vec![Vec::new()];
    for (position, field) in info.operands.iter().chain(info.results).enumerate() {
        let mut longer = Vec::new();
        for start in &signatures {
            let distinct: foldhash::HashSet<&Type> = start.iter().collect();
            let fits = |ty: &&Type| {
                field.constraint.admits(**ty)
                    && (position == 0 || position >= tied || **ty == start[0])
                    && (distinct.len() < most_distinct || distinct.contains(ty))
            };
            longer.extend(
                types
                    .iter()
                    .filter(fits)
                    .map(|&ty| [&start[..], &[ty]].concat()),
            );
        }
        signatures = longer;
    }
    signatures
}
