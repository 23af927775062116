//! `llvm.getelementptr`.

use laminir::prelude::*;

use crate::{ArrayType, IntLike, Layout, NoWrap, PointerLike, StructType, ptr};

/// In the list of indices, stands for the next operand.
const DYNAMIC_INDEX: i32 = i32::MIN;

/// The address of an element, or of a part of one. It reads no memory.
#[derive(Op)]
#[op(name = "llvm.getelementptr", traits(Pure), verify = verify)]
#[op(
    format = "($no_wrap^)? $base `[` custom<Indices>($dynamic_indices, $raw_indices) `]` attr-dict
               `:` functional-type(operands, results) `,` $element_type"
)]
#[op(fold = crate::transforms::fold_address)]
pub struct Gep {
    /// The address of element 0.
    pub base: Operand<PointerLike>,
    /// The indices that are not constants. They are signed.
    pub dynamic_indices: Vec<Operand<IntLike>>,
    /// All indices, with the least `i32` for each of the operands. Read them with `indices()`.
    #[op(name = "rawConstantIndices")]
    pub raw_indices: Prop<[i32]>,
    /// What the first index counts. Each further one chooses a part of what the last has chosen.
    #[op(name = "elem_type")]
    pub element_type: Prop<Type>,
    /// What it promises.
    #[op(name = "noWrapFlags", default, bytecode = Number)]
    pub no_wrap: Prop<NoWrap>,
    /// The address. It is a vector if any operand is.
    pub result: Output<PointerLike>,
}

/// An index of a [`Gep`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GepIndex {
    /// Any `i32` but the least. The number of a field must be one.
    Constant(i32),
    /// An integer, or a vector of them.
    Dynamic(Value),
}

impl From<i32> for GepIndex {
    fn from(index: i32) -> Self {
        Self::Constant(index)
    }
}

impl From<Value> for GepIndex {
    fn from(index: Value) -> Self {
        Self::Dynamic(index)
    }
}

impl Gep {
    /// A `!llvm.ptr` from `base`. For a vector of addresses, set the type `with_result_types`.
    pub fn at(base: Value, element_type: Type, indices: &[GepIndex]) -> NewOp<Self> {
        let mut dynamic = Vec::new();
        let mut raw = Vec::new();
        for &index in indices {
            match index {
                GepIndex::Constant(DYNAMIC_INDEX) => panic!("the least i32 must be an operand"),
                GepIndex::Constant(constant) => raw.push(constant),
                GepIndex::Dynamic(value) => {
                    dynamic.push(value);
                    raw.push(DYNAMIC_INDEX);
                }
            }
        }
        Self::new(base, &dynamic, &raw, element_type, ptr())
    }

    /// All its indices, in order.
    pub fn indices(&self) -> Vec<GepIndex> {
        mixed(&self.dynamic_indices, self.raw_indices)
    }

    /// For each index, the bytes that it adds on a [64-bit host](Layout): the index of the pair
    /// times its number. A field is the constant 1 times its offset. `None` if a type has no size.
    pub fn steps(&self) -> Option<Vec<(GepIndex, u64)>> {
        let mut steps = Vec::new();
        let mut ty = self.element_type;
        for (position, index) in self.indices().into_iter().enumerate() {
            let outer = ty;
            if position > 0 {
                ty = indexed_type(outer, index).ok()?;
            }
            steps.push(match index {
                GepIndex::Constant(field)
                    if position > 0 && outer.get::<StructType>().is_some() =>
                {
                    (
                        GepIndex::Constant(1),
                        Layout::offset_of(outer, field as u64)?,
                    )
                }
                _ => (index, Layout::of(ty)?.size),
            });
        }
        Some(steps)
    }

    /// The bytes that it adds: a constant, plus each operand times a stride. They wrap.
    pub fn offset(&self) -> Option<(i64, Vec<(Value, u64)>)> {
        let mut constant = 0i64;
        let mut terms = Vec::new();
        for (index, stride) in self.steps()? {
            match index {
                GepIndex::Constant(count) => {
                    constant = constant.wrapping_add(i64::from(count).wrapping_mul(stride as i64))
                }
                GepIndex::Dynamic(value) => terms.push((value, stride)),
            }
        }
        Some((constant, terms))
    }
}

fn mixed(dynamic: &[Value], raw: &[i32]) -> Vec<GepIndex> {
    let mut operands = dynamic.iter().copied();
    let index = |&raw: &i32| match raw {
        DYNAMIC_INDEX => operands.next().map(GepIndex::Dynamic),
        constant => Some(GepIndex::Constant(constant)),
    };
    raw.iter().filter_map(index).collect()
}

/// The type of the part of `outer` that `index` chooses, or what is wrong with that.
fn indexed_type(outer: Type, index: GepIndex) -> Result<Type, &'static str> {
    if let Some(array) = outer.get::<ArrayType>() {
        return Ok(array.element);
    }
    if let Some(vector) = outer.as_vector() {
        return Ok(vector.element);
    }
    let fields = outer.get::<StructType>().ok_or("has no parts")?.fields();
    let GepIndex::Constant(field) = index else {
        return Err("needs a constant to choose a field");
    };
    fields
        .get(field as usize)
        .copied()
        .ok_or("has no such field")
}

fn verify(op: &View<Gep>, v: &Verifier) -> Result {
    let wanted = op
        .raw_indices
        .iter()
        .filter(|&&raw| raw == DYNAMIC_INDEX)
        .count();
    let given = op.dynamic_indices.len();
    ensure!(
        v,
        wanted == given,
        "lists {wanted} dynamic indices, but has {given}"
    );
    let is_half = !op.no_wrap.contains(NoWrap::NUSW)
        && (op.no_wrap | NoWrap::NUSW).contains(NoWrap::INBOUNDS);
    ensure!(
        v,
        !is_half,
        "needs 'inbounds' in the place of 'inbounds_flag'"
    );

    let mut ty = op.element_type;
    for (position, index) in op.indices().into_iter().enumerate().skip(1) {
        let refuse = |problem| {
            v.error(format_args!(
                "has index #{position} into {ty}, which {problem}"
            ))
        };
        ty = indexed_type(ty, index).map_err(refuse)?;
    }
    Ok(())
}

/// `%i, 1, %j`.
struct Indices;

impl Indices {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        let mut values = Vec::new();
        let raw = p.separated(|p| {
            if p.is_at_value() {
                values.push(p.value()?);
                return Ok(DYNAMIC_INDEX);
            }
            p.integer()
        })?;
        Ok((values, <[i32]>::encode(&raw)))
    }

    fn print(p: &mut OpPrinter, dynamic: &[Value], raw: &[i32]) {
        p.separated(mixed(dynamic, raw), |p, index| match index {
            GepIndex::Constant(constant) => p.integer(constant.into()),
            GepIndex::Dynamic(value) => p.value(value),
        });
    }
}
