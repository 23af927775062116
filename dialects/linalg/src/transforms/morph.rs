//! Changing the form of a structured op: named, `linalg.elementwise` or `linalg.generic`.

use laminir::prelude::*;

use crate::loops::{LoopNest, Subscript};
use crate::outline::{operand_shape, projected_loops};
use crate::payload::Payload;
use crate::{
    Broadcast, Contract, CopyOp, Elementwise, Generic, IteratorType, MatmulOp, Named, Outline,
    Structure, Transpose, TypeFn, WindowOp, build_named, check_matmul_maps, maps_attribute,
};

/// Replaces a structured op by the `linalg.generic` that does the same, and returns that. `None` if
/// it is one already, or is not structured.
pub fn generalize(rw: &mut Rewriter, op: Op) -> Option<Op> {
    require(!rw.is::<Generic>(op))?;
    let structure = Structure::of(op, rw)?;
    rw.focus(op);
    let generic =
        structure.move_to_generic(rw, &structure.outline, |_, arguments| arguments.to_vec());
    rw.replace(op, generic)?;
    Some(generic)
}

/// Replaces a `linalg.generic` by a named op, a `linalg.transpose` or a `linalg.broadcast` that does
/// the same, and returns that. The loops may be in another order, as long as the reductions keep
/// theirs.
pub fn specialize(rw: &mut Rewriter, op: Op) -> Option<Op> {
    require(rw.is::<Generic>(op))?;
    let generic = Structure::of(op, rw)?;
    require(generic.inits.len() == 1 && generic.has_pure_body(rw))?;
    rw.focus(op);
    let named = Named::all()
        .iter()
        .find_map(|named| as_named(&generic, named, rw));
    let new = match named {
        Some(new) => build_named(rw, new)?,
        None => build_rearrangement(&generic, rw)?,
    };
    rw.update(new, rw.blueprint(new).with_attributes(rw.attributes(op)));
    rw.replace(op, new)?;
    Some(new)
}

/// Replaces a named op such as `linalg.add` by a `linalg.elementwise`, and returns that.
pub fn categorize(rw: &mut Rewriter, op: Op) -> Option<Op> {
    let Payload::Function(function) = Named::of(rw.kind(op))?.payload else {
        return None;
    };
    let named = Structure::of(op, rw)?;
    rw.focus(op);
    let new = Elementwise::new(
        &named.inputs,
        &named.inits,
        function,
        &named.result_types(rw),
    );
    let new = new.with(
        Elementwise::INDEXING_MAPS,
        Some(named.maps.iter().collect()),
    );
    let new = rw.rebuild(op, new.with_attributes(rw.attributes(op)));
    rw.replace(op, new)?;
    Some(new)
}

/// The `named` op that does what `op` does, if there is one.
fn as_named(op: &Structure, named: &Named, body: &Body) -> Option<NewOp> {
    require(op.inputs.len() == named.payload.input_count())?;
    let types = op.argument_types(body);
    let computes = |&cast: &TypeFn| {
        let term = named.payload.term(&types, cast, body.context());
        term.is_ok_and(|term| term.matches(op.yielded(body)[0], op.block, body))
    };
    let mut properties = if let Some(nest) = &named.nest {
        match_nest(op, named, nest)?
    } else if named.kind == Contract::kind() {
        check_matmul_maps(named, &op.maps).ok()?;
        require(Outline::new(&op.inputs, &op.inits, op.maps.clone()) == op.outline)?;
        vec![("indexing_maps".into(), maps_attribute(&op.maps))]
    } else {
        let map = op
            .maps
            .last()
            .filter(|map| map.is_permutation() && op.is_parallel())?;
        let is_as_usual = |input: &AffineMap| match named.payload {
            Payload::Scalar => {
                input.results().is_empty() && !body.type_of(op.inputs[0]).is_shaped()
            }
            // A copy of one element to all is a `linalg.broadcast`.
            Payload::Cast => input == map,
            _ => input == map || input.results().is_empty(),
        };
        require(op.maps[..op.inputs.len()].iter().all(is_as_usual))?;
        Vec::new()
    };

    // Other loops would give a `linalg.index` another meaning.
    require(named.payload != Payload::Random || named.usual_maps()? == op.maps)?;
    let cast = [TypeFn::CastSigned, TypeFn::CastUnsigned]
        .into_iter()
        .find(computes)?;
    if cast == TypeFn::CastUnsigned {
        require(CopyOp::includes(named.kind) || MatmulOp::includes(named.kind))?;
        properties.push(("cast".into(), TypeFn::encode(cast)));
    }
    Some(
        named
            .new_op(&op.inputs, &op.inits, &op.result_types(body))
            .with_attributes(&properties),
    )
}

/// The properties with which a named op with these loops has the maps of `op`.
fn match_nest(op: &Structure, named: &Named, nest: &LoopNest) -> Option<Vec<NamedAttribute>> {
    require(op.iterators.len() == nest.count as usize)?;
    let usual = Outline::new(&[], &[], nest.maps(&[], &[]));
    if let Some(renaming) = Renaming::find(op, nest, &usual) {
        let vector = |steps: &[i64]| {
            let ty = TensorType::new([steps.len() as i64], Type::I64).into();
            let steps = steps
                .iter()
                .map(|&step| Attribute::integer(Type::I64, step));
            DenseElements::from_attributes(ty, steps).map(Attribute::from)
        };
        if WindowOp::includes(named.kind) {
            return Some(vec![
                ("strides".into(), vector(&renaming.strides)?),
                ("dilations".into(), vector(&renaming.dilations)?),
            ]);
        }
        require(
            renaming
                .strides
                .iter()
                .chain(&renaming.dilations)
                .all(|&step| step == 1),
        )?;
        let maps = MatmulOp::includes(named.kind)
            .then(|| ("indexing_maps".into(), maps_attribute(&usual.maps)));
        return Some(maps.into_iter().collect());
    }

    require(MatmulOp::includes(named.kind) && op.iterators == usual.iterators)?;
    check_matmul_maps(named, &op.maps).ok()?;
    Some(vec![("indexing_maps".into(), maps_attribute(&op.maps))])
}

/// The strides and dilations under which the loops of an op are those of a nest, in some order.
struct Renaming {
    strides: Vec<i64>,
    dilations: Vec<i64>,
}

impl Renaming {
    fn find(op: &Outline, nest: &LoopNest, usual: &Outline) -> Option<Self> {
        let mut ranks = nest.subscripts.iter().zip(&op.maps);
        require(ranks.all(|(subscripts, map)| subscripts.len() == map.results().len()))?;
        let actual = || op.maps.iter().flat_map(AffineMap::results);
        let pairs = || nest.subscripts.iter().flatten().zip(actual());

        // For each loop of the nest, that of the op.
        let mut loops = vec![None; nest.count as usize];
        for (subscript, actual) in pairs() {
            if let Subscript::Loop(position) = *subscript {
                loops[position as usize] = Some(actual.as_dim()?);
            }
        }
        let loops: Vec<u32> = loops.into_iter().collect::<Option<_>>()?;
        let renaming = AffineMap::new(nest.count, 0, loops.iter().map(|&it| AffineExpr::dim(it)));
        require(renaming.is_permutation())?;
        require(
            loops
                .iter()
                .map(|&it| op.iterators[it as usize])
                .eq(usual.iterators.iter().copied()),
        )?;
        let reductions =
            (0..loops.len()).filter(|&it| usual.iterators[it] == IteratorType::Reduction);
        require(reductions.map(|it| loops[it]).is_sorted())?;

        let mut found = Self {
            strides: Vec::new(),
            dilations: Vec::new(),
        };
        for (subscript, actual) in pairs() {
            if let Subscript::Window(outer, inner) = *subscript {
                let factors = actual.linear_form(nest.count, 0)?;
                let factor = |position: u32| {
                    Some(factors[loops[position as usize] as usize]).filter(|&it| it > 0)
                };
                found.strides.push(factor(outer)?);
                found.dilations.push(factor(inner)?);
            }
        }
        let mut maps = nest
            .maps(&found.strides, &found.dilations)
            .into_iter()
            .zip(&op.maps);
        maps.all(|(expected, actual)| expected.compose(&renaming).simplify() == actual.simplify())
            .then_some(found)
    }
}

/// Builds the `linalg.transpose` or `linalg.broadcast` that does what `op` does, if there is one.
fn build_rearrangement(op: &Structure, rw: &mut Rewriter) -> Option<Op> {
    let (&[input], &[init]) = (&op.inputs[..], &op.inits[..]) else {
        return None;
    };
    require(
        op.is_parallel()
            && op.maps[1].is_permutation()
            && op.yielded(rw)[0] == rw.arguments(op.block)[0],
    )?;
    require(rw.type_of(input).is_tensor() || rw.type_of(input).is_memref())?;

    // For each dimension of the input, that of the init. Both ops want their sizes spelt alike.
    let places = projected_loops(&op.maps[0].compose(&op.maps[1].inverse_permutation()?))?;
    let [from, to] = [input, init].map(|operand| operand_shape(rw.type_of(operand)));
    require(places.iter().map(|&place| &to[place]).eq(from))?;

    if places.len() == to.len() {
        let source_of = |place| Some(places.iter().position(|&it| it == place)? as i64);
        let permutation: Vec<i64> = (0..to.len()).map(source_of).collect::<Option<_>>()?;
        return Some(Transpose::build(rw, input, init, &permutation));
    }
    require(places.is_sorted())?;
    let added: Vec<i64> = (0..to.len())
        .filter(|place| !places.contains(place))
        .map(|it| it as i64)
        .collect();
    Some(Broadcast::build(rw, input, init, &added))
}
