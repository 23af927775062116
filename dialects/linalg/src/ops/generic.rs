//! `linalg.generic`, and the ops that belong in the body of any structured op.

use laminir::prelude::*;

use super::syntax::{Operands, print_attributes, print_operands, print_results};
use super::{Shaped, effects, is_speculatable, name_arguments};
use crate::{IteratorType, Outline, Structure, Structured};

/// A nest of loops around any scalar body.
///
/// Each iteration reads an element of each operand, at the subscripts that its map gives, and writes
/// what the body yields to the inits. Each loop runs over the dimensions that it alone indexes, which
/// must be of one size.
#[derive(Op)]
#[op(
    name = "linalg.generic",
    syntax,
    traits(RecursiveEffects, SingleBlock),
    implements(Structured)
)]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
#[op(argument_names = |op, namer| name_arguments(op.body, op.inputs.len(), "out", namer))]
pub struct Generic {
    /// What is read: tensors, memrefs or scalars.
    pub inputs: Vec<Operand>,
    /// The tensors that the results start as, or the memrefs that are written.
    pub inits: Vec<Operand<Shaped>>,
    /// For each operand, the map from the loops to its subscripts.
    pub indexing_maps: Prop<Vec<AffineMap>>,
    /// One for each loop, the outermost first.
    pub iterator_types: Prop<Vec<IteratorType>>,
    /// A description for people.
    pub doc: Option<Prop<str>>,
    /// The name of a function that does the same.
    pub library_call: Option<Prop<str>>,
    /// One block, which takes an element of each operand, and yields one for each init.
    #[op(needs_block)]
    pub body: Region,
    /// One for each init that is a tensor.
    pub results: Vec<Output<RankedTensor>>,
}

impl Generic {
    /// One with this outline. Its region is still empty.
    pub fn with_outline(outline: &Outline, body: &Body) -> NewOp<Self> {
        let Outline {
            inputs,
            inits,
            maps,
            iterators,
        } = outline;
        Self::new(
            inputs,
            inits,
            maps.iter().collect(),
            iterators.clone(),
            &outline.result_types(body),
        )
    }

    /// Builds one with this outline. `compute` is given an element of each operand, and returns the
    /// new element of each init.
    pub fn build(
        rw: &mut Rewriter,
        outline: &Outline,
        compute: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
    ) -> Op {
        let op = rw.build(Self::with_outline(outline, rw));
        rw.block(
            rw.regions(op)[0],
            &outline.argument_types(rw),
            |rw, elements| {
                let values = compute(rw, elements);
                rw.build(Yield::new(&values));
            },
        );
        op
    }
}

impl Structured for Generic {
    fn outline(&self, _: Op, _: &Body) -> Option<Outline> {
        Some(Outline {
            inputs: self.inputs.clone(),
            inits: self.inits.clone(),
            maps: self.indexing_maps.iter().map(|&map| map.clone()).collect(),
            iterators: self.iterator_types.clone(),
        })
    }
}

/// The properties, which the custom form has in its first dictionary.
const PROPERTIES: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];

impl Syntax for Generic {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let Some(mut attributes) = p.attribute()?.as_dictionary().map(<[_]>::to_vec) else {
            return Err(p.op_error("needs a dictionary with 'indexing_maps' and 'iterator_types'"));
        };
        for (name, value) in &mut attributes {
            if name.as_str() == "iterator_types" {
                let message =
                    r#"needs 'iterator_types' to be a list of "parallel" and "reduction""#;
                *value = read_iterators(*value).ok_or_else(|| p.op_error(message))?;
            }
        }
        let operands = Operands::parse(p)?;
        attributes.extend(operands.attributes);
        if p.eat("attrs") {
            p.expect("=")?;
            attributes.extend(p.attributes()?);
        }
        let region = p.region(Vec::new())?;
        let types = p.optional_arrow_types()?;

        let new = Self::new(
            &operands.inputs,
            &operands.inits,
            Vec::new(),
            Vec::new(),
            &types,
        );
        let new = new
            .without_attribute("indexing_maps")
            .without_attribute("iterator_types");
        Ok(new.with_attributes(&attributes).with_regions([region]))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let body = p.body();
        let words = op
            .iterator_types
            .iter()
            .map(|it| Attribute::string(it.to_string()));
        let words = Attribute::array(words);
        let entry = |name: &'static str| match name {
            "iterator_types" => Some((name, words)),
            _ => Some((name, body.attribute(op.id, name)?)),
        };
        p.text(" ");
        p.dictionary(PROPERTIES.into_iter().filter_map(entry));
        print_operands(p, &op.inputs, &op.inits);
        print_attributes(p, " attrs =  ", op.id, &PROPERTIES);
        p.text(" ");
        p.region(op.body, RegionStyle::Labelled);
        print_results(p, op.id);
    }
}

/// The iterator types that a list of strings spells.
fn read_iterators(words: Attribute) -> Option<Attribute> {
    let read = |&word: &Attribute| match word.as_str() {
        Some("parallel") => Some(IteratorType::Parallel),
        Some("reduction") => Some(IteratorType::Reduction),
        _ => IteratorType::decode(word),
    };
    let iterators = words.as_array()?.iter().map(read).collect::<Option<_>>()?;
    Some(Vec::<IteratorType>::encode(iterators))
}

/// Ends the body of a structured op.
#[derive(Op)]
#[op(name = "linalg.yield", syntax, traits(Pure, Terminator), verify = |op, v| verify_parent(op.id, v))]
pub struct Yield {
    /// The new element of each init.
    pub values: Vec<Operand>,
}

impl Syntax for Yield {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let values = p.values()?;
        let attributes = p.attributes()?;
        let types = if values.is_empty() {
            Vec::new()
        } else {
            p.expect(":").and_then(|()| p.types())?
        };
        Ok(Self::new(&p.resolve_all(&values, &types)?).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        if op.values.is_empty() {
            return p.attributes(op, &[]);
        }
        p.text(" ");
        p.values(&op.values);
        p.attributes(op, &[]);
        p.text(" : ");
        p.types_of(&op.values);
    }
}

fn verify_parent(op: Op, v: &Verifier) -> Result {
    let is_in_body = v
        .parent_op(op)
        .is_some_and(|parent| v.implements::<dyn Structured>(parent));
    ensure!(
        v,
        is_in_body,
        "must be directly inside a structured op, such as 'linalg.generic'"
    );
    Ok(())
}

/// The counter of one loop of the structured op around it.
#[derive(Op)]
#[op(name = "linalg.index", format = "$dim attr-dict `:` type($result)")]
#[op(traits(Pure, BoundToParent), verify = verify_index, fold = fold_index, implements(Semantics))]
pub struct LoopIndex {
    /// The number of the loop.
    pub dim: Prop<i64>,
    /// Its counter.
    pub result: Output<Index>,
}

fn verify_index(op: &View<LoopIndex>, v: &Verifier) -> Result {
    verify_parent(op.id, v)?;
    let parent = v
        .parent_op(op.id)
        .and_then(|parent| Structure::of(parent, v));
    if let Some(count) = parent.map(|parent| parent.iterators.len()) {
        ensure!(
            v,
            (0..count as i64).contains(&op.dim),
            "asks for loop {}, but there are {count}",
            op.dim
        );
    }
    Ok(())
}

/// A loop that runs once counts 0.
fn fold_index(op: &View<LoopIndex>, f: &Folder) -> Option<Attribute> {
    let parent = Structure::of(f.parent_op(op.id)?, f)?;
    require(*parent.static_sizes(f).get(op.dim as usize)? == 1)?;
    Some(Attribute::index(0))
}
