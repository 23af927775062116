//! `--toy-split-structs`.
//!
//! ```mlir
//! toy.func @f(%p: !toy.struct<Pair: [!t, !t]>) -> !t {           toy.func @f(%a: !t, %b: !t) -> !t {
//!   %b = toy.field %p[1] : ...                           ==>       toy.return %b : !t
//!   toy.return %b : !t                                           }
//! }
//! ```

use laminir::prelude::*;

use crate::dialect::*;

#[derive(Default)]
pub struct SplitStructs;

impl Pass for SplitStructs {
    const NAME: &str = "toy-split-structs";
    const SUMMARY: &str = "Replace each struct by its tensors";

    fn run(&self, cx: &mut PassContext) -> Result {
        let types =
            TypeConverter::default().split(|ty, types| types.all_parts(&ty.get::<Struct>()?.fields).ok());
        cx.apply(&Conversion::new(&SPLIT).types(types).forbid_casts())
    }
}

patterns! {
    SPLIT;
    pack;
    field;
    constant;
    cast;
}

fn pack(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    let parts: Vec<Value> = op.fields.iter().flat_map(|&field| rw.parts(field)).collect();
    rw.replace_by_parts(op, &parts)
}

fn field(op: &View<Field>, rw: &mut Rewriter) -> Option<()> {
    let earlier_fields = &rw.type_of(op.record).get::<Struct>()?.fields[..op.index as usize];
    let start: usize = earlier_fields.iter().map(|&field| rw.converted_types(field).len()).sum();
    let count = rw.converted_types(rw.type_of(op.field)).len();
    let parts = rw.parts(op.record);
    rw.replace_by_parts(op, &parts[start..start + count])
}

/// A field that is a struct again gives another such op, which is converted in its turn.
fn constant(op: &View<StructConstant>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.record);
    let items = op.value.as_array()?.iter().zip(&ty.get::<Struct>()?.fields);
    let fields: Option<Vec<Value>> = items.map(|(&item, &field)| rw.materialize(item, field)).collect();
    rw.replace(op, Pack::new(&fields?, ty))
}

fn cast(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let pairs = rw.parts(op.input).into_iter().zip(rw.converted_types(rw.type_of(op.result)));
    let parts: Vec<Value> = pairs.map(|(part, ty)| rw.folded(Cast::new(part, ty))).collect();
    rw.replace_by_parts(op, &parts)
}
